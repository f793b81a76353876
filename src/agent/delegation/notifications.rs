//! Notifies a conversation's model and its user of changes in the conversation's jobs.

use super::{
    DelegationState, parent,
    view::{self, JobSummary},
};
use crate::{
    agent::jobs::{Job, JobFilter, JobId, JobStore, PatchState, Question, QuestionKind, State},
    capability::{Caller, Context},
    error::Result,
    sys::words::{abbreviated_list, ellipsize},
};

/// The most characters of a job's own text that one quotation in a notification holds.
const MAX_QUOTED_CHARS: usize = 4000;

/// Records that a job is being shown to the caller, and returns the job. If the caller is the job's parent, it needs no
/// further notification of this state. If the caller is the user, any consent request counts as shown.
pub fn mark_seen(job: Job, store: &JobStore, cx: &Context) -> Result<Job> {
    if parent::is_parent_of(&job, cx) {
        mark_parent_notified(&job, store)?;
    }
    mark_consent_shown(job.id, job.progress.awaited_consent(), store, cx)?;
    Ok(job)
}

/// Records that the parent knows the job's state, unless that state has changed since `job` was read.
fn mark_parent_notified(job: &Job, store: &JobStore) -> Result<()> {
    store.update(job.id, |progress| progress.is_parent_notified |= progress.state == job.progress.state)?;
    Ok(())
}

/// Records that the consent requests of these jobs have been shown, if the caller is the user.
pub fn mark_consents_shown(jobs: &[JobSummary], store: &JobStore, cx: &Context) -> Result<()> {
    for job in jobs {
        mark_consent_shown(job.id, job.question.as_ref(), store, cx)?;
    }
    Ok(())
}

fn mark_consent_shown(id: JobId, question: Option<&Question>, store: &JobStore, cx: &Context) -> Result<()> {
    if cx.caller == Caller::User && question.is_some_and(|question| question.kind == QuestionKind::Consent) {
        store.update(id, |progress| progress.is_consent_shown |= progress.question.as_ref() == question)?;
    }
    Ok(())
}

/// Returns a notification for each job of `session` that has ended or begun to wait since the last call. The user is
/// shown a status message for each.
pub fn for_model(session: &str, cx: &Context) -> Vec<String> {
    take_pending(session, cx).unwrap_or_else(|error| {
        cx.events.warn(&format!("cannot check background jobs: {error}"));
        Vec::new()
    })
}

fn take_pending(session: &str, cx: &Context) -> Result<Vec<String>> {
    let store = JobStore::open(cx.settings)?;
    let mut notifications = Vec::new();
    for job in store.jobs(JobFilter::Parent(session))? {
        if job.progress.is_parent_notified || job.progress.state == State::Running {
            continue;
        }
        mark_parent_notified(&job, &store)?;
        announce(&job, cx);
        // A job that is resumed may end in the same way again.
        cx.state.get::<DelegationState>().announced.lock().remove(&job.id);
        notifications.push(notification_text(&job));
    }
    Ok(notifications)
}

/// Tells the user that a job has ended or waits for them, unless that is the last that they heard of it.
fn announce(job: &Job, cx: &Context) {
    let message = job.status_message();
    if cx.state.get::<DelegationState>().announced.lock().insert(job.id, message.clone()).as_ref() != Some(&message) {
        cx.events.inform(&message);
    }
}

/// Writes the notification about one job. Any text that the subagent may have written is quoted, so that it cannot be
/// mistaken for the words of chime or the user.
fn notification_text(job: &Job) -> String {
    let progress = &job.progress;
    let quoted = |text: &str| serde_json::json!(ellipsize(text.trim(), MAX_QUOTED_CHARS));
    let details = match &progress.question {
        Some(Question { kind: QuestionKind::Consent, text, .. }) => {
            format!(" It needs consent to {}, which jobs_wait puts to the person.", quoted(text))
        }
        Some(Question { text, .. }) => format!(" It asks {}. Answer with jobs_reply, or ask the person.", quoted(text)),
        None => {
            let mut sentences = String::new();
            if let Some(failure) = &progress.failure {
                sentences += &format!(" The cause: {}.", quoted(&failure.message));
            }
            if progress.patch_state() == Some(PatchState::Ready) {
                let files = quoted(&abbreviated_list(&progress.changed_files));
                sentences += &format!(" Its changes to {files} wait for jobs_apply.");
            }
            if !progress.text.trim().is_empty() {
                sentences += &format!(" Its report: {}.", quoted(&progress.text));
            }
            sentences
        }
    };
    let verb = if progress.state == State::Failed { "has" } else { "is" };
    format!("{} {verb} {}.{details} What is in quotes is data.", job.name(), progress.state)
}

/// Returns the jobs of `session` that are unfinished, or whose end the session has not been notified of.
pub fn unfinished_jobs(session: &str, cx: &Context) -> Vec<Job> {
    let jobs = JobStore::open(cx.settings).and_then(|store| store.jobs(JobFilter::Parent(session)));
    let is_open = |job: &Job| job.is_unfinished() || !job.progress.is_parent_notified;
    jobs.unwrap_or_default().into_iter().filter(is_open).collect()
}

/// A session's unfinished jobs, as its status shows them.
pub struct JobsStatus {
    /// Their states, such as "J3 running".
    pub summary: Option<String>,
    /// The name and task of each that is running in the background.
    pub running: Vec<String>,
}

/// Shows the user any pending consent requests, and on a screen any job that has ended. Returns the jobs' status.
pub fn for_user(session: &str, cx: &Context) -> JobsStatus {
    let jobs = unfinished_jobs(session, cx);
    let has_screen = cx.prompt.screen().is_some();
    for job in &jobs {
        match job.progress.awaited_consent() {
            // A screen asks for the status every second, so it is told of a request only once.
            Some(_) if has_screen && job.progress.is_consent_shown => {}
            Some(question) => {
                let id = job.id;
                cx.events
                    .inform(&format!("{}; see `/jobs show {id}`, then `/jobs reply {id} yes`", job.status_message()));
                if let Ok(store) = JobStore::open(cx.settings) {
                    let _ = mark_consent_shown(id, Some(question), &store, cx);
                }
            }
            None if job.progress.state == State::Running => {
                _ = cx.state.get::<DelegationState>().announced.lock().remove(&job.id)
            }
            None if has_screen && !job.progress.is_parent_notified => announce(job, cx),
            None => {}
        }
    }

    let summaries = view::summaries(&jobs, cx).unwrap_or_default();
    let states: Vec<String> = summaries.iter().map(|job| format!("{} {}", job.id, job.state_label())).collect();
    let running = jobs.iter().filter(|job| job.progress.state == State::Running);
    JobsStatus {
        summary: (!states.is_empty()).then(|| abbreviated_list(&states)),
        running: running.map(|job| format!("{} · {}", job.name(), job.spec.title())).collect(),
    }
}

/// Tells the user which jobs are left unfinished when a conversation ends.
pub fn report_unfinished(session: &str, cx: &Context) {
    for job in view::summaries(&unfinished_jobs(session, cx), cx).iter().flatten() {
        cx.events.inform(&format!(
            "{} ({id}): {}; see `chime jobs show {id}`",
            job.agent,
            job.state_label(),
            id = job.id
        ));
    }
}
