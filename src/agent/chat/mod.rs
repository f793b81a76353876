//! Runs the interactive conversation of `chime chat` and `chime code`.
//!
//! `repl.rs` reads each line, and hands it to `slash.rs` if it is a command or to `conversation.rs` if it is a message.

mod context_report;
mod conversation;
pub mod looks;
pub mod repl;
pub mod sessions;
mod shell;
mod slash;
pub mod status;

use crate::capability::{Context, Toolset};

/// Returns the kind of session that the current toolset saves, which is also the name of the command that resumes it.
pub fn session_kind(cx: &Context) -> &'static str {
    if cx.toolset() == Toolset::Coding { "code" } else { "chat" }
}
