use super::Listed;
use crate::{
    capability::{Capability, Context, Effect, ToolPolicy},
    error::Result,
    unattended::tasks::{History, Task, TaskList},
};

/// Tick a task, so that no cycle takes it up
#[derive(clap::Args)]
pub struct Done {
    /// The task's id, or its start
    id: String,
}

impl Capability for Done {
    const NAME: &'static str = "tasks done";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("You did it yourself", "chime tasks done t-3fa8c1")];
    type Report = Listed;

    fn run(self, cx: &Context) -> Result<Listed> {
        let task = TaskList::change(cx.settings, cx.cancel, |inbox| {
            let task = inbox.find(&self.id)?.clone();
            inbox.tick(&task.id, &task.draft);
            Ok(Task { is_done: true, ..task })
        })?;
        Listed::of(&task, &History::open(cx.settings)?)
    }
}
