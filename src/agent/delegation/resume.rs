//! Runs a job again after it has ended or has been given an answer.

use std::time::Duration;

use super::{access, launch, parent::adopt, view::JobReport};
use crate::{
    agent::{
        ModelFlags, ModelSetup,
        jobs::{JobId, JobLock, JobStore, State},
    },
    capability::Context,
    error::{Code, Error, Result},
    sys::clock,
};

/// The changes to make to a job as it is resumed.
pub struct ResumeRequest {
    /// A message for the job to read first.
    pub text: Option<String>,
    /// Whether to move the job to the background.
    pub background: bool,
    /// A new time limit, or `None` to keep the job's own.
    pub time_limit: Option<Duration>,
    /// The flags that override the job's own.
    pub flags: ModelFlags,
}

/// Checks that the caller may resume the job and that the job's state allows it, and then runs it again.
pub fn resume(id: JobId, request: ResumeRequest, store: &JobStore, cx: &Context) -> Result<JobReport> {
    let ResumeRequest { text, background, time_limit, flags } = request;
    access::job_to_instruct(id, "resume", store, cx)?;
    let mut lock = store.lock_idle(id, "there is nothing to resume", cx.cancel)?;
    let job = &mut lock.job;

    if job.progress.state == State::Waiting {
        return Err(job.wrong_state_error("it needs an answer", format!("run `chime jobs reply {id} TEXT`")));
    }
    if job.progress.state == State::Done && text.is_none() {
        return Err(job.wrong_state_error("there is nothing to resume", format!("run `chime jobs resume {id} TEXT`")));
    }
    let changes_model = flags.backend.is_some() || flags.model.is_some() || flags.tier.is_some();
    if job.spec.panel_vote.is_some() && changes_model {
        let message = format!("{} votes under its model's name, so no other model may continue it", job.name());
        return Err(Error::new(Code::Usage, message, "run `chime handoff panel` with that one"));
    }
    if background && job.spec.writes() && !job.spec.is_isolated {
        let message = format!("{} edits the project itself, so it cannot go to the background", job.name());
        return Err(Error::new(Code::Usage, message, "leave out --background"));
    }

    job.progress.inbox.extend(text);
    job.spec.is_background |= background;
    job.spec.time_limit_ms = time_limit.map_or(job.spec.time_limit_ms, clock::millis);
    job.spec.flags = flags.with_defaults_from(job.spec.flags.clone());
    restart(lock, store, cx, || Ok(()))
}

/// Runs a locked job again. A model that does this becomes the job's parent and pays for it.
///
/// `once_reopened` is called after the job is marked as running and before it starts.
pub fn restart(
    mut lock: JobLock,
    store: &JobStore,
    cx: &Context,
    once_reopened: impl FnOnce() -> Result<()>,
) -> Result<JobReport> {
    adopt(&mut lock.job.spec, cx)?;
    ModelSetup::resolve(lock.job.spec.flags.clone(), cx)?;
    store.reopen(&mut lock)?;
    once_reopened()?;
    let launched = launch::all(vec![lock], store, false, cx)?;
    JobReport::of_launched(&launched[0], cx)
}
