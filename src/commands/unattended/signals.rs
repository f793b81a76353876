//! The five numbers that say whether unattended work is healthy.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::Context,
    commands::tasks::Listed,
    error::Result,
    llm::spend::{Level, SpendLog},
    sys::{
        clock::{self, Time},
        store::Locked,
        words::{count, display_as_json},
    },
    unattended::tasks::{
        self, History,
        attempt::{Attempt, Failure, State},
        heartbeat::Heartbeat,
    },
};

const HOUR: i64 = 3600;
const DAY: i64 = 24 * HOUR;

#[derive(Clone, Copy, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "SignalName")]
pub enum Name {
    CostRate,
    HotTasks,
    QueueAge,
    Failures,
    Heartbeat,
}
display_as_json!(Name);

#[derive(Serialize, JsonSchema)]
pub struct Signal {
    pub name: Name,
    pub level: Level,
    /// Null for a heartbeat that there has never been.
    value: Option<f64>,
    unit: &'static str,
    pub detail: String,
    /// Null while it is green.
    pub remedy: Option<String>,
}

impl Signal {
    fn new(name: Name, level: Level, (value, unit): (f64, &'static str), detail: String, remedy: &str) -> Self {
        Self {
            name,
            level,
            value: Some(value),
            unit,
            detail,
            remedy: (level != Level::Green).then(|| remedy.to_owned()),
        }
    }
}

fn level(is_amber: bool, is_red: bool) -> Level {
    if is_red {
        Level::Red
    } else if is_amber {
        Level::Amber
    } else {
        Level::Green
    }
}

/// `open` is the list's open tasks, and `blocked` counts those of them.
pub fn all(open: &[Listed], blocked: usize, history: &History, now: Time, cx: &Context) -> Result<Vec<Signal>> {
    let rate = SpendLog::existing(cx.settings)?.map(|book| book.rate(now)).transpose()?.unwrap_or_default();
    let (number, remedy) =
        ((rate.dollars(), "usd-per-minute"), "see `chime cost --since 15m`, or lower CHIME_CAP_HOUR_USD");
    let cost = Signal::new(Name::CostRate, Level::of_rate(rate), number, format!("{rate} a minute"), remedy);
    let recent = history.attempts_since(Some(Time::from_unix(now.unix_seconds() - DAY)))?;
    let waited = longest_wait(open, history, now)?;
    Ok(vec![
        cost,
        hot_tasks(open),
        queue_age(waited, history, now)?,
        failures(&recent, blocked),
        heartbeat(waited, history, now, cx)?,
    ])
}

fn hot_tasks(open: &[Listed]) -> Signal {
    let in_state = |state| open.iter().filter(|task| task.state == state).count();
    let (hot, parked) = (in_state(State::Hot), in_state(State::Parked));
    let (number, remedy) =
        (((hot + parked) as f64, "tasks"), "see `chime escalations`; reword or split, then clear them");
    Signal::new(Name::HotTasks, level(hot > 0, parked > 0), number, format!("{hot} hot, {parked} parked"), remedy)
}

/// In seconds, of the tasks that a cycle would take up.
fn longest_wait(open: &[Listed], history: &History, now: Time) -> Result<Option<i64>> {
    let waits = open
        .iter()
        .filter(|task| task.state != State::Parked)
        .map(|task| history.first_seen(&task.id).map(|seen| seen.map_or(0, |seen| now.seconds_since(seen))));
    Ok(waits.collect::<Result<Vec<_>>>()?.into_iter().max())
}

fn queue_age(task: Option<i64>, history: &History, now: Time) -> Result<Signal> {
    let mutation = history.mutations(true)?.first().map(|(_, oldest)| now.seconds_since(oldest.created_at));
    let (noun, remedy) = match mutation > task {
        true => ("mutation", "decide on `chime mutations list`"),
        false => ("task", "run `chime run`, or remove what is no longer wanted"),
    };
    let detail = task.max(mutation).map(|age| format!("the oldest {noun} came {}", clock::ago(age)));
    let (age, detail) = (task.max(mutation).unwrap_or(0), detail.unwrap_or("nothing is queued".to_owned()));
    Ok(Signal::new(
        Name::QueueAge,
        level(age >= 3 * DAY, age >= 7 * DAY),
        ((age / HOUR) as f64, "hours"),
        detail,
        remedy,
    ))
}

/// A cap or a Ctrl-C is no failure. Some are usual, since a task starts low and climbs.
fn failures(recent: &[Attempt], blocked: usize) -> Signal {
    let is_failure = |it: Failure| it.is_of_ability() || matches!(it, Failure::Outage | Failure::WitnessUnavailable);
    let failed = recent.iter().filter(|attempt| attempt.failure.is_some_and(is_failure)).count();
    let are_many = failed * 2 > recent.len();
    let level = level(are_many || blocked > 0, failed >= 3 && failed * 4 > recent.len() * 3);
    let mut detail = format!("{failed} of {} in the last day", count(recent.len(), "attempt"));
    if blocked > 0 {
        detail += &format!(", and {}", count(blocked, "blocked task"));
    }
    let remedy = if are_many { "see `chime escalations summary --since 1d`" } else { "`chime tasks show ID` says why" };
    Signal::new(Name::Failures, level, (failed as f64, "attempts"), detail, remedy)
}

/// A cycle is due by the schedule, by `run --every`, or else within a day of a task's being queued.
fn heartbeat(waited: Option<i64>, history: &History, now: Time, cx: &Context) -> Result<Signal> {
    let (last, is_running) = (Heartbeat::read(cx.settings)?, Locked::is_held(&tasks::running(cx.settings)?));
    let age = last.as_ref().map(|last| now.seconds_since(last.time));
    let scheduled = history.expected_cycles()?.map(|(since, apart)| (now.seconds_since(since), apart));
    let repeating = last.as_ref().and_then(|last| last.every_seconds).map(|apart| (i64::MAX, i64::from(apart)));
    let is_overdue = [scheduled, repeating, waited.map(|waited| (waited, DAY))]
        .into_iter()
        .flatten()
        .any(|(due_for, apart)| due_for.min(age.unwrap_or(i64::MAX)) > 2 * apart + 60);
    let problem = last.as_ref().and_then(|last| last.problem.clone());
    let ended = last.zip(age).map(|(last, age)| format!("cycle {} ended {}", last.cycle, clock::ago(age)));
    let (ended, unfinished) =
        (ended.unwrap_or("no cycle has ended yet".to_owned()), history.unfinished_cycles()?.pop());
    let (level, detail, remedy) = match unfinished {
        Some((cycle, phase)) if is_running => (Level::Green, format!("cycle {} is in {phase}", cycle.0), ""),
        Some((cycle, phase)) => (
            Level::Red,
            format!("cycle {} was killed in {phase}", cycle.0),
            "`chime run` settles it, and loses nothing",
        ),
        None if let Some(problem) = &problem => (Level::Red, format!("{ended}, and could not work"), problem.as_str()),
        None if is_running => (Level::Green, ended, ""),
        None if scheduled.is_some() => {
            (level(false, is_overdue), ended, "see `chime schedule show`, and the job's log")
        }
        None => (level(false, is_overdue), ended, "run `chime run`, or `chime schedule install`"),
    };
    Ok(Signal {
        value: age.map(|age| age as f64),
        ..Signal::new(Name::Heartbeat, level, (0.0, "seconds"), detail, remedy)
    })
}
