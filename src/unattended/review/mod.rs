//! Finds what awaits the user, and carries out their decisions.
//!
//! `items.rs` lists what waits, `sealed_patch.rs` applies a proposal, and `decisions.rs` closes it everywhere.

mod decisions;
mod items;
mod sealed_patch;

pub use self::{
    decisions::{SkipCatchUp, catch_up, decide, lock, record_undo_or_redo},
    items::{Item, ItemKind, awaiting, find},
    sealed_patch::{Applied, Branch, SealedPatch},
};
