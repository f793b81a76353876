//! Replaces files outside chime's own folder atomically, and cleans up the temporary files even if chime is killed.
//!
//! A temporary file must be beside its target, because a rename cannot cross file systems. So a writer first lists the
//! folders that it will use in a record file, which it keeps locked. A later chime removes the temporary files of any
//! record that is unlocked.

use std::{
    ffi::OsStr,
    fs::{self, File},
    io::{self, Write},
    os::unix::{
        ffi::OsStrExt,
        fs::{OpenOptionsExt, symlink},
    },
    path::{Path, PathBuf},
    sync::OnceLock,
    time::Duration,
};

use super::{file_lock, folders::create_folder_for, paths, random};
use crate::error::Result;

/// The age below which an empty record is left alone, because its writer may be about to lock it.
const UNLOCKED_GRACE_PERIOD: Duration = Duration::from_secs(60);

/// The time for which a record is kept if all its folders are missing. They may be on a disk that is unplugged.
const MISSING_FOLDER_GRACE_PERIOD: Duration = Duration::from_secs(30 * 86_400);

static RECORDS_FOLDER: OnceLock<PathBuf> = OnceLock::new();

/// Sets the folder for record files. Only the first call has an effect.
pub fn set_records_folder(folder: PathBuf) {
    RECORDS_FOLDER.get_or_init(|| folder);
}

/// An atomic writer for files in a recorded set of folders. It makes one temporary file at a time in each folder.
pub struct AtomicWriter {
    id: String,
    /// The record's path, and the open file that holds its lock.
    record: Option<(PathBuf, File)>,
}

fn temp_file_name(id: &str) -> String {
    format!(".chime-{id}.tmp")
}

/// Creates and locks a record that lists `folders`, separated by NUL bytes.
fn create_record(path: PathBuf, folders: &[&[u8]]) -> Option<(PathBuf, File)> {
    create_folder_for(&path).ok()?;
    let mut file = File::options().write(true).create_new(true).mode(0o600).open(&path).ok()?;
    if file.lock().is_ok() && file.write_all(&folders.join(&0)).is_ok() {
        let _ = file.sync_all();
    }
    Some((path, file))
}

impl AtomicWriter {
    /// Records the folders, and returns a writer for them. If chime's own folder cannot be written, as in some
    /// containers, the writer works without a record.
    pub fn in_folders<'a>(folders: impl IntoIterator<Item = &'a Path>) -> Result<Self> {
        let id = random::token()?[..16].to_owned();
        let folders: Vec<&[u8]> = folders.into_iter().map(|folder| folder.as_os_str().as_bytes()).collect();
        let record = RECORDS_FOLDER.get().and_then(|records| create_record(records.join(&id), &folders));
        Ok(Self { id, record })
    }

    /// Replaces `target` with a file. The umask applies to `mode`, and `finish` may set another mode or owner before
    /// the rename.
    pub fn write_file(
        &self,
        target: &Path,
        bytes: &[u8],
        mode: u32,
        finish: impl FnOnce(&File) -> io::Result<()>,
    ) -> io::Result<()> {
        self.replace(target, |temp_path| {
            let mut file = File::options().write(true).create_new(true).mode(mode).open(temp_path)?;
            file.write_all(bytes)?;
            finish(&file)?;
            file.sync_all()
        })
    }

    /// Replaces `target` with a symbolic link.
    pub fn write_symlink(&self, target: &Path, points_to: &[u8]) -> io::Result<()> {
        self.replace(target, |temp_path| symlink(OsStr::from_bytes(points_to), temp_path))
    }

    fn replace(&self, target: &Path, create: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<()> {
        let temp_path = target.with_file_name(temp_file_name(&self.id));
        let replaced = create(&temp_path).and_then(|()| fs::rename(&temp_path, target));
        if replaced.is_err() {
            let _ = fs::remove_file(&temp_path);
        }
        replaced
    }
}

impl Drop for AtomicWriter {
    fn drop(&mut self) {
        if let Some((path, _)) = &self.record {
            let _ = fs::remove_file(path);
        }
    }
}

/// Removes the temporary files and records that killed chime processes left behind.
pub fn remove_abandoned() {
    let Some(records_folder) = RECORDS_FOLDER.get() else { return };
    for record in paths::readable_children(records_folder) {
        clean_up_record(&record);
    }
}

/// Removes the temporary files of an abandoned record, and then the record itself if none can be left.
fn clean_up_record(record: &Path) {
    let Ok(content) = fs::read(record) else { return };
    let modified = record.metadata().and_then(|metadata| metadata.modified());
    let age = modified.ok().and_then(|time| time.elapsed().ok()).unwrap_or_default();
    if file_lock::is_locked(record) || (content.is_empty() && age < UNLOCKED_GRACE_PERIOD) {
        return;
    }

    let folders: Vec<&Path> = content.split(|byte| *byte == 0).map(|name| Path::new(OsStr::from_bytes(name))).collect();
    let are_all_missing = folders.iter().all(|folder| !folder.exists() && !folder.as_os_str().is_empty());
    let mut keep_record = are_all_missing && age < MISSING_FOLDER_GRACE_PERIOD;
    let temp_name = temp_file_name(&paths::file_name(record));
    for folder in folders {
        if fs::remove_file(folder.join(&temp_name)).is_err_and(|cause| !paths::is_absent_error(&cause)) {
            keep_record = true;
        }
    }
    if !keep_record {
        let _ = fs::remove_file(record);
    }
}
