//! Tests `chime code` and the coding toolset.
//!
//! Tests that are not about the sandbox run commands in `yolo` mode, so they do not need bubblewrap.

mod anchors;
mod conversation;
mod files;
mod folded_case;
mod modes;
pub mod rig;
mod sandbox;
mod terminal;
mod undo;
mod undo_random;
mod undo_recovery;
