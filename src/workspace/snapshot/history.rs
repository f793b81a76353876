//! Opens and locks a project's undo history, and reads and writes the files in its folder.
//!
//! `undo_redo`, `apply`, `transaction` and `prune` add the operations on a `History`.

use std::{
    collections::HashSet,
    fs::{self, File},
    io::Write,
    path::{Path, PathBuf},
    time::Duration,
};

use super::{
    blob_store::BlobStore,
    log::{Direction, Log, read_json},
    path_state::{PathState, RelativePath},
    step,
    tree::Snapshot,
    turn::Turn,
};
use crate::{
    config::Settings,
    error::{Code, Error, Result},
    sys::{
        paths,
        store::{self, LockedFile},
        task_control::TaskControl,
        words,
    },
};

const VERSION: u32 = 1;
/// The wait for the project's lock after which the user is told about it.
const QUIET_LOCK_TIMEOUT: Duration = Duration::from_secs(2);
/// The further wait for the project's lock. It is long because a large restore holds the lock throughout.
const LOCK_TIMEOUT: Duration = Duration::from_secs(60);

/// The log's file. Its lock is the project's lock.
const LOG_FILE: &str = "log.json";
/// The file on which each open history holds a shared lock. Pruning needs an exclusive lock on it.
pub(super) const IN_USE_LOCK: &str = "in-use";
/// The file on which each running turn holds a shared lock. A restore needs an exclusive lock on it.
const RUNNING_LOCK: &str = "running";
/// The last snapshot of the whole project. It is only a cache, which saves reading unchanged files again.
const SNAPSHOT_CACHE: &str = "picture-2";
/// The snapshot cache of chime 0.1. It is deleted, because the blobs that it refers to were neither synced nor checked.
const LEGACY_SNAPSHOT_CACHE: &str = "picture-1";

/// The stored turns of one project or private copy.
pub struct History {
    /// The root of the project or the copy.
    pub root: PathBuf,
    /// The folder that holds the history's files.
    pub(super) folder: PathBuf,
    /// The file that lists the paths which the file tools have written. Only a private copy has one.
    pub(super) written_list: Option<PathBuf>,
    _in_use_lock: File,
}

/// Takes the lock of the project whose history is in `folder`, and tells the user if that takes more than a moment.
fn acquire_lock(folder: &Path, control: TaskControl) -> Result<LockedFile> {
    let log_file = folder.join(LOG_FILE);
    match LockedFile::acquire_with_timeout(&log_file, QUIET_LOCK_TIMEOUT, control.cancel) {
        Err(error) if error.code == Code::Locked => {
            control.events.inform("waiting for another chime that is changing this project");
            LockedFile::acquire_with_timeout(&log_file, LOCK_TIMEOUT, control.cancel)
        }
        result => result,
    }
}

fn read_log_in(folder: &Path) -> Result<Log> {
    let log: Log = read_json(&folder.join(LOG_FILE))?.unwrap_or_default();
    if log.version > VERSION {
        return Err(Error::new(Code::BadFile, format!("a later chime wrote {}", folder.display()), "upgrade chime"));
    }
    Ok(log)
}

impl History {
    fn folder_of(root: &Path, settings: &Settings) -> Result<PathBuf> {
        Ok(settings.data_path("snapshots")?.join(paths::storage_key(root)))
    }

    pub fn exists(root: &Path, settings: &Settings) -> Result<bool> {
        paths::exists(&Self::folder_of(root, settings)?)
    }

    /// Reads the log and the turns of every project's history, and changes nothing.
    pub fn check_all(settings: &Settings) -> Result<()> {
        for folder in
            paths::sorted_children(&settings.data_path("snapshots")?)?.into_iter().filter(|path| path.is_dir())
        {
            read_log_in(&folder)?;
            for file in paths::children_with_extension(&folder.join("turns"), "json")? {
                read_json::<Turn>(&file)?;
            }
        }
        Ok(())
    }

