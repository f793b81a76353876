//! Collects a job's patch from its copy, and applies the patch to the project as a step that can be undone.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use super::{DelegationState, workdir};
use crate::{
    agent::{
        jobs::{Job, JobStore, PatchState, PatchStatus},
        state,
    },
    capability::{Access, Action, Context, Page, Rights},
    config::PathAccess,
    error::{Code, Error, Result},
    sys::{
        self,
        clock::Time,
        words::{abbreviated_list, count},
    },
    workspace::{
        diff,
        snapshot::{ApplyOutcome, History, Patch, Recorder, Turn},
    },
};

/// Runs `work` with its edits recorded for undo: in the current turn if there is one, or else in a new turn.
pub fn in_turn<T>(job: &Job, cx: &Context, work: impl FnOnce(&Context) -> Result<T>) -> Result<T> {
    if cx.state.get::<Recorder>().running_turn().is_some() {
        return work(cx);
    }

    let state = state::for_patch(cx.state);
    let recorder = state.get::<Recorder>();
    let (history, _) = History::open(&job.spec.root, cx.settings, cx.control(Duration::ZERO))?;
    recorder.attach(Arc::new(history));
    recorder.begin_turn(Turn::new(&job.id.to_string(), &job.spec.task)?, cx.control(Duration::ZERO))?;
    work(&cx.with_state(&state))
}

/// Saves the changes in a job's copy as its patch, and returns the patch. Returns `None` if the job has no copy or
/// nothing in the copy has changed.
pub fn collect(job: &Job, store: &JobStore, cx: &Context) -> Result<Option<Patch>> {
    let copy = store.copy(job);
    if !copy.exists()? {
        return Ok(None);
    }

    let patch = copy.patch(&copy.written_paths()?, cx.control(Duration::ZERO).uncancellable())?;
    let files = patch.files();
    if files.is_empty() {
        // A patch that was applied or discarded stays on the record.
        let is_settled = |patch: &PatchStatus| matches!(patch.state, PatchState::Applied | PatchState::Discarded);
        if job.progress.patch.as_ref().is_some_and(|patch| !is_settled(patch)) {
            sys::store::remove(&store.patch_file(job.id))?;
            store.update(job.id, |progress| {
                progress.patch = None;
                progress.changed_files = files;
            })?;
        }
        return Ok(None);
    }

    sys::store::write_private(&store.patch_file(job.id), &patch.to_git_patch()?)?;
    store.update(job.id, |progress| {
        progress.patch = Some(PatchStatus::new(PatchState::Ready));
        progress.changed_files = files;
    })?;
    Ok(Some(patch))
}

/// Collects the patch of a job whose process was killed before it could do that itself. Returns the updated job.
pub fn collect_if_killed(job: Job, store: &JobStore, cx: &Context) -> Result<Job> {
    if !job.progress.was_killed() || job.progress.patch_state() == Some(PatchState::Conflict) {
        return Ok(job);
    }
    let lock = store.lock_idle(job.id, "its changes are not known yet", cx.cancel)?;
    let now = Time::now()?;
    collect(&lock.job, store, cx)?;
    store.update(job.id, |progress| progress.ended_at = Some(now))
}

/// Applies a job's patch, without the files in `except`, and returns the updated job. A conflict is not an error, and
/// is recorded in the job. The caller must hold the job's lock.
pub fn apply(job: &Job, except: &[PathBuf], store: &JobStore, cx: &Context) -> Result<Job> {
    let patch = collect(job, store, cx)?.ok_or_else(|| no_patch_error(job))?.without(except)?;
    let root = workdir::path_policy(job, None, cx)?.root;

    let delegation = cx.state.get::<DelegationState>();
    let _files_guard = delegation.files_lock.write();
    if let ApplyOutcome::Conflicts(conflicts) = authorize_and_apply(job, &patch, &root, cx)? {
        cx.events.inform(&format!("{}: nothing applied; in conflict: {}", job.name(), abbreviated_list(&conflicts)));
        let conflict = PatchStatus { state: PatchState::Conflict, conflicts };
        return store.update(job.id, |progress| progress.patch = Some(conflict));
    }
    cx.events.inform(&format!("{}: applied its changes to {}", job.name(), abbreviated_list(&patch.files())));
    mark_applied(job, store)
}

