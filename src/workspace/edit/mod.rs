//! Exact edits of text files: anchors, what an agent was shown, and the way back.

mod anchor;
mod backups;
mod document;
mod file;
mod read_tracker;
pub mod search;
pub mod walk;

pub use self::{
    anchor::{Anchor, Shown},
    backups::Backups,
    document::{Document, Place},
    file::{read, write},
    read_tracker::{ReadTracker, View},
};
