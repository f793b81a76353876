//! A job's patch: taking it from the copy, and bringing it into the project as a step that can be undone.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use super::{DelegationState, child};
use crate::{
    agent::{
        jobs::{Job, JobStore, PatchState, PatchStatus},
        state,
    },
    capability::{Access, Action, Context, Page, Rights},
    config::PathAccess,
    error::{Code, Error, Result},
    sys::{
        clock::Time,
        store,
        words::{count, some_of},
    },
    workspace::{
        diff,
        snapshot::{Applied, History, Patch, Recorder, Turn},
    },
};

/// Runs `work` in the turn that is under way, or else in one of its own.
pub fn in_turn<T>(job: &Job, cx: &Context, work: impl FnOnce(&Context) -> Result<T>) -> Result<T> {
    if cx.state.get::<Recorder>().so_far().is_some() {
        return work(cx);
    }
    let kept = state::for_patch(cx.state);
    let recorder = kept.get::<Recorder>();
    recorder.attach(Arc::new(History::open(&job.spec.root, cx.settings, cx.control(Duration::ZERO))?.0));
    recorder.begin(Turn::new(&job.id.to_string(), &job.spec.task)?, cx.control(Duration::ZERO))?;
    work(&cx.with_state(&kept))
}

/// Records what has been changed in its copy, if it has one.
pub fn collect(job: &Job, records: &JobStore, cx: &Context) -> Result<Option<Patch>> {
    let copy = records.copy(job);
    if !copy.exists()? {
        return Ok(None);
    }
    let patch = copy.patch(&copy.written()?, cx.control(Duration::ZERO).to_the_end())?;
    let files = patch.files();
    if files.is_empty() {
        // An earlier patch that was applied stays on the record.
        let is_settled = |patch: &PatchStatus| matches!(patch.state, PatchState::Applied | PatchState::Discarded);
        if job.progress.patch.as_ref().is_some_and(|patch| !is_settled(patch)) {
            store::remove(&records.patch_file(job.id))?;
            records.update(job.id, |progress| (progress.patch, progress.changed_files) = (None, files))?;
        }
        return Ok(None);
    }
    store::write_private(&records.patch_file(job.id), &patch.text()?)?;
    let ready = Some(PatchStatus::new(PatchState::Ready));
    records.update(job.id, |progress| (progress.patch, progress.changed_files) = (ready, files)).map(|_| Some(patch))
}

/// One that was killed had no time for that.
pub fn collect_if_killed(job: Job, records: &JobStore, cx: &Context) -> Result<Job> {
    if !job.progress.was_killed() || job.progress.patch_state() == Some(PatchState::Conflict) {
        return Ok(job);
    }
    let (claim, now) = (records.claim(job.id, "its changes are not known yet", cx.cancel)?, Time::now()?);
    collect(&claim.job, records, cx).and_then(|_| records.update(job.id, |progress| progress.ended_at = Some(now)))
}

/// The caller holds its claim. A conflict is no error: the job's record has it.
pub fn apply(job: &Job, except: &[PathBuf], records: &JobStore, cx: &Context) -> Result<Job> {
    let patch = collect(job, records, cx)?.ok_or_else(|| no_patch(job))?.without(except)?;
    let (root, family) = (child::bounds(job, None, cx)?.root, cx.state.get::<DelegationState>());
    let _alone = family.files.write();
    if let Applied::Conflicts(conflicts) = permit_and_apply(job, &patch, &root, cx)? {
        cx.events.inform(&format!("{}: nothing applied; in conflict: {}", job.name(), some_of(&conflicts)));
        let conflict = PatchStatus { state: PatchState::Conflict, conflicts };
        return records.update(job.id, |progress| progress.patch = Some(conflict));
    }
    cx.events.inform(&format!("{}: applied its changes to {}", job.name(), some_of(&patch.files())));
    mark_applied(job, records)
}

/// Brings a job's record up to date, if `turn` is that of a `jobs apply` which was killed and has now been finished.
pub fn note_finished(turn: &Turn, cx: &Context) -> Result<()> {
    let Ok(id) = turn.session.parse() else { return Ok(()) };
    let records = JobStore::open(cx.settings)?;
    let job = records.job(id)?;
    if job.progress.patch_state() == Some(PatchState::Ready) {
        mark_applied(&job, &records)?;
    }
    Ok(())
}

fn mark_applied(job: &Job, records: &JobStore) -> Result<Job> {
    let applied = records.update(job.id, |progress| progress.patch = Some(PatchStatus::new(PatchState::Applied)))?;
    records.copy(job).remove();
    Ok(applied)
}

fn permit_and_apply(job: &Job, patch: &Patch, root: &Path, cx: &Context) -> Result<Applied> {
    // The question comes before the project's lock is taken, since a person may be slow to answer.
    if let Some(rights) = cx.rights {
        match patch.rebased(root)? {
            Ok(preview) => permit(job, patch, &preview, rights, root, cx)?,
            Err(conflicts) => return Ok(Applied::Conflicts(conflicts)),
        }
    }
    let work = cx.control(Duration::ZERO);
    if let Some(applied) = cx.state.get::<Recorder>().apply(patch, root, work) {
        return applied;
    }
    let (history, _) = History::open(root, cx.settings, work)?;
    history.apply(patch, Turn::new(&job.id.to_string(), &job.spec.task)?, work)
}

/// Asks by the rules for a file tool, and with one question for all of it. The person is shown the `preview`.
fn permit(job: &Job, patch: &Patch, preview: &Patch, rights: &Rights, root: &Path, cx: &Context) -> Result<()> {
    let by_hand = format!("chime jobs apply {}", job.id);
    let zones = patch.names().map(|name| rights.path_access(&root.join(name.path()), Access::Write));
    let (zone, text) = (zones.max().unwrap_or(PathAccess::Open), preview.text()?);
    let plan = format!("apply the changes of {} to {}", job.name(), count(preview.files().len(), "file"));
    let family = cx.state.get::<DelegationState>();
    let _floor = family.prompt_lock.write();
    let need = if zone == PathAccess::Hidden { Action::Open(zone, Access::Write) } else { Action::Change(zone) };
    cx.authorize_with_detail(need, &plan, &by_hand, &|page: &mut Page| {
        diff::show(page, &String::from_utf8_lossy(&text))
    })
}

pub fn no_patch(job: &Job) -> Error {
    let (look, by_git) = (
        format!("see `chime jobs show {}`", job.id),
        format!("`chime jobs show {} --diff | git apply` still works", job.id),
    );
    let (why, hint) = match job.progress.patch_state() {
        _ if job.spec.is_isolated && job.progress.is_live() => {
            ("is still at work", "wait for it, or stop it".to_owned())
        }
        Some(PatchState::Applied) => ("was applied already", format!("if you undid that, `chime redo`; {by_git}")),
        Some(PatchState::Discarded) => ("was discarded", by_git),
        Some(_) => ("has lost its copy", "a copy is kept for 30 days".to_owned()),
        None if job.progress.changed_files.is_empty() => ("changed no file", look),
        None => ("changed the project itself, and so has no patch", look),
    };
    Error::new(Code::WrongState, format!("{} {why}", job.name()), hint)
}
