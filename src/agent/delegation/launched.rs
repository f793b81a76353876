//! Defines the result of launching a job, and the verdict that follows from it.

use crate::{
    agent::{
        TurnReport,
        jobs::{Job, PatchState},
    },
    capability::Verdict,
    error::Error,
};

/// A job that has run in the foreground, or has been started in the background.
pub struct Launched {
    pub job: Job,
    /// The report of the job's turn, if the job ran in this process and got as far as a turn.
    pub turn: Option<TurnReport>,
    /// The error that kept a finished job's patch from being applied. A conflict is not such an error.
    pub apply_error: Option<Error>,
}

impl Launched {
    /// Returns the reason why the job has no complete result. Still running in the background is not a failure.
    pub fn failure(&self) -> Option<Error> {
        if let Some(error) = &self.apply_error {
            return Some(error.clone());
        }
        if self.is_detached() { None } else { self.job.incomplete_error() }
    }

    /// Returns whether the job is live in a background process.
    pub fn is_detached(&self) -> bool {
        self.job.spec.is_background && self.job.progress.is_live()
    }

    pub fn has_conflict(&self) -> bool {
        self.job.progress.patch_state() == Some(PatchState::Conflict)
    }

    pub fn verdict(&self) -> Verdict {
        match self.failure() {
            Some(error) => Verdict::Incomplete(error),
            None if self.has_conflict() => Verdict::No,
            None => Verdict::Yes,
        }
    }
}
