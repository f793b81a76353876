//! Takes a picture before and after each step of a turn, so that what the person edits between steps is not the turn's.

use std::{
    fs::{self, File},
    io::Write,
    path::Path,
    sync::{
        Arc,
        mpsc::{RecvTimeoutError, channel},
    },
    thread,
    time::Duration,
};

use parking_lot::{Mutex, MutexGuard};
use serde::{Deserialize, Serialize};

use super::{
    Applied, History, Name, Patch, Turn,
    scan::Scanner,
    tree::{Content, Snapshot},
};
use crate::{
    error::{Error, Result},
    project::git,
    sys::{
        paths, random,
        stamp::Stamp,
        store::{self, Locked},
        task_control::TaskControl,
        words::some_of,
    },
};

const HEARTBEAT: Duration = Duration::from_millis(50);
/// Files that have this start, each locked while its step runs.
const STEP_PREFIX: &str = "step-";

pub enum Scope<'a> {
    /// A command, which may change anything.
    Project,
    /// It is kept even if it is ignored.
    File(&'a Path),
}

/// The first line of a step's file. The picture before the step follows.
#[derive(Serialize, Deserialize)]
struct Step {
    turn: Turn,
    only: Option<Name>,
}

struct Recording {
    history: Arc<History>,
    turn: Option<Turn>,
    running: Option<File>,
    /// How many steps have changed something.
    changes: usize,
    picture: Option<Snapshot>,
    has_named_large_files: bool,
}

/// It records only while it has a history and a turn.
pub struct Recorder(Mutex<Option<Recording>>);

impl Recorder {
    /// Returns a recorder that records no undo until `attach` gives it a history.
    pub fn disabled() -> Self {
        Self(Mutex::new(None))
    }

    fn recording(&self) -> MutexGuard<'_, Option<Recording>> {
        self.0.lock()
    }

    pub fn attach(&self, history: Arc<History>) {
        *self.recording() = Some(Recording {
            history,
            turn: None,
            running: None,
            changes: 0,
            picture: None,
            has_named_large_files: false,
        });
    }

    pub fn begin(&self, turn: Turn, work: TaskControl) -> Result<()> {
        if let Some(recording) = &mut *self.recording() {
            // No transaction can begin during a turn, so one that was cut off before it is finished now.
            let _lock = recording.history.lock(work)?;
            recording.running = Some(recording.history.hold_for_turn()?);
            recording.turn = Some(turn);
        }
        Ok(())
    }

    pub fn end(&self) -> Option<Turn> {
        self.recording().as_mut().and_then(|recording| {
            recording.running = None;
            recording.turn.take()
        })
    }

    /// The turn that is under way, as far as it has come.
    pub fn so_far(&self) -> Option<Turn> {
        self.recording().as_ref()?.turn.clone()
    }

    /// It grows with each step that changes a file.
    pub fn changes(&self) -> usize {
        self.recording().as_ref().map_or(0, |recording| recording.changes)
    }

    /// Applies a patch as a step of the turn that is under way in `root`, as `History::apply` does. `None` if there is none.
    pub fn apply(&self, patch: &Patch, root: &Path, work: TaskControl) -> Option<Result<Applied>> {
        let mut recording = self.recording();
        let Recording { history, turn, changes, .. } = recording.as_mut().filter(|it| it.history.root == root)?;
        let turn = turn.as_mut()?;
        let applied = history.lock(work).and_then(|lock| history.apply_in(patch, turn, &lock, work));
        *changes += usize::from(matches!(applied, Ok(Applied::Done)));
        Some(applied)
    }

    /// If no picture can be taken first, `step` does not run.
    pub fn record<T>(&self, scope: Scope, work: TaskControl, step: impl FnOnce() -> Result<T>) -> Result<T> {
        let mut recording = self.recording();
        let Some(Recording { history, turn: Some(turn), changes, picture, has_named_large_files, .. }) =
            &mut *recording
        else {
            return step();
        };
        let only = match scope {
            Scope::Project => None,
            Scope::File(path) => match path.strip_prefix(&history.root) {
                Ok(inner) => Some(Name::of(inner)),
                Err(_) => return step(),
            },
        };
        if let Some((name, list)) = only.as_ref().zip(history.written.as_ref()) {
            let append =
                || File::options().append(true).create(true).open(list)?.write_all(&[&name.0[..], b"\0"].concat());
            append().map_err(|cause| Error::io("write", list, &cause))?;
        }
        let before = match &only {
            Some(_) => take(history, only.as_ref(), &Snapshot::default(), [].iter(), work)?,
            None => {
                let tracked = Vec::from_iter(git::tracked_paths(&history.root).into_iter().map(Name));
                let pinned = tracked.iter().chain(turn.changes.files().map(|(name, _)| name));
                take(history, None, &picture.take().unwrap_or_else(|| history.last_picture()), pinned, work)?
            }
        };
        let large = before.too_large();
        if !large.is_empty() && !std::mem::replace(has_named_large_files, true) {
            work.events.warn(&format!("undo cannot keep files over 16 MiB: {}", some_of(&large)));
        }
        let marker = history.folder.join(format!("{STEP_PREFIX}{}", &random::token()?[..16]));
        let held = mark(history, &marker, &Step { turn: turn.clone(), only: only.clone() }, &before, work)?;
        let result = beating(&held, step);
        let work = work.to_the_end();
        let after = take_after(history, only.as_ref(), &before, work)?;
        let difference = before.difference(&after);
        if !difference.changes.is_empty() || !difference.unrecorded.is_empty() {
            *changes += 1;
            turn.add(difference);
            history.keep(turn, &history.lock(work)?)?;
        }
        let _ = fs::remove_file(&marker);
        if only.is_none() {
            history.save_picture(&after);
            *picture = Some(after);
        }
        result
    }
}

