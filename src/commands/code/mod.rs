//! `chime code`, `undo` and `redo`, and the coding agent's tools `shell`, `commit`, `todo`, `show-plan` and
//! `request-network-access`.

pub mod commit;
pub mod network;
pub mod plan;
pub mod shell;
pub mod start;
pub mod todo;
pub mod undo;
