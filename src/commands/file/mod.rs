//! The `chime file` commands: `read`, `find`, `grep`, `write`, `replace`, `insert` and `undo`. They are also the coding
//! agent's file tools.

mod args;
pub mod find;
pub mod grep;
pub mod insert;
pub mod read;
pub mod replace;
mod scope;
pub mod undo;
pub mod write;
