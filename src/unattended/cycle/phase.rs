//! Times, bounds and logs each phase.

use std::time::{Duration, Instant};

use schemars::JsonSchema;
use serde::Serialize;

use super::CycleState;
use crate::{
    capability::Context,
    error::{Code, Error, Result},
    sys::{
        cancel::Cancel,
        clock::{self, Time},
        words::display_as_json,
    },
};

#[derive(Clone, Copy, PartialEq, PartialOrd, Serialize, JsonSchema)]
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

#[derive(Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "TimedPhase")]
pub struct Timed {
    name: Phase,
    duration_ms: u64,
    /// What it did, or why it could not.
    detail: String,
    ok: bool,
}

pub struct Phases<'a> {
    shift: &'a CycleState<'a>,
    cx: &'a Context<'a>,
    timed: Vec<Timed>,
    failures: Vec<Error>,
}

impl<'a> Phases<'a> {
    pub fn new(shift: &'a CycleState, cx: &'a Context) -> Self {
        Self { shift, cx, timed: Vec::new(), failures: Vec::new() }
    }

    /// `work` also says what it did. If it fails, the later phases still save what there is.
    pub fn run<T>(
        &mut self,
        name: Phase,
        limit: Duration,
        work: impl FnOnce(&Context) -> Result<(T, String)>,
    ) -> Option<T> {
        let (started, never) = (Instant::now(), Cancel::default());
        // What has been paid for is saved even after Ctrl-C.
        let outer = if name > Phase::Act { &never } else { self.cx.cancel };
        let outcome = outer.within(limit, |cancel| {
            cancel.check()?;
            self.shift.history.enter(self.shift.cycle, &name.to_string(), Time::now()?)?;
            work(&self.cx.with_cancel(cancel))
        });
        let outcome = outcome.map_err(|error| match error.code {
            Code::Interrupted if !outer.requested() => {
                Error::new(Code::TimeLimit, format!("{name} took longer than {limit:?}"), "the next cycle goes on")
            }
            _ => error,
        });
        let detail = outcome.as_ref().map_or_else(|error| error.message.clone(), |(_, detail)| detail.clone());
        let duration_ms = clock::millis(started.elapsed());
        self.cx.events.inform(&format!("{name}: {detail} ({duration_ms} ms)"));
        self.timed.push(Timed { name, duration_ms, detail, ok: outcome.is_ok() });
        outcome.map(|(value, _)| value).map_err(|error| self.failures.push(error)).ok()
    }

    pub fn timed(&self) -> &[Timed] {
        &self.timed
    }

    /// So far, other than a signal.
    pub fn problem(&self) -> Option<String> {
        let failure = self.failures.iter().find(|failure| failure.code != Code::Interrupted)?;
        Some(format!("{failure}; {}", failure.hint))
    }

    pub fn end(self) -> (Vec<Timed>, Option<Error>) {
        (self.timed, Error::worst(self.failures.into_iter().chain(self.cx.cancel.check().err())))
    }
}