    pub(super) fn is_locked(root: &Path, settings: &Settings) -> bool {
        Self::folder_of(root, settings).is_ok_and(|folder| LockedFile::is_held(&folder.join(LOG_FILE)))
    }

    /// Takes the project's lock for an edit that is not part of a turn, so that no transaction runs during the edit.
    /// Returns `None` if the project has no history.
    pub fn lock_for_edit(root: &Path, settings: &Settings, control: TaskControl) -> Result<Option<LockedFile>> {
        if !Self::exists(root, settings)? {
            return Ok(None);
        }
        acquire_lock(&Self::folder_of(root, settings)?, control).map(Some)
    }

    /// Opens a project's history, and creates it if necessary. Recovers any work that a killed chime left unfinished,
    /// and prunes old turns if no other chime has the history open.
    ///
    /// Also returns the direction of the interrupted transaction that it finished, if there was one.
    pub fn open(root: &Path, settings: &Settings, control: TaskControl) -> Result<(Self, Option<Direction>)> {
        let folder = Self::folder_of(root, settings)?;
        let lock = acquire_lock(&folder, control)?;

        let in_use_path = folder.join(IN_USE_LOCK);
        let lock_error = |cause| Error::io("lock", &in_use_path, &cause);
        let in_use_lock = File::create(&in_use_path).map_err(lock_error)?;
        let is_only_user = in_use_lock.try_lock().is_ok();
        in_use_lock.lock_shared().map_err(lock_error)?;

        let history = Self { root: root.to_owned(), folder, written_list: None, _in_use_lock: in_use_lock };
        store::remove(&history.folder.join(LEGACY_SNAPSHOT_CACHE))?;
        // Opening the shadow repository creates it.
        history.blobs()?;
        let finished_direction = history.recover(&lock, control)?;
        if is_only_user {
            history.prune(&lock)?;
        }
        Ok((history, finished_direction))
    }

    /// Opens the history of a private copy. Only one chime uses `folder`, so it takes no lock and never prunes.
    pub(super) fn open_for_copy(root: &Path, folder: PathBuf, written_list: PathBuf) -> Result<Self> {
        let in_use_path = folder.join(IN_USE_LOCK);
        store::create_folder_for(&in_use_path)?;
        let in_use = File::create(&in_use_path).map_err(|cause| Error::io("create", &in_use_path, &cause))?;
        let history = Self { root: root.to_owned(), folder, written_list: Some(written_list), _in_use_lock: in_use };
        // Opening the shadow repository creates it.
        history.blobs()?;
        Ok(history)
    }

    /// Returns whether this history belongs to a private copy, whose changes need not survive a power cut.
    pub(super) fn is_for_copy(&self) -> bool {
        self.written_list.is_some()
    }

    /// Takes the project's lock, and then recovers any work that a killed holder of the lock left unfinished.
    pub(super) fn lock(&self, control: TaskControl) -> Result<LockedFile> {
        let lock = acquire_lock(&self.folder, control)?;
        self.recover(&lock, control)?;
        Ok(lock)
    }

    fn recover(&self, lock: &LockedFile, control: TaskControl) -> Result<Option<Direction>> {
        let direction = self.recover_transaction(lock, control)?;
        step::recover_killed_steps(self, lock, control)?;
        Ok(direction)
    }

    /// Marks a turn as running, and so blocks restores, until the returned file is dropped.
    pub(super) fn lock_for_turn(&self) -> Result<File> {
        let path = self.folder.join(RUNNING_LOCK);
        let lock_error = |cause| Error::io("lock", &path, &cause);
        let file = File::create(&path).map_err(lock_error)?;
        file.lock_shared().map_err(lock_error)?;
        Ok(file)
    }

    /// Blocks turns until the returned file is dropped. Fails if a turn is running, because that turn would record the
    /// restored files as its own changes.
    pub(super) fn lock_for_restore(&self) -> Result<File> {
        let path = self.folder.join(RUNNING_LOCK);
        let file = File::create(&path).map_err(|cause| Error::io("lock", &path, &cause))?;
        file.try_lock().map_err(|cause| {
            let message = "a turn is under way in this project, so no file was changed";
            Error::new(Code::Locked, message, "let it end or stop it, and try again").with_source(cause)
        })?;
        Ok(file)
    }