/// Marks a job's patch as applied, if `turn` belongs to a `jobs apply` that was killed and has since been completed.
pub fn record_recovered_apply(turn: &Turn, cx: &Context) -> Result<()> {
    let Ok(id) = turn.session.parse() else { return Ok(()) };
    let store = JobStore::open(cx.settings)?;
    let job = store.job(id)?;
    if job.progress.patch_state() == Some(PatchState::Ready) {
        mark_applied(&job, &store)?;
    }
    Ok(())
}

fn mark_applied(job: &Job, store: &JobStore) -> Result<Job> {
    let applied = store.update(job.id, |progress| progress.patch = Some(PatchStatus::new(PatchState::Applied)))?;
    store.copy(job).remove();
    Ok(applied)
}

fn authorize_and_apply(job: &Job, patch: &Patch, root: &Path, cx: &Context) -> Result<ApplyOutcome> {
    // Ask before taking the project's lock, since the user may be slow to answer.
    if let Some(rights) = cx.rights {
        match patch.rebased(root)? {
            Ok(preview) => authorize(job, patch, &preview, rights, root, cx)?,
            Err(conflicts) => return Ok(ApplyOutcome::Conflicts(conflicts)),
        }
    }

    let control = cx.control(Duration::ZERO);
    if let Some(applied) = cx.state.get::<Recorder>().apply(patch, root, control) {
        return applied;
    }
    let (history, _) = History::open(root, cx.settings, control)?;
    history.apply(patch, Turn::new(&job.id.to_string(), &job.spec.task)?, control)
}

/// Checks permission for the whole patch by the rules for a file tool, with at most one question. The user is shown
/// `preview`.
fn authorize(job: &Job, patch: &Patch, preview: &Patch, rights: &Rights, root: &Path, cx: &Context) -> Result<()> {
    let manual_command = format!("chime jobs apply {}", job.id);
    let accesses = patch.all_paths().map(|name| rights.path_access(&root.join(name.as_path()), Access::Write));
    let strictest = accesses.max().unwrap_or(PathAccess::Open);
    let text = preview.to_git_patch()?;
    let plan = format!("apply the changes of {} to {}", job.name(), count(preview.files().len(), "file"));

    let delegation = cx.state.get::<DelegationState>();
    let _prompt_guard = delegation.prompt_lock.write();
    let action = if strictest == PathAccess::Hidden {
        Action::Open(strictest, Access::Write)
    } else {
        Action::Change(strictest)
    };
    cx.authorize_with_detail(action, &plan, &manual_command, &|page: &mut Page| {
        diff::show(page, &String::from_utf8_lossy(&text))
    })
}

/// Returns the error that explains why a job has no patch to apply or show.
pub fn no_patch_error(job: &Job) -> Error {
    let show_hint = format!("see `chime jobs show {}`", job.id);
    let git_hint = format!("`chime jobs show {} --diff | git apply` still works", job.id);
    let (why, hint) = match job.progress.patch_state() {
        _ if job.spec.is_isolated && job.progress.is_live() => {
            ("is still at work", "wait for it, or stop it".to_owned())
        }
        Some(PatchState::Applied) => ("was applied already", format!("if you undid that, `chime redo`; {git_hint}")),
        Some(PatchState::Discarded) => ("was discarded", git_hint),
        Some(_) => ("has lost its copy", "a copy is kept for 30 days".to_owned()),
        None if job.progress.changed_files.is_empty() => ("changed no file", show_hint),
        None => ("changed the project itself, and so has no patch", show_hint),
    };
    Error::new(Code::WrongState, format!("{} {why}", job.name()), hint)
}
