//! Starts jobs: foreground jobs in threads of this process, and background jobs in a process each.

use std::{fs::File, os::unix::fs::OpenOptionsExt, thread};

use super::{Launched, child, notifications, patch, workdir};
use crate::{
    agent::{
        TurnReport,
        jobs::{Job, JobId, JobLock, JobStore, PatchState, State},
    },
    capability::Context,
    error::{Code, Error, Result},
    sys::{clock::Time, detached::DetachedProcess},
};

/// The program name that a background job's process is started under, by which chime knows to run a job.
pub const JOB_PROGRAM_NAME: &str = "chime-job";

/// Starts the locked jobs. Background jobs are left running. Foreground jobs run in parallel to their end, and then
/// their patches are applied in order.
///
/// `is_direct` means that the user talks directly to the one job.
pub fn all(locks: Vec<JobLock>, store: &JobStore, is_direct: bool, cx: &Context) -> Result<Vec<Launched>> {
    for JobLock { job, .. } in &locks {
        let location = if job.spec.is_isolated { ", in a copy" } else { "" };
        cx.events.inform(&format!("{} starts in {} mode{location}", job.name(), job.spec.grants.mode));
    }
    if locks.iter().all(|lock| lock.job.spec.is_background) {
        return locks.into_iter().map(|lock| detach(lock, store, cx)).collect();
    }

    let results: Vec<_> = thread::scope(|threads| {
        let mut handles = Vec::new();
        for JobLock { job, .. } in &locks {
            handles.push(threads.spawn(move || {
                if job.spec.writes() && !job.spec.is_isolated {
                    patch::in_turn(job, cx, |cx| run_to_end(job, store, is_direct, cx))
                } else {
                    run_to_end(job, store, is_direct, cx)
                }
            }));
        }
        handles
            .into_iter()
            .map(|handle| handle.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    });

    let mut launched = Vec::new();
    for (result, lock) in results.into_iter().zip(&locks) {
        let (job, turn) = match result {
            Ok(ended) => ended,
            Err(error) => (record_failure(lock.job.id, error, store)?, None),
        };
        if !is_direct {
            cx.events.inform(&job.status_message());
        }
        let apply_error = apply_if_ready(&job, store, cx).err();
        let job = notifications::mark_seen(store.job(job.id)?, store, cx)?;
        launched.push(Launched { job, turn, apply_error });
    }
    Ok(launched)
}

/// Applies the patch of a job that is done, if it has a patch that is ready.
fn apply_if_ready(job: &Job, store: &JobStore, cx: &Context) -> Result<()> {
    if job.progress.state == State::Done && job.progress.patch_state() == Some(PatchState::Ready) {
        cx.cancel.check()?;
        patch::apply(job, &[], store, cx)?;
    }
    Ok(())
}

/// Runs a job's turns until it is no longer running. Removes its copy if it is done and has no patch to apply.
fn run_to_end(job: &Job, store: &JobStore, is_direct: bool, cx: &Context) -> Result<(Job, Option<TurnReport>)> {
    let (mut job, mut turn) = child::run(job, store, is_direct, cx)?;
    while job.progress.state == State::Running {
        (job, turn) = child::run(&job, store, is_direct, cx)?;
    }
    if !matches!(job.progress.patch_state(), Some(PatchState::Ready)) && job.progress.state == State::Done {
        store.copy(&job).remove();
    }
    Ok((job, turn))
}

/// Records that a job ended with `error`, as either interrupted or failed.
fn record_failure(id: JobId, error: Error, store: &JobStore) -> Result<Job> {
    let now = Time::now()?;
    store.update(id, |progress| {
        if error.code == Code::Interrupted {
            progress.move_to(State::Interrupted);
            progress.failure = None;
        } else {
            progress.move_to(State::Failed);
            progress.failure = Some(error);
        }
        progress.ended_at = Some(now);
    })
}

/// Starts a job in a process of its own. The copy is made first, in this process, so that the job gets the files as
/// they are at the time of the call.
fn detach(JobLock { job, lock_file }: JobLock, store: &JobStore, cx: &Context) -> Result<Launched> {
    let start = || {
        workdir::make_copy(&job, store, cx)?;
        let path = store.folder(job.id).join("log");
        let failed = |cause| Error::io("open", &path, &cause);
        let log = File::options().append(true).create(true).mode(0o600).open(&path).map_err(failed)?;
        let argument = &job.id.to_string();
        let chime_home = &cx.settings.data_path("")?;
        DetachedProcess {
            arg0: JOB_PROGRAM_NAME,
            argument,
            chime_home,
            lock_file: lock_file.try_clone().map_err(failed)?,
            log,
        }
        .spawn()
    };

    let job = match start() {
        Ok(pid) => {
            store.update(job.id, |progress| progress.pid = progress.is_live().then_some(pid))?;
            // Return the job as it was at its start, since how far it has got since then depends on timing.
            let mut job = job;
            job.progress.pid = Some(pid);
            job
        }
        Err(error) => notifications::mark_seen(record_failure(job.id, error, store)?, store, cx)?,
    };
    Ok(Launched { job, turn: None, apply_error: None })
}

/// Runs a job as the whole work of a background process. The process inherits the job's lock as its stdin.
pub fn run_background_job(id: &str, cx: &Context) -> Result<()> {
    let id: JobId = id.parse().map_err(|why| Error::new(Code::Usage, why, "use `chime jobs resume`"))?;
    let store = JobStore::open(cx.settings)?;
    let job = store.job(id)?;
    if job.progress.state != State::Running {
        return Err(job.wrong_state_error("there is nothing to run", "use `chime jobs resume`"));
    }

    if let Err(error) = run_to_end(&job, &store, false, cx) {
        record_failure(id, error.clone(), &store)?;
        return Err(error);
    }
    Ok(())
}
