//! What a file was before each of its last edits, in `~/.chime/edits/`.

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{
    config::Settings,
    error::{Code, Error, Result},
    sys::{
        cancel::Cancel,
        paths,
        store::{self, Locked},
        words,
    },
};

const VERSION: u32 = 1;
const KEPT_EDITS: usize = 20;
const KEPT_FOR: Duration = Duration::from_secs(14 * 86_400);

/// The first line of a backup. The old bytes follow.
#[derive(Serialize, Deserialize)]
struct Header {
    version: u32,
    path: String,
    existed: bool,
    /// The hash of what the edit wrote.
    written: String,
    /// The hash of the old bytes. Backups of chime 0.1 have none.
    #[serde(default)]
    kept: Option<String>,
}

pub struct Backup {
    /// `None` if the edit made the file.
    pub before: Option<Vec<u8>>,
    written: String,
    file: PathBuf,
}

impl Backup {
    /// Whether the file is still as the edit left it.
    pub fn fits(&self, current: Option<&[u8]>) -> bool {
        current.is_some_and(|bytes| hash(bytes) == self.written)
    }

    pub fn discard(self) -> Result<()> {
        store::remove(&self.file)
    }
}

/// Holds the sole right to edit one file.
pub struct Backups {
    path: String,
    folder: PathBuf,
    _lock: Locked,
}

fn hash(bytes: &[u8]) -> String {
    words::hex(&Sha256::digest(bytes))
}

impl Backups {
    pub fn of(path: &Path, settings: &Settings, cancel: &Cancel) -> Result<Self> {
        let all = settings.data_path("edits")?;
        store::prune_unused(&all, KEPT_FOR, |_| true);
        let folder = all.join(paths::key(path));
        Ok(Self { path: paths::text(path), _lock: Locked::acquire(&folder.join("edit"), cancel)?, folder })
    }

    /// Oldest first.
    fn numbers(&self) -> Result<Vec<u64>> {
        let files = paths::list(&self.folder)?;
        let mut numbers: Vec<u64> = files.iter().filter_map(|file| paths::name(file).parse().ok()).collect();
        numbers.sort_unstable();
        Ok(numbers)
    }

    /// Before the edit is made.
    pub fn push(&self, before: Option<&[u8]>, after: &[u8]) -> Result<()> {
        let header = Header {
            version: VERSION,
            path: self.path.clone(),
            existed: before.is_some(),
            written: hash(after),
            kept: before.map(hash),
        };
        let (numbers, header) = (self.numbers()?, format!("{}\n", serde_json::json!(header)));
        let next = numbers.last().map_or(1, |last| last + 1);
        store::write_private(
            &self.folder.join(next.to_string()),
            &[header.as_bytes(), before.unwrap_or_default()].concat(),
        )?;
        numbers.iter().rev().skip(KEPT_EDITS - 1).try_for_each(|old| store::remove(&self.folder.join(old.to_string())))
    }

    /// Passes over an edit that never reached the file, or was taken back in another way.
    pub fn last(&self, current: Option<&[u8]>) -> Result<Option<Backup>> {
        for number in self.numbers()?.into_iter().rev() {
            let file = self.folder.join(number.to_string());
            let bytes = fs::read(&file).map_err(|cause| Error::io("read", &file, &cause))?;
            let (header, before) = bytes.split_at(memchr::memchr(b'\n', &bytes).map_or(0, |at| at + 1));
            let header = serde_json::from_slice(header)
                .ok()
                .filter(|header: &Header| header.version <= VERSION)
                .filter(|header| header.kept.as_ref().is_none_or(|kept| *kept == hash(before)))
                .ok_or_else(|| {
                    Error::new(
                        Code::BadFile,
                        format!("{} is damaged, or a later chime's", file.display()),
                        "delete it, or upgrade chime",
                    )
                })?;
            let backup = Backup { before: header.existed.then(|| before.to_vec()), written: header.written, file };
            if backup.before.as_deref() != current {
                return Ok(Some(backup));
            }
        }
        Ok(None)
    }
}
