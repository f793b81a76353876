//! `chime cycles list`: lists the latest cycles.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Cycle, Running};
use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy},
    error::Result,
    unattended::cycle::count_outcomes,
};

/// List the latest cycles with their time, calls and cost, and say what is running now
#[derive(clap::Args)]
pub struct List {
    /// Show at most N cycles
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..))]
    limit: u32,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    /// The cycles, newest first.
    cycles: Vec<Cycle>,
    running: Option<Running>,
}

impl Capability for List {
    const NAME: &'static str = "cycles list";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("See the latest cycles", "chime cycles list")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let (cycles, running) = super::read(u32::MAX, self.limit, &super::open_history(cx)?, cx)?;
        Ok(Report { cycles, running })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        if self.cycles.is_empty() {
            page.line("No cycle has run yet.");
        }
        let cells = |cycle: &Cycle| {
            let or_dash = |text: Option<String>| text.unwrap_or("-".to_owned()).plain();
            [
                cycle.cycle.to_string().strong(),
                cycle.started_at.format_local("%Y-%m-%d %H:%M").plain(),
                cycle.styled_state(),
                or_dash(cycle.duration_ms.map(crate::sys::clock::format_millis)),
                or_dash(cycle.calls.map(|calls| calls.to_string())),
                or_dash(cycle.cost_usd.map(|cost| cost.to_string())),
                or_dash(cycle.duration_ms.map(|_| count_outcomes(&cycle.outcomes))),
            ]
        };
        page.table(["CYCLE", "STARTED", "STATE", "TIME", "CALLS", "COST", "TASKS"], self.cycles.iter().map(cells));
        if let Some(running) = &self.running {
            running.show(page);
        }
    }
}
