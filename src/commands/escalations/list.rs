use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy},
    commands::tasks::{self, Listed},
    error::Result,
};

/// List the open tasks that have failed: hot after two failures, parked after three or at their cap
#[derive(clap::Args)]
pub struct List {}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    escalations: Vec<Listed>,
}

impl Capability for List {
    const NAME: &'static str = "escalations list";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("What is stuck?", "chime escalations list")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let (inbox, history) = tasks::read(cx)?;
        super::escalated(&inbox, &history).map(|escalations| Report { escalations })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        let cells = |task: &Listed| {
            let last = task.last_failure.map(|failure| failure.to_string()).unwrap_or_default().plain();
            let (failures, cost) = (task.failures.to_string().plain(), task.cost_usd.to_string().plain());
            [task.id.strong(), task.tinted_state(), failures, last, cost, task.wish.title().plain()]
        };
        page.table(["ID", "STATE", "FAILED", "LAST", "COST", "TASK"], self.escalations.iter().map(cells));
        page.gap();
        page.paragraph(match self.escalations.is_empty() {
            true => "No open task has failed.",
            false => "`chime tasks show ID` says why, and `chime escalations clear ID` lets one start afresh.",
        });
    }
}
