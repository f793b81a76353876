//! What a compaction writes down before each step, so that `recover` can settle it.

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
    disk::{Stamp, Swap},
    disk_lock::DiskLock,
    inventory::Inventory,
};
use crate::{
    config::Settings,
    error::{Code, Error, Result},
    sys::{
        clock::Time,
        jsonc, paths,
        store::{self, Locked},
        task_control::TaskControl,
        words,
    },
};

const VERSION: u32 = 1;
const LOCK_TIMEOUT: Duration = Duration::from_secs(2);
const LONE_DISK_PREFIX: &str = "disk-";

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Phase {
    /// Nothing has been stopped yet.
    Filling,
    Stopping,
    Copying,
    Swapping,
    Starting,
    /// All was checked, and only the rollback disk is left to delete.
    Finishing,
}

words::display_as_json!(Phase);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    version: u32,
    pub phase: Phase,
    /// As Lima names it, which may be a link to `disk`.
    pub named_disk: PathBuf,
    pub disk: PathBuf,
    pub original: Stamp,
    pub copy: Option<Stamp>,
    /// `None` for `--disk`.
    pub vm: Option<VmRecord>,
}

impl Entry {
    pub fn new(phase: Phase, named_disk: &Path, vm: Option<VmRecord>) -> Result<Self> {
        let (named_disk, disk) = (named_disk.to_owned(), paths::canonical_or_same(named_disk));
        Ok(Self { version: VERSION, phase, original: Stamp::of(&disk)?, copy: None, named_disk, disk, vm })
    }

    pub fn swap(&self) -> Swap {
        Swap::of(&self.disk)
    }
}

/// How the VM must be when it is back.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct VmRecord {
    pub manifests: PathBuf,
    pub uuid: String,
    pub docker_context: Option<String>,
    pub inventory: Inventory,
}

/// chime's own files for this work.
pub struct Journals {
    folder: PathBuf,
    manifests: PathBuf,
}

impl Journals {
    pub fn new(settings: &Settings) -> Result<Self> {
        Ok(Self { folder: settings.data_path("colima")?, manifests: settings.data_path("colima-compact")? })
    }

    pub fn of_profile(&self, profile: &Profile) -> Place {
        self.place(&profile.id)
    }

    pub(super) fn of_lone_disk(&self, disk: &Path) -> Place {
        let digest = Sha256::digest(disk.as_os_str().as_bytes());
        self.place(&format!("{LONE_DISK_PREFIX}{}", words::hex(&digest[..8])))
    }

    /// Those of `--disk` that were cut short.
    pub fn pending_lone_disks(&self) -> Result<Vec<Place>> {
        let names = paths::list(&self.folder)?.into_iter().map(|file| paths::name(&file));
        let mut names: Vec<String> = names.filter(|name| name.starts_with(LONE_DISK_PREFIX)).collect();
        names.sort();
        let places = names
            .iter()
            .filter_map(|name| Some(self.place(name.strip_suffix(".json")?)))
            .filter(Place::needs_recovery)
            .collect();
        Ok(places)
    }

    fn place(&self, name: &str) -> Place {
        Place {
            path: self.folder.join(format!("{name}.json")),
            claimant: self.folder.join(format!("{}{name}", super::disk_lock::CLAIMANT_PREFIX)),
        }
    }

    /// Makes a folder, named after the time, that no other run has.
    pub(super) fn new_manifest_folder(&self) -> Result<PathBuf> {
        let time = Time::now()?.for_file_name();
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

/// Where one disk's journal is, while there is one.
pub struct Place {
    pub(super) path: PathBuf,
    claimant: PathBuf,
}

impl Place {
    pub fn is_being_written(&self) -> bool {
        self.path.exists() && Locked::is_held(&self.path)
    }

    pub fn needs_recovery(&self) -> bool {
        self.path.exists() && !Locked::is_held(&self.path)
    }

    pub fn claim_on(&self, disk: &Path) -> Option<DiskLock> {
        DiskLock::on(disk, &self.claimant)
    }

    pub(super) fn lock(self, work: TaskControl) -> Result<Journal> {
        let locked =
            Locked::acquire_within(&self.path, LOCK_TIMEOUT, work.cancel).map_err(|error| match error.code {
                Code::Locked => {
                    Error::new(error.code, "another chime is at work on this disk", "let it finish, and try again")
                }
                _ => error,
            })?;
        Ok(Journal { place: self, locked })
    }
}

/// The sole right to work on one disk.
pub struct Journal {
    pub place: Place,
    locked: Locked,
}

impl Journal {
    pub fn is_pending(&self) -> bool {
        self.place.path.exists()
    }

    pub fn read(&self) -> Result<Option<Entry>> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        let path = &self.place.path;
        let damaged = |error: Error| {
            error.with_hint(
                "keep any .chime-old file beside the disk until you have checked your data; then delete both",
            )
        };
        match jsonc::read::<Versioned>(path).map_err(damaged)? {
            None if !self.is_pending() => Ok(None),
            None => Err(damaged(Error::new(Code::BadFile, format!("{} is empty", path.display()), ""))),
            Some(Versioned { version: VERSION }) => jsonc::read(path).map_err(damaged),
            Some(_) => {
                Err(Error::new(Code::BadFile, format!("a later chime wrote {}", path.display()), "upgrade chime"))
            }
        }
    }

    pub fn write(&self, entry: &mut Entry, phase: Phase) -> Result<()> {
        entry.phase = phase;
        self.save(&self.place.path, entry)
    }

    pub fn save(&self, path: &Path, content: &impl Serialize) -> Result<()> {
        let json = serde_json::to_string_pretty(content).map_err(|cause| {
            Error::new(Code::BadFile, format!("cannot write {}: {cause}", path.display()), "use paths that are UTF-8")
        })?;
        self.save_bytes(path, (json + "\n").as_bytes())
    }

    pub fn save_bytes(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.locked.write_file(path, bytes)
    }

    pub fn close(&self) -> Result<()> {
        store::remove(&self.place.path)
    }
}
