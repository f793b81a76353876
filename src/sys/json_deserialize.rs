//! Deserialises a JSON value, with an error message that names the key that is wrong.

use serde::{Deserializer, de::DeserializeOwned};

use super::redact;

/// Deserialises a `T`. The error says which key is wrong and why, without the credentials of any URL that it quotes.
pub fn with_error_path<'a, T: DeserializeOwned>(value: impl Deserializer<'a>) -> Result<T, String> {
    serde_path_to_error::deserialize(value).map_err(|error| {
        let is_at_root = error.path().iter().next().is_none();
        let message =
            if is_at_root { error.inner().to_string() } else { format!("`{}`: {}", error.path(), error.inner()) };
        redact::urls(&message)
    })
}
