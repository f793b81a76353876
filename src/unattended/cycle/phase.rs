//! Runs each phase of a cycle under a time limit, and records and logs how it went.

use std::time::{Duration, Instant};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::state::CycleState;
use crate::{
    capability::Context,
    error::{Code, Error, Result},
    sys::{
        cancel::Cancel,
        clock::{self, Time},
        words::display_as_json,
    },
};

/// The phases of a cycle, in the order in which they run.
#[derive(Clone, Copy, PartialEq, PartialOrd, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Phase {
    Housekeeping,
    Wake,
    Assess,
    Plan,
    Act,
    Write,
    Flush,
    Commit,
}
display_as_json!(Phase);

/// The record of one phase.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TimedPhase {
    pub name: Phase,
    pub duration_ms: u64,
    /// A summary of what the phase did, or the reason that it failed.
    pub detail: String,
    pub ok: bool,
}

/// Runs the phases of one cycle, and collects their records and errors.
pub struct PhaseRunner<'a> {
    cycle: &'a CycleState<'a>,
    cx: &'a Context<'a>,
    completed: Vec<TimedPhase>,
    errors: Vec<Error>,
}

impl<'a> PhaseRunner<'a> {
    pub fn new(cycle: &'a CycleState, cx: &'a Context) -> Self {
        Self { cycle, cx, completed: Vec::new(), errors: Vec::new() }
    }

    /// Runs a phase whose `body` returns only a summary of what it did. Returns whether the phase succeeded.
    pub fn run(&mut self, name: Phase, limit: Duration, body: impl FnOnce(&Context) -> Result<String>) -> bool {
        self.run_for_value(name, limit, |cx| Ok(((), body(cx)?))).is_some()
    }

    /// Runs a phase whose `body` returns a value and a summary of what it did. If the phase fails, this records the
    /// error and returns `None`, so that the later phases can still save the work done so far.
    pub fn run_for_value<T>(
        &mut self,
        name: Phase,
        limit: Duration,
        body: impl FnOnce(&Context) -> Result<(T, String)>,
    ) -> Option<T> {
        let started = Instant::now();
        // The phases after act ignore Ctrl-C, so that work which has been paid for is always saved.
        let never_cancelled = Cancel::default();
        let signal = if name > Phase::Act { &never_cancelled } else { self.cx.cancel };
        let outcome = signal.with_timeout(limit, |cancel| {
            cancel.check()?;
            self.cycle.history.enter_phase(self.cycle.id, &name.to_string(), Time::now()?)?;
            body(&self.cx.with_cancel(cancel))
        });

        let (value, detail) = match outcome {
            Ok((value, detail)) => (Some(value), detail),
            Err(mut error) => {
                if error.code == Code::Interrupted && !signal.is_requested() {
                    let message = format!("{name} took longer than {limit:?}");
                    error = Error::new(Code::TimeLimit, message, "the next cycle continues");
                }
                let detail = error.message.clone();
                self.errors.push(error);
                (None, detail)
            }
        };

        let duration_ms = clock::millis(started.elapsed());
        self.cx.events.inform(&format!("{name}: {detail} ({duration_ms} ms)"));
        self.completed.push(TimedPhase { name, duration_ms, detail, ok: value.is_some() });
        value
    }

    /// Returns the records of the phases that have run so far.
    pub fn completed(&self) -> &[TimedPhase] {
        &self.completed
    }

    /// Describes the first error so far that was not caused by a signal.
    pub fn first_problem(&self) -> Option<String> {
        let error = self.errors.iter().find(|error| error.code != Code::Interrupted)?;
        Some(format!("{error}; {}", error.hint))
    }

    /// Returns the records of all phases and the worst error. A signal counts as an error even if no phase noticed it.
    pub fn finish(self) -> (Vec<TimedPhase>, Option<Error>) {
        let interruption = self.cx.cancel.check().err();
        (self.completed, Error::worst(self.errors.into_iter().chain(interruption)))
    }
}
