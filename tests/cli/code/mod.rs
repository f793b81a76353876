//! Tests `chime code` and the coding toolset.
//!
//! Tests that are not about the sandbox run commands in `yolo` mode, so they do not need bubblewrap.

mod anchors;
mod background;
mod case_insensitive;
mod conversation;
mod extensions;
mod files;
pub mod fixtures;
mod hooks;
mod instructions;
mod model_view;
mod modes;
mod packages;
mod sandbox;
mod sandbox_tools;
mod terminal;
mod undo;
mod undo_random;
mod undo_recovery;
