//! `chime ontology audit`: finds the stale, the unused and the missing.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy, Verdict},
    error::Result,
    sys::clock::Time,
    unattended::ontology::audit::{self, Finding},
};

/// Find trials that have stalled, what no task uses, and entities whose file is gone; exit 1 if there is any
#[derive(clap::Args)]
pub struct Audit {
    #[command(flatten)]
    read_args: super::ReadArgs,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    findings: Vec<Finding>,
}

impl Capability for Audit {
    const NAME: &'static str = "ontology audit";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("See why the briefing speaks of the ontology", "chime ontology audit")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        Ok(Report { findings: audit::run(&self.read_args.open(cx)?, Time::now()?, cx)? })
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        self.findings.is_empty().into()
    }

    fn text(&self, page: &mut Page) {
        let Some(first) = self.findings.first() else { return page.line("Nothing is stale, unused or missing.") };
        let cells = |Finding { id, kind, name, problem, detail }: &Finding| {
            [
                id.to_string().strong(),
                kind.to_string().plain(),
                name.plain(),
                problem.to_string().warn(),
                detail.plain(),
            ]
        };
        page.table(["ID", "KIND", "NAME", "PROBLEM", "DETAIL"], self.findings.iter().map(cells));
        page.gap();
        page.line("Retire one with ".faint() + format!("chime ontology move {} deprecated", first.id).command());
    }
}
