//! Records a turn's changes for undo. It takes a snapshot before and after each step, so that what the user edits
//! between steps does not count as part of the turn.

use std::{
    collections::BTreeSet,
    fs::{self, File},
    io::Write,
    path::Path,
    sync::Arc,
};

use parking_lot::Mutex;

use super::{
    apply::ApplyOutcome,
    history::History,
    patch::Patch,
    path_state::RelativePath,
    scan,
    step::{self, MarkerHeader},
    tree::Snapshot,
    turn::Turn,
};
use crate::{
    error::{Error, Result},
    sys::{task_control::TaskControl, words::abbreviated_list},
};

/// The paths that a step may change.
pub enum StepScope<'a> {
    /// The whole project, for a command.
    Project,
    /// One file, for an edit. The file is recorded even if git ignores it.
    File(&'a Path),
}

/// The state of a recorder that has a history.
struct Recording {
    history: Arc<History>,
    /// The running turn, if there is one.
    turn: Option<Turn>,
    /// The lock that blocks restores while the turn runs.
    turn_lock: Option<File>,
    /// The number of steps that have changed something.
    change_count: usize,
    /// The last snapshot of the whole project.
    last_snapshot: Option<Snapshot>,
    has_warned_of_large_files: bool,
}

/// The recorder of an agent's changes. It records only while it has a history and a turn is running.
pub struct Recorder {
    recording: Mutex<Option<Recording>>,
}

impl Recorder {
    /// Returns a recorder that records no undo until `attach` gives it a history.
    pub fn disabled() -> Self {
        Self { recording: Mutex::new(None) }
    }

    /// Sets the history in which later turns are recorded.
    pub fn attach(&self, history: Arc<History>) {
        *self.recording.lock() = Some(Recording {
            history,
            turn: None,
            turn_lock: None,
            change_count: 0,
            last_snapshot: None,
            has_warned_of_large_files: false,
        });
    }

    /// Starts recording `turn`. Does nothing if the recorder has no history.
    pub fn begin_turn(&self, turn: Turn, control: TaskControl) -> Result<()> {
        if let Some(recording) = &mut *self.recording.lock() {
            // Taking the lock finishes any interrupted transaction. That must happen first, because another chime
            // cannot start a transaction during a turn.
            let _lock = recording.history.lock(control)?;
            recording.turn_lock = Some(recording.history.lock_for_turn()?);
            recording.turn = Some(turn);
        }
        Ok(())
    }

    /// Ends the running turn, and returns it.
    pub fn end_turn(&self) -> Option<Turn> {
        let mut guard = self.recording.lock();
        let recording = guard.as_mut()?;
        recording.turn_lock = None;
        recording.turn.take()
    }

    /// Returns the running turn, with the changes that it has made so far.
    pub fn running_turn(&self) -> Option<Turn> {
        self.recording.lock().as_ref()?.turn.clone()
    }

    /// Returns the files that these turns and the running one have changed, sorted. A pruned turn is left out.
    pub fn changed_files(&self, turn_ids: &[String]) -> Vec<String> {
        let Some(Recording { history, turn, .. }) = &*self.recording.lock() else { return Vec::new() };
        let turns = turn_ids.iter().filter_map(|id| history.require_turn(id).ok()).chain(turn.clone());
        turns.flat_map(|turn| turn.changed_files()).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// Returns a counter that grows with each step that changes a file.
    pub fn change_count(&self) -> usize {
        self.recording.lock().as_ref().map_or(0, |recording| recording.change_count)
    }

    /// Applies a patch as a step of the running turn. Returns `None` if no turn is running in the project at `root`.
    pub fn apply(&self, patch: &Patch, root: &Path, control: TaskControl) -> Option<Result<ApplyOutcome>> {
        let mut guard = self.recording.lock();
        let Recording { history, turn, change_count, .. } = guard.as_mut()?;
        if history.root != root {
            return None;
        }
        let turn = turn.as_mut()?;
        let applied = history.lock(control).and_then(|lock| history.apply_in_turn(patch, turn, &lock, control));
        if matches!(applied, Ok(ApplyOutcome::Done)) {
            *change_count += 1;
        }
        Some(applied)
    }

    /// Runs `action` as a step of the running turn, and records what it changed even if it fails. If the first snapshot
    /// cannot be taken, `action` does not run.
    ///
    /// If no turn is running, or if the scope is a file outside the project, `action` runs without being recorded.
    pub fn record<T>(&self, scope: StepScope, control: TaskControl, action: impl FnOnce() -> Result<T>) -> Result<T> {
        let mut guard = self.recording.lock();
        let Some(Recording {
            history, turn: Some(turn), change_count, last_snapshot, has_warned_of_large_files, ..
        }) = &mut *guard
        else {
            return action();
        };
        let edited_file = match scope {
            StepScope::Project => None,
            StepScope::File(path) => match path.strip_prefix(&history.root) {
                Ok(relative) => Some(RelativePath::of(relative)),
                Err(_) => return action(),
            },
        };
        if let Some(path) = &edited_file
            && let Some(list) = &history.written_list
        {
            append_to_written_list(list, path).map_err(|cause| Error::io("write", list, &cause))?;
        }

        let before = if edited_file.is_some() {
            step::take_snapshot(history, edited_file.as_ref(), &Snapshot::default(), [].iter(), control)?
        } else {
            // Tracked files, and files that this turn has changed, are recorded even if an ignore rule matches them.
            let tracked = scan::tracked_paths(&history.root);
            let forced = tracked.iter().chain(turn.changes.files().map(|(path, _)| path));
            let previous = last_snapshot.take().unwrap_or_else(|| history.cached_snapshot());
            step::take_snapshot(history, None, &previous, forced, control)?
        };
        let large_files = before.too_large_files();
        if !large_files.is_empty() && !*has_warned_of_large_files {
            *has_warned_of_large_files = true;
            control.events.warn(&format!("undo cannot keep files over 16 MiB: {}", abbreviated_list(&large_files)));
        }

        let marker_path = step::new_marker_path(history)?;
        let header = MarkerHeader { turn: turn.clone(), edited_file: edited_file.clone() };
        let marker = step::write_marker(history, &marker_path, &header, &before, control)?;
        let result = step::with_heartbeat(&marker, action);

        // The step may have changed files, so its changes are recorded even if the user has cancelled.
        let control = control.uncancellable();
        let after = step::take_snapshot_after(history, edited_file.as_ref(), &before, control)?;
        let difference = before.difference(&after);
        if !difference.changes.is_empty() || !difference.unrecorded.is_empty() {
            *change_count += 1;
            turn.add_step(difference);
            let lock = history.lock(control)?;
            history.record_turn(turn, &lock)?;
        }
        let _ = fs::remove_file(&marker_path);

        if edited_file.is_none() {
            history.cache_snapshot(&after);
            *last_snapshot = Some(after);
        }
        result
    }
}

/// Appends a path and a NUL to a private copy's list of the files that the file tools have written.
fn append_to_written_list(list: &Path, path: &RelativePath) -> std::io::Result<()> {
    let mut file = File::options().append(true).create(true).open(list)?;
    file.write_all(&[&path.0[..], b"\0"].concat())
}
