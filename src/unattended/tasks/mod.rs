//! `~/.chime/mind/`: the task list of `chime run`, what it has tried, and what it would like to change.

pub mod attempt;
mod checklist;
pub mod chronicle;
pub mod escalation;
pub mod heartbeat;
mod history;
mod list;
pub mod mutation;
pub mod result;
pub mod split;
mod task;
pub mod unreviewed_patch;
pub mod wiki_index;

use std::path::PathBuf;

pub use self::{
    history::{CycleId, History, ResultId},
    list::TaskList,
    task::{Source, Task, TaskDraft},
};
use crate::{config::Settings, error::Result};

pub fn file(name: &str, settings: &Settings) -> Result<PathBuf> {
    Ok(settings.data_path("mind")?.join(name))
}

/// Whoever runs cycles holds its lock.
pub fn running(settings: &Settings) -> Result<PathBuf> {
    file("run", settings)
}
