use schemars::JsonSchema;
use serde::Serialize;

use super::Listed;
use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy},
    commands::open_or_all::OpenOrAllArgs,
    error::Result,
    sys::paths,
};

/// List the tasks in INBOX.md, ticked ones too
#[derive(clap::Args)]
pub struct List {
    #[command(flatten)]
    extent: OpenOrAllArgs,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    file: String,
    /// In its order.
    tasks: Vec<Listed>,
}

impl Capability for List {
    const NAME: &'static str = "tasks list";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("What is queued?", "chime tasks list --open")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let (inbox, history) = super::read(cx)?;
        inbox.remarks().iter().for_each(|remark| cx.events.warn(remark));
        let has_ticked = self.extent.has_finished().unwrap_or(true);
        let tasks = Listed::all(inbox.tasks().filter(|task| has_ticked || !task.is_done), &history)?;
        Ok(Report { file: paths::text(&inbox.path), tasks })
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
        super::table(page, &self.tasks);
        for problem in self.tasks.iter().filter_map(|task| task.problem.as_ref()) {
            page.gap();
            page.item("note: ".warn(), &format!("{problem}; {}", problem.hint));
        }
    }
}
