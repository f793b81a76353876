//! One project's turns: which are in effect, which were undone, and the way between.

use std::{
    collections::{BTreeSet, HashSet},
    fs::{self, File},
    io::Write,
    path::{Path, PathBuf},
    time::Duration,
};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{
    Change, Name, Patch, State, Turn, blobs::Blobs, recorder, restore::Restore, tree::Snapshot, turn::Changes,
};
use crate::{
    config::Settings,
    error::{Code, Error, Result},
    sys::{
        clock::Time,
        paths,
        store::{self, Locked},
        task_control::TaskControl,
        words,
    },
};

const VERSION: u32 = 1;
const KEPT_TURNS: usize = 100;
const KEPT_DAYS: i64 = 30;
const UNUSED_PROJECT: Duration = Duration::from_secs(90 * 86_400);
/// A large restore holds the lock for as long as it takes.
const LOCK_TIMEOUT: Duration = Duration::from_secs(60);
/// Each open history holds a shared lock on it, and pruning needs the only one.
const IN_USE: &str = "in-use";
/// Each turn under way holds a shared lock on it, and a restore needs the only one.
const RUNNING: &str = "running";
/// This picture of chime 0.1 is deleted, since the blobs that it vouches for were neither synced nor checked.
const UNSYNCED_PICTURE: &str = "picture-1";

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Log {
    version: u32,
    project: String,
    /// Every turn that is kept, oldest first.
    turns: Vec<String>,
    /// The last is what undo takes back.
    applied: Vec<String>,
    /// The last is what redo brings back.
    undone: Vec<String>,
    /// A restore that chime 0.1 began. The two lists above are as they will be once it is done.
    pub restoring: Option<(Direction, Changes)>,
    pruned_at: Option<Time>,
}

impl Log {
    /// Makes this turn the one that undo takes back, if it has changed anything.
    fn add(&mut self, turn: &Turn) {
        if !self.turns.contains(&turn.id) {
            self.turns.push(turn.id.clone());
        }
        self.applied.retain(|id| *id != turn.id);
        if !turn.changes.0.is_empty() || !turn.unrecorded.is_empty() {
            self.applied.push(turn.id.clone());
            self.undone.clear();
        }
    }
}

