//! Reads the text of HTML as a browser shows it.

/// Trims `text`, and replaces each run of whitespace with one space.
pub fn collapse_whitespace(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
