//! Gives a request one deadline, which neither progress notifications nor a trickle of bytes can extend.

use std::time::{Duration, Instant};

use crate::sys::task_control::TaskControl;

const CLEANUP_TIMEOUT: Duration = Duration::from_secs(1);

#[derive(Clone, Copy)]
pub struct Deadline<'a> {
    pub control: TaskControl<'a>,
    expires_at: Instant,
}

impl<'a> Deadline<'a> {
    /// Starts counting down the timeout of `control`.
    pub fn new(control: TaskControl<'a>) -> Self {
        Self { control, expires_at: Instant::now() + control.timeout }
    }

    /// Returns a short deadline that ignores Ctrl-C, for a message that cancels a request or ends a session.
    pub fn for_cleanup(control: TaskControl<'a>) -> Self {
        Self::new(TaskControl { timeout: CLEANUP_TIMEOUT, ..control.uncancellable() })
    }

    /// Returns the earlier of this deadline and `timeout` from now.
    pub fn at_most(self, timeout: Duration) -> Self {
        Self { expires_at: self.expires_at.min(Instant::now() + timeout), ..self }
    }

    /// Returns whether the deadline has passed or the command was cancelled.
    pub fn is_expired(&self) -> bool {
        self.control.cancel.is_requested() || Instant::now() >= self.expires_at
    }

    /// Returns a control whose timeout is the time that is left.
    pub(super) fn remaining(&self) -> TaskControl<'a> {
        TaskControl { timeout: self.expires_at.saturating_duration_since(Instant::now()), ..self.control }
    }
}
