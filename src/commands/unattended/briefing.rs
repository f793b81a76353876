//! `chime briefing`: reports the health of unattended work, its recent results, and what awaits the user.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    agent::jobs::{JobFilter, JobStore},
    capability::{Capability, Context, Effect, Line, Page, Render, Styled, ToolPolicy, Verdict},
    commands::{
        review::tests_label,
        tasks::{self, ListedTask},
    },
    error::Result,
    exchange::handoff::Board,
    fleet::checks::TestsResult,
    llm::spend::{AlertLevel, Usd},
    sys::{
        clock::Time,
        paths,
        words::{display_as_json, first_line},
    },
    unattended::{
        cycle,
        review::{self, ItemKind},
        signals::{self, OpenTask, Signal},
        tasks::{
            History,
            attempt::State,
            result::{Outcome, TaskResult},
        },
    },
};

/// The most items that are shown from each list, so that the whole report fits on one screen.
const MAX_SHOWN: usize = 4;

/// Show the health of unattended work, what it did, and what awaits you; exit 1 if the health is red
#[derive(clap::Args)]
pub struct Briefing {
    /// Show results since this time: a duration such as 7d, a date, or a time
    #[arg(long, value_name = "TIME", default_value = "24h")]
    since: String,

    /// Leave out the other signals, and judge the health by this one; repeatable
    #[arg(long, value_name = "NAME")]
    signal: Vec<signals::Name>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// The worst level of any signal.
    health: AlertLevel,
    signals: Vec<Signal>,
    /// The start of the period that the report covers.
    since: Time,
    /// The latest result of each task in the period.
    results: Vec<TaskResult>,
    /// The cost of all attempts in the period.
    cost_usd: Usd,
    /// The items that need the user's attention.
    awaiting: Vec<AwaitingItem>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Awaiting")]
struct AwaitingItem {
    kind: Kind,
    id: String,
    title: String,
    /// The command that shows the item.
    command: String,
    /// For a proposal, what its tests said.
    tests_result: Option<TestsResult>,
    /// Whether the item is a proposal whose file is gone, or whose seal does not verify.
    damaged: bool,
    /// Whether `chime review` lists the item too. A blocked task is not listed there.
    #[serde(skip)]
    is_in_review: bool,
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
    Question,
    DeniedHost,
}
display_as_json!(Kind);

impl Kind {
    /// Returns the command group that lists and shows items of this kind.
    fn group(self) -> &'static str {
        match self {
            Self::Proposal | Self::Question | Self::DeniedHost => "review",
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
    const PEOPLE_ONLY: &'static [&'static str] = &["signal"];
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("See what happened overnight", "chime briefing"),
        ("Let a monitor check that cycles still run", "chime briefing --signal heartbeat"),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let (task_list, history) = tasks::read(cx)?;
        if let Err(error) = review::catch_up(&history, cx) {
            cx.events.warn(&format!("{error}; {}", error.hint));
        }
        let now = Time::now()?;
        let since = now.parse_since(&self.since)?;
        let open = ListedTask::all(task_list.open_tasks(), &history)?;
        let awaiting = awaiting_items(&open, &history, cx)?;
        let blocked: Vec<&str> =
            awaiting.iter().filter(|item| item.kind == Kind::Blocked).map(|item| item.id.as_str()).collect();
        let open_tasks: Vec<OpenTask> = open.iter().map(|task| OpenTask { id: &task.id, state: task.state }).collect();
        let mut signals = signals::measure(&open_tasks, &blocked, &history, now, cx)?;
        signals.retain(|signal| self.signal.is_empty() || self.signal.contains(&signal.name));
        for name in self.signal {
            if signals.iter().all(|signal| signal.name != name) {
                signals.push(Signal::with_nothing_to_report(name));
            }
        }
        Ok(Report {
            health: signals.iter().map(|signal| signal.level).max().unwrap_or(AlertLevel::Green),
            signals,
            since,
            results: latest_of_each_task(history.results_since(since)?),
            cost_usd: history.attempts_since(Some(since))?.iter().map(|attempt| attempt.cost_usd).sum(),
            awaiting,
        })
    }
}

/// Keeps only the last result of each task, without changing their order.
fn latest_of_each_task(mut results: Vec<TaskResult>) -> Vec<TaskResult> {
    let mut seen = HashSet::new();
    results.reverse();
    results.retain(|result| seen.insert(result.id.clone()));
    results.reverse();
    results
}