fn take<'a>(
    history: &History,
    only: Option<&Name>,
    known: &Snapshot,
    pinned: impl Iterator<Item = &'a Name>,
    work: TaskControl,
) -> Result<Snapshot> {
    let scanner = Scanner {
        root: &history.root,
        repository: &history.repository(),
        known,
        is_for_undo: history.written.is_none(),
        work,
    };
    only.map_or_else(|| scanner.whole(pinned), |name| scanner.one(name))
}

fn take_after(history: &History, only: Option<&Name>, before: &Snapshot, work: TaskControl) -> Result<Snapshot> {
    // A file that a step makes git ignore has not been deleted.
    let kept =
        before.entries.iter().filter(|(_, entry)| matches!(entry.content, Content::Kept(state) if !state.is_folder()));
    take(history, only, before, kept.map(|(name, _)| name), work).or_else(|error| {
        work.cancel.check()?;
        work.events.warn(&format!("undo will not remove that step's new files: {}", error.message));
        Scanner {
            root: &history.root,
            repository: &history.repository(),
            known: before,
            is_for_undo: history.written.is_none(),
            work,
        }
        .again()
    })
}

fn mark(history: &History, marker: &Path, step: &Step, before: &Snapshot, work: TaskControl) -> Result<File> {
    // Else another chime could find it before it is locked.
    let _lock = history.lock(work)?;
    let write = || {
        let mut file = File::create(marker)?;
        file.lock()?;
        file.write_all(format!("{}\n", serde_json::json!(step)).as_bytes())?;
        file.write_all(&postcard::to_stdvec(before).map_err(std::io::Error::other)?).map(|()| file)
    };
    let file = write().map_err(|cause| Error::io("write", marker, &cause))?;
    // After a power cut, only this file says what the step has overwritten.
    if history.written.is_none() {
        store::sync_under(&history.folder, &[marker.to_owned()])?;
    }
    Ok(file)
}

/// Touches the file while `step` runs, so that its time says when a killed chime died.
fn beating<T>(file: &File, step: impl FnOnce() -> T) -> T {
    let (running, ended) = channel::<()>();
    thread::scope(|scope| {
        let _ = thread::Builder::new().spawn_scoped(scope, move || {
            while ended.recv_timeout(HEARTBEAT) == Err(RecvTimeoutError::Timeout) {
                let _ = file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o600));
            }
        });
        let _running = running;
        step()
    })
}

/// Adds to its turn what the step of a killed chime had changed, and nothing that was changed after.
pub(super) fn settle_killed(history: &History, lock: &Locked, work: TaskControl) -> Result<()> {
    for marker in paths::list(&history.folder)? {
        if !paths::name(&marker).starts_with(STEP_PREFIX) || store::is_locked(&marker) {
            continue;
        }
        let read = || {
            let bytes = fs::read(&marker).ok()?;
            let (step, before) = bytes.split_at(memchr::memchr(b'\n', &bytes)? + 1);
            Some((
                serde_json::from_slice::<Step>(step).ok()?,
                postcard::from_bytes::<Snapshot>(before).ok()?,
                marker.metadata().ok()?,
            ))
        };
        // One that is torn was never followed by its step.
        if let Some((Step { mut turn, only }, before, metadata)) = read() {
            let died_ns = Stamp::of(&metadata).changed_ns + 2 * HEARTBEAT.as_nanos() as i64;
            let after = take_after(history, only.as_ref(), &before, work)?;
            let mut difference = before.difference(&after);
            difference
                .changes
                .retain(|name, _| after.entries.get(name).is_none_or(|entry| entry.stamp.changed_ns <= died_ns));
            if !difference.changes.is_empty() {
                turn.add(difference);
                history.keep(&turn, lock)?;
            }
        }
        store::remove(&marker)?;
    }
    Ok(())
}
