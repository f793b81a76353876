//! `chime missions list`: lists missions.

use schemars::JsonSchema;
use serde::Serialize;

use super::report::MissionReport;
use crate::{
    agent::delegation::access,
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy},
    commands::open_or_all::OpenOrAllArgs,
    error::Result,
    sys::words,
};

/// List the missions, including closed ones, with their state and cost
#[derive(clap::Args)]
pub struct List {
    #[command(flatten)]
    open_or_all: OpenOrAllArgs,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    /// The missions, oldest first.
    missions: Vec<MissionReport>,
}

impl Capability for List {
    const NAME: &'static str = "missions list";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("See which open missions need a decision", "chime missions list --open")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let store = access::open_store(cx)?;
        let include_closed = self.open_or_all.includes_finished().unwrap_or(true);
        let listed = store.missions()?.into_iter().filter(|(_, mission)| include_closed || mission.closed.is_none());
        Ok(Report { missions: listed.map(|(id, _)| MissionReport::read(id, &store, cx)).collect::<Result<_>>()? })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        if self.missions.is_empty() {
            page.line("No mission is open. `chime missions add OBJECTIVE` begins one.");
        }
        let cells = |mission: &MissionReport| {
            let jobs = mission.jobs.len().to_string().plain();
            let cost = mission.cost_usd.to_string().plain();
            [
                mission.id.to_string().strong(),
                mission.styled_state(),
                jobs,
                cost,
                words::first_line(&mission.objective, 80).plain(),
            ]
        };
        page.table(["MISSION", "STATE", "JOBS", "COST", "OBJECTIVE"], self.missions.iter().map(cells));
    }
}
