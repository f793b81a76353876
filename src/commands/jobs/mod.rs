//! Holds the `chime jobs` commands: `list`, `show`, `wait`, `steer`, `reply`, `stop`, `resume`, `apply` and `discard`.

pub mod apply;
pub mod discard;
pub mod list;
pub mod reply;
pub mod resume;
pub mod show;
pub mod steer;
pub mod stop;
pub mod wait;

use crate::{capability::Context, commands::text_args, error::Result};

const MAX_MESSAGE_BYTES: usize = 1 << 20;

/// Joins the words of a message for a job, or reads the message from stdin for `-`.
fn message(first: String, more: &[String], cx: &Context) -> Result<String> {
    text_args::joined(first, more, MAX_MESSAGE_BYTES, cx)
}
