//! Undo for a project, and private copies of it: what was changed, kept in a shadow repository under chime's home.

mod blobs;
mod copy;
mod history;
mod patch;
mod recorder;
mod restore;
mod scan;
mod transaction;
mod tree;
mod turn;

pub use self::{
    copy::{ProjectCopy, holds_dependencies},
    history::{Applied, Direction, History, Restored},
    patch::Patch,
    recorder::{Recorder, Scope},
    transaction::finish_abandoned,
    tree::{Name, State},
    turn::{Change, Turn},
};
