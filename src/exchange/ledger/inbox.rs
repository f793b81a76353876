//! The entries in a folder, or in several that mirror each other.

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

use super::{Check, Entry, Failure, Kind, MAX_BYTES, Policy, Refusal};
use crate::{
    error::{Code, Error, Result},
    sys::{cancel::Cancel, input},
};

pub struct Folder {
    /// As the caller wrote it, which is how reports name it.
    pub name: String,
    pub path: PathBuf,
}

/// One file of an inbox. Unless `ok`, its values are only what it claims.
#[derive(Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Listed {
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
    /// With several folders: those that hold it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub dirs: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unsealed_fields: Vec<String>,
    #[serde(skip)]
    pub(super) digest: Option<String>,
    #[serde(skip)]
    verified_kind: Option<Kind>,
    #[serde(skip)]
    pub path: PathBuf,
}

pub struct Inbox {
    pub entries: Vec<Listed>,
}

impl Listed {
    fn new(file: String, path: PathBuf, entry: Entry) -> Self {
        let [id, kind, from, to, title, target, verdict, digest] =
            ["id", "kind", "from", "to", "title", "target", "verdict", "digest"].map(|key| entry.text(key));
        let verified_kind = entry.kind();
        let (ok, failed_checks) = (entry.is_ok(), Vec::from_iter(entry.failure));
        let (dirs, unsealed_fields) = (Vec::new(), entry.unsealed);
        Self {
            file,
            id,
            kind,
            from,
            to,
            title,
            target,
            verdict,
            ok,
            failed_checks,
            dirs,
            unsealed_fields,
            digest,
            verified_kind,
            path,
        }
    }

    /// The whole entry, read and verified again.
    pub fn reopen(&self, cancel: &Cancel) -> Entry {
        match self.path.symlink_metadata().is_ok_and(|file| !file.is_file()) {
            true => not_regular(),
            false => read_entry(rustix::fs::CWD, self.path.as_os_str(), &mut Vec::new(), cancel),
        }
    }

    pub fn is_verified(&self, kind: Kind) -> bool {
        self.verified_kind == Some(kind)
    }

    /// The failure, if this row stands for a folder that could not be read.
    pub fn unreadable_folder(&self) -> Option<&Failure> {
        self.failed_checks.first().filter(|failure| failure.name == Check::Dir)
    }
}

impl Inbox {
    pub fn read(folders: &[Folder], policy: &Policy, cancel: &Cancel) -> Result<Self> {
        if let [only] = folders {
            return Ok(Self { entries: only.list(policy, cancel)? });
        }
        let (mut entries, mut failures): (Vec<Listed>, Vec<Listed>) = Default::default();
        // By the whole digest, so that two entries with one id are both seen.
        let mut positions = HashMap::new();
        for folder in folders {
            for mut listed in folder.list(policy, cancel)? {
                listed.dirs.push(folder.name.clone());
                if !listed.ok {
                    failures.push(listed);
                    continue;
                }
                let at = *positions.entry(listed.digest.clone()).or_insert(entries.len());
                match entries.get_mut(at) {
                    None => entries.push(listed),
                    Some(known) if !known.dirs.contains(&folder.name) => known.dirs.append(&mut listed.dirs),
                    Some(_) => {}
                }
            }
        }
        entries.append(&mut failures);
        Ok(Self { entries })
    }

    pub fn is_ok(&self) -> bool {
        self.entries.iter().all(|listed| listed.ok)
    }

    /// The file that speaks for `id`. A script may go on to read `<id>.json`, so a fault there comes first.
    pub fn find(&self, id: &str) -> Result<&Listed> {
        let usual_name = format!("{id}.json");
        let is_it = |listed: &Listed| listed.id.as_deref() == Some(id);
        let candidates = self.entries.iter().filter(|listed| listed.file == usual_name || is_it(listed));
        let rank = |listed: &&Listed| match listed.ok && is_it(listed) {
            false if listed.file == usual_name => 0,
            true => 1,
            false => 2,
        };
        candidates.min_by_key(rank).ok_or_else(|| {
            if let Some((folder, failure)) =
                self.entries.iter().find_map(|it| Some((&it.file, it.unreadable_folder()?)))
            {
                let message = format!(
                    "cannot read the ledger folder {folder}: {}",
                    failure.detail.as_deref().unwrap_or_default()
                );
                return Error::new(Code::MissingFolder, message, "check --dir, CHIME_HANDOFF_DIR or handoffDir");
            }
            let ids = self.entries.iter().filter_map(|listed| listed.id.as_deref()).filter(|known| {
                known.starts_with(id)
                    || (id.len() <= 32 && known.len() <= 32 && strsim::damerau_levenshtein(known, id) <= 3)
            });
            Error::unknown(Code::UnknownEntry, "entry", id, ids, "see `chime ledger list`")
        })
    }

    /// The whole entry and its file. Another entry that has taken its place is refused.
    pub fn open(&self, id: &str, cancel: &Cancel) -> Result<(Entry, PathBuf)> {
        let listed = self.find(id)?;
        let mut entry = listed.reopen(cancel);
        if let Some(other) = entry.text("id").filter(|other| entry.is_ok() && other != id) {
            entry.passed.retain(|check| *check != Check::Id);
            entry.failure = Some(Failure::new(
                Check::Id,
                Refusal::LedgerIdMismatch,
                format!("the file named {id}.json holds {other}"),
            ));
        }
        Ok((entry, listed.path.clone()))
    }
}

impl Folder {
    fn list(&self, policy: &Policy, cancel: &Cancel) -> Result<Vec<Listed>> {
        let (folder, mut files) = match self.files() {
            Ok(opened) => opened,
            Err(cause) => {
                let failure = Failure::new(Check::Dir, Refusal::LedgerDirUnreadable, cause.to_string());
                return Ok(vec![Listed::new(self.name.clone(), self.path.clone(), Entry::refused(failure))]);
            }
        };
        files.sort_unstable_by(|a, b| in_javascript_order(&a.0, &b.0));
        let examine = |buffer: &mut Vec<u8>, (name, is_regular): (OsString, bool)| {
            cancel.check()?;
            let mut entry = if is_regular { read_entry(folder.as_fd(), &name, buffer, cancel) } else { not_regular() };
            let path = self.path.join(&name);
            policy.apply(&mut entry, || Some(path.clone()))?;
            Ok(Listed::new(name.into_string().unwrap_or_else(|name| name.to_string_lossy().into_owned()), path, entry))
        };
        files.into_par_iter().map_init(Vec::new, examine).collect()
    }

    /// The open folder, and each `*.json` in it with whether that is a regular file.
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

fn read_entry(folder: BorrowedFd, name: &OsStr, buffer: &mut Vec<u8>, cancel: &Cancel) -> Entry {
    let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
    match rustix::fs::openat(folder, name, flags, Mode::empty()) {
        Err(rustix::io::Errno::LOOP) => not_regular(),
        Err(cause) => Entry::read(Err::<&[u8], _>(cause.into())),
        Ok(file) => Entry::read(input::read_ready(file.as_fd(), MAX_BYTES, buffer, cancel).map(|()| buffer)),
    }
}

fn not_regular() -> Entry {
    Entry::refused(Failure::without_detail(Check::File, Refusal::LedgerEntryNotRegular, "it is not a regular file"))
}

fn in_javascript_order(a: &OsStr, b: &OsStr) -> Ordering {
    match a.is_ascii() || b.is_ascii() {
        true => a.cmp(b),
        false => a.to_string_lossy().encode_utf16().cmp(b.to_string_lossy().encode_utf16()),
    }
}