    /// Returns the path of the shadow repository.
    pub(super) fn repository(&self) -> PathBuf {
        self.folder.join("git")
    }

    pub(super) fn blobs(&self) -> Result<BlobStore> {
        BlobStore::open(&self.repository())
    }

    /// Returns the stored bytes of `path` in `state`. They are empty for a folder or an absent path.
    pub fn read_content(&self, path: &RelativePath, state: PathState) -> Result<Vec<u8>> {
        match state.blob() {
            Some(blob) => self.blobs()?.read(blob, &path.text()),
            None => Ok(Vec::new()),
        }
    }

    pub(super) fn read_log(&self) -> Result<Log> {
        read_log_in(&self.folder)
    }

    pub(super) fn write_log(&self, log: Log, lock: &LockedFile) -> Result<()> {
        let log = Log { version: VERSION, project: paths::to_text(&self.root), ..log };
        lock.write(serde_json::json!(log).to_string().as_bytes())
    }

    /// Returns the path of a turn's file. Separators are dropped from `id`, so that it cannot lead out of the folder.
    pub(super) fn turn_file(&self, id: &str) -> PathBuf {
        let file_stem: String = words::split(id).collect();
        self.folder.join(format!("turns/{file_stem}.json"))
    }

    pub(super) fn read_turn(&self, id: &str) -> Result<Option<Turn>> {
        read_json(&self.turn_file(id))
    }

    /// Reads a turn, and fails if it has been pruned.
    pub(super) fn require_turn(&self, id: &str) -> Result<Turn> {
        self.read_turn(id)?.ok_or_else(|| {
            Error::new(
                Code::SnapshotFailed,
                "the snapshots of that turn are gone, so nothing was changed",
                "turns are kept for 30 days, and at most 100",
            )
        })
    }

    pub(super) fn write_turn(&self, turn: &Turn, lock: &LockedFile) -> Result<()> {
        lock.write_file(&self.turn_file(&turn.id), serde_json::json!(turn).to_string().as_bytes())
    }

    /// Saves a turn's changes so far, and then adds the turn to the log.
    pub(super) fn record_turn(&self, turn: &Turn, lock: &LockedFile) -> Result<()> {
        self.write_turn(turn, lock)?;
        let mut log = self.read_log()?;
        log.add(turn);
        self.write_log(log, lock)
    }

    /// Returns the turn that undo would revert.
    pub fn last_turn(&self) -> Result<Option<Turn>> {
        self.read_log()?.applied.last().map(|id| self.require_turn(id)).transpose()
    }

    /// Returns the ids of a session's turns that are applied, oldest first. Pruned turns are left out.
    pub fn applied_turn_ids(&self, session_turns: &HashSet<&str>) -> Result<Vec<String>> {
        Ok(self.read_log()?.applied.into_iter().filter(|id| session_turns.contains(id.as_str())).collect())
    }

    /// Returns the cached snapshot, or an empty one if the cache is missing or damaged.
    pub(super) fn cached_snapshot(&self) -> Snapshot {
        let Ok(bytes) = fs::read(self.folder.join(SNAPSHOT_CACHE)) else { return Snapshot::default() };
        postcard::from_bytes(&bytes).unwrap_or_default()
    }

    /// Replaces the cached snapshot. Errors are ignored, because they only make the next snapshot slower.
    pub(super) fn cache_snapshot(&self, snapshot: &Snapshot) {
        let Ok(mut draft) = tempfile::NamedTempFile::new_in(&self.folder) else { return };
        let Ok(bytes) = postcard::to_stdvec(snapshot) else { return };
        if draft.write_all(&bytes).is_ok() {
            let _ = draft.persist(self.folder.join(SNAPSHOT_CACHE));
        }
    }
}
