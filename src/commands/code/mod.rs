//! The door that edits.

pub mod commit;
pub mod network;
pub mod plan;
pub mod shell;
pub mod start;
pub mod todo;
pub mod undo;
