//! Measures the signals by which `chime briefing` judges the health of unattended work.

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    drift::{self, DriftLevel},
    learning::fragmentation,
    ontology::{audit, inventory},
    tasks::{
        self, History,
        attempt::{Attempt, Failure, State},
        heartbeat::Heartbeat,
    },
    trust::{Actor, Evidence, Level, Trust},
};
use crate::{
    capability::Context,
    error::Result,
    llm::spend::{AlertLevel, SpendLog},
    sys::{
        clock::{self, Time},
        paths,
        shell::quote,
        store::LockedFile,
        words::{abbreviated_list, count, display_as_json},
    },
};

const HOUR: i64 = 3600;
const DAY: i64 = 24 * HOUR;

#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "SignalName")]
pub enum Name {
    CostRate,
    HotTasks,
    QueueAge,
    Failures,
    Heartbeat,
    Drift,
    Trust,
    Ontology,
    Fragmentation,
}
display_as_json!(Name);

/// One measure of the health of unattended work.
#[derive(Serialize, JsonSchema)]
pub struct Signal {
    pub name: Name,
    pub level: AlertLevel,
    /// The measured value, in `unit`. Null if it is unknown, or if there is nothing to report.
    value: Option<f64>,
    unit: &'static str,
    pub detail: String,
    /// The suggested next step. Null while the signal is green.
    pub remedy: Option<String>,
}

/// An open task, reduced to what the signals need.
pub struct OpenTask<'a> {
    pub id: &'a str,
    pub state: State,
}

impl Name {
    fn unit(self) -> &'static str {
        match self {
            Self::CostRate => "usd-per-minute",
            Self::HotTasks => "tasks",
            Self::QueueAge => "hours",
            Self::Failures => "attempts",
            Self::Heartbeat => "seconds",
            Self::Drift => "score",
            Self::Trust => "level",
            Self::Ontology => "findings",
            Self::Fragmentation => "clusters",
        }
    }
}

impl Signal {
    fn new(name: Name, level: AlertLevel, value: Option<f64>, detail: String, remedy: &str) -> Self {
        let remedy = (level != AlertLevel::Green).then(|| remedy.to_owned());
        Self { name, level, value, unit: name.unit(), detail, remedy }
    }

    /// Returns the reading of a signal that `measure` left out, as it does with one that has nothing to report.
    pub fn with_nothing_to_report(name: Name) -> Self {
        Self::new(name, AlertLevel::Green, None, "nothing to report".to_owned(), "")
    }
}

fn level(is_amber: bool, is_red: bool) -> AlertLevel {
    if is_red {
        AlertLevel::Red
    } else if is_amber {
        AlertLevel::Amber
    } else {
        AlertLevel::Green
    }
}

/// Measures every signal. `open` holds the list's open tasks, and `blocked` the ids of those that are blocked.
pub fn measure(open: &[OpenTask], blocked: &[&str], history: &History, now: Time, cx: &Context) -> Result<Vec<Signal>> {
    let cost = cost_rate(now, cx)?;
    let recent_attempts = history.attempts_since(Some(Time::from_unix(now.unix_seconds() - DAY)))?;
    let task_age = oldest_task_age(open, history, now)?;
    let trust = Trust::read(cx.settings);
    let mut signals = vec![
        cost,
        hot_tasks(open),
        queue_age(task_age, history, now)?,
        failures(&recent_attempts, blocked),
        heartbeat(task_age, history, now, cx)?,
        drift(&trust, history)?,
        trust_level(&trust, history)?,
    ];
    if history.has_ontology()? {
        signals.push(ontology(history, now, cx)?);
    }
    signals.extend(fragmentation(history, now, cx)?);
    Ok(signals)
}

fn ontology(history: &History, now: Time, cx: &Context) -> Result<Signal> {
    let remedy = "see `chime ontology audit`";
    let findings = match audit::run(history, now, cx) {
        Ok(findings) => findings,
        Err(error) => {
            return Ok(Signal::new(Name::Ontology, AlertLevel::Amber, None, format!("unknown: {error}"), remedy));
        }
    };
    let named: Vec<String> =
        findings.iter().map(|finding| format!("{} is {}", finding.name, finding.problem)).collect();
    let detail = if named.is_empty() { "the audit finds nothing".to_owned() } else { abbreviated_list(&named) };
    Ok(Signal::new(Name::Ontology, level(!named.is_empty(), false), Some(named.len() as f64), detail, remedy))
}

