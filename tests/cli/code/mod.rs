//! Tests `chime code` and the coding toolset.
//!
//! Tests that are not about the sandbox run commands in `yolo` mode, so they do not need bubblewrap.

mod anchors;
mod case_insensitive;
mod conversation;
mod files;
pub mod fixtures;
mod modes;
mod sandbox;
mod terminal;
mod undo;
mod undo_random;
mod undo_recovery;
