//! Edits and searches text files line by line.
//!
//! Start with `Document`, which changes some lines and keeps every other byte. An `Anchor` names a line, the
//! `ReadTracker` checks anchors against what an agent was shown, and `Backups` holds earlier versions for `file undo`.

mod anchor;
mod backups;
mod document;
mod file;
pub mod old_text;
mod read_tracker;
pub mod search;
pub mod walk;

pub use self::{
    anchor::{Anchor, AnchoredLine},
    backups::Backups,
    document::{Document, EditLocation},
    file::{read, write},
    read_tracker::{FileView, ReadTracker, Stale},
};
