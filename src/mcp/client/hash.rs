//! Hashes JSON values, so that a change to a server's entry or to a tool's definition can be detected.

use serde_json::Value;

use crate::sys::words;

/// Returns the SHA-256 of `value` in hexadecimal. The order of keys makes no difference.
pub fn hash_json(value: &Value) -> String {
    let mut value = value.clone();
    value.sort_all_objects();
    words::sha256_hex(value.to_string())
}
