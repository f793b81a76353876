//! Holds the `chime projects` commands, which read and edit the registry, and clone what it lists.

pub mod add;
pub mod clone;
pub mod list;
pub mod path;
pub mod prune;
pub mod remove;
pub mod scan;
pub mod set;
pub mod show;
mod summary;
