//! The `chime tasks` commands: `list`, `show`, `add`, `done`, `remove`, `import doctor` and `import handoff`.
//!
//! The other commands for unattended work also use this folder's flags, its report of a task, and the functions below.

pub mod add;
pub mod done;
pub mod import_doctor;
pub mod import_handoff;
mod import_report;
pub mod list;
mod listed_task;
pub mod remove;
pub mod show;
mod target_args;

pub use self::{listed_task::ListedTask, target_args::TargetArgs};
use crate::{
    capability::{Action, Context},
    error::Result,
    sys::{clock::Time, random},
    unattended::{
        cycle,
        tasks::{History, Task, TaskDraft, TaskList},
    },
};

/// Checks that the caller may read the task list, and returns the list and the history.
pub fn read(cx: &Context) -> Result<(TaskList, History)> {
    cx.authorize(Action::Search, "read the task list", "chime tasks")?;
    Ok((TaskList::read(cx.settings)?, History::open(cx.settings)?))
}

/// Adds the tasks that `choose` returns, and warns about any project of theirs that has no gate. `choose` runs while
/// the list is locked, so it can safely check for duplicates.
pub fn queue(cx: &Context, choose: impl FnOnce(&TaskList) -> Vec<TaskDraft>) -> Result<Vec<Task>> {
    let salt = random::token()?;
    let now = Time::now()?;
    let added = TaskList::edit(cx.settings, cx.cancel, |task_list| task_list.add(&choose(task_list), &salt))?;
    for warning in cycle::gate_warnings(&added, cx) {
        cx.events.warn(&warning);
    }
    History::create(cx.settings)?.record_first_seen(&added, now)?;
    Ok(added)
}