/// One of the history's own files, or `None` if it is not there.
pub(super) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    match fs::read(path) {
        Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => Ok(None),
        Err(cause) => Err(Error::io("read", path, &cause)),
        Ok(bytes) => serde_json::from_slice(&bytes).map(Some).map_err(|cause| {
            let hint = "upgrade chime if a later one wrote it; deleting that file gives up the undo that it holds";
            Error::new(Code::BadFile, format!("{} is damaged: {cause}", path.display()), hint)
        }),
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Direction {
    Undo,
    Redo,
}

words::display_as_json!(Direction);

#[derive(Default)]
pub struct Restored {
    /// Those that were undone or redone, or would have been.
    pub turns: Vec<(Direction, Turn)>,
    /// From how the files were to how they are.
    pub steps: Changes,
    /// If there is one, nothing was changed.
    pub conflicts: Vec<String>,
}

/// What came of applying a patch.
pub enum Applied {
    Done,
    /// These paths have changed in the project too, so no file was changed.
    Conflicts(Vec<String>),
}

pub struct History {
    pub root: PathBuf,
    pub(super) folder: PathBuf,
    /// In a copy: the file that lists what the file tools have written.
    pub(super) written: Option<PathBuf>,
    _in_use: File,
}

/// Takes a project's lock, and says so if that takes more than a moment.
fn acquire(log: &Path, work: TaskControl) -> Result<Locked> {
    Locked::acquire_within(log, Duration::from_secs(2), work.cancel).or_else(|error| {
        if error.code != Code::Locked {
            return Err(error);
        }
        work.events.inform("waiting for another chime that is changing this project");
        Locked::acquire_within(log, LOCK_TIMEOUT, work.cancel)
    })
}

impl History {
    fn folder_of(root: &Path, settings: &Settings) -> Result<PathBuf> {
        Ok(settings.data_path("snapshots")?.join(paths::key(root)))
    }

    pub fn exists(root: &Path, settings: &Settings) -> Result<bool> {
        paths::exists(&Self::folder_of(root, settings)?)
    }

    pub(super) fn is_locked(root: &Path, settings: &Settings) -> bool {
        Self::folder_of(root, settings).is_ok_and(|folder| Locked::is_held(&folder.join("log.json")))
    }

    /// Keeps transactions out of the project, if it has a history, for an edit that is no part of a turn.
    pub fn lock_for_edit(root: &Path, settings: &Settings, work: TaskControl) -> Result<Option<Locked>> {
        let log = Self::folder_of(root, settings)?.join("log.json");
        Self::exists(root, settings)?.then(|| acquire(&log, work)).transpose()
    }

    /// Also finishes what a killed chime began, and gives its direction if that was a restore.
    pub fn open(root: &Path, settings: &Settings, work: TaskControl) -> Result<(Self, Option<Direction>)> {
        let folder = Self::folder_of(root, settings)?;
        let lock = acquire(&folder.join("log.json"), work)?;
        let failed = |cause| Error::io("lock", &folder.join(IN_USE), &cause);
        let in_use = File::create(folder.join(IN_USE)).map_err(failed)?;
        let is_alone = in_use.try_lock().is_ok();
        in_use.lock_shared().map_err(failed)?;
        let history = Self { root: root.to_owned(), folder, written: None, _in_use: in_use };
        store::remove(&history.folder.join(UNSYNCED_PICTURE))?;
        history.blobs()?;
        let was_restoring = history.recover(&lock, work)?;
        if is_alone {
            history.prune(&lock)?;
        }
        Ok((history, was_restoring))
    }

    /// In a folder that one chime has to itself.
    pub(super) fn at(root: &Path, folder: PathBuf, written: PathBuf) -> Result<Self> {
        let path = folder.join(IN_USE);
        store::create_folder_for(&path)?;
        let in_use = File::create(&path).map_err(|cause| Error::io("create", &path, &cause))?;
        let history = Self { root: root.to_owned(), folder, written: Some(written), _in_use: in_use };
        history.blobs().map(|_| history)
    }

    /// Takes the project's one lock, and then finishes what a killed holder of it began.
    pub(super) fn lock(&self, work: TaskControl) -> Result<Locked> {
        let lock = acquire(&self.folder.join("log.json"), work)?;
        self.recover(&lock, work)?;
        Ok(lock)
    }

    fn recover(&self, lock: &Locked, work: TaskControl) -> Result<Option<Direction>> {
        let direction = self.finish_transaction(lock, work)?;
        recorder::settle_killed(self, lock, work)?;
        Ok(direction)
    }

    pub(super) fn hold_for_turn(&self) -> Result<File> {
        let path = self.folder.join(RUNNING);
        File::create(&path)
            .and_then(|file| file.lock_shared().map(|()| file))
            .map_err(|cause| Error::io("lock", &path, &cause))
    }

    /// Refuses while a turn runs, since its commands would take a restored file for their own work.
    fn hold_for_restore(&self) -> Result<File> {
        let path = self.folder.join(RUNNING);
        let file = File::create(&path).map_err(|cause| Error::io("lock", &path, &cause))?;
        file.try_lock().map(|()| file).map_err(|_| {
            Error::new(
                Code::Locked,
                "a turn is under way in this project, so no file was changed",
                "let it end or stop it, and try again",
            )
        })
    }

    pub(super) fn repository(&self) -> PathBuf {
        self.folder.join("git")
    }

    pub(super) fn blobs(&self) -> Result<Blobs> {
        Blobs::open(&self.repository())
    }

    pub(super) fn log(&self) -> Result<Log> {
        match read_json::<Log>(&self.folder.join("log.json"))?.unwrap_or_default() {
            log if log.version <= VERSION => Ok(log),
            _ => Err(Error::new(
                Code::BadFile,
                format!("a later chime wrote {}", self.folder.display()),
                "upgrade chime",
            )),
        }
    }

    pub(super) fn save(&self, log: Log, lock: &Locked) -> Result<()> {
        lock.write(
            serde_json::json!(Log { version: VERSION, project: paths::text(&self.root), ..log }).to_string().as_bytes(),
        )
    }

    fn turn_file(id: &str) -> String {
        format!("turns/{}.json", words::split(id).collect::<String>())
    }

    fn stored_turn(&self, id: &str) -> Result<Option<Turn>> {
        read_json(&self.folder.join(Self::turn_file(id)))
    }

    fn turn(&self, id: &str) -> Result<Turn> {
        self.stored_turn(id)?.ok_or_else(|| {
            Error::new(
                Code::SnapshotFailed,
                "the snapshots of that turn are gone, so nothing was changed",
                "turns are kept for 30 days, and at most 100",
            )
        })
    }

    /// What undo would take back.
    pub fn last_turn(&self) -> Result<Option<Turn>> {
        self.log()?.applied.last().map(|id| self.turn(id)).transpose()
    }

    /// The ids of a session's turns that are in effect, oldest first. Pruned ones are not among them.
    pub fn applied(&self, session_turns: &HashSet<&str>) -> Result<Vec<String>> {
        Ok(self.log()?.applied.into_iter().filter(|id| session_turns.contains(id.as_str())).collect())
    }

    pub fn content(&self, name: &Name, state: State) -> Result<Vec<u8>> {
        state.blob().map_or(Ok(Vec::new()), |blob| self.blobs()?.read(blob, &name.text()))
    }

    /// Saves a turn as far as it has come.
    pub(super) fn keep(&self, turn: &Turn, lock: &Locked) -> Result<()> {
        self.save_turn(turn, lock)?;
        let mut log = self.log()?;
        log.add(turn);
        self.save(log, lock)
    }

    pub(super) fn save_turn(&self, turn: &Turn, lock: &Locked) -> Result<()> {
        lock.write_file(&self.folder.join(Self::turn_file(&turn.id)), serde_json::json!(turn).to_string().as_bytes())
    }

    /// Applies a patch as a turn of its own.
    pub fn apply(&self, patch: &Patch, mut turn: Turn, work: TaskControl) -> Result<Applied> {
        let lock = self.lock(work)?;
        let _alone = self.hold_for_restore()?;
        self.apply_in(patch, &mut turn, &lock, work)
    }

    /// Applies a patch as a step of `turn`, on top of the files as they are under this lock.
    pub(super) fn apply_in(&self, patch: &Patch, turn: &mut Turn, lock: &Locked, work: TaskControl) -> Result<Applied> {
        let steps = match patch.rebased(&self.root)? {
            Ok(rebased) => rebased.into_steps(&self.blobs()?)?,
            Err(conflicts) => return Ok(Applied::Conflicts(conflicts)),
        };
        if steps.0.is_empty() {
            return Ok(Applied::Done);
        }
        let mut longer = turn.clone();
        for (name, change) in &steps.0 {
            longer.changes.then(name, *change);
        }
        let mut log = self.log()?;
        log.add(&longer);
        self.transact(Direction::Redo, &steps, log, Some(longer.clone()), lock, work)?;
        *turn = longer;
        Ok(Applied::Done)
    }

    /// By one turn.
    pub fn step(&self, direction: Direction, work: TaskControl) -> Result<Restored> {
        self.travel(work, |log| match direction {
            Direction::Undo => (Vec::from_iter(log.applied.last().cloned()), Vec::new()),
            Direction::Redo => (Vec::new(), Vec::from_iter(log.undone.last().cloned())),
        })
    }

    /// Of a session's turns, leaves in effect just the `wanted` in place of the `present`. Both are oldest first.
    pub fn go_to(
        &self,
        wanted: &[String],
        present: &[String],
        session_turns: &HashSet<&str>,
        work: TaskControl,
    ) -> Result<Restored> {
        for id in wanted.iter().chain(present).filter(|id| wanted.contains(id) != present.contains(id)) {
            self.turn(id)?;
        }
        self.travel(work, |log| {
            let unwanted =
                log.applied.iter().rev().filter(|id| session_turns.contains(id.as_str()) && !wanted.contains(id));
            // One that was pruned while in effect is still so.
            let missing = wanted.iter().filter(|id| !log.applied.contains(id) && log.turns.contains(id));
            (unwanted.cloned().collect(), missing.cloned().collect())
        })
    }

    /// `choose` gives the turns to undo, and then those to redo.
    fn travel(&self, work: TaskControl, choose: impl FnOnce(&Log) -> (Vec<String>, Vec<String>)) -> Result<Restored> {
        let lock = self.lock(work)?;
        let _alone = self.hold_for_restore()?;
        let mut log = self.log()?;
        let (undo, redo) = choose(&log);
        let (mut restored, mut conflicts) = (Restored::default(), BTreeSet::new());
        for (id, is_undo) in undo.iter().map(|id| (id, true)).chain(redo.iter().map(|id| (id, false))) {
            let turn = self.turn(id)?;
            for (name, &change) in &turn.changes.0 {
                if !restored
                    .steps
                    .then(name, if is_undo { Change { before: change.after, after: change.before } } else { change })
                {
                    conflicts.insert(name.text());
                }
            }
            restored.turns.push((if is_undo { Direction::Undo } else { Direction::Redo }, turn));
        }
        conflicts.extend(Restore::new(&self.root, &self.blobs()?, &restored.steps).conflicts());
        restored.conflicts = Vec::from_iter(conflicts);
        if restored.conflicts.is_empty() && !restored.turns.is_empty() {
            let direction = if redo.is_empty() { Direction::Undo } else { Direction::Redo };
            log.applied = log.applied.into_iter().filter(|id| !undo.contains(id)).chain(redo.clone()).collect();
            log.undone = log.undone.into_iter().filter(|id| !redo.contains(id)).chain(undo).collect();
            self.transact(direction, &restored.steps, log, None, &lock, work)?;
        }
        Ok(restored)
    }

    /// The last picture, which only saves reading files again.
    fn picture_file(&self) -> PathBuf {
        self.folder.join("picture-2")
    }

    pub(super) fn last_picture(&self) -> Snapshot {
        fs::read(self.picture_file()).ok().and_then(|bytes| postcard::from_bytes(&bytes).ok()).unwrap_or_default()
    }

    /// It is only a cache, so a failure costs time and nothing else.
    pub(super) fn save_picture(&self, picture: &Snapshot) {
        let save = || {
            let mut draft = tempfile::NamedTempFile::new_in(&self.folder).ok()?;
            draft.write_all(&postcard::to_stdvec(picture).ok()?).ok()?;
            draft.persist(self.picture_file()).ok()
        };
        save();
    }

    fn prune(&self, lock: &Locked) -> Result<()> {
        let (mut log, now) = (self.log()?, Time::now()?);
        if log.turns.len() <= KEPT_TURNS && log.pruned_at.is_some_and(|at| now.days_since(at) == 0) {
            return Ok(());
        }
        let recent =
            log.turns.iter().rev().take(KEPT_TURNS).map(|id| self.stored_turn(id)).collect::<Result<Vec<_>>>()?;
        let kept: Vec<Turn> =
            recent.into_iter().flatten().filter(|turn| now.days_since(turn.time) < KEPT_DAYS).collect();
        let is_kept = |id: &String| kept.iter().any(|turn| turn.id == *id);
        let dropped: Vec<String> = log.turns.iter().filter(|id| !is_kept(id)).cloned().collect();
        [&mut log.turns, &mut log.applied, &mut log.undone].into_iter().for_each(|ids| ids.retain(is_kept));
        self.save(Log { pruned_at: Some(now), ..log }, lock)?;
        dropped.iter().try_for_each(|id| store::remove(&self.folder.join(Self::turn_file(id))))?;
        self.blobs()?
            .keep_only(&kept.iter().flat_map(|turn| turn.changes.blobs()).chain(self.last_picture().blobs()).collect());
        let is_unused = |folder: &Path| File::open(folder.join(IN_USE)).is_ok_and(|file| file.try_lock().is_ok());
        self.folder.parent().into_iter().for_each(|all| store::prune_unused(all, UNUSED_PROJECT, is_unused));
        Ok(())
    }
}
