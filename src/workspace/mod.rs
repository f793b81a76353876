//! Changes a project safely, with undo.

pub mod command;
pub mod diff;
pub mod edit;
pub mod file_edit;
pub mod lines;
pub mod permissions;
pub mod sandbox;
pub mod snapshot;
pub mod undo;
