//! Quotes words for the shell commands that chime prints.

use std::{ffi::OsStr, fmt::Write, os::unix::ffi::OsStrExt};

use super::text::is_unprintable;

/// Quotes one word for a POSIX shell. The result is always printable, whatever bytes the word holds.
pub fn quote(word: impl AsRef<OsStr>) -> String {
    let bytes = word.as_ref().as_bytes();
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-./:=@+,".contains(byte);
    match str::from_utf8(bytes) {
        // zsh expands a leading `=`.
        Ok(text) if bytes.iter().all(is_plain) && !text.is_empty() && !text.starts_with('=') => text.to_owned(),
        Ok(text) if !text.chars().any(is_unprintable) => {
            format!("'{}'", text.replace('\'', r"'\''"))
        }
        _ => quote_with_octal_escapes(bytes),
    }
}

/// Quotes a word that has unprintable characters or is not UTF-8.
fn quote_with_octal_escapes(bytes: &[u8]) -> String {
    let mut format = String::new();
    for &byte in bytes {
        if byte.is_ascii_alphanumeric() || b"_./ ".contains(&byte) {
            format.push(char::from(byte));
        } else {
            let _ = write!(format, "\\{byte:03o}");
        }
    }
    // `$(…)` drops trailing newlines, so those need `$'…'`. POSIX has had that syntax only since 2024.
    if bytes.ends_with(b"\n") { format!("$'{format}'") } else { format!("\"$(printf '{format}')\"") }
}

/// Quotes each word, and joins them into a command line.
pub fn join(words: impl IntoIterator<Item = impl AsRef<OsStr>>) -> String {
    words.into_iter().map(quote).collect::<Vec<_>>().join(" ")
}
