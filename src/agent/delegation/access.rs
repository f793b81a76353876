//! Decides which jobs a caller may see, and which it may give instructions to.

use super::{DelegationState, parent};
use crate::{
    agent::jobs::{Job, JobId, JobStore},
    capability::{Action, Caller, Context},
    error::Result,
};

/// Opens the job store, if the caller may read it.
pub fn open_store(cx: &Context) -> Result<JobStore> {
    cx.authorize(Action::Search, "read the record of jobs", "chime jobs")?;
    JobStore::open(cx.settings)
}

/// Returns whether the caller sees a job without asking. The coding agent sees its project's jobs, a subagent sees only
/// the jobs that it started, and any other caller sees all jobs.
pub fn is_visible(job: &Job, cx: &Context) -> bool {
    let Some(rights) = cx.rights else { return true };
    if cx.caller == Caller::User {
        return true;
    }
    let is_subagent = cx.state.get::<DelegationState>().position().depth > 0;
    if is_subagent { parent::is_parent_of(job, cx) } else { job.spec.project == rights.path_policy.root }
}

/// Reads a job. If the job is not visible to the caller, this needs the user's authority.
pub fn job_to_view(id: JobId, store: &JobStore, cx: &Context) -> Result<Job> {
    let job = store.job(id)?;
    if !is_visible(&job, cx) {
        cx.authorize(
            Action::ActAsUser,
            &format!("use {id}, which is another's job"),
            &format!("chime jobs show {id}"),
        )?;
    }
    Ok(job)
}

/// Reads a job in order to steer, answer or resume it, as `verb` says. Instructing a job means using its rights, so the
/// caller must have those rights already, or else the user's authority.
pub fn job_to_instruct(id: JobId, verb: &str, store: &JobStore, cx: &Context) -> Result<Job> {
    let job = job_to_view(id, store, cx)?;
    let spec = &job.spec;
    let has_its_rights = cx.rights.is_some_and(|rights| {
        rights.path_policy.root == spec.root
            && rights.grants().covers(&spec.grants)
            && spec.named_hosts.iter().all(|host| rights.named_hosts.contains(host))
            && spec.panel_vote.is_none()
    });
    if !has_its_rights {
        let plan = format!("direct {}, which has rights that this model lacks", job.name());
        cx.authorize(Action::ActAsUser, &plan, &format!("chime jobs {verb} {id}"))?;
    }
    Ok(job)
}
