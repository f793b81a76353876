//! Parsers for the free text that people put in flags.

/// Such text may start with a hyphen. One word like `--out=x` is a flag all the same, that follows an empty variable.
pub fn parse(text: &str) -> Result<String, &'static str> {
    let name = text.strip_prefix("--").filter(|_| !text.contains(char::is_whitespace));
    match name.is_some_and(|name| name.starts_with(|c: char| c.is_ascii_lowercase())) {
        true => Err("it looks like a flag; if it is the text, put a space before it"),
        false => Ok(text.to_owned()),
    }
}
