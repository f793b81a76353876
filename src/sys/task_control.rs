//! What long work needs from its caller.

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

static NEVER: LazyLock<Cancel> = LazyLock::new(Cancel::default);

#[derive(Clone, Copy)]
pub struct TaskControl<'a> {
    pub cancel: &'a Cancel,
    pub events: &'a dyn Events,
    /// How long one program may run.
    pub timeout: Duration,
}

impl TaskControl<'_> {
    /// For work that has no caller any more.
    pub fn unheard() -> Self {
        TaskControl { cancel: &NEVER, events: &NoEvents, timeout: Duration::from_secs(60) }
    }

    /// For steps that must not be left half done. A second Ctrl-C still exits.
    pub fn to_the_end(self) -> Self {
        Self { cancel: &NEVER, ..self }
    }

    /// With what is left of the timeout, counted from `started`.
    pub fn since(self, started: Instant) -> Self {
        Self { timeout: self.timeout.saturating_sub(started.elapsed()), ..self }
    }

    /// A program that has no use for the current folder.
    pub fn program<'p>(&self, name: impl AsRef<OsStr>) -> Process<'p> {
        Process::new(name, Path::new("/"), self.timeout)
    }
}
