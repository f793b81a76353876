//! `chime tasks done`: ticks a task on the list.

use super::ListedTask;
use crate::{
    capability::{Capability, Context, Effect, ToolPolicy},
    error::Result,
    unattended::tasks::{History, Task, TaskList},
};

/// Tick a task, so that no cycle works on it
#[derive(clap::Args)]
pub struct Done {
    /// The task's id, or a unique prefix of it
    id: String,
}

impl Capability for Done {
    const NAME: &'static str = "tasks done";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Tick a task that you did yourself", "chime tasks done t-3fa8c1")];
    type Report = ListedTask;

    fn run(self, cx: &Context) -> Result<ListedTask> {
        let task = TaskList::edit(cx.settings, cx.cancel, |task_list| {
            let task = task_list.find(&self.id)?.clone();
            task_list.tick(&task.id, &task.draft);
            Ok(Task { is_done: true, ..task })
        })?;
        ListedTask::new(&task, &History::open(cx.settings)?)
    }
}
