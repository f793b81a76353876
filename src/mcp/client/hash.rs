//! Hashes JSON values, so that a change to a server's entry or to a tool's definition can be detected.

use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::sys::words;

/// Returns the SHA-256 of `value` in hexadecimal. The order of keys makes no difference.
pub fn hash_json(value: &Value) -> String {
    let mut value = value.clone();
    value.sort_all_objects();
    words::hex(&Sha256::digest(value.to_string()))
}
