use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, Context, Effect, Page, Render, ToolPolicy},
    error::Result,
    unattended::tasks::{TaskDraft, TaskList},
};

/// Take a task off the list, with the lines that are indented under it
#[derive(clap::Args)]
pub struct Remove {
    /// The task's id, or its start
    id: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    id: String,
    #[serde(flatten)]
    wish: TaskDraft,
}

impl Capability for Remove {
    const NAME: &'static str = "tasks remove";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only().destructive();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("Drop it", "chime tasks remove t-3fa8c1")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        TaskList::change(cx.settings, cx.cancel, |inbox| {
            let task = inbox.find(&self.id)?.clone();
            inbox.remove(&task.id);
            Ok(Report { id: task.id, wish: task.draft })
        })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        page.block(format!("Removed {}  ", self.id), &self.wish.text);
    }
}
