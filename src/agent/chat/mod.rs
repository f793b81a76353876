//! The interactive conversation of `chime chat` and `chime code`.

pub mod repl;
pub mod slash;

use crate::capability::{Context, Door};

/// The command that goes on with this door's sessions, and their header's `door`.
pub fn door(cx: &Context) -> &'static str {
    if cx.door() == Door::Coder { "code" } else { "chat" }
}
