//! Stores a file's content from before each of its recent edits in `~/.chime/edits/`, for `chime file undo`.

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use serde::{Deserialize, Serialize};

use crate::{
    config::Settings,
    error::{Code, Error, Result},
    sys::{
        cancel::Cancel,
        paths,
        store::{self, LockedFile},
        words,
    },
};

const VERSION: u32 = 1;
const MAX_BACKUPS_PER_FILE: usize = 20;
const RETENTION: Duration = Duration::from_secs(14 * 86_400);

/// The first line of a backup file, as JSON. The edited file's old bytes follow it.
#[derive(Serialize, Deserialize)]
struct Header {
    version: u32,
    path: String,
    existed: bool,
    /// The hash of the bytes that the edit wrote.
    #[serde(rename = "written")]
    after_hash: String,
    /// The hash of the old bytes. Backups written by chime 0.1 have none.
    #[serde(default, rename = "kept")]
    before_hash: Option<String>,
}

/// The version of a file from before one edit.
pub struct Backup {
    /// The old content, or `None` if the edit created the file.
    pub before: Option<Vec<u8>>,
    after_hash: String,
    backup_file: PathBuf,
}

impl Backup {
    fn read(backup_file: PathBuf) -> Result<Self> {
        let bytes = fs::read(&backup_file).map_err(|cause| Error::io("read", &backup_file, &cause))?;
        let header_length = memchr::memchr(b'\n', &bytes).map_or(0, |newline| newline + 1);
        let (header, before) = bytes.split_at(header_length);

        let damaged_error = || {
            let message = format!("{} is damaged, or a later chime's", backup_file.display());
            Error::new(Code::BadFile, message, "delete it, or upgrade chime")
        };
        let header: Header = serde_json::from_slice(header).map_err(|cause| damaged_error().with_source(cause))?;
        if header.version > VERSION || header.before_hash.is_some_and(|expected| expected != words::sha256_hex(before))
        {
            return Err(damaged_error());
        }
        Ok(Self { before: header.existed.then(|| before.to_vec()), after_hash: header.after_hash, backup_file })
    }

    /// Returns whether the file is still as the edit left it.
    pub fn can_revert(&self, current: Option<&[u8]>) -> bool {
        current.is_some_and(|bytes| words::sha256_hex(bytes) == self.after_hash)
    }

    pub fn discard(self) -> Result<()> {
        store::remove(&self.backup_file)
    }
}

/// One file's backups, together with the lock that stops any other chime from editing that file.
pub struct Backups {
    edited_path: String,
    folder: PathBuf,
    _lock: LockedFile,
}

impl Backups {
    /// Locks the file at `path` for editing. Also prunes the backups of files that have not been edited for a while.
    pub fn lock(path: &Path, settings: &Settings, cancel: &Cancel) -> Result<Self> {
        let edits_folder = settings.data_path("edits")?;
        store::prune_unused(&edits_folder, RETENTION, |_| true);
        let folder = edits_folder.join(paths::storage_key(path));
        let lock = LockedFile::acquire(&folder.join("edit"), cancel)?;
        Ok(Self { edited_path: paths::to_text(path), folder, _lock: lock })
    }

    /// Returns the backups' sequence numbers, oldest first.
    fn numbers(&self) -> Result<Vec<u64>> {
        let files = paths::sorted_children(&self.folder)?;
        let mut numbers: Vec<u64> = files.iter().filter_map(|file| paths::file_name(file).parse().ok()).collect();
        numbers.sort_unstable();
        Ok(numbers)
    }

    fn backup_file(&self, number: u64) -> PathBuf {
        self.folder.join(number.to_string())
    }

    /// Saves a backup, and removes the oldest backups beyond the limit. Call this before the edit is written.
    pub fn push(&self, before: Option<&[u8]>, after: &[u8]) -> Result<()> {
        let header = Header {
            version: VERSION,
            path: self.edited_path.clone(),
            existed: before.is_some(),
            after_hash: words::sha256_hex(after),
            before_hash: before.map(words::sha256_hex),
        };
        let header_line = format!("{}\n", serde_json::json!(header));
        let content = [header_line.as_bytes(), before.unwrap_or_default()].concat();

        let numbers = self.numbers()?;
        let next_number = numbers.last().map_or(1, |last| last + 1);
        store::write_private(&self.backup_file(next_number), &content)?;

        for &number in numbers.iter().rev().skip(MAX_BACKUPS_PER_FILE - 1) {
            store::remove(&self.backup_file(number))?;
        }
        Ok(())
    }

    /// Returns the newest backup that differs from the `current` content. A backup that equals it is skipped, because
    /// its edit never reached the file or was reverted in another way.
    pub fn latest(&self, current: Option<&[u8]>) -> Result<Option<Backup>> {
        for number in self.numbers()?.into_iter().rev() {
            let backup = Backup::read(self.backup_file(number))?;
            if backup.before.as_deref() != current {
                return Ok(Some(backup));
            }
        }
        Ok(None)
    }
}
