//! Changes chime's own files so that a crash or a second writer loses nothing.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use super::{atomic_write::AtomicWriter, cancel::Cancel, file_lock, folders::parent, paths};
pub use super::{
    file_lock::is_locked,
    folders::{create_folder_for, prune_unused, remove_tree, sync_folder_of, sync_under},
};
use crate::error::{Error, Result};

const LOCK_TIMEOUT: Duration = Duration::from_secs(30);
const MAX_LINKS: usize = 40;

/// The exclusive right to change one file, which lasts until this is dropped.
pub struct LockedFile {
    path: PathBuf,
    _lock: File,
}

impl LockedFile {
    /// Takes an exclusive `flock` on `<path>.lock`, which the system releases if the holder dies.
    pub fn acquire(path: &Path, cancel: &Cancel) -> Result<Self> {
        Self::acquire_with_timeout(path, LOCK_TIMEOUT, cancel)
    }

    /// Takes the lock, waiting up to `timeout` for another holder to release it.
    pub fn acquire_with_timeout(path: &Path, timeout: Duration, cancel: &Cancel) -> Result<Self> {
        create_folder_for(path)?;
        let lock = file_lock::lock_exclusive(&path.with_added_extension("lock"), timeout, cancel)?;
        Ok(Self { path: path.to_owned(), _lock: lock })
    }

    /// Returns whether any process holds the lock for `path`. Creates no file.
    pub fn is_held(path: &Path) -> bool {
        is_locked(&path.with_added_extension("lock"))
    }

    /// Replaces the locked file atomically. Only its owner can read the new file.
    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        self.write_file(&self.path, bytes)
    }

    /// Atomically replaces any file that this lock guards. Only its owner can read the new file.
    pub fn write_file(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        create_folder_for(path)?;
        let target = final_link_target(path);
        if target != path {
            // The link may lead into a dotfiles repository, where no temporary file may be left behind.
            return publish_with_mode(&target, bytes, 0o600);
        }

        // Under the lock the temporary file can have a fixed name, so each writer removes what a killed one left.
        let temp_name = format!(".{}.tmp", paths::file_name(&target));
        let _ = fs::remove_file(parent(&target).join(&temp_name));
        replace(&target, bytes, tempfile::Builder::new().prefix(&temp_name).rand_bytes(0))
    }
}

/// Removes a file and syncs its folder. A missing file is not an error.
pub fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Ok(()) => sync_folder_of(path),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(()),
        Err(cause) => Err(Error::io("remove", path, &cause)),
    }
}

/// Atomically replaces a file that others are meant to read. The umask decides its permissions.
pub fn write_public(path: &Path, bytes: &[u8]) -> Result<()> {
    publish_with_mode(path, bytes, 0o666)
}

/// Atomically replaces a file that only its owner may write, whatever the umask. launchd refuses any other job file.
pub fn publish_owner_writable(path: &Path, bytes: &[u8]) -> Result<()> {
    publish_with_mode(path, bytes, 0o644)
}

/// Atomically replaces an owner-only file that needs no lock.
pub fn write_private(path: &Path, bytes: &[u8]) -> Result<()> {
    create_folder_for(path)?;
    replace(path, bytes, tempfile::Builder::new().prefix(".chime-").suffix(".tmp"))
}

fn publish_with_mode(path: &Path, bytes: &[u8], mode: u32) -> Result<()> {
    let writer = AtomicWriter::in_folders([parent(path)])?;
    writer.write_file(path, bytes, mode, |_| Ok(())).map_err(|cause| Error::io("write", path, &cause))?;
    sync_folder_of(path)
}

/// Writes a temporary file beside `target`, renames it over `target`, and syncs both the file and the folder.
fn replace(target: &Path, bytes: &[u8], temp_builder: &tempfile::Builder) -> Result<()> {
    let write_and_rename = || {
        let mut temp_file = temp_builder.tempfile_in(parent(target))?;
        temp_file.write_all(bytes)?;
        temp_file.as_file().sync_all()?;
        temp_file.persist(target)?;
        File::open(parent(target))?.sync_all()
    };
    write_and_rename().map_err(|cause| Error::io("write", target, &cause))
}

/// Follows `path` for as long as it is a symbolic link. Users link chime's files into a dotfiles repository, and a
/// rename over the link would replace the link itself.
fn final_link_target(path: &Path) -> PathBuf {
    let mut target = path.to_owned();
    for _ in 0..MAX_LINKS {
        let Ok(link) = fs::read_link(&target) else { break };
        target = parent(&target).join(link);
    }
    target
}
