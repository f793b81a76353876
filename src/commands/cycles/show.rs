//! `chime cycles show`: shows one cycle's phases, attempts and calls.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Cycle, Running};
use crate::sys::clock::format_millis;
use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy},
    commands::unattended::styled_outcome,
    error::{Code, Error, Result},
    sys::words::count,
    unattended::{
        cycle::TimedPhase,
        tasks::{attempt::Attempt, result::TaskResult},
    },
};

/// Show a cycle's phases, and each attempt with the latency and fan-out of its rounds
#[derive(clap::Args)]
pub struct Show {
    /// The cycle's number [default: the latest]
    cycle: Option<u32>,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    #[serde(flatten)]
    cycle: Cycle,
    /// The tasks that it has finished with, each with its attempts and their rounds.
    tasks: Vec<TaskResult>,
    running: Option<Running>,
}

impl Capability for Show {
    const NAME: &'static str = "cycles show";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("See where a cycle's time went", "chime cycles show 12")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let history = super::open_history(cx)?;
        let (mut cycles, running) = super::read(self.cycle.unwrap_or(u32::MAX), 1, &history, cx)?;
        let Some(cycle) = cycles.pop().filter(|found| self.cycle.is_none_or(|wanted| wanted == found.cycle)) else {
            let message =
                self.cycle.map_or("no cycle has run yet".to_owned(), |number| format!("there is no cycle {number}"));
            return Err(Error::new(Code::UnknownEntry, message, "see `chime cycles list`"));
        };
        Ok(Report { tasks: history.results_of_cycle(cycle.cycle, cycle.started_at)?, cycle, running })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        let cycle = &self.cycle;
        let figures = [
            Some(cycle.started_at.format_local("%Y-%m-%d %H:%M")),
            cycle.duration_ms.map(format_millis),
            cycle.calls.map(|calls| count(calls as usize, "call")),
            cycle.cost_usd.map(|cost| cost.to_string()),
        ];
        let figures: Vec<String> = figures.into_iter().flatten().collect();
        page.item(format!("Cycle {}  ", cycle.cycle).strong() + cycle.styled_state() + "  ", &figures.join(", "));
        for TimedPhase { name, duration_ms, detail, ok } in &cycle.phases {
            let name = if *ok { name.to_string().faint() } else { name.to_string().bad() };
            page.item("  ".plain() + name.padded(14) + format_millis(*duration_ms).plain().padded(9), detail);
        }
        for task in &self.tasks {
            page.gap();
            page.item(styled_outcome(task.outcome).padded(10) + task.id.strong() + "  ", &task.draft.title());
            for attempt in &task.attempts {
                show_attempt(attempt, page);
            }
        }
        if let Some(running) = &self.running {
            running.show(page);
        }
    }
}

fn show_attempt(attempt: &Attempt, page: &mut Page) {
    let outcome = attempt.failure.map_or("succeeded".good(), |failure| failure.to_string().bad());
    let facts = [attempt.model.clone(), attempt.duration_ms.map(format_millis), Some(attempt.cost_usd.to_string())];
    page.item(
        format!("  {}  ", attempt.tier).plain() + outcome + "  ",
        &facts.into_iter().flatten().collect::<Vec<_>>().join(", "),
    );
    for (round, number) in attempt.rounds.iter().zip(1..) {
        let label = format!("    round {number}").faint().padded(14);
        page.line(label + format_millis(round.latency_ms).plain().padded(9) + count(round.fan_out, "tool call"));
    }
}
