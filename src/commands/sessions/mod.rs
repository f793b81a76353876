//! `chime sessions list`, `show`, `export` and `remove`, which manage saved conversations.

pub mod export;
pub mod list;
pub mod remove;
pub mod show;
pub mod transcript;
