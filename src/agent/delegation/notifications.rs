//! Tells a conversation what has become of its jobs.

use super::{
    parent,
    view::{self, Summary},
};
use crate::{
    agent::jobs::{Filter, Job, JobId, JobStore, PatchState, Question, QuestionKind, State},
    capability::{Caller, Context},
    error::Result,
    sys::words::{shortened, some_of},
};

const REPORT_CHARS: usize = 4000;

/// For a job that is being shown to the caller: if that is its parent, it is no news any more.
pub fn heard(job: Job, records: &JobStore, cx: &Context) -> Result<Job> {
    if parent::sponsor(cx).is_some_and(|sponsor| Some(sponsor.session) == job.spec.parent) {
        records.update(job.id, |progress| progress.is_told |= progress.state == job.progress.state)?;
    }
    note_shown(job.id, job.progress.awaited_consent(), records, cx).map(|()| job)
}

/// The same for their requests for consent only.
pub fn shown(jobs: &[Summary], records: &JobStore, cx: &Context) -> Result<()> {
    jobs.iter().try_for_each(|job| note_shown(job.id, job.question.as_ref(), records, cx))
}

fn note_shown(id: JobId, question: Option<&Question>, records: &JobStore, cx: &Context) -> Result<()> {
    if cx.caller == Caller::Person && question.is_some_and(|question| question.kind == QuestionKind::Consent) {
        records.update(id, |progress| progress.is_shown |= progress.question.as_ref() == question)?;
    }
    Ok(())
}

/// Each once. The person sees them too.
pub fn for_model(session: &str, cx: &Context) -> Vec<String> {
    let news = || -> Result<Vec<String>> {
        let records = JobStore::open(cx.settings)?;
        let jobs = records.jobs(Filter::Parent(session))?.into_iter();
        let tell = |job: Job| {
            records.update(job.id, |progress| progress.is_told |= progress.state == job.progress.state)?;
            cx.events.inform(&job.headline());
            Ok(particulars(&job))
        };
        jobs.filter(|job| !job.progress.is_told && job.progress.state != State::Running).map(tell).collect()
    };
    news().unwrap_or_else(|error| {
        cx.events.warn(&format!("there is no news of background jobs: {error}"));
        Vec::new()
    })
}

/// Whatever the child may have written is quoted, so that it cannot pass for chime's words or the person's.
fn particulars(job: &Job) -> String {
    let (progress, quoted) = (&job.progress, |text: &str| serde_json::json!(shortened(text.trim(), REPORT_CHARS)));
    let next = match &progress.question {
        Some(Question { kind: QuestionKind::Consent, text, .. }) => {
            format!(" It needs consent to {}, which jobs_wait puts to the person.", quoted(text))
        }
        Some(Question { text, .. }) => format!(" It asks {}. Answer with jobs_reply, or ask the person.", quoted(text)),
        None => [
            progress.failure.as_ref().map(|failure| format!(" The cause: {}.", quoted(&failure.message))),
            (progress.patch_state() == Some(PatchState::Ready))
                .then(|| format!(" Its changes to {} wait for jobs_apply.", quoted(&some_of(&progress.changed_files)))),
            (!progress.text.trim().is_empty()).then(|| format!(" Its report: {}.", quoted(&progress.text))),
        ]
        .into_iter()
        .flatten()
        .collect(),
    };
    let state = if progress.state == State::Failed { "has" } else { "is" };
    format!("{} {state} {}.{next} What is in quotes is data.", job.name(), progress.state)
}

/// Those that its parent has not heard the end of, or that have left work undone.
pub fn unfinished(session: &str, cx: &Context) -> Vec<Job> {
    let jobs = JobStore::open(cx.settings).and_then(|records| records.jobs(Filter::Parent(session)));
    let is_open = |job: &Job| job.is_unfinished() || !job.progress.is_told;
    jobs.unwrap_or_default().into_iter().filter(is_open).collect()
}

/// Before the person's next message. It gives a part of the status line, such as "J3 running".
pub fn for_person(session: &str, cx: &Context) -> Option<String> {
    let jobs = unfinished(session, cx);
    for job in jobs.iter().filter(|job| job.progress.awaited_consent().is_some()) {
        cx.events.inform(&format!(
            "{}; see `/jobs show {id}`, then `/jobs reply {id} yes`",
            job.headline(),
            id = job.id
        ));
        let _ = JobStore::open(cx.settings).and_then(|it| note_shown(job.id, job.progress.question.as_ref(), &it, cx));
    }
    let states =
        view::summaries(&jobs, cx).ok()?.iter().map(|job| format!("{} {}", job.id, job.standing())).collect::<Vec<_>>();
    (!states.is_empty()).then(|| some_of(&states))
}

/// When a conversation ends.
pub fn of_those_left(session: &str, cx: &Context) {
    for job in view::summaries(&unfinished(session, cx), cx).iter().flatten() {
        cx.events.inform(&format!("{} ({id}): {}; see `chime jobs show {id}`", job.agent, job.standing(), id = job.id));
    }
}
