//! The interactive conversation of `chime chat` and `chime code`.

mod conversation;
pub mod repl;
mod slash;

use crate::capability::{Context, Toolset};

/// The command that goes on with this door's sessions, and their header's `door`.
pub fn session_kind(cx: &Context) -> &'static str {
    if cx.toolset() == Toolset::Coding { "code" } else { "chat" }
}
