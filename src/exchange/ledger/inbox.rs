//! Reads and verifies an inbox: the ledger entries in one folder, or in several folders that mirror each other.

use std::{
    cmp::Ordering,
    collections::HashMap,
    ffi::{OsStr, OsString},
    fs::File,
    io,
    os::fd::{AsFd, BorrowedFd},
    path::PathBuf,
};

use rayon::prelude::*;
use rustix::fs::{Mode, OFlags};
use schemars::JsonSchema;
use serde::Serialize;

use super::{Check, Entry, Failure, FailureCode, Kind, MAX_BYTES, Policy};
use crate::{
    error::{Code, Error, Result},
    sys::{cancel::Cancel, input},
};

/// One folder of an inbox.
pub struct Folder {
    /// The path as the caller wrote it, which reports use as the folder's name.
    pub name: String,
    pub path: PathBuf,
}

/// One file of an inbox. Its values are untrusted unless `ok` is true.
#[derive(Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Listed")]
pub struct InboxRow {
    pub file: String,
    pub id: Option<String>,
    pub kind: Option<String>,
    pub from: Option<String>,
    pub to: Option<String>,
    pub title: Option<String>,
    pub target: Option<String>,
    pub verdict: Option<String>,
    pub ok: bool,
    pub failed_checks: Vec<Failure>,
    /// The folders that hold the file. Present only when the inbox has several folders.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub dirs: Vec<String>,
    /// The keys that the seal does not cover.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unsealed_fields: Vec<String>,
    #[serde(skip)]
    pub(super) digest: Option<String>,
    #[serde(skip)]
    verified_kind: Option<Kind>,
    #[serde(skip)]
    pub path: PathBuf,
}

/// The files of an inbox, each with the result of verifying it.
pub struct Inbox {
    pub entries: Vec<InboxRow>,
}

impl InboxRow {
    fn new(file: String, path: PathBuf, entry: Entry) -> Self {
        Self {
            file,
            id: entry.text("id"),
            kind: entry.text("kind"),
            from: entry.text("from"),
            to: entry.text("to"),
            title: entry.text("title"),
            target: entry.text("target"),
            verdict: entry.text("verdict"),
            digest: entry.text("digest"),
            verified_kind: entry.kind(),
            ok: entry.is_ok(),
            failed_checks: entry.failure.into_iter().collect(),
            dirs: Vec::new(),
            unsealed_fields: entry.unsealed,
            path,
        }
    }

    /// Reads and verifies the file again, and returns the whole entry.
    pub fn reopen(&self, cancel: &Cancel) -> Entry {
        if self.path.symlink_metadata().is_ok_and(|file| !file.is_file()) {
            return not_regular();
        }
        read_entry(rustix::fs::CWD, self.path.as_os_str(), &mut Vec::new(), cancel)
    }

    /// Returns whether the file passed every check and is an entry of this kind.
    pub fn is_verified(&self, kind: Kind) -> bool {
        self.verified_kind == Some(kind)
    }

    /// Returns the failure if this row stands for a folder that could not be read.
    pub fn unreadable_folder(&self) -> Option<&Failure> {
        self.failed_checks.first().filter(|failure| failure.name == Check::Dir)
    }
}

impl Inbox {
    /// Reads and verifies every folder. With several folders, an intact entry is listed once however many of them hold
    /// it, and the refused files come last.
    pub fn read(folders: &[Folder], policy: &Policy, cancel: &Cancel) -> Result<Self> {
        if let [only] = folders {
            return Ok(Self { entries: only.list(policy, cancel)? });
        }

        let mut entries: Vec<InboxRow> = Vec::new();
        let mut failures = Vec::new();
        // The key is the whole digest, so that two different entries with the same id are both listed.
        let mut positions = HashMap::new();
        for folder in folders {
            for mut row in folder.list(policy, cancel)? {
                row.dirs.push(folder.name.clone());
                if !row.ok {
                    failures.push(row);
                    continue;
                }
                let index = *positions.entry(row.digest.clone()).or_insert(entries.len());
                match entries.get_mut(index) {
                    None => entries.push(row),
                    Some(known) if !known.dirs.contains(&folder.name) => known.dirs.append(&mut row.dirs),
                    Some(_) => {}
                }
            }
        }
        entries.append(&mut failures);
        Ok(Self { entries })
    }

    pub fn is_ok(&self) -> bool {
        self.entries.iter().all(|row| row.ok)
    }

    /// Finds the file for `id`. A script may read `<id>.json` next, so a problem with that file takes priority over an
    /// intact copy under another name.
    pub fn find(&self, id: &str) -> Result<&InboxRow> {
        let usual_name = format!("{id}.json");
        let has_id = |row: &InboxRow| row.id.as_deref() == Some(id);
        let candidates = self.entries.iter().filter(|row| row.file == usual_name || has_id(row));
        let rank = |row: &&InboxRow| {
            if row.ok && has_id(row) {
                1
            } else if row.file == usual_name {
                0
            } else {
                2
            }
        };
        candidates.min_by_key(rank).ok_or_else(|| self.not_found(id))
    }

