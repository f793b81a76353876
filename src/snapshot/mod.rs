//! Undo for a project: what each turn changed, kept in a shadow repository under chime's home.

mod blobs;
mod history;
mod picture;
mod recorder;
mod restore;
mod scan;
mod turn;

pub use self::{
    history::{Direction, History, Restored},
    picture::{Name, State},
    recorder::{Recorder, Scope},
    turn::{Change, Turn},
};
