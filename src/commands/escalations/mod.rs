//! The `chime escalations` commands, which deal with tasks that keep failing: `list`, `summary` and `clear`.

pub mod clear;
pub mod list;
pub mod summary;

use crate::{
    commands::tasks::ListedTask,
    error::Result,
    unattended::tasks::{History, TaskList, attempt::State},
};

/// Returns the open tasks that a model has failed, or that have reached their cap.
fn escalated_tasks(task_list: &TaskList, history: &History) -> Result<Vec<ListedTask>> {
    let mut tasks = ListedTask::all(task_list.open_tasks(), history)?;
    tasks.retain(|task| task.failures > 0 || task.state == State::Parked);
    Ok(tasks)
}
