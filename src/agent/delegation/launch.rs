//! Sets jobs going: in threads of this process, or each in a process of its own.

use std::{fs::File, os::unix::fs::OpenOptionsExt, thread};

use super::{child, notifications, patch};
use crate::{
    agent::{
        TurnReport,
        jobs::{Job, JobId, JobLock, JobStore, PatchState, State},
    },
    capability::Context,
    error::{Code, Error, Result},
    sys::{clock::Time, detached::Detached},
};

/// What a background job's process takes its own name to be.
pub const PROGRAM: &str = "chime-job";

pub struct Launched {
    pub job: Job,
    /// Of one that ran here, and came as far as a turn.
    pub turn: Option<TurnReport>,
    /// Why the patch of one that is done could not be applied, other than a conflict.
    pub unapplied: Option<Error>,
}

impl Launched {
    pub fn failure(&self) -> Option<Error> {
        self.unapplied.clone().or_else(|| self.job.shortfall().filter(|_| !self.is_detached()))
    }

    pub fn is_detached(&self) -> bool {
        self.job.spec.is_background && self.job.progress.is_live()
    }

    pub fn has_conflict(&self) -> bool {
        self.job.progress.patch_state() == Some(PatchState::Conflict)
    }
}

/// Those in the foreground run side by side, and then their patches are applied in order.
pub fn all(claims: Vec<JobLock>, records: &JobStore, is_direct: bool, cx: &Context) -> Result<Vec<Launched>> {
    for JobLock { job, .. } in &claims {
        let place = if job.spec.is_isolated { ", in a copy" } else { "" };
        cx.events.inform(&format!("{} starts in {} mode{place}", job.name(), job.spec.grants.mode));
    }
    if claims.iter().all(|claim| claim.job.spec.is_background) {
        return claims.into_iter().map(|claim| detach(claim, records, cx)).collect();
    }
    let ended: Vec<_> = thread::scope(|threads| {
        let running = claims.iter().map(|JobLock { job, .. }| {
            threads.spawn(move || match job.spec.writes() && !job.spec.is_isolated {
                true => patch::in_turn(job, cx, |cx| run(job, records, is_direct, cx)),
                false => run(job, records, is_direct, cx),
            })
        });
        let running = Vec::from_iter(running).into_iter();
        running.map(|child| child.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))).collect()
    });
    let conclude = |(ended, claim): (Result<(Job, Option<TurnReport>)>, &JobLock)| {
        let (job, turn) = ended.or_else(|error| fail(claim.job.id, error, records).map(|job| (job, None)))?;
        if !is_direct {
            cx.events.inform(&job.headline());
        }
        let is_due = job.progress.state == State::Done && job.progress.patch_state() == Some(PatchState::Ready);
        let unapplied = is_due.then(|| cx.cancel.check().and_then(|()| patch::apply(&job, &[], records, cx)).err());
        Ok(Launched {
            job: notifications::heard(records.job(job.id)?, records, cx)?,
            turn,
            unapplied: unapplied.flatten(),
        })
    };
    ended.into_iter().zip(&claims).map(conclude).collect()
}

fn run(job: &Job, records: &JobStore, is_direct: bool, cx: &Context) -> Result<(Job, Option<TurnReport>)> {
    let (mut job, mut turn) = child::run(job, records, is_direct, cx)?;
    while job.progress.state == State::Running {
        (job, turn) = child::run(&job, records, is_direct, cx)?;
    }
    if !matches!(job.progress.patch_state(), Some(PatchState::Ready)) && job.progress.state == State::Done {
        records.copy(&job).remove();
    }
    Ok((job, turn))
}

fn fail(id: JobId, error: Error, records: &JobStore) -> Result<Job> {
    let now = Time::now()?;
    records.update(id, |progress| {
        let is_cut_off = error.code == Code::Interrupted;
        progress.move_to(if is_cut_off { State::Interrupted } else { State::Failed });
        (progress.failure, progress.ended_at) = ((!is_cut_off).then_some(error), Some(now));
    })
}

/// Its copy is made here, so that it has the files as they are now.
fn detach(JobLock { job, held }: JobLock, records: &JobStore, cx: &Context) -> Result<Launched> {
    let start = || {
        child::make_copy(&job, records, cx)?;
        let path = records.folder(job.id).join("log");
        let failed = |cause| Error::io("open", &path, &cause);
        let log = File::options().append(true).create(true).mode(0o600).open(&path).map_err(failed)?;
        let (argument, chime_home) = (&job.id.to_string(), &cx.settings.data_path("")?);
        Detached { name: PROGRAM, argument, chime_home, held: held.try_clone().map_err(failed)?, log }.start()
    };
    let job = match start() {
        Ok(pid) => {
            records.update(job.id, |progress| progress.pid = Some(pid).filter(|_| progress.is_live()))?;
            // As it was, since what it has done by now is a matter of chance.
            let mut job = job;
            job.progress.pid = Some(pid);
            job
        }
        Err(error) => notifications::heard(fail(job.id, error, records)?, records, cx)?,
    };
    Ok(Launched { job, turn: None, unapplied: None })
}

/// All that a background job's process does. Its claim is its stdin.
pub fn serve(id: &str, cx: &Context) -> Result<()> {
    let id: JobId = id.parse().map_err(|why| Error::new(Code::Usage, why, "use `chime jobs resume`"))?;
    let records = JobStore::open(cx.settings)?;
    let job = records.job(id)?;
    if job.progress.state != State::Running {
        return Err(job.refusal("there is nothing to run", "use `chime jobs resume`"));
    }
    run(&job, &records, false, cx).map(drop).or_else(|error| fail(id, error.clone(), &records).and(Err(error)))
}
