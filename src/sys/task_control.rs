//! Bundles what long-running work needs from its caller: cancellation, an event sink and a timeout.

use std::{
    ffi::OsStr,
    path::Path,
    sync::LazyLock,
    time::{Duration, Instant},
};

use super::{
    cancel::Cancel,
    events::{Events, NoEvents},
    process::Process,
};

static NEVER_CANCELLED: LazyLock<Cancel> = LazyLock::new(Cancel::default);

/// The caller's means to cancel, follow and limit a piece of work.
#[derive(Clone, Copy)]
pub struct TaskControl<'a> {
    pub cancel: &'a Cancel,
    pub events: &'a dyn Events,
    /// The time limit for each program that the work runs.
    pub timeout: Duration,
}

impl TaskControl<'_> {
    /// Returns a control for work whose caller has gone. It is never cancelled, and it discards events.
    pub fn detached() -> Self {
        TaskControl { cancel: &NEVER_CANCELLED, events: &NoEvents, timeout: Duration::from_secs(60) }
    }

    /// Returns a copy that ignores cancellation, for steps that must not be left half done.
    /// A second Ctrl-C still exits.
    pub fn uncancellable(self) -> Self {
        Self { cancel: &NEVER_CANCELLED, ..self }
    }

    /// Returns a copy whose timeout is reduced by the time since `started`.
    pub fn remaining_since(self, started: Instant) -> Self {
        Self { timeout: self.timeout.saturating_sub(started.elapsed()), ..self }
    }

    /// Prepares to run a program with this timeout. It runs in `/`, so it must not need a working folder.
    pub fn process<'p>(&self, name: impl AsRef<OsStr>) -> Process<'p> {
        Process::new(name, Path::new("/"), self.timeout)
    }
}
