pub mod clear;
pub mod list;
pub mod summary;

use crate::{
    commands::tasks::Listed,
    error::Result,
    unattended::tasks::{History, TaskList, attempt::State},
};

/// The open tasks that have failed, or have reached their cap.
pub fn escalated(inbox: &TaskList, history: &History) -> Result<Vec<Listed>> {
    let mut tasks = Listed::all(inbox.open_tasks(), history)?;
    tasks.retain(|task| task.failures > 0 || task.state == State::Parked);
    Ok(tasks)
}
