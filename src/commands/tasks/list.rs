use schemars::JsonSchema;
use serde::Serialize;

use super::Listed;
use crate::{
    capability::{Capability, Context, Effect, Exposure, Page, Render, Tint},
    error::Result,
    sys::paths,
};

/// List the tasks in INBOX.md
#[derive(clap::Args)]
pub struct List {
    /// Only those that are not ticked
    #[arg(long)]
    open: bool,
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
    const EXPOSURE: Exposure = Exposure::OnDemand;
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("What is queued?", "chime tasks list --open")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let (inbox, history) = super::read(cx)?;
        let tasks = Listed::all(inbox.tasks().filter(|task| !self.open || !task.is_done), &history)?;
        Ok(Report { file: paths::text(&inbox.path), tasks })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        if self.tasks.is_empty() {
            page.paragraph(&format!(
                "No tasks. `chime tasks add` queues one, and so does a line in {}.",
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
