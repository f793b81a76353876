//! Generates unguessable tokens from the system's random source.

use super::words;
use crate::error::{Error, Result};

/// Returns 256 random bits in hexadecimal.
pub fn token() -> Result<String> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).map_err(|cause| {
        let cause = std::io::Error::other(cause.to_string());
        Error::io("read", "random bytes".as_ref(), &cause)
    })?;
    Ok(words::hex(&bytes))
}
