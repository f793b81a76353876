//! Formats counts, lists and excerpts for messages, and splits and matches names.

use sha2::{Digest, Sha256};

/// Formats a number with its noun: "1 commit", "2 commits", "3 stashes".
pub fn count(number: usize, noun: &str) -> String {
    let ending = match number {
        1 => "",
        _ if ["sh", "ch", "x"].iter().any(|ending| noun.ends_with(ending)) => "es",
        _ => "s",
    };
    format!("{number} {noun}{ending}")
}

/// Lists the first three items, and says how many more there are.
pub fn abbreviated_list(items: &[impl AsRef<str>]) -> String {
    list_up_to(3, items)
}

/// Lists the first `limit` items, and says how many more there are.
pub fn list_up_to(limit: usize, items: &[impl AsRef<str>]) -> String {
    let shown: Vec<&str> = items.iter().take(limit).map(AsRef::as_ref).collect();
    match items.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// Truncates text to `max_chars` characters, the last of which is `…` if any were cut.
pub fn ellipsize(text: &str, max_chars: usize) -> String {
    match text.chars().nth(max_chars) {
        Some(_) => text.chars().take(max_chars - 1).chain(['…']).collect(),
        None => text.to_owned(),
    }
}

/// Returns the first non-blank line, truncated to `max_chars` characters.
pub fn first_line(text: &str, max_chars: usize) -> String {
    ellipsize(text.trim_start().lines().next().unwrap_or_default(), max_chars)
}

/// Returns the SHA-256 of `content` in lower-case hexadecimal.
pub fn sha256_hex(content: impl AsRef<[u8]>) -> String {
    hex(&Sha256::digest(content))
}

/// Encodes bytes as lower-case hexadecimal.
pub fn hex(bytes: &[u8]) -> String {
    let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 0xF]);
    digits.map(|digit| char::from(b"0123456789abcdef"[usize::from(digit)])).collect()
}

/// Splits a name into its runs of ASCII letters and digits, in lower case.
pub fn split(name: &str) -> impl Iterator<Item = String> {
    name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_ascii_lowercase)
}

/// Implements `Display` for an enum with its variants' JSON names, so that the two cannot differ.
macro_rules! display_as_json {
    ($($name:ty),+) => {$(
        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                serde::Serialize::serialize(self, f)
            }
        }
    )+};
}
pub(crate) use display_as_json;

/// Matches a glob as `.gitignore` does: `*` stays within one folder, and `**` crosses folders.
pub fn glob_matches(pattern: &str, text: &str) -> bool {
    gix_glob::wildmatch(pattern.into(), text.into(), gix_glob::wildmatch::Mode::NO_MATCH_SLASH_LITERAL)
}

/// Parses a boolean in the ways that users write one, such as `on`, `yes` and `1`.
pub fn parse_bool(text: &str) -> Option<bool> {
    match text.trim().to_lowercase().as_str() {
        "1" | "on" | "true" | "yes" => Some(true),
        "0" | "off" | "false" | "no" => Some(false),
        _ => None,
    }
}
