//! Which jobs a caller may see, and which it may put to work.

use super::{Family, parent};
use crate::{
    agent::jobs::{Job, JobId, Records},
    capability::{Caller, Context, Need},
    error::Result,
};

pub fn records(cx: &Context) -> Result<Records> {
    cx.permit(Need::Find, "read the record of jobs", "chime jobs").and_then(|()| Records::open(cx.settings))
}

/// A model that edits has the jobs of its project, and a subagent only its own.
pub fn is_visible(job: &Job, cx: &Context) -> bool {
    match cx.rights.filter(|_| cx.caller != Caller::Person) {
        None => true,
        Some(_) if cx.kept.get::<Family>().lineage().depth > 0 => {
            parent::sponsor(cx).is_some_and(|sponsor| Some(sponsor.session) == job.brief.parent)
        }
        Some(rights) => job.brief.project == rights.bounds.root,
    }
}

pub fn seen(id: JobId, records: &Records, cx: &Context) -> Result<Job> {
    let job = records.job(id)?;
    if !is_visible(&job, cx) {
        cx.permit(Need::ActAsPerson, &format!("use {id}, which is another's job"), &format!("chime jobs show {id}"))?;
    }
    Ok(job)
}

/// Whoever tells a job what to do has its rights, so they must have had them already.
pub fn directed(id: JobId, verb: &str, records: &Records, cx: &Context) -> Result<Job> {
    let job = seen(id, records, cx)?;
    let brief = &job.brief;
    let is_covered = cx.rights.is_some_and(|rights| {
        rights.bounds.root == brief.root
            && rights.grants().cover(&brief.grants)
            && brief.named_hosts.iter().all(|host| rights.named_hosts.contains(host))
            && brief.ballot.is_none()
    });
    if !is_covered {
        let plan = format!("direct {}, which has rights that this model lacks", job.name());
        cx.permit(Need::ActAsPerson, &plan, &format!("chime jobs {verb} {id}"))?;
    }
    Ok(job)
}
