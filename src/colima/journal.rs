//! Stores the journal that a compaction writes before each step, so that `recover` can finish or undo the run.

use std::{
    fs::DirBuilder,
    io,
    os::unix::{ffi::OsStrExt, fs::DirBuilderExt},
    path::{Path, PathBuf},
    time::Duration,
};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{
    Profile,
    disk::{FileStamp, Swap},
    disk_lock::{DiskLock, OWNER_PREFIX},
    inventory::Inventory,
};
use crate::{
    config::Settings,
    error::{Code, Error, Result},
    sys::{
        clock::Time,
        jsonc, paths,
        store::{self, LockedFile},
        task_control::TaskControl,
        words,
    },
};

const VERSION: u32 = 1;
const LOCK_TIMEOUT: Duration = Duration::from_secs(2);
const STANDALONE_DISK_PREFIX: &str = "disk-";

/// The step that a compaction has reached.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Phase {
    /// The guest's free space is being filled with zeros. Nothing has been stopped yet.
    Filling,
    Stopping,
    Copying,
    Swapping,
    Starting,
    /// Every check has passed, and only the rollback disk is left to delete.
    Finishing,
}

words::display_as_json!(Phase);

/// The content of a journal file.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct JournalEntry {
    version: u32,
    pub phase: Phase,
    /// The disk's path as Lima knows it, which may be a symbolic link to `disk`.
    pub named_disk: PathBuf,
    pub disk: PathBuf,
    pub original: FileStamp,
    pub copy: Option<FileStamp>,
    /// The VM's state before the compaction. `None` for `--disk`.
    pub vm: Option<VmRecord>,
}

impl JournalEntry {
    pub fn new(phase: Phase, named_disk: &Path, vm: Option<VmRecord>) -> Result<Self> {
        let disk = paths::canonical_or_same(named_disk);
        let original = FileStamp::of(&disk)?;
        Ok(Self { version: VERSION, phase, original, copy: None, named_disk: named_disk.to_owned(), disk, vm })
    }

    pub fn swap(&self) -> Swap {
        Swap::of(&self.disk)
    }
}

/// The state that the VM must be in after it restarts.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct VmRecord {
    pub manifests: PathBuf,
    pub uuid: String,
    pub docker_context: Option<String>,
    pub inventory: Inventory,
}

/// The folders in chime's home that hold the journals and each run's manifests.
pub struct Journals {
    folder: PathBuf,
    manifests: PathBuf,
}

impl Journals {
    pub fn new(settings: &Settings) -> Result<Self> {
        Ok(Self { folder: settings.data_path("colima")?, manifests: settings.data_path("colima-compact")? })
    }

    pub fn for_profile(&self, profile: &Profile) -> JournalFile {
        self.file(&profile.id)
    }

    pub(super) fn for_standalone_disk(&self, disk: &Path) -> JournalFile {
        let digest = Sha256::digest(disk.as_os_str().as_bytes());
        self.file(&format!("{STANDALONE_DISK_PREFIX}{}", words::hex(&digest[..8])))
    }

    /// Returns the journals of the `--disk` runs that were interrupted.
    pub fn pending_standalone_disks(&self) -> Result<Vec<JournalFile>> {
        self.pending(STANDALONE_DISK_PREFIX)
    }

    /// Returns whether any run was interrupted, on a profile's disk or on another.
    pub fn any_needs_recovery(&self) -> Result<bool> {
        Ok(!self.pending("")?.is_empty())
    }

    fn pending(&self, prefix: &str) -> Result<Vec<JournalFile>> {
        let names: Vec<String> =
            paths::sorted_children(&self.folder)?.iter().map(|file| paths::file_name(file)).collect();
        let stems = names.iter().filter(|name| name.starts_with(prefix)).filter_map(|name| name.strip_suffix(".json"));
        Ok(stems.map(|stem| self.file(stem)).filter(JournalFile::needs_recovery).collect())
    }

