//! Parses one `NAME=value` line, as in `~/.chime/env` and in a project's `.env` files.
//!
//! A dotenv crate is not used, because it would expand a `$` in a key.

/// The text after `=`.
pub enum AssignedValue<'a> {
    /// The text between a pair of single or double quotes.
    Quoted(&'a str),
    /// The rest of the line after a quote that is not closed.
    Unclosed(&'a str),
    /// The rest of the line, with any comment still in it.
    Bare(&'a str),
}

/// Splits a line into its name and value, and drops a leading `export`. The caller decides which names are valid.
pub fn parse_assignment(line: &str) -> Option<(&str, AssignedValue<'_>)> {
    let (name, value) = line.trim().trim_start_matches("export ").split_once('=')?;
    let value = value.trim();
    let value = match value.chars().next() {
        Some(quote @ ('"' | '\'')) => match value[1..].split_once(quote) {
            Some((inside, _)) => AssignedValue::Quoted(inside),
            None => AssignedValue::Unclosed(&value[1..]),
        },
        _ => AssignedValue::Bare(value),
    };
    Some((name.trim(), value))
}
