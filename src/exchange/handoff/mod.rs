//! The local board on which agents propose and review work. `docs/handoff.md` describes its file.

mod board;
mod consensus;
mod entry;
mod file;

pub use self::{
    board::{Board, Draft, Reviewed, Thread},
    consensus::Consensus,
    entry::{Agent, Entry, Pointer, Status, Vote},
};
