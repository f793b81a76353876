//! The free text that people put on a command line.

use crate::{
    capability::Context,
    error::{Code, Error, Result},
    sys::{size, text},
};

const MAX_QUERY_BYTES: usize = 4000;

/// A command that takes one lists `more` as for people only.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct Query {
    /// What to look for, in plain words
    #[arg(allow_hyphen_values = true)]
    query: String,

    /// The rest of a query that has no quotes around it
    #[arg(hide = true)]
    more: Vec<String>,
}

impl Query {
    /// The start of an endless one.
    pub fn text(&self) -> Result<String> {
        let all = [std::slice::from_ref(&self.query), &self.more].concat().join(" ");
        match all.trim() {
            "" => Err(Error::new(Code::Usage, "there is no word to look for", "give at least one")),
            all => Ok(all[..all.floor_char_boundary(MAX_QUERY_BYTES)].to_owned()),
        }
    }
}

/// The text, or stdin in place of `-`.
pub fn or_stdin(text: String, cx: &Context) -> Result<String> {
    if text != "-" {
        return Ok(text);
    }
    let refuse = |why: String| {
        Error::new(Code::Usage, format!("cannot take the text from stdin: {why}"), "give at most 16 MiB of text")
    };
    let bytes = cx.stdin(text::MAX_FILE_BYTES)?.map_err(|cause| refuse(cause.to_string()))?;
    text::decode(&bytes).checked().map(String::from).map_err(|why| refuse(format!("it {why}")))
}

/// Such text may start with a hyphen. One word like `--out=x` is a flag all the same, that follows an empty variable.
pub fn parse(text: &str) -> Result<String, &'static str> {
    let name = text.strip_prefix("--").filter(|_| !text.contains(char::is_whitespace));
    match name.is_some_and(|name| name.starts_with(|c: char| c.is_ascii_lowercase())) {
        true => Err("it looks like a flag; if it is the text, put a space before it"),
        false => Ok(text.to_owned()),
    }
}

/// A text with or without quotes around it. A command that takes one lists `more` as for people only.
pub fn joined(first: String, more: &[String], most_bytes: usize, cx: &Context) -> Result<String> {
    match or_stdin([&[first], more].concat().join(" "), cx)?.trim() {
        "" => Err(Error::new(Code::Usage, "the text is empty", "give some")),
        text if text.len() > most_bytes => {
            Err(Error::new(Code::Usage, format!("the text is over {}", size::text(most_bytes as u64)), "shorten it"))
        }
        text => Ok(text.to_owned()),
    }
}
