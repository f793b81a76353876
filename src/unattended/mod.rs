//! `chime run`: its cycles and its task list.

pub mod cycle;
pub mod tasks;
