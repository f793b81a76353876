//! `chime tasks remove`: deletes a task from the list.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, Context, Effect, Page, Render, ToolPolicy},
    error::Result,
    unattended::tasks::{TaskDraft, TaskList},
};

/// Remove a task from the list, with the lines that are indented under it
#[derive(clap::Args)]
pub struct Remove {
    /// The task's id, or a unique prefix of it
    id: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    id: String,
    #[serde(flatten)]
    draft: TaskDraft,
}

impl Capability for Remove {
    const NAME: &'static str = "tasks remove";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only().destructive();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Remove a task that you do not want", "chime tasks remove t-3fa8c1")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        TaskList::edit(cx.settings, cx.cancel, |task_list| {
            let task = task_list.find(&self.id)?.clone();
            task_list.remove(&task.id);
            Ok(Report { id: task.id, draft: task.draft })
        })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        page.block(format!("Removed {}  ", self.id), &self.draft.text);
    }
}
