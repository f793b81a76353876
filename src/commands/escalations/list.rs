//! `chime escalations list`: lists the open tasks that have failed or are parked.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy},
    commands::tasks::{self, ListedTask},
    error::Result,
};

/// List the open tasks that have failed; a task is hot after two failures, and parked after three or at its cap
#[derive(clap::Args)]
pub struct List {}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    escalations: Vec<ListedTask>,
}

impl Capability for List {
    const NAME: &'static str = "escalations list";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("See which tasks are stuck", "chime escalations list")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let (task_list, history) = tasks::read(cx)?;
        Ok(Report { escalations: super::escalated_tasks(&task_list, &history)? })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        let cells = |task: &ListedTask| {
            let failures = task.failures.to_string().plain();
            let last_failure = task.last_failure.map(|failure| failure.to_string()).unwrap_or_default().plain();
            let cost = task.cost_usd.to_string().plain();
            [task.id.strong(), task.styled_state(), failures, last_failure, cost, task.draft.title().plain()]
        };
        page.table(["ID", "STATE", "FAILED", "LAST", "COST", "TASK"], self.escalations.iter().map(cells));
        page.gap();
        if self.escalations.is_empty() {
            page.paragraph("No open task has failed.");
        } else {
            page.paragraph("`chime tasks show ID` says why, and `chime escalations clear ID` lets one start afresh.");
        }
    }
}
