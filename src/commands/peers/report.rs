//! `chime peers report`: tells a peer how this machine's unattended work stands.

use crate::{
    capability::{Capability, Context, Effect, Page, Render, ToolPolicy},
    error::Result,
    mcp::client::peer::SelfReport,
    unattended::{
        drift::{self, DriftLevel},
        ontology::{State, inventory},
        tasks::History,
        trust::Trust,
    },
};

/// Show what this machine tells its peers of itself: its level of trust, its drift, and the state of its plan
#[derive(clap::Args)]
pub struct Report {}

impl Capability for Report {
    const NAME: &'static str = "peers report";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("See what your peers see", "chime peers report")];
    type Report = SelfReport;

    fn run(self, cx: &Context) -> Result<SelfReport> {
        let history = History::open(cx.settings)?;
        Ok(SelfReport {
            trust_level: Trust::read(cx.settings).level(None).to_string(),
            drift: drift::latest(&history)?.map_or(DriftLevel::Unknown, |drift| drift.scores.level).to_string(),
            plan_state: inventory::plan_on_trial(&history.entities()?)
                .map_or(State::Stable, |plan| plan.state)
                .to_string(),
        })
    }
}

impl Render for SelfReport {
    fn text(&self, page: &mut Page) {
        let fields = [("trust", &self.trust_level), ("drift", &self.drift), ("plan", &self.plan_state)];
        page.fields(fields.map(|(name, value)| (name, Some(value.clone()))));
    }
}
