//! Runs the act phase, which works on each due task in turn.

use super::{
    author::Guidance,
    report::summarise_outcomes,
    state::CycleState,
    task_run::{TaskRun, time_limit_error},
};
use crate::{
    capability::Context,
    error::{Code, Error, Result},
    project::Registry,
    sys::cancel::Cancel,
    unattended::{
        drift,
        tasks::{
            Task, TaskList,
            escalation::EscalationPolicy,
            result::{Outcome, TaskResult},
            standing_plan,
        },
        trust::{Level, Trust},
    },
};

/// Works on the `due` tasks in order, and returns a summary. Each result is appended to `results` as soon as it is
/// known, so that it survives a later error.
///
/// `signal` is cancelled only by a signal such as Ctrl-C, while `cx` is also cancelled at the cycle's time limit.
pub fn run_tasks(
    due: &[Task],
    mut policy: Option<EscalationPolicy>,
    cycle: &CycleState,
    results: &mut Vec<TaskResult>,
    cx: &Context,
    signal: &Cancel,
) -> Result<String> {
    if due.is_empty() {
        signal.check()?;
        return Ok(summarise_outcomes(&[]));
    }
    let first_new_result = results.len();
    let mut task_list = TaskList::read(cx.settings)?;
    let registry = Registry::read(cx.settings);
    let guidance =
        Guidance { plan: standing_plan::read(cx.settings)?, drift: drift::reason_to_reanchor(&cycle.history)? };

    // A cap or a refused key would stop every later task too. Those tasks get the same outcome and reason, without
    // being cloned, checked or sent to a model.
    let mut stop: Option<(Outcome, Error)> = None;
    let mut worked_scopes = Vec::new();
    for due_task in due {
        signal.check()?;
        if stop.is_none() && cx.cancel.is_requested() {
            stop = Some((Outcome::Capped, time_limit_error()));
        }

        // The user may have changed, ticked or removed the task since the cycle began.
        task_list.refresh(cx.settings)?;
        let Some(task) = task_list.get(&due_task.id).filter(|task| !task.is_done).cloned() else { continue };
        // They may have locked it too.
        let (level, scope) = Trust::read(cx.settings).of_task(&task.draft, &registry, cx);
        if level == Level::T0 || (level == Level::T1 && worked_scopes.contains(&scope)) {
            continue;
        }
        let problem = task.problem();
        let mut task_run = TaskRun::new(task, level, &mut task_list, &registry, cycle, cx, signal)?;
        if let Some(problem) = problem {
            task_run.give_up(Outcome::Blocked, problem)?;
        } else if let Some((outcome, reason)) = stop.clone() {
            task_run.give_up(outcome, reason)?;
        } else if let Some(policy) = &mut policy {
            task_run.run(policy, &guidance)?;
        } else {
            continue;
        }

        let result = task_run.into_result();
        worked_scopes.extend((!result.attempts.is_empty()).then_some(scope));
        if stop.is_none()
            && let Some(reason) = &result.reason
            && (result.outcome == Outcome::Capped || reason.code == Code::NoCredential)
        {
            stop = Some((result.outcome, reason.clone()));
        }
        results.push(result);
    }

    signal.check()?;
    Ok(summarise_outcomes(&results[first_new_result..]))
}
