//! The door that edits. Tests of what is not the sandbox's job run commands in `yolo`, so they need no bubblewrap.

mod anchors;
mod conversation;
mod files;
mod folded_case;
mod modes;
pub mod rig;
mod sandbox;
mod terminal;
mod undo;
