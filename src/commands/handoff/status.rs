//! `chime handoff status`: shows a proposal, and exits 0 only while it is accepted.

use schemars::JsonSchema;
use serde::Serialize;

use super::show;
use crate::{
    capability::{Capability, Context, Effect, Page, PanelRule, Render, ToolPolicy, Verdict},
    error::Result,
    exchange::handoff,
};

/// Show a proposal with its reviews, and exit 0 only while it is accepted
#[derive(clap::Args)]
pub struct Status {
    /// A proposal's id such as P1, or a reference that has reviews
    id: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Report(show::Report);

impl Capability for Status {
    const NAME: &'static str = "handoff status";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand().panel(PanelRule::Never);
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Require the board's acceptance in a script", "chime handoff status P1")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        show::report(&self.id, cx).map(Report)
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        let Self(show::Report(thread)) = self;
        (thread.status == handoff::Status::Accepted).into()
    }

    fn text(&self, page: &mut Page) {
        self.0.text(page);
    }
}
