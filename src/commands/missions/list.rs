use schemars::JsonSchema;
use serde::Serialize;

use super::Record;
use crate::{
    agent::delegation::access,
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy},
    commands::open_or_all::OpenOrAllArgs,
    error::Result,
    sys::words,
};

/// List the missions, closed ones too, with their state and cost
#[derive(clap::Args)]
pub struct List {
    #[command(flatten)]
    extent: OpenOrAllArgs,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    /// The oldest first.
    missions: Vec<Record>,
}

impl Capability for List {
    const NAME: &'static str = "missions list";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Which need a decision?", "chime missions list --open")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let records = access::records(cx)?;
        let has_closed = self.extent.has_finished().unwrap_or(true);
        let listed = records.missions()?.into_iter().filter(|(_, mission)| has_closed || mission.closed.is_none());
        Ok(Report { missions: listed.map(|(id, _)| Record::read(id, &records, cx)).collect::<Result<_>>()? })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        if self.missions.is_empty() {
            page.line("No mission is open. `chime missions add OBJECTIVE` begins one.");
        }
        let cells = |it: &Record| {
            let (jobs, cost) = (it.jobs.len().to_string().plain(), it.cost_usd.to_string().plain());
            [it.id.to_string().strong(), it.tinted_state(), jobs, cost, words::first_line(&it.objective, 80).plain()]
        };
        page.table(["MISSION", "STATE", "JOBS", "COST", "OBJECTIVE"], self.missions.iter().map(cells));
    }
}
