//! Runs the eight phases of a cycle in order, or previews a cycle for `--dry-run`.

use std::time::Duration;

use serde::Serialize;

use super::{
    act,
    check_coverage::gate_warnings,
    housekeeping,
    phase::{Phase, PhaseRunner, TimedPhase},
    plan::{DueTasks, Plan},
    publish,
    report::{CycleReport, summarise_outcomes},
    state::{CycleOptions, CycleState},
};
use crate::{
    agent::ModelSetup,
    capability::{Context, NonInteractive},
    config::RUN_TIME_LIMIT,
    error::Result,
    llm::spend::{SpendLog, Usd},
    sys::clock::Time,
    unattended::tasks::{History, Task, heartbeat::Heartbeat, result::Outcome},
};

/// The time limit of every phase except act.
const PHASE_TIMEOUT: Duration = Duration::from_secs(300);

/// Reports what a cycle would work on, and changes nothing. Fails if a cycle would have no model to call.
pub fn preview(options: &CycleOptions, cx: &Context) -> Result<CycleReport> {
    let cycle = CycleState::new(History::open(cx.settings)?, options, cx)?;
    ModelSetup::resolve_for_coding(options.flags.clone(), cx)?;

    let tasks = DueTasks::read(&cycle, cx)?;
    for problem in tasks.due.iter().filter_map(Task::problem) {
        cx.events.warn(&format!("{problem}; {}", problem.hint));
    }
    for warning in gate_warnings(&tasks.due, cx) {
        cx.events.warn(&warning);
    }

    let (plan, _) = tasks.plan(&cycle, cx)?;
    Ok(CycleReport { cycle: cycle.id.0, plan: plan.tasks, parked: tasks.parked, ..CycleReport::default() })
}

/// Runs one cycle. The caller must hold the run lock. A phase that fails does not stop the later ones, and its error
/// goes into the report.
pub fn run(options: &CycleOptions, cx: &Context) -> Result<CycleReport> {
    let cx = &cx.with_prompt(&NonInteractive);
    let cycle = &CycleState::new(History::create(cx.settings)?, options, cx)?;
    let time_limit = match options.time_limit {
        Some(limit) => limit,
        None => cx.settings.get(&RUN_TIME_LIMIT)?,
    };
    let mut phases = PhaseRunner::new(cycle, cx);
    let mut report = CycleReport { cycle: cycle.id.0, ..CycleReport::default() };

    phases.run(Phase::Housekeeping, PHASE_TIMEOUT, |cx| housekeeping::clean_up(cycle, cx));
    let recovered = phases.run_for_value(Phase::Wake, PHASE_TIMEOUT, |cx| housekeeping::recover(cycle, cx));
    report.tasks = recovered.unwrap_or_default();

    let tasks =
        phases.run_for_value(Phase::Assess, PHASE_TIMEOUT, |cx| DueTasks::assess(cycle, cx)).unwrap_or_default();
    let plan = phases.run_for_value(Phase::Plan, PHASE_TIMEOUT, |cx| tasks.plan(cycle, cx));
    let due = if plan.is_some() { tasks.due.as_slice() } else { &[] };
    let Plan { policy, tasks: planned } = plan.unwrap_or_default();
    phases.run(Phase::Act, time_limit, |phase_cx| {
        act::run_tasks(due, policy, cycle, &mut report.tasks, phase_cx, cx.cancel)
    });
    report.plan = planned;
    report.parked = tasks.parked;

    let is_written = phases.run(Phase::Write, PHASE_TIMEOUT, |cx| publish::write(&cycle.history, cx));
    let phases_so_far = phases.completed().to_vec();
    let problem = phases.first_problem();
    phases.run(Phase::Flush, PHASE_TIMEOUT, |cx| {
        report.cost_usd = total_cost(cycle, cx)?;
        flush(cycle, &phases_so_far, problem, &report, cx)
    });

    let published =
        phases.run_for_value(Phase::Commit, PHASE_TIMEOUT, |cx| publish::commit(&cycle.history, is_written, cx));
    // A proposal gets its id on the board only when it is published.
    for result in published.unwrap_or_default() {
        if let Some(task) = report.tasks.iter_mut().find(|task| task.id == result.id && task.cycle == result.cycle) {
            task.proposal = result.proposal;
        }
    }

    cycle.history.finish_cycle(cycle.id)?;
    let (timed_phases, failure) = phases.finish();
    Ok(CycleReport { phases: timed_phases, failure, ..report })
}

fn total_cost(cycle: &CycleState, cx: &Context) -> Result<Usd> {
    match SpendLog::open_if_exists(cx.settings)? {
        Some(log) => log.spent_by_run(cycle.budget.run_id()),
        None => Ok(Usd::default()),
    }
}

/// The metrics that are stored for each cycle.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct CycleMetrics<'a> {
    phases: &'a [TimedPhase],
    outcomes: Vec<Outcome>,
    cost_usd: Usd,
}

/// Runs the flush phase, which saves the cycle's metrics and the heartbeat.
fn flush(
    cycle: &CycleState,
    phases: &[TimedPhase],
    problem: Option<String>,
    report: &CycleReport,
    cx: &Context,
) -> Result<String> {
    let outcomes = report.tasks.iter().map(|task| task.outcome).collect();
    cycle.history.save_metrics(cycle.id, &CycleMetrics { phases, outcomes, cost_usd: report.cost_usd })?;

    let every_seconds = cycle.options.every.map(|every| every.as_secs().clamp(1, u32::MAX.into()) as u32);
    let heartbeat = Heartbeat { cycle: cycle.id.0, time: Time::now()?, every_seconds, problem };
    heartbeat.write(&summarise_outcomes(&report.tasks), report.cost_usd, cx.settings)?;
    Ok(format!("the heartbeat, and a cost of {}", report.cost_usd))
}
