//! The door that edits.

pub mod coder;
pub mod commit;
pub mod network;
pub mod plan;
pub mod shell;
pub mod slash;
pub mod start;
pub mod todo;
pub mod undo;