/// Collects the proposals, tasks, mutations and jobs that need the user's attention.
fn awaiting_items(open: &[ListedTask], history: &History, cx: &Context) -> Result<Vec<AwaitingItem>> {
    let to_review = review::awaiting(history, cx)?;
    let mut items = Vec::new();
    let mut add = |kind: Kind, id: &str, title: &str| {
        let reviewed = to_review.iter().find(|item| item.id == id);
        // Another chime may have made a proposal on a shared board, which this one cannot review.
        let group = if kind == Kind::Proposal && reviewed.is_none() { "handoff" } else { kind.group() };
        items.push(AwaitingItem {
            kind,
            id: id.to_owned(),
            title: first_line(title, 70),
            command: format!("chime {group} show {id}"),
            tests_result: reviewed.and_then(|item| item.tests_result),
            damaged: reviewed.is_some_and(|item| item.damaged),
            is_in_review: reviewed.is_some(),
        });
    };

    for thread in Board::new(cx.settings, cx.cancel)?.threads()?.iter().filter(|thread| !thread.status.is_closed()) {
        // A proposal that points to a ledger entry was made by `chime run`.
        if let Some(proposal) = &thread.proposal
            && proposal.ledger_entry().is_some()
        {
            add(Kind::Proposal, proposal.id(), proposal.text("title"));
        }
    }
    for task in open {
        if task.state == State::Parked {
            // A parked task that the user has dismissed no longer awaits them.
            if to_review.iter().any(|item| item.id == task.id) {
                add(Kind::Parked, &task.id, &task.draft.text);
            }
        } else if task.problem.is_some()
            || history.last_result(&task.id)?.is_some_and(|result| result.outcome == Outcome::Blocked)
        {
            add(Kind::Blocked, &task.id, &task.draft.text);
        }
    }
    for (id, mutation) in history.mutations(true)? {
        add(Kind::Mutation, &id.to_string(), &mutation.change.summary());
    }
    for job in JobStore::open(cx.settings)?.jobs(JobFilter::All)?.iter().filter(|job| job.needs_decision()) {
        add(Kind::Job, &job.id.to_string(), &job.spec.title());
    }
    for item in &to_review {
        match item.kind {
            ItemKind::Question if item.task.is_some() => add(Kind::Question, &item.id, &item.title),
            ItemKind::DeniedHost => add(Kind::DeniedHost, &item.id, &item.title),
            _ => {}
        }
    }
    Ok(items)
}

fn styled_level(level: AlertLevel) -> Line {
    match level {
        AlertLevel::Green => "green".good(),
        AlertLevel::Amber => "amber".warn(),
        AlertLevel::Red => "red".bad(),
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        (self.health != AlertLevel::Red).into()
    }

    fn text(&self, page: &mut Page) {
        self.show_health(page);
        page.gap();
        self.show_results(page);
        page.gap();
        self.show_awaiting(page);
    }
}

impl Report {
    fn show_health(&self, page: &mut Page) {
        page.line("Health  ".strong() + styled_level(self.health));
        let width = self.signals.iter().map(|signal| signal.name.to_string().len() + 2).max().unwrap_or_default();
        for signal in &self.signals {
            let label =
                "  ".plain() + styled_level(signal.level).padded(7) + signal.name.to_string().plain().padded(width);
            match &signal.remedy {
                Some(remedy) => page.item(label, &format!("{}; {remedy}", signal.detail)),
                None => page.item(label, &signal.detail),
            }
        }
    }

    fn show_results(&self, page: &mut Page) {
        let summary = format!("{}, for {}", cycle::summarise_outcomes(&self.results), self.cost_usd);
        page.line("Results  ".strong() + summary);
        for result in self.results.iter().rev().take(MAX_SHOWN) {
            let target = paths::file_name(result.draft.target().as_ref());
            let title = first_line(&format!("{target}: {}", result.draft.text), 56);
            let state = result
                .decision_state()
                .map_or(super::styled_outcome(result.outcome), |state| state.to_string().plain());
            page.line("  ".plain() + state.padded(10) + &result.id + "  " + title);
        }
        show_omitted_count(page, self.results.len(), "~/.chime/mind/CHRONICLE.md");
    }

    fn show_awaiting(&self, page: &mut Page) {
        let in_review = self.awaiting.iter().filter(|item| item.is_in_review).count();
        let total = match self.awaiting.len() {
            0 => "nothing".to_owned(),
            total if total == in_review => total.to_string(),
            total => format!("{total}, of which `chime review` has {in_review}"),
        };
        page.line("Awaiting you  ".strong() + total);
        for item in self.awaiting.iter().take(MAX_SHOWN) {
            let is_patch = item.kind == Kind::Proposal && item.is_in_review;
            let kind = if is_patch { ItemKind::Patch.to_string() } else { item.kind.to_string() };
            let kind = format!("{kind} ").plain().padded(10);
            let command = (item.command.command() + " ").padded(27);
            page.line("  ".plain() + kind + command + first_line(&item.title, 40));
            if item.damaged {
                page.line(" ".repeat(12).plain() + "damaged".bad());
            } else if let Some(result) = item.tests_result.filter(|result| *result != TestsResult::Passed) {
                page.line(" ".repeat(12).plain() + tests_label(result));
            }
        }

        let omitted = self.awaiting.iter().skip(MAX_SHOWN);
        let mut groups: Vec<String> = omitted.map(|item| format!("`chime {}`", item.kind.group())).collect();
        groups.dedup();
        show_omitted_count(page, self.awaiting.len(), &groups.join(", "));
    }
}

/// Says how many of a list's `total` items were left out, if any were, and where to find them.
fn show_omitted_count(page: &mut Page, total: usize, location: &str) {
    if total > MAX_SHOWN {
        page.line(format!("  and {} more, in {location}", total - MAX_SHOWN).faint());
    }
}
