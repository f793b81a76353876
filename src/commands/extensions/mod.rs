//! `chime extensions`: adds, lists, updates and removes packages of extensions.

pub mod add;
pub mod list;
pub mod remove;
mod report;
pub mod update;