/// Reports the largest cluster, if there is one. It is amber only for a user who has asked chime to learn.
fn fragmentation(history: &History, now: Time, cx: &Context) -> Result<Option<Signal>> {
    let clusters = fragmentation::find(history, now)?;
    let Some(largest) = clusters.first() else { return Ok(None) };
    let level = level(inventory::is_wanted(history, cx)?, false);
    let remedy = "`chime ontology learn` drafts a skill for them";
    Ok(Some(Signal::new(Name::Fragmentation, level, Some(clusters.len() as f64), largest.describe(), remedy)))
}

fn cost_rate(now: Time, cx: &Context) -> Result<Signal> {
    let rate = SpendLog::open_if_exists(cx.settings)?
        .map(|log| log.unattended_rate_per_minute(now))
        .transpose()?
        .unwrap_or_default();
    let remedy = "see `chime cost --since 15m --by task`, or lower CHIME_CAP_HOUR_USD";
    Ok(Signal::new(
        Name::CostRate,
        AlertLevel::from_spending_rate(rate),
        Some(rate.dollars()),
        format!("{rate} a minute"),
        remedy,
    ))
}

fn hot_tasks(open: &[OpenTask]) -> Signal {
    let count_in = |state| open.iter().filter(|task| task.state == state).count();
    let hot = count_in(State::Hot);
    let parked = count_in(State::Parked);
    let detail = format!("{hot} hot, {parked} parked");
    let remedy = "see `chime escalations`; reword or split, then clear them";
    Signal::new(Name::HotTasks, level(hot > 0, parked > 0), Some((hot + parked) as f64), detail, remedy)
}

/// Returns the age in seconds of the oldest task that a cycle would work on, or `None` if there is no such task.
fn oldest_task_age(open: &[OpenTask], history: &History, now: Time) -> Result<Option<i64>> {
    let mut oldest = None;
    for task in open.iter().filter(|task| task.state != State::Parked) {
        let age = history.first_seen(task.id)?.map_or(0, |first_seen| now.seconds_since(first_seen));
        oldest = oldest.max(Some(age));
    }
    Ok(oldest)
}

/// Measures how long the oldest open task or pending mutation has waited.
fn queue_age(task_age: Option<i64>, history: &History, now: Time) -> Result<Signal> {
    let mutation_age = history.mutations(true)?.first().map(|(_, oldest)| now.seconds_since(oldest.created_at));
    let (noun, remedy) = if mutation_age > task_age {
        ("mutation", "decide on `chime mutations list`")
    } else {
        ("task", "run `chime run`, or remove what is no longer wanted")
    };
    let (age, detail) = match task_age.max(mutation_age) {
        Some(age) => (age, format!("the oldest {noun} came {}", clock::format_age(age))),
        None => (0, "nothing is queued".to_owned()),
    };
    let level = level(age >= 3 * DAY, age >= 7 * DAY);
    Ok(Signal::new(Name::QueueAge, level, Some((age / HOUR) as f64), detail, remedy))
}

/// Measures how many recent attempts failed. A cap, a time limit or Ctrl-C does not count as a failure. Some failures
/// are normal, because a task starts at a low tier and escalates.
fn failures(recent: &[Attempt], blocked: &[&str]) -> Signal {
    let counts_as_failure = |failure: Failure| {
        failure.is_model_failure() || matches!(failure, Failure::Outage | Failure::WitnessUnavailable)
    };
    let failed = recent.iter().filter(|attempt| attempt.failure.is_some_and(counts_as_failure)).count();
    let is_over_half = failed * 2 > recent.len();
    let is_over_three_quarters = failed * 4 > recent.len() * 3;
    let level = level(is_over_half || !blocked.is_empty(), failed >= 3 && is_over_three_quarters);

    let mut detail = format!("{failed} of {} in the last day", count(recent.len(), "attempt"));
    if !blocked.is_empty() {
        detail += &format!(", and {}", count(blocked.len(), "blocked task"));
    }
    let remedy = match blocked.first() {
        Some(id) if is_over_half => format!("see `chime escalations summary --since 1d`, and `chime tasks show {id}`"),
        Some(id) => format!("`chime tasks show {id}` says why"),
        None => "see `chime escalations summary --since 1d`".to_owned(),
    };
    Signal::new(Name::Failures, level, Some(failed as f64), detail, &remedy)
}

