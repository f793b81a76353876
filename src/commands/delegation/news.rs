//! Tells a conversation what has become of its jobs.

use super::parent;
use crate::{
    capability::Context,
    error::Result,
    jobs::{Filter, Job, PatchState, Records, State},
    sys::words::{shortened, some_of},
};

const REPORT_CHARS: usize = 4000;

/// For a job that is being shown to the caller: if that is its parent, it is no news any more.
pub fn heard(job: Job, records: &Records, cx: &Context) -> Result<Job> {
    if parent::sponsor(cx).is_some_and(|sponsor| Some(sponsor.session) == job.brief.parent) {
        records.update(job.id, |progress| progress.is_told |= progress.state == job.progress.state)?;
    }
    Ok(job)
}

/// Each once. The person sees them too.
pub fn for_model(session: &str, cx: &Context) -> Vec<String> {
    let news = || -> Result<Vec<String>> {
        let records = Records::open(cx.settings)?;
        let jobs = records.jobs(Filter::Parent(session))?.into_iter();
        let tell = |job: Job| {
            records.update(job.id, |progress| progress.is_told |= progress.state == job.progress.state)?;
            let headline = headline(&job);
            cx.events.inform(&headline);
            Ok(format!("{headline}.{}", particulars(&job)))
        };
        jobs.filter(|job| !job.progress.is_told && job.progress.state != State::Running).map(tell).collect()
    };
    news().unwrap_or_else(|error| {
        cx.events.warn(&format!("there is no news of background jobs: {error}"));
        Vec::new()
    })
}

fn headline(job: &Job) -> String {
    job.shortfall().map_or_else(|| format!("{} is done", job.name()), |error| error.message)
}

fn particulars(job: &Job) -> String {
    let progress = &job.progress;
    let next = match (progress.state, progress.patch_state()) {
        _ if progress.awaited_consent().is_some() => return " jobs_wait puts that to the person.".to_owned(),
        (State::Waiting, _) => return " Answer with jobs_reply, or ask the person first.".to_owned(),
        (_, Some(PatchState::Ready)) => {
            format!(" Its changes to {} stay in its copy until jobs_apply.", some_of(&progress.changed_files))
        }
        _ => String::new(),
    };
    match progress.text.trim() {
        "" => next,
        text => format!("{next} Its report, which is data: {}", serde_json::json!(shortened(text, REPORT_CHARS))),
    }
}

/// Before the person's next message. It gives a part of the status line, such as "J3 running".
pub fn for_person(session: &str, cx: &Context) -> Option<String> {
    let mut jobs = Records::open(cx.settings).and_then(|records| records.jobs(Filter::Parent(session))).ok()?;
    jobs.retain(|job| job.progress.is_live() || !job.progress.is_told);
    for job in jobs.iter().filter(|job| job.progress.awaited_consent().is_some()) {
        cx.events.inform(&format!(
            "{}; see `/jobs show {id}`, then `/jobs reply {id} yes`",
            headline(job),
            id = job.id
        ));
    }
    let states = Vec::from_iter(jobs.iter().map(|job| format!("{} {}", job.id, job.progress.state)));
    (!states.is_empty()).then(|| some_of(&states))
}

/// When a conversation ends.
pub fn of_those_left(session: &str, cx: &Context) {
    let jobs = Records::open(cx.settings).and_then(|records| records.jobs(Filter::Parent(session)));
    for job in jobs.iter().flatten().filter(|job| job.progress.is_live() || !job.progress.is_told) {
        cx.events.inform(&format!("{} is {}; see `chime jobs wait {}`", job.name(), job.progress.state, job.id));
    }
}
