//! Reads free text from a command line, whether it is quoted, unquoted or given on stdin.

use crate::{
    capability::Context,
    error::{Code, Error, Result},
    sys::{size, text},
};

const MAX_QUERY_BYTES: usize = 4000;

/// A search query. A command that flattens it must list `more` in `PEOPLE_ONLY`.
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
    /// Returns the whole query, cut to `MAX_QUERY_BYTES`.
    pub fn text(&self) -> Result<String> {
        let all = [std::slice::from_ref(&self.query), &self.more].concat().join(" ");
        match all.trim() {
            "" => Err(Error::new(Code::Usage, "there is no word to look for", "give at least one")),
            all => Ok(all[..all.floor_char_boundary(MAX_QUERY_BYTES)].to_owned()),
        }
    }
}

/// Returns `text`, or all of stdin if `text` is `-`.
pub fn or_stdin(text: String, cx: &Context) -> Result<String> {
    if text != "-" {
        return Ok(text);
    }
    let refuse = |why: String| {
        Error::new(Code::Usage, format!("cannot take the text from stdin: {why}"), "give at most 16 MiB of text")
    };
    let bytes = cx.stdin(text::MAX_FILE_BYTES)?.map_err(|cause| refuse(cause.to_string()))?;
    text::decode(&bytes).into_text().map(String::from).map_err(|why| refuse(format!("it {why}")))
}

/// The clap parser for text that may start with a hyphen. It refuses one word such as `--out=x`, which is usually a
/// flag that took the place of an empty shell variable.
pub fn parse(text: &str) -> Result<String, &'static str> {
    let starts_like_flag =
        text.strip_prefix("--").is_some_and(|name| name.starts_with(|c: char| c.is_ascii_lowercase()));
    if starts_like_flag && !text.contains(char::is_whitespace) {
        return Err("it looks like a flag; if it is the text, put a space before it");
    }
    Ok(text.to_owned())
}

/// Joins the words of an unquoted text, and checks its length. The command must list `more` in `PEOPLE_ONLY`.
pub fn joined(first: String, more: &[String], max_bytes: usize, cx: &Context) -> Result<String> {
    match or_stdin([&[first], more].concat().join(" "), cx)?.trim() {
        "" => Err(Error::new(Code::Usage, "the text is empty", "give some")),
        text if text.len() > max_bytes => {
            Err(Error::new(Code::Usage, format!("the text is over {}", size::format(max_bytes as u64)), "shorten it"))
        }
        text => Ok(text.to_owned()),
    }
}
