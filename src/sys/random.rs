//! Secrets that nobody can guess.

use super::words;
use crate::error::{Error, Result};

/// 256 bits, in hexadecimal.
pub fn token() -> Result<String> {
    let mut bytes = [0; 32];
    let failed = |cause: getrandom::Error| std::io::Error::other(cause.to_string());
    getrandom::fill(&mut bytes).map_err(|cause| Error::io("read", "random bytes".as_ref(), &failed(cause)))?;
    Ok(words::hex(&bytes))
}
