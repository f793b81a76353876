//! `chime peers drill`: proves the exchange between peers with two throwaway nodes.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy, Verdict},
    error::Result,
    mcp::drill::{self, Step},
    sys::clock,
};

/// Start two throwaway nodes on loopback, and prove their exchange over stdio and HTTP; exit 1 if a step fails
///
/// The drill uses none of your settings, keys or peers, and calls no real model.
#[derive(clap::Args)]
pub struct Drill {
    /// How long each of its commands may take
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = clock::parse_duration)]
    timeout: Duration,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    steps: Vec<Step>,
}

impl Capability for Drill {
    const NAME: &'static str = "peers drill";
    const EFFECT: Effect = Effect::Exec;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Check that peers work on this machine", "chime peers drill")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        Ok(Report { steps: drill::run(cx.control(self.timeout))? })
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        self.steps.iter().all(|step| step.ok).into()
    }

    fn text(&self, page: &mut Page) {
        let width = self.steps.iter().map(|step| step.name.len() + 2).max().unwrap_or_default();
        for step in &self.steps {
            let result = if step.ok { "ok".good() } else { "failed".bad() };
            page.item(result.padded(8) + step.name.strong().padded(width), &step.detail);
        }
        page.gap();
        page.line(format!(
            "{} of {} steps passed.",
            self.steps.iter().filter(|step| step.ok).count(),
            self.steps.len()
        ));
    }
}
