//! The data that `chime run` keeps in `~/.chime/mind/`: the task list, the history of attempts, and the queue of
//! mutations. Start reading at `task.rs`, then `list.rs` and `history.rs`.

pub mod attempt;
mod change;
mod checklist;
pub mod chronicle;
pub mod claims;
pub mod conduct;
pub mod decision;
pub mod escalation;
pub mod heartbeat;
mod history;
mod list;
pub mod mutation;
pub mod result;
mod result_queries;
pub mod similarity;
pub mod split;
pub mod standing_plan;
mod suggestion;
mod task;
pub mod tool_use;
pub mod unreviewed_patch;
pub mod verification;
pub mod wiki_index;

use std::path::PathBuf;

pub use self::{
    history::{AttemptId, CycleId, CycleRow, History, ResultId},
    list::TaskList,
    task::{Source, Task, TaskDraft},
};
use crate::{config::Settings, error::Result};

/// Returns the path of a file in `~/.chime/mind/`.
pub fn file(name: &str, settings: &Settings) -> Result<PathBuf> {
    Ok(settings.data_path("mind")?.join(name))
}

/// Returns the path that `chime run` locks while it runs, so that only one process runs cycles at a time.
pub fn run_lock_path(settings: &Settings) -> Result<PathBuf> {
    file("run", settings)
}
