//! Holds the `chime missions` commands: `list`, `show`, `add`, `note`, `link` and `close`.

pub mod add;
pub mod close;
pub mod link;
pub mod list;
pub mod note;
mod report;
pub mod show;

use crate::{
    capability::{Caller, Context},
    commands::text_args,
    error::Result,
};

/// The author that is recorded for the user's own decisions.
pub const PERSON: &str = "person";
const MAX_TEXT_BYTES: usize = 64 << 10;

/// Returns the name under which the caller's decisions are recorded.
pub fn author(cx: &Context) -> String {
    if cx.caller == Caller::User { PERSON } else { cx.author }.to_owned()
}

/// Joins the words of a text argument, or reads the text from stdin for `-`.
fn text(first: String, more: &[String], cx: &Context) -> Result<String> {
    text_args::joined(first, more, MAX_TEXT_BYTES, cx)
}
