//! `chime drift`: shows how far the model of `chime run` has strayed, cycle by cycle.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Action, Capability, Context, Effect, Line, Page, Render, Styled, ToolPolicy},
    error::Result,
    unattended::{
        drift::{CycleDrift, DriftLevel},
        tasks::History,
    },
};

/// Show whether unattended work strays from its tasks, changes its ways, or repeats itself
#[derive(clap::Args)]
pub struct Drift {
    /// Show at most N cycles
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..))]
    limit: u32,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    /// The level after the latest cycle.
    level: DriftLevel,
    /// The latest cycles in which a model worked, oldest first.
    cycles: Vec<CycleDrift>,
}

impl Capability for Drift {
    const NAME: &'static str = "drift";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("See why the briefing speaks of drift", "chime drift")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        cx.authorize(Action::Search, "read the record of drift", "chime drift")?;
        let cycles: Vec<CycleDrift> = History::open(cx.settings)?.drift(self.limit)?;
        Ok(Report { level: cycles.last().map_or(DriftLevel::Unknown, |drift| drift.scores.level), cycles })
    }
}

fn styled_level(level: DriftLevel) -> Line {
    match level {
        DriftLevel::Unknown => level.to_string().faint(),
        DriftLevel::Low => level.to_string().good(),
        DriftLevel::Elevated => level.to_string().warn(),
        DriftLevel::High => level.to_string().bad(),
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        let Some(latest) = self.cycles.last() else {
            return page.line("Drift is unknown, as no model has worked unattended yet.");
        };
        let cells = |CycleDrift { cycle, scores, reanchored, locked, .. }: &CycleDrift| {
            let number = |score: Option<f64>| score.map_or("-".faint(), |value| format!("{value:.2}").plain());
            let effects =
                [(reanchored, "re-anchored"), (locked, "locked")].into_iter().filter(|(happened, _)| **happened);
            [
                cycle.to_string().strong(),
                styled_level(scores.level),
                number(scores.composite),
                number(scores.semantic),
                number(scores.behavioral),
                number(scores.stagnation),
                Line::join(effects.map(|(_, word)| word.warn()), ", "),
            ]
        };
        let headers = ["CYCLE", "DRIFT", "COMPOSITE", "SEMANTIC", "BEHAVIORAL", "STAGNATION", "EFFECT"];
        page.table_with_optional(headers, &["EFFECT"], self.cycles.iter().map(cells));

        let reasons = &latest.scores.reasons;
        page.gap();
        page.line(format!("After cycle {}:", latest.cycle));
        let named =
            [("semantic", &reasons.semantic), ("behavioral", &reasons.behavioral), ("stagnation", &reasons.stagnation)];
        page.fields(named.map(|(name, reason)| (name, Some(reason.clone()))));
    }
}
