//! Replaces files outside chime's own folder in one step, and leaves no draft behind even if chime is killed.
//!
//! A draft must lie beside its target, since a rename cannot cross file systems. So the folders that will hold one are
//! first written to a record, which its owner keeps locked. The next chime removes the drafts of an unlocked record.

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

use super::{paths, random, store};
use crate::error::Result;

/// An empty record that is younger than this may be one that its owner is about to lock.
const TIME_TO_LOCK: Duration = Duration::from_secs(60);

/// If all its folders are missing, they may be on a disk that is unplugged, so a record waits this long.
const TIME_TO_RETURN: Duration = Duration::from_secs(30 * 86_400);

static RECORDS: OnceLock<PathBuf> = OnceLock::new();

pub fn keep_records_in(folder: PathBuf) {
    RECORDS.get_or_init(|| folder);
}

/// Records the folders in which this process may leave a draft. It makes one at a time in each.
pub struct Drafts {
    id: String,
    record: Option<(PathBuf, File)>,
}

fn draft_name(id: &str) -> String {
    format!(".chime-{id}.tmp")
}

impl Drafts {
    /// Without a home folder that can be written, as in some containers, the drafts go unrecorded.
    pub fn in_folders<'a>(folders: impl IntoIterator<Item = &'a Path>) -> Result<Self> {
        let id = random::token()?[..16].to_owned();
        let folders: Vec<&[u8]> = folders.into_iter().map(|folder| folder.as_os_str().as_bytes()).collect();
        let record = |path: PathBuf| {
            store::create_folder_for(&path).ok()?;
            let mut file = File::options().write(true).create_new(true).mode(0o600).open(&path).ok()?;
            let _ = file.lock().and_then(|()| file.write_all(&folders.join(&0))).and_then(|()| file.sync_all());
            Some((path, file))
        };
        Ok(Self { record: RECORDS.get().and_then(|records| record(records.join(&id))), id })
    }

    /// `mode` passes through the umask. `finish` may then give the draft another mode or owner.
    pub fn write_file(
        &self,
        target: &Path,
        bytes: &[u8],
        mode: u32,
        finish: impl FnOnce(&File) -> io::Result<()>,
    ) -> io::Result<()> {
        self.replace(target, |draft| {
            let mut file = File::options().write(true).create_new(true).mode(mode).open(draft)?;
            file.write_all(bytes)?;
            finish(&file)?;
            file.sync_all()
        })
    }

    pub fn write_link(&self, target: &Path, points_to: &[u8]) -> io::Result<()> {
        self.replace(target, |draft| symlink(OsStr::from_bytes(points_to), draft))
    }

    fn replace(&self, target: &Path, make: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<()> {
        let draft = target.with_file_name(draft_name(&self.id));
        let replaced = make(&draft).and_then(|()| fs::rename(&draft, target));
        if replaced.is_err() {
            let _ = fs::remove_file(&draft);
        }
        replaced
    }
}

impl Drop for Drafts {
    fn drop(&mut self) {
        if let Some((path, _)) = &self.record {
            let _ = fs::remove_file(path);
        }
    }
}

/// Removes the drafts of each chime that was killed.
pub fn remove_abandoned() {
    for record in RECORDS.get().into_iter().flat_map(|records| paths::children(records)) {
        let Ok(folders) = fs::read(&record) else { continue };
        let age = record.metadata().and_then(|file| file.modified()).ok().and_then(|time| time.elapsed().ok());
        if store::is_locked(&record) || (folders.is_empty() && age < Some(TIME_TO_LOCK)) {
            continue;
        }
        let folders: Vec<&Path> = folders.split(|byte| *byte == 0).map(|it| Path::new(OsStr::from_bytes(it))).collect();
        let mut is_any_left = !folders.iter().any(|folder| folder.exists() || folder.as_os_str().is_empty())
            && age < Some(TIME_TO_RETURN);
        for folder in folders {
            let draft = folder.join(draft_name(&paths::name(&record)));
            is_any_left |= fs::remove_file(draft).is_err_and(|cause| !paths::means_absent(&cause));
        }
        if !is_any_left {
            let _ = fs::remove_file(&record);
        }
    }
}
