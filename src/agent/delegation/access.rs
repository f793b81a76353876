//! Which jobs a caller may see, and which it may put to work.

use super::{DelegationState, parent};
use crate::{
    agent::jobs::{Job, JobId, JobStore},
    capability::{Action, Caller, Context},
    error::Result,
};

pub fn records(cx: &Context) -> Result<JobStore> {
    cx.authorize(Action::Search, "read the record of jobs", "chime jobs").and_then(|()| JobStore::open(cx.settings))
}

/// A model that edits has the jobs of its project, and a subagent only its own.
pub fn is_visible(job: &Job, cx: &Context) -> bool {
    match cx.rights.filter(|_| cx.caller != Caller::Person) {
        None => true,
        Some(_) if cx.state.get::<DelegationState>().position().depth > 0 => {
            parent::sponsor(cx).is_some_and(|sponsor| Some(sponsor.session) == job.spec.parent)
        }
        Some(rights) => job.spec.project == rights.path_policy.root,
    }
}

pub fn seen(id: JobId, records: &JobStore, cx: &Context) -> Result<Job> {
    let job = records.job(id)?;
    if !is_visible(&job, cx) {
        cx.authorize(
            Action::ActAsPerson,
            &format!("use {id}, which is another's job"),
            &format!("chime jobs show {id}"),
        )?;
    }
    Ok(job)
}

/// Whoever tells a job what to do has its rights, so they must have had them already.
pub fn directed(id: JobId, verb: &str, records: &JobStore, cx: &Context) -> Result<Job> {
    let job = seen(id, records, cx)?;
    let brief = &job.spec;
    let is_covered = cx.rights.is_some_and(|rights| {
        rights.path_policy.root == brief.root
            && rights.grants().cover(&brief.grants)
            && brief.named_hosts.iter().all(|host| rights.named_hosts.contains(host))
            && brief.panel_vote.is_none()
    });
    if !is_covered {
        let plan = format!("direct {}, which has rights that this model lacks", job.name());
        cx.authorize(Action::ActAsPerson, &plan, &format!("chime jobs {verb} {id}"))?;
    }
    Ok(job)
}
