//! Runs a series of cycles under the run lock, and decides the verdict of each.

use std::time::{Duration, Instant};

use super::{report::CycleReport, run::run, state::CycleOptions};
use crate::{
    capability::{Context, Verdict},
    error::{Code, Error, Result},
    sys::store::LockedFile,
    unattended::tasks::{
        self,
        heartbeat::Heartbeat,
        result::{self, TaskResult},
    },
};

/// The time to wait for the run lock. `chime briefing` holds it briefly to see whether a cycle is running.
const RUN_LOCK_TIMEOUT: Duration = Duration::from_millis(300);

/// Takes the lock that lets only one `chime run` work at a time.
pub fn acquire_run_lock(cx: &Context) -> Result<LockedFile> {
    LockedFile::acquire_with_timeout(&tasks::run_lock_path(cx.settings)?, RUN_LOCK_TIMEOUT, cx.cancel).map_err(
        |error| {
            if error.code != Code::Locked {
                return error;
            }
            Error::new(Code::Locked, "another `chime run` is at work", "`chime tasks add` queues a task for it")
                .with_source(error)
        },
    )
}

/// Runs `cycles` cycles: by default one, or without limit if `options` has an interval.
/// The caller must hold the run lock.
///
/// Passes the report and verdict of every cycle but the last to `show`. Returns the last report and the worst verdict.
pub fn run_series(
    cycles: Option<u32>,
    options: &CycleOptions,
    cx: &Context,
    show: impl Fn(CycleReport, Verdict),
) -> Result<(CycleReport, Verdict)> {
    let max_cycles = if options.every.is_some() { cycles } else { Some(cycles.unwrap_or(1)) };
    let last = run_cycles(max_cycles, options, cx, show);
    if options.every.is_some() {
        Heartbeat::clear_interval(cx.settings)?;
    }
    last
}

/// Runs up to `max_cycles` cycles, or without limit for `None`, reloading the settings before each.
fn run_cycles(
    max_cycles: Option<u32>,
    options: &CycleOptions,
    cx: &Context,
    show: impl Fn(CycleReport, Verdict),
) -> Result<(CycleReport, Verdict)> {
    let mut worst = Verdict::Yes;
    let mut completed = 0;
    loop {
        let started = Instant::now();
        let settings = cx.settings.reloaded();
        let cycle = run(options, &cx.with_settings(&settings))?;
        let verdict = cycle_verdict(&cycle);
        if verdict.exit_code() >= worst.exit_code() {
            worst = verdict.clone();
        }
        completed += 1;

        // A usage or setup error in the first cycle ends the run, because the user is still there to see it. The same
        // error in a later cycle may be temporary.
        let cannot_start =
            completed == 1 && cycle.failure.as_ref().is_some_and(|error| matches!(error.code.exit_code(), 2 | 4));
        if Some(completed) == max_cycles || cannot_start || cx.cancel.is_requested() {
            return Ok((cycle, worst));
        }
        show(cycle, verdict);
        cx.cancel.sleep(options.every.unwrap_or_default().saturating_sub(started.elapsed()))?;
    }
}

/// Decides a cycle's exit status. A failed phase or a blocked or capped task makes it incomplete, and otherwise a
/// parked task makes it a "no".
fn cycle_verdict(cycle: &CycleReport) -> Verdict {
    let errors = cycle.failure.clone().into_iter().chain(cycle.tasks.iter().filter_map(task_error));
    if let Some(error) = Error::worst(errors) {
        return Verdict::Incomplete(error);
    }
    let has_parked = cycle.tasks.iter().any(|task| task.outcome == result::Outcome::Parked);
    if has_parked { Verdict::No } else { Verdict::Yes }
}

/// Returns the error to report for a task that is blocked or capped.
fn task_error(task: &TaskResult) -> Option<Error> {
    let reason = task.reason.clone()?;
    let message = format!("{} is {}: {reason}", task.id, task.outcome);
    match task.outcome {
        result::Outcome::Blocked => Some(Error::new(Code::TaskBlocked, message, reason.hint)),
        result::Outcome::Capped => Some(Error { message, ..reason }),
        _ => None,
    }
}
