//! Keeps the local board on which agents propose and review work.
//!
//! `board.rs` has the operations, and `file.rs` edits the board's file, which `docs/handoff.md` describes.

mod board;
mod consensus;
mod entry;
mod file;

pub use self::{
    board::{Board, ProposalDraft, ReviewOutcome, Thread},
    consensus::Consensus,
    entry::{AgentName, Entry, LedgerLink, Status, Vote},
};
