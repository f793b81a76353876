//! One project's turns: which are in effect, which were undone, and the way between.

use std::{
    collections::{BTreeSet, HashSet},
    fs::{self, File},
    io::Write,
    path::{Path, PathBuf},
    time::Duration,
};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{Change, Name, State, Turn, blobs::Blobs, picture::Picture, recorder, restore::Restore, turn::Changes};
use crate::{
    config::Settings,
    error::{Code, Error, Result},
    sys::{
        clock::Time,
        paths,
        store::{self, Locked},
        words::{self, some_of},
        work::Work,
    },
};

const VERSION: u32 = 1;
const KEPT_TURNS: usize = 100;
const KEPT_DAYS: i64 = 30;
const UNUSED_PROJECT: Duration = Duration::from_secs(90 * 86_400);
/// A first snapshot holds the lock for as long as it takes.
const LOCK_PATIENCE: Duration = Duration::from_secs(600);
/// Each open history holds a shared lock on it, and pruning needs the only one.
const IN_USE: &str = "in-use";
/// Each turn under way holds a shared lock on it, and a restore needs the only one.
const RUNNING: &str = "running";

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Log {
    version: u32,
    project: String,
    /// Every turn that is kept, oldest first.
    turns: Vec<String>,
    /// The last is what undo takes back.
    applied: Vec<String>,
    /// The last is what redo brings back.
    undone: Vec<String>,
    /// The two lists above are as they will be once this is done.
    restoring: Option<(Direction, Changes)>,
    pruned_at: Option<Time>,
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

pub struct History {
    pub root: PathBuf,
    pub(super) folder: PathBuf,
    /// In a copy: the file that lists what the file tools have written.
    pub(super) written: Option<PathBuf>,
    _in_use: File,
}

impl History {
    fn folder_of(root: &Path, settings: &Settings) -> Result<PathBuf> {
        Ok(settings.own_file("snapshots")?.join(paths::key(root)))
    }

    pub fn exists(root: &Path, settings: &Settings) -> bool {
        Self::folder_of(root, settings).is_ok_and(|folder| folder.is_dir())
    }

    pub fn is_in_turn(root: &Path, settings: &Settings) -> bool {
        let running = Self::folder_of(root, settings).ok().and_then(|folder| File::open(folder.join(RUNNING)).ok());
        running.is_some_and(|file| file.try_lock().is_err())
    }

    /// Also finishes what a killed chime began, and gives its direction if that was a restore.
    pub fn open(root: &Path, settings: &Settings, work: Work) -> Result<(Self, Option<Direction>)> {
        let folder = Self::folder_of(root, settings)?;
        let lock = Locked::acquire_within(&folder.join("log.json"), LOCK_PATIENCE, work.cancel)?;
        let failed = |cause| Error::io("lock", &folder.join(IN_USE), &cause);
        let in_use = File::create(folder.join(IN_USE)).map_err(failed)?;
        let is_alone = in_use.try_lock().is_ok();
        in_use.lock_shared().map_err(failed)?;
        let history = Self { root: root.to_owned(), folder, written: None, _in_use: in_use };
        if !history.repository().exists() {
            // It would vouch for blobs that are gone.
            store::remove(&history.picture_file())?;
        }
        history.blobs()?;
        let was_restoring = history.finish_restore(&lock, work)?;
        recorder::settle_killed(&history, &lock, work)?;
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

    pub(super) fn lock(&self, work: Work) -> Result<Locked> {
        Locked::acquire_within(&self.folder.join("log.json"), LOCK_PATIENCE, work.cancel)
    }

    pub(super) fn hold_for_turn(&self) -> Result<File> {
        let path = self.folder.join(RUNNING);
        File::create(&path)
            .and_then(|file| file.lock_shared().map(|()| file))
            .map_err(|cause| Error::io("lock", &path, &cause))
    }

    fn hold_for_restore(&self) -> Result<File> {
        let path = self.folder.join(RUNNING);
        let file = File::create(&path).map_err(|cause| Error::io("lock", &path, &cause))?;
        file.try_lock().map(|()| file).map_err(|_| {
            Error::new(
                Code::Locked,
                "a turn or a restore is under way in this project, so nothing was restored",
                "let it end, or stop it",
            )
        })
    }

    pub(super) fn repository(&self) -> PathBuf {
        self.folder.join("git")
    }

    fn blobs(&self) -> Result<Blobs> {
        Blobs::open(&self.repository())
    }

    fn read<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        let path = self.folder.join(name);
        match fs::read(&path) {
            Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => Ok(None),
            Err(cause) => Err(Error::io("read", &path, &cause)),
            Ok(bytes) => serde_json::from_slice(&bytes).map(Some).map_err(|cause| {
                let hint = format!(
                    "upgrade chime if a later one wrote it; deleting {} gives up this project's undo",
                    self.folder.display()
                );
                Error::new(Code::BadFile, format!("{} is damaged: {cause}", path.display()), hint)
            }),
        }
    }

    fn log(&self) -> Result<Log> {
        match self.read::<Log>("log.json")?.unwrap_or_default() {
            log if log.version <= VERSION => Ok(log),
            _ => Err(Error::new(
                Code::BadFile,
                format!("a later chime wrote {}", self.folder.display()),
                "upgrade chime",
            )),
        }
    }

    fn save(&self, log: Log, lock: &Locked) -> Result<()> {
        lock.write(
            serde_json::json!(Log { version: VERSION, project: paths::text(&self.root), ..log }).to_string().as_bytes(),
        )
    }

    fn turn_file(id: &str) -> String {
        format!("turns/{}.json", words::split(id).collect::<String>())
    }

    fn stored_turn(&self, id: &str) -> Result<Option<Turn>> {
        self.read(&Self::turn_file(id))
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
        lock.write_file(&self.folder.join(Self::turn_file(&turn.id)), serde_json::json!(turn).to_string().as_bytes())?;
        let mut log = self.log()?;
        if !log.turns.contains(&turn.id) {
            log.turns.push(turn.id.clone());
        }
        log.applied.retain(|id| *id != turn.id);
        if !turn.changes.0.is_empty() || !turn.not_kept.is_empty() {
            log.applied.push(turn.id.clone());
            log.undone.clear();
        }
        self.save(log, lock)
    }

    /// By one turn.
    pub fn step(&self, direction: Direction, work: Work) -> Result<Restored> {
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
        work: Work,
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
    fn travel(&self, work: Work, choose: impl FnOnce(&Log) -> (Vec<String>, Vec<String>)) -> Result<Restored> {
        let (_alone, lock) = (self.hold_for_restore()?, self.lock(work)?);
        self.finish_restore(&lock, work)?;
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
        let restore = Restore { root: &self.root, blobs: &self.blobs()?, steps: &restored.steps };
        conflicts.extend(restore.conflicts());
        restored.conflicts = Vec::from_iter(conflicts);
        if restored.conflicts.is_empty() && !restored.turns.is_empty() {
            restore.require_blobs().and(work.cancel.check())?;
            let direction = if redo.is_empty() { Direction::Undo } else { Direction::Redo };
            log.applied = log.applied.into_iter().filter(|id| !undo.contains(id)).chain(redo.clone()).collect();
            log.undone = log.undone.into_iter().filter(|id| !redo.contains(id)).chain(undo).collect();
            self.save(Log { restoring: Some((direction, restored.steps.clone())), ..log }, &lock)?;
            self.restore(&lock, work)?;
        }
        Ok(restored)
    }

    fn finish_restore(&self, lock: &Locked, work: Work) -> Result<Option<Direction>> {
        let was_restoring = self.restore(lock, work)?;
        if was_restoring.is_some() {
            work.events.inform("finished a restore that was cut off");
        }
        Ok(was_restoring)
    }

    fn restore(&self, lock: &Locked, work: Work) -> Result<Option<Direction>> {
        let mut log = self.log()?;
        let Some((direction, steps)) = log.restoring.take() else { return Ok(None) };
        let left = Restore { root: &self.root, blobs: &self.blobs()?, steps: &steps }.run();
        let left = left.map_err(|error| Error {
            hint: format!("{}; `chime undo` then finishes this restore", error.hint),
            ..error
        })?;
        if !left.is_empty() {
            work.events.warn(&format!("left as they are, since they changed during the restore: {}", some_of(&left)));
        }
        let is_to_go =
            |name: &Name| steps.0.get(name).is_some_and(|it| it.before.is_folder() && it.after == State::Absent);
        let outermost = steps.0.keys().filter(|name| is_to_go(name) && !name.folders().any(|it| is_to_go(&it)));
        let full = Vec::from_iter(outermost.filter(|name| self.root.join(name.path()).is_dir()).map(Name::text));
        if !full.is_empty() {
            work.events.warn(&format!("folders stay for the ignored or later files in them: {}", some_of(&full)));
        }
        self.save(log, lock).map(|()| Some(direction))
    }

    /// The last picture, which only saves reading files again.
    fn picture_file(&self) -> PathBuf {
        self.folder.join("picture-1")
    }

    pub(super) fn last_picture(&self) -> Picture {
        fs::read(self.picture_file()).ok().and_then(|bytes| postcard::from_bytes(&bytes).ok()).unwrap_or_default()
    }

    /// It is only a cache, so a failure costs time and nothing else.
    pub(super) fn save_picture(&self, picture: &Picture) {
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
