//! Holds the `chime projects` commands, which read and edit the registry: `list`, `show`, `add`, `remove` and `scan`.

pub mod add;
pub mod list;
pub mod remove;
pub mod scan;
pub mod show;
mod summary;
