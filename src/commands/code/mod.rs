//! `chime code`, `undo` and `redo`, and the coding agent's tools for commands, git, its to-do list and its plan.

pub mod background;
pub mod branch;
pub mod commit;
pub mod network;
pub mod plan;
pub mod shell;
pub mod start;
pub mod todo;
pub mod undo;
