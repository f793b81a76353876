//! Runs the eight phases of a cycle in order, or previews a cycle for `--dry-run`.

use std::time::Duration;

use super::{
    act,
    check_coverage::gate_warnings,
    first_read, housekeeping,
    phase::{Phase, PhaseRunner, TimedPhase},
    plan::{DueTasks, Plan},
    publish,
    report::{CycleMetrics, CycleReport, summarise_outcomes},
    state::{CycleOptions, CycleState},
};
use crate::{
    agent::ModelSetup,
    capability::{Context, NonInteractive},
    config::RUN_TIME_LIMIT,
    error::{Code, Error, Result},
    llm::spend::{SpendLog, Usd},
    sys::clock::Time,
    unattended::{
        delivery, drift,
        learning::Learner,
        ontology::lifecycle,
        tasks::{
            History, Task,
            heartbeat::Heartbeat,
            result::{Outcome, TaskResult},
        },
        trust,
    },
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

    if let Some(lock) = &tasks.lock {
        cx.events.warn(&format!("{lock}; {}", lock.hint));
    }

    let (plan, _) = tasks.plan(&cycle, cx)?;
    Ok(CycleReport {
        cycle: cycle.id.0,
        plan: plan.tasks,
        parked: tasks.parked,
        held: tasks.held,
        ..CycleReport::default()
    })
}

/// Describes a refused key, or a cap that let nothing be spent. Either stops the next cycle too, unless the user acts.
fn obstacle_to_every_task(results: &[TaskResult]) -> Option<String> {
    let has_spent = results.iter().any(|result| result.cost_usd > Usd::default());
    let mut reasons =
        results.iter().filter(|result| result.outcome != Outcome::Parked).filter_map(|result| result.reason.as_ref());
    let reason =
        reasons.find(|reason| reason.code == Code::NoCredential || (reason.code == Code::SpendingCap && !has_spent))?;
    Some(format!("{reason}; {}", reason.hint))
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

    // Housekeeping and assess read the projects, so neither may start if a read would never end.
    let first_read = first_read::require_answers(cx);
    phases.run(Phase::Housekeeping, PHASE_TIMEOUT, |cx| {
        first_read.clone().and_then(|()| housekeeping::clean_up(cycle, cx))
    });
    let recovered = phases.run_for_value(Phase::Wake, PHASE_TIMEOUT, |cx| housekeeping::recover(cycle, cx));
    report.tasks = recovered.unwrap_or_default();

    let tasks = phases
        .run_for_value(Phase::Assess, PHASE_TIMEOUT, |cx| first_read.and_then(|()| DueTasks::assess(cycle, cx)))
        .unwrap_or_default();
    let plan = phases.run_for_value(Phase::Plan, PHASE_TIMEOUT, |cx| tasks.plan(cycle, cx));
    let due = if plan.is_some() { tasks.due.as_slice() } else { &[] };
    let Plan { policy, tasks: planned } = plan.unwrap_or_default();
    let mark_before_work = cycle.history.mark()?;
    phases.run(Phase::Act, time_limit, |phase_cx| {
        let summary = act::run_tasks(due, policy, cycle, &mut report.tasks, phase_cx, cx.cancel)?;
        // A user who waits for one task does not wait for the engines too.
        if options.only_task.is_none() && !phase_cx.cancel.is_requested() {
            let (flags, budget) = (options.flags.clone(), cycle.budget.clone());
            report.engines = Learner { flags, budget, history: &cycle.history, cx: phase_cx }.run_due()?;
        }
        Ok(summary)
    });
    report.plan = planned;
    report.parked = tasks.parked;
    report.held = tasks.held;

    let is_written = phases.run(Phase::Write, PHASE_TIMEOUT, |cx| publish::write(&cycle.history, cx));
    let phases_so_far = phases.completed().to_vec();
    let problem = phases.first_problem().or_else(|| obstacle_to_every_task(&report.tasks));
    let mut metrics = CycleMetrics::default();
    let mut is_trust_current = false;
    phases.run(Phase::Flush, PHASE_TIMEOUT, |cx| {
        metrics = measure(cycle, phases_so_far, &report, cx)?;
        report.cost_usd = metrics.cost_usd;
        let summary = flush(cycle, &metrics, problem, &report, cx);
        drift::record_cycle(cycle.id, mark_before_work, &cycle.history, cx)?;
        trust::demote_where_due(&cycle.history, cx)?;
        is_trust_current = true;
        for line in lifecycle::follow_evidence(&cycle.history)? {
            cx.events.inform(&line);
        }
        summary
    });

    let may_deliver = is_trust_current && !cx.cancel.is_requested();
    phases.run(Phase::Commit, PHASE_TIMEOUT, |cx| {
        let (published, summary) = publish::commit(&cycle.history, is_written, cx)?;
        let delivered = if may_deliver { delivery::deliver_pending(&cycle.history, cx)? } else { Vec::new() };
        // A proposal gets its id on the board, and its branch, only when it is published.
        for result in published.into_iter().chain(delivered) {
            if let Some(task) = report.tasks.iter_mut().find(|task| task.id == result.id && task.cycle == result.cycle)
            {
                task.proposal = result.proposal;
                task.delivery = result.delivery;
            }
        }
        Ok(summary)
    });

    let (timed_phases, failure) = phases.finish();
    cycle.history.finish_cycle_with_metrics(cycle.id, &CycleMetrics { phases: timed_phases.clone(), ..metrics })?;
    Ok(CycleReport { phases: timed_phases, failure: Error::worst(failure.into_iter().chain(tasks.lock)), ..report })
}

fn measure(cycle: &CycleState, phases: Vec<TimedPhase>, report: &CycleReport, cx: &Context) -> Result<CycleMetrics> {
    let outcomes = report.tasks.iter().map(|task| task.outcome).collect();
    let mut metrics = CycleMetrics { phases, outcomes, calls: Some(0), ..CycleMetrics::default() };
    if let Some(log) = SpendLog::open_if_exists(cx.settings)? {
        metrics.cost_usd = log.spent_by_run(cycle.budget.run_id())?;
        metrics.calls = Some(log.calls_of_run(cycle.budget.run_id())?);
    }
    Ok(metrics)
}

/// Saves the cycle's metrics and the heartbeat.
fn flush(
    cycle: &CycleState,
    metrics: &CycleMetrics,
    problem: Option<String>,
    report: &CycleReport,
    cx: &Context,
) -> Result<String> {
    cycle.history.save_metrics(cycle.id, metrics)?;

    let every_seconds = cycle.options.every.map(|every| every.as_secs().clamp(1, u32::MAX.into()) as u32);
    let heartbeat = Heartbeat { cycle: cycle.id.0, time: Time::now()?, every_seconds, problem };
    heartbeat.write(&summarise_outcomes(&report.tasks), report.cost_usd, cx.settings)?;
    Ok(format!("the heartbeat, and a cost of {}", report.cost_usd))
}
