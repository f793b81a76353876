//! `chime tasks list`: lists the tasks and their states.

use schemars::JsonSchema;
use serde::Serialize;

use super::{ListedTask, listed_task::show_table};
use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy},
    commands::open_or_all::OpenOrAllArgs,
    error::Result,
    sys::paths,
};

/// List the tasks in INBOX.md, including ticked ones
#[derive(clap::Args)]
pub struct List {
    #[command(flatten)]
    filter: OpenOrAllArgs,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    /// The path of INBOX.md.
    file: String,
    /// The tasks, in the order of the file.
    tasks: Vec<ListedTask>,
}

impl Capability for List {
    const NAME: &'static str = "tasks list";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("List only the open tasks", "chime tasks list --open")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let (task_list, history) = super::read(cx)?;
        for warning in task_list.warnings() {
            cx.events.warn(warning);
        }
        let include_done = self.filter.includes_finished().unwrap_or(true);
        let tasks = ListedTask::all(task_list.tasks().filter(|task| include_done || !task.is_done), &history)?;
        Ok(Report { file: paths::to_text(&task_list.path), tasks })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        if self.tasks.is_empty() {
            page.paragraph(&format!(
                "No task is open. `chime tasks add` queues one, and so does a line in {}.",
                page.path(&self.file)
            ));
        }
        show_table(page, &self.tasks);
        for problem in self.tasks.iter().filter_map(|task| task.problem.as_ref()) {
            page.gap();
            page.item("note: ".warn(), &format!("{problem}; {}", problem.hint));
        }
    }
}
