//! Stops a job and the jobs that it delegated.

use std::time::Instant;

use crate::{
    agent::jobs::{Job, JobFilter, JobId, JobStore, State},
    capability::Context,
    error::{Code, Error, Result},
    sys::{cancel::POLL_INTERVAL, clock::Time},
};

/// Asks a job to stop and waits until it has, then does the same for each job that it delegated.
pub fn stop(id: JobId, deadline: Instant, store: &JobStore, cx: &Context) -> Result<Job> {
    let now = Time::now()?;
    let job = loop {
        // The request is repeated on every pass, because the job may ask a question just as it is told to stop.
        let job = store.update(id, |progress| match progress.state {
            _ if progress.is_live() => progress.is_stopping = true,
            State::Waiting => {
                progress.move_to(State::Stopped);
                progress.ended_at = Some(now);
            }
            _ => {}
        })?;
        if !job.progress.is_live() {
            break job;
        }
        if Instant::now() > deadline {
            let hint = job.progress.pid.map(|pid| format!("it stops at its next step; its process id is {pid}"));
            let message = format!("{} has not stopped yet", job.name());
            return Err(Error::new(Code::StillRunning, message, hint.unwrap_or("try again".to_owned())));
        }
        cx.cancel.sleep(POLL_INTERVAL * 4)?;
    };

    if let Some(session) = &job.progress.session {
        for child in store.jobs(JobFilter::Parent(session))? {
            stop(child.id, deadline, store, cx)?;
        }
    }
    Ok(job)
}
