//! Provides undo for a project, and private copies of it.
//!
//! Start with `Recorder`, which takes a snapshot before and after each step of a turn and saves the difference in the
//! project's `History`. Undo, redo and patches change files through a `transaction`. File contents are stored in a
//! shadow git repository under chime's home; the project's own `.git` is left alone.

mod apply;
mod blob_id;
mod blob_store;
mod changes;
mod copy;
mod history;
mod log;
mod patch;
mod patch_between;
mod path_state;
mod prune;
mod recorder;
mod restore;
mod scan;
mod step;
mod transaction;
mod tree;
mod turn;
mod undo_redo;

pub use self::{
    apply::ApplyOutcome,
    copy::{ProjectCopy, Sharing, is_dependency_folder_name},
    history::History,
    log::Direction,
    patch::Patch,
    path_state::PathState,
    recorder::{Recorder, StepScope},
    transaction::finish_interrupted_transactions,
    turn::Turn,
    undo_redo::RestoreOutcome,
};
