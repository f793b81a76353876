//! The `chime cycles` commands, which show what each cycle of `chime run` did, and what is running now.

pub mod chronicle;
pub mod list;
pub mod show;
pub mod stats;

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Action, Context, Line, Page, Styled},
    error::Result,
    llm::spend::Usd,
    sys::{clock::Time, store::LockedFile, words::display_as_json},
    unattended::{
        cycle::{CycleMetrics, TimedPhase},
        tasks::{self, CycleRow, History, attempt::Attempt, result::Outcome},
    },
};

#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "CycleState")]
enum State {
    Running,
    Ended,
    Killed,
}
display_as_json!(State);

/// One cycle. Its figures are null or empty until its work is over, and stay so if it was killed before then.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "CycleSummary")]
struct Cycle {
    cycle: u32,
    started_at: Time,
    state: State,
    /// The phase that the cycle is in, or was killed in.
    phase: Option<String>,
    duration_ms: Option<u64>,
    phases: Vec<TimedPhase>,
    /// The number of calls to models, by authors and by witnesses.
    calls: Option<u32>,
    cost_usd: Option<Usd>,
    /// The outcome of each task that it worked on.
    outcomes: Vec<Outcome>,
}

/// What `chime run` is doing at this moment.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "RunningCycle")]
struct Running {
    cycle: u32,
    phase: Option<String>,
    /// The id of the task that is being worked on.
    task: Option<String>,
    /// The attempt at that task, or null while its project is cloned and checked.
    attempt: Option<Attempt>,
}

fn open_history(cx: &Context) -> Result<History> {
    cx.authorize(Action::Search, "read the record of cycles", "chime cycles")?;
    History::open(cx.settings)
}

/// Returns at most `limit` cycles up to the number `last`, newest first, and what is running if it is one of them.
fn read(last: u32, limit: u32, history: &History, cx: &Context) -> Result<(Vec<Cycle>, Option<Running>)> {
    let running_id = LockedFile::is_held(&tasks::run_lock_path(cx.settings)?).then_some(history.last_cycle()?);
    let to_cycle = |CycleRow { id, started_at, phase, metrics }: CycleRow<CycleMetrics>| Cycle {
        cycle: id,
        started_at,
        state: match (&phase, &metrics) {
            (Some(_), _) if running_id == Some(id) => State::Running,
            (None, Some(_)) => State::Ended,
            _ => State::Killed,
        },
        phase,
        duration_ms: metrics.as_ref().map(|metrics| metrics.phases.iter().map(|phase| phase.duration_ms).sum()),
        calls: metrics.as_ref().and_then(|metrics| metrics.calls),
        cost_usd: metrics.as_ref().map(|metrics| metrics.cost_usd),
        outcomes: metrics.as_ref().map(|metrics| metrics.outcomes.clone()).unwrap_or_default(),
        phases: metrics.map(|metrics| metrics.phases).unwrap_or_default(),
    };
    let cycles: Vec<Cycle> = history.cycles(last, limit)?.into_iter().map(to_cycle).collect();

    let task = running_id.map(|id| history.current_task(id)).transpose()?.flatten();
    let attempt = history.open_attempts()?.pop().map(|(_, _, attempt)| attempt).filter(|_| task.is_some());
    let running = cycles.first().filter(|cycle| cycle.state == State::Running);
    let running = running.map(|cycle| Running { cycle: cycle.cycle, phase: cycle.phase.clone(), task, attempt });
    Ok((cycles, running))
}

impl Cycle {
    fn styled_state(&self) -> Line {
        match self.state {
            State::Ended if self.phases.iter().any(|phase| !phase.ok) => "failed".bad(),
            State::Ended => "ended".plain(),
            State::Running => "running".good(),
            State::Killed => "killed".bad(),
        }
    }
}

impl Running {
    fn show(&self, page: &mut Page) {
        let work = self.task.as_ref().map(|task| match &self.attempt {
            Some(Attempt { tier, started_at, .. }) => {
                format!(", working on {task} at the {tier} tier since {}", started_at.format_local("%H:%M:%S"))
            }
            None => format!(", checking HEAD for {task}"),
        });
        page.gap();
        page.paragraph(&format!(
            "Cycle {} is in {}{}.",
            self.cycle,
            self.phase.as_deref().unwrap_or_default(),
            work.unwrap_or_default()
        ));
    }
}