    fn file(&self, name: &str) -> JournalFile {
        JournalFile {
            path: self.folder.join(format!("{name}.json")),
            lock_owner: self.folder.join(format!("{OWNER_PREFIX}{name}")),
        }
    }

    /// Creates a folder for this run's manifests. Its name is the time, plus a number if that name is taken.
    pub(super) fn new_manifest_folder(&self) -> Result<PathBuf> {
        let time = Time::now()?.format_for_file_name();
        let mut folder = self.manifests.join(&time);
        store::create_folder_for(&folder)?;
        for number in 2.. {
            match DirBuilder::new().mode(0o700).create(&folder) {
                Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => {
                    folder.set_file_name(format!("{time}-{number}"))
                }
                Err(cause) => return Err(Error::io("create", &folder, &cause)),
                Ok(()) => break,
            }
        }
        Ok(folder)
    }
}

/// The location of one disk's journal. The file exists only while a run is under way or needs recovery.
pub struct JournalFile {
    pub(super) path: PathBuf,
    /// The path to which Lima's disk lock points while this journal's run holds it.
    lock_owner: PathBuf,
}

impl JournalFile {
    pub fn is_being_written(&self) -> bool {
        self.path.exists() && LockedFile::is_held(&self.path)
    }

    pub fn needs_recovery(&self) -> bool {
        self.path.exists() && !LockedFile::is_held(&self.path)
    }

    /// Returns a handle to Lima's lock on `disk`, without taking it. Returns `None` unless it is a Lima data disk.
    pub fn disk_lock(&self, disk: &Path) -> Option<DiskLock> {
        DiskLock::on(disk, &self.lock_owner)
    }

    pub(super) fn lock(self, control: TaskControl) -> Result<Journal> {
        let locked =
            LockedFile::acquire_with_timeout(&self.path, LOCK_TIMEOUT, control.cancel).map_err(
                |error| match error.code {
                    Code::Locked => {
                        Error::new(error.code, "another chime is at work on this disk", "let it finish, and try again")
                    }
                    _ => error,
                },
            )?;
        Ok(Journal { file: self, locked })
    }
}

/// A locked journal. Only its holder may work on the disk.
pub struct Journal {
    pub file: JournalFile,
    locked: LockedFile,
}

impl Journal {
    /// Returns whether the journal records a run that has not finished.
    pub fn is_pending(&self) -> bool {
        self.file.path.exists()
    }

    pub fn read(&self) -> Result<Option<JournalEntry>> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        let path = &self.file.path;
        let with_damage_hint = |error: Error| {
            error.with_hint(
                "keep any .chime-old file beside the disk until you have checked your data; then delete both",
            )
        };
        match jsonc::read::<Versioned>(path).map_err(with_damage_hint)? {
            None if !self.is_pending() => Ok(None),
            None => Err(with_damage_hint(Error::new(Code::BadFile, format!("{} is empty", path.display()), ""))),
            Some(Versioned { version: VERSION }) => jsonc::read(path).map_err(with_damage_hint),
            Some(_) => {
                Err(Error::new(Code::BadFile, format!("a later chime wrote {}", path.display()), "upgrade chime"))
            }
        }
    }

    /// Sets the entry's phase, and saves the entry as the journal.
    pub fn write(&self, entry: &mut JournalEntry, phase: Phase) -> Result<()> {
        entry.phase = phase;
        self.save(&self.file.path, entry)
    }

    /// Writes `content` to `path` as JSON.
    pub fn save(&self, path: &Path, content: &impl Serialize) -> Result<()> {
        let json = serde_json::to_string_pretty(content).map_err(|cause| {
            Error::new(Code::BadFile, format!("cannot write {}: {cause}", path.display()), "use paths that are UTF-8")
        })?;
        self.save_bytes(path, (json + "\n").as_bytes())
    }

    pub fn save_bytes(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.locked.write_file(path, bytes)
    }

    /// Deletes the journal, which marks the run as finished.
    pub fn close(&self) -> Result<()> {
        store::remove(&self.file.path)
    }
}