/// Checks that cycles are ending, and on time. A cycle is expected at the schedule's interval, at that of
/// `run --every`, and once a day while a task is waiting.
fn heartbeat(task_age: Option<i64>, history: &History, now: Time, cx: &Context) -> Result<Signal> {
    let last = Heartbeat::read(cx.settings)?;
    let is_running = LockedFile::is_held(&tasks::run_lock_path(cx.settings)?);
    let schedule = history.shortest_schedule()?;
    let unfinished = history.unfinished_cycles()?.pop();
    let age = last.as_ref().map(|last| now.seconds_since(last.time));

    // A cycle is late if none has ended for twice the interval plus a minute, and one has been expected for that long.
    let is_late = |expected_for: i64, interval: i64| expected_for.min(age.unwrap_or(i64::MAX)) > 2 * interval + 60;
    let every_seconds = last.as_ref().and_then(|last| last.every_seconds);
    let is_overdue = schedule
        .is_some_and(|(installed_at, interval)| is_late(now.seconds_since(installed_at), interval))
        || every_seconds.is_some_and(|interval| is_late(i64::MAX, interval.into()))
        || task_age.is_some_and(|task_age| is_late(task_age, DAY));

    let problem = last.as_ref().and_then(|last| last.problem.as_deref());
    let ended = match &last {
        Some(last) => format!("cycle {} ended {}", last.cycle, clock::format_age(now.seconds_since(last.time))),
        None => "no cycle has ended yet".to_owned(),
    };
    let (level, detail, remedy) = match unfinished {
        Some((cycle, phase)) if is_running => (AlertLevel::Green, format!("cycle {} is in {phase}", cycle.0), ""),
        Some((cycle, phase)) => {
            let detail = format!("cycle {} was killed in {phase}", cycle.0);
            (AlertLevel::Red, detail, "`chime run` settles it, and loses nothing")
        }
        None if let Some(problem) = problem => (AlertLevel::Red, format!("{ended}, and could not work"), problem),
        None if is_running => (AlertLevel::Green, ended, ""),
        None if schedule.is_some() => (level(false, is_overdue), ended, "see `chime schedule show`, and the job's log"),
        None => (level(false, is_overdue), ended, "run `chime run`, or `chime schedule install`"),
    };
    Ok(Signal::new(Name::Heartbeat, level, age.map(|age| age as f64), detail, remedy))
}

/// Reports the latest drift. It is red only for a user who has set a level.
fn drift(trust: &Trust, history: &History) -> Result<Signal> {
    let Some(latest) = drift::latest(history)? else {
        return Ok(Signal::new(
            Name::Drift,
            AlertLevel::Green,
            None,
            "unknown: no model has worked yet".to_owned(),
            "",
        ));
    };
    let is_red = latest.scores.level == DriftLevel::High && !trust.journal().is_empty();
    let level = level(latest.scores.level >= DriftLevel::Elevated, is_red);
    let detail = match (latest.scores.composite, latest.scores.level) {
        (Some(value), DriftLevel::Low) => format!("{value:.2}, which is low"),
        (Some(value), _) => format!("{value:.2}: {}", latest.scores.reasons.composite),
        (None, _) => latest.scores.reasons.composite,
    };
    Ok(Signal::new(
        Name::Drift,
        level,
        latest.scores.composite,
        detail,
        "see `chime drift`, and edit ~/.chime/mind/PLAN.md",
    ))
}

/// Reports the default level, any level that chime has lowered, and each record that supports a higher one.
fn trust_level(trust: &Trust, history: &History) -> Result<Signal> {
    let value = Some(f64::from(trust.level(None) as u8));
    if let Some(damage) = &trust.damage {
        return Ok(Signal::new(Name::Trust, AlertLevel::Red, value, format!("T0, as chime {damage}"), &damage.hint));
    }
    let name = |scope: Option<&str>| {
        scope.map_or("the default".to_owned(), |path| paths::file_name(path.as_ref()).to_string())
    };
    let mut parts = vec![format!("{} by default", trust.level(None))];
    let mut needs_attention = false;
    for (scope, level) in trust.levels() {
        let lowering = trust.last_change(scope).filter(|change| change.by == Actor::Chime);
        needs_attention |= lowering.is_some() || level == Level::T0;
        match lowering {
            Some(change) => parts.push(format!("chime lowered {} to {level}, as {}", name(scope), change.cause)),
            None => parts.extend((level == Level::T0).then(|| format!("{} is locked", name(scope)))),
        }
    }
    for repository in history.repositories()? {
        let scope = Some(repository.as_str());
        if let Some(next) = trust.level(scope).above()
            && Evidence::gather(scope, trust, history)?.supports_promotion()
        {
            parts.push(format!(
                "the record of {} supports {next} (`chime trust promote --project {}`)",
                name(scope),
                quote(&repository)
            ));
        }
    }
    Ok(Signal::new(
        Name::Trust,
        level(needs_attention, false),
        value,
        parts.join("; "),
        "see `chime trust journal`, and `chime trust set`",
    ))
}
