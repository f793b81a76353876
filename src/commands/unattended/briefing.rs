use std::collections::HashSet;

use schemars::JsonSchema;
use serde::Serialize;

use super::signals::{self, Signal};
use crate::{
    agent::jobs::{Filter, JobStore},
    capability::{Capability, Context, Effect, Line, Page, Render, Styled, ToolPolicy, Verdict},
    commands::tasks::{self, Listed},
    error::Result,
    exchange::handoff::Board,
    llm::spend::{Level, Usd},
    sys::{
        clock::Time,
        words::{display_as_json, first_line},
    },
    unattended::{
        cycle,
        tasks::{
            History,
            attempt::State,
            result::{Outcome, TaskResult},
        },
    },
};

/// Of each list, so that all fits one screen.
const SHOWN: usize = 4;

/// Is unattended work healthy, what did it do, and what awaits you? Exit 1 on red
#[derive(clap::Args)]
pub struct Briefing {
    /// Tell what it did from so long ago, such as 7d, or from a date or time
    #[arg(long, value_name = "TIME", default_value = "24h")]
    since: String,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// The worst of the signals.
    health: Level,
    signals: Vec<Signal>,
    since: Time,
    /// The latest for each task since then.
    results: Vec<TaskResult>,
    /// Of all attempts since then.
    cost_usd: Usd,
    awaiting: Vec<Awaiting>,
}

#[derive(Serialize, JsonSchema)]
struct Awaiting {
    kind: Kind,
    id: String,
    title: String,
    /// It shows the matter.
    command: String,
}

#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "AwaitingKind")]
enum Kind {
    Proposal,
    Parked,
    Blocked,
    Mutation,
    /// A subagent that needs a decision.
    Job,
}
display_as_json!(Kind);

impl Kind {
    /// The command that lists and shows them.
    fn group(self) -> &'static str {
        match self {
            Self::Proposal => "handoff",
            Self::Parked | Self::Blocked => "tasks",
            Self::Mutation => "mutations",
            Self::Job => "jobs",
        }
    }
}

impl Capability for Briefing {
    const NAME: &'static str = "briefing";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("In the morning", "chime briefing")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let ((inbox, history), now) = (tasks::read(cx)?, Time::now()?);
        let (since, open) = (now.since(&self.since)?, Listed::all(inbox.open_tasks(), &history)?);
        let awaiting = awaiting(&open, &history, cx)?;
        let blocked = awaiting.iter().filter(|it| it.kind == Kind::Blocked).count();
        let (signals, mut seen) = (signals::all(&open, blocked, &history, now, cx)?, HashSet::new());
        let latest = history.results_since(since)?.into_iter().rev().filter(|result| seen.insert(result.id.clone()));
        let mut results = Vec::from_iter(latest);
        results.reverse();
        Ok(Report {
            health: signals.iter().map(|signal| signal.level).max().unwrap_or(Level::Green),
            signals,
            since,
            results,
            cost_usd: history.attempts_since(Some(since))?.iter().map(|attempt| attempt.cost_usd).sum(),
            awaiting,
        })
    }
}

fn awaiting(open: &[Listed], history: &History, cx: &Context) -> Result<Vec<Awaiting>> {
    let mut all = Vec::new();
    let mut add = |kind: Kind, id: &str, title: &str| {
        all.push(Awaiting {
            kind,
            id: id.to_owned(),
            title: first_line(title, 70),
            command: format!("chime {} show {id}", kind.group()),
        });
    };
    for thread in Board::new(cx.settings, cx.cancel)?.threads()?.iter().filter(|thread| !thread.status.is_closed()) {
        let own = thread.proposal.iter().filter(|proposal| proposal.ledger_entry().is_some());
        own.for_each(|proposal| add(Kind::Proposal, proposal.id(), proposal.text("title")));
    }
    for task in open {
        let was_blocked =
            || history.last_result(&task.id).map(|it| it.is_some_and(|it| it.outcome == Outcome::Blocked));
        match task.state {
            State::Parked => add(Kind::Parked, &task.id, &task.wish.text),
            _ if task.problem.is_some() || was_blocked()? => add(Kind::Blocked, &task.id, &task.wish.text),
            _ => {}
        }
    }
    for (id, mutation) in history.mutations(true)? {
        add(Kind::Mutation, &id.to_string(), &mutation.change.summary());
    }
    for job in JobStore::open(cx.settings)?.jobs(Filter::All)?.iter().filter(|job| job.needs_decision()) {
        add(Kind::Job, &job.id.to_string(), &job.spec.title());
    }
    Ok(all)
}

fn tinted(level: Level) -> Line {
    match level {
        Level::Green => "green".good(),
        Level::Amber => "amber".warn(),
        Level::Red => "red".bad(),
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        (self.health != Level::Red).into()
    }

    fn text(&self, page: &mut Page) {
        page.line("Health  ".strong() + tinted(self.health));
        for signal in &self.signals {
            let label = "  ".plain() + tinted(signal.level).padded(7) + signal.name.to_string().plain().padded(11);
            page.item(
                label,
                &[Some(&signal.detail), signal.remedy.as_ref()]
                    .into_iter()
                    .flatten()
                    .cloned()
                    .collect::<Vec<_>>()
                    .join("; "),
            );
        }
        let more = |page: &mut Page, total: usize, place: &str| {
            if total > SHOWN {
                page.line(format!("  and {} more, in {place}", total - SHOWN).faint());
            }
        };
        page.gap();
        page.line("Results  ".strong() + format!("{}, for {}", cycle::tally(&self.results), self.cost_usd));
        for result in self.results.iter().rev().take(SHOWN) {
            let place = crate::sys::paths::name(result.wish.place().as_ref());
            let title = first_line(&format!("{place}: {}", result.wish.text), 56);
            page.line("  ".plain() + super::tinted(result.outcome).padded(10) + &result.id + "  " + title);
        }
        more(page, self.results.len(), "~/.chime/mind/CHRONICLE.md");
        page.gap();
        page.line(
            "Awaiting you  ".strong()
                + if self.awaiting.is_empty() { "nothing".to_owned() } else { self.awaiting.len().to_string() },
        );
        for item in self.awaiting.iter().take(SHOWN) {
            page.line(
                "  ".plain()
                    + item.kind.to_string().plain().padded(10)
                    + item.command.command().padded(27)
                    + first_line(&item.title, 40),
            );
        }
        let mut groups = Vec::from_iter(self.awaiting.iter().skip(SHOWN).map(|it| format!("`{}`", it.kind.group())));
        groups.dedup();
        more(page, self.awaiting.len(), &groups.join(", "));
    }
}