    /// Returns the error for an id that no file has. The error names an unreadable folder, or else similar ids.
    fn not_found(&self, id: &str) -> Error {
        for row in &self.entries {
            if let Some(failure) = row.unreadable_folder() {
                let detail = failure.detail.as_deref().unwrap_or_default();
                let message = format!("cannot read the ledger folder {}: {detail}", row.file);
                return Error::new(Code::MissingFolder, message, "check --dir, CHIME_HANDOFF_DIR or handoffDir");
            }
        }
        let similar_ids = self.entries.iter().filter_map(|row| row.id.as_deref()).filter(|known| {
            known.starts_with(id)
                || (id.len() <= 32 && known.len() <= 32 && strsim::damerau_levenshtein(known, id) <= 3)
        });
        Error::unknown(Code::UnknownEntry, "entry", id, similar_ids, "see `chime ledger list`")
    }

    /// Returns the whole entry for `id` and its path. The entry is refused if the file holds a different id.
    pub fn open(&self, id: &str, cancel: &Cancel) -> Result<(Entry, PathBuf)> {
        let row = self.find(id)?;
        let mut entry = row.reopen(cancel);
        if let Some(other) = entry.text("id").filter(|other| entry.is_ok() && other != id) {
            entry.passed.retain(|check| *check != Check::Id);
            entry.failure = Some(Failure::new(
                Check::Id,
                FailureCode::LedgerIdMismatch,
                format!("the file named {id}.json holds {other}"),
            ));
        }
        Ok((entry, row.path.clone()))
    }
}

impl Folder {
    /// Verifies the folder's files in parallel. A folder that cannot be read yields one refused row.
    fn list(&self, policy: &Policy, cancel: &Cancel) -> Result<Vec<InboxRow>> {
        let (folder, mut files) = match self.files() {
            Ok(opened) => opened,
            Err(cause) => {
                let failure = Failure::new(Check::Dir, FailureCode::LedgerDirUnreadable, cause.to_string());
                return Ok(vec![InboxRow::new(self.name.clone(), self.path.clone(), Entry::refused(failure))]);
            }
        };
        files.sort_unstable_by(|a, b| compare_utf16(&a.0, &b.0));

        let verify_file = |buffer: &mut Vec<u8>, (name, is_regular): (OsString, bool)| {
            cancel.check()?;
            let mut entry = if is_regular { read_entry(folder.as_fd(), &name, buffer, cancel) } else { not_regular() };
            let path = self.path.join(&name);
            policy.apply(&mut entry, || Some(path.clone()))?;
            Ok(InboxRow::new(
                name.into_string().unwrap_or_else(|name| name.to_string_lossy().into_owned()),
                path,
                entry,
            ))
        };
        files.into_par_iter().map_init(Vec::new, verify_file).collect()
    }

    /// Opens the folder and lists its `*.json` names, each with whether it is a regular file.
    fn files(&self) -> io::Result<(File, Vec<(OsString, bool)>)> {
        let mut files = Vec::new();
        for child in self.path.read_dir()? {
            let child = child?;
            let name = child.file_name();
            if name.as_encoded_bytes().ends_with(b".json") {
                files.push((name, child.file_type()?.is_file()));
            }
        }
        Ok((File::open(&self.path)?, files))
    }
}

/// Reads and verifies one file, without following a symlink or blocking on a named pipe.
fn read_entry(folder: BorrowedFd, name: &OsStr, buffer: &mut Vec<u8>, cancel: &Cancel) -> Entry {
    let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
    match rustix::fs::openat(folder, name, flags, Mode::empty()) {
        Err(rustix::io::Errno::LOOP) => not_regular(),
        Err(cause) => Entry::read(Err::<&[u8], _>(cause.into())),
        Ok(file) => match input::read_into(file.as_fd(), MAX_BYTES, buffer, cancel) {
            Ok(()) => Entry::read(Ok(buffer)),
            Err(cause) => Entry::read(Err::<&[u8], _>(cause)),
        },
    }
}

fn not_regular() -> Entry {
    Entry::refused(Failure::without_detail(Check::File, FailureCode::LedgerEntryNotRegular, "it is not a regular file"))
}

/// Compares names by UTF-16 code units, as JavaScript sorts them. Byte order is the same if either name is ASCII.
fn compare_utf16(a: &OsStr, b: &OsStr) -> Ordering {
    if a.is_ascii() || b.is_ascii() {
        return a.cmp(b);
    }
    a.to_string_lossy().encode_utf16().cmp(b.to_string_lossy().encode_utf16())
}
