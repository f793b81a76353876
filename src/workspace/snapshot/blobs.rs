//! The shadow repository. It holds files' raw bytes, so no filter or setting of the person's git touches them.

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
};

use git2::{
    DiffFormat, DiffOptions, FileMode, ObjectType, Oid, Repository, RepositoryInitOptions, build::TreeUpdateBuilder,
};
use serde::{Deserialize, Serialize};

use super::{Change, State, turn::Changes};
use crate::{
    error::{Code, Error, Result},
    sys::{libgit, stamp::Stamp, store, words},
};

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Blob([u8; 20]);

impl Blob {
    pub fn of(bytes: &[u8]) -> Option<Self> {
        Oid::hash_object(ObjectType::Blob, bytes).ok().and_then(Self::from_oid)
    }

    fn from_oid(oid: Oid) -> Option<Self> {
        oid.as_bytes().try_into().ok().map(Self)
    }

    pub fn parse(hex: &str) -> Option<Self> {
        Oid::from_str(hex).ok().filter(|_| hex.len() == 40).and_then(Self::from_oid)
    }

    pub fn hex(self) -> String {
        words::hex(&self.0)
    }

    fn file_in(self, repository: &Path) -> PathBuf {
        let hex = self.hex();
        repository.join(format!("objects/{}/{}", &hex[..2], &hex[2..]))
    }

    /// Whether its stored copy is there, and has not been touched since that time.
    pub fn is_unchanged_since(self, time_ns: i64, repository: &Path) -> bool {
        self.file_in(repository).metadata().is_ok_and(|file| file.len() > 0 && Stamp::of(&file).was_settled_at(time_ns))
    }
}

pub struct Blobs {
    repository: Repository,
    folder: PathBuf,
}

fn failure(folder: &Path, why: &str) -> Error {
    Error::new(
        Code::SnapshotFailed,
        format!("cannot use the snapshots in {}: {why}", folder.display()),
        "check the disk, and that folder's permissions",
    )
}

impl Blobs {
    /// Makes it if need be.
    pub fn open(folder: &Path) -> Result<Self> {
        libgit::prepare();
        let make = |_| {
            // A chime that was killed while it made the repository has left these, and libgit2 would stop at them.
            for lock in ["config.lock", "HEAD.lock"] {
                let _ = std::fs::remove_file(folder.join(lock));
            }
            Repository::init_opts(folder, RepositoryInitOptions::new().bare(true).external_template(false))
        };
        let repository =
            Repository::open_bare(folder).or_else(make).map_err(|cause| failure(folder, cause.message()))?;
        Ok(Self { repository, folder: folder.to_owned() })
    }

    /// A copy that is there already is read first, and replaced if it is damaged.
    pub fn write(&self, bytes: &[u8]) -> Result<Blob> {
        let blob = Blob::of(bytes).ok_or_else(|| failure(&self.folder, "it is no SHA-1 repository"))?;
        let file = blob.file_in(&self.folder);
        if file.exists() {
            if self.content(blob).is_some_and(|stored| stored == bytes) {
                return Ok(blob);
            }
            store::remove(&file)?;
        }
        self.repository.blob(bytes).map_err(|cause| failure(&self.folder, cause.message()))?;
        Ok(blob)
    }

    fn content(&self, blob: Blob) -> Option<Vec<u8>> {
        Some(self.repository.find_blob(Oid::from_bytes(&blob.0).ok()?).ok()?.content().to_vec())
    }

    /// `name` is the file that it is a version of.
    pub fn read(&self, blob: Blob, name: &str) -> Result<Vec<u8>> {
        self.content(blob).filter(|bytes| Blob::of(bytes) == Some(blob)).ok_or_else(|| {
            Error::new(
                Code::SnapshotFailed,
                format!("the snapshot of {name} is missing or damaged"),
                "that turn cannot be restored",
            )
        })
    }

    /// As `git diff --binary` would give it.
    pub fn git_patch(&self, changes: &Changes) -> Result<Vec<u8>> {
        let tree = |side: fn(&Change) -> State| {
            let mut update = TreeUpdateBuilder::new();
            for (name, change) in changes.files() {
                let (blob, mode) = match side(change) {
                    State::File { blob, mode } if mode & 0o100 != 0 => (blob, FileMode::BlobExecutable),
                    State::File { blob, .. } => (blob, FileMode::Blob),
                    State::Link { blob } => (blob, FileMode::Link),
                    State::Absent | State::Folder { .. } => continue,
                };
                update.upsert(name.path(), Oid::from_bytes(&blob.0)?, mode);
            }
            let empty = self.repository.find_tree(self.repository.treebuilder(None)?.write()?)?;
            self.repository.find_tree(update.create_updated(&self.repository, &empty)?)
        };
        let print = || {
            let (before, after, mut text) = (tree(|it| it.before)?, tree(|it| it.after)?, Vec::new());
            let mut options = DiffOptions::new();
            options.show_binary(true).id_abbrev(40);
            let diff = self.repository.diff_tree_to_tree(Some(&before), Some(&after), Some(&mut options))?;
            diff.print(DiffFormat::Patch, |_, _, line| {
                text.extend(b"+- ".iter().find(|sign| char::from(**sign) == line.origin()));
                text.extend(line.content());
                true
            })
            .map(|()| text)
        };
        print().map_err(|cause: git2::Error| failure(&self.folder, cause.message()))
    }

    /// Makes the blobs survive a power cut, before they may become the only copies.
    pub fn sync(&self, blobs: impl Iterator<Item = Blob>) -> Result<()> {
        store::sync_under(&self.folder, &blobs.map(|blob| blob.file_in(&self.folder)).collect::<Vec<_>>())
    }

    /// libgit2 has no `gc`, and writes each object as a file of its own.
    pub fn keep_only(&self, kept: &HashSet<Blob>) {
        for bucket in self.folder.join("objects").read_dir().into_iter().flatten().flatten() {
            for file in bucket.path().read_dir().into_iter().flatten().flatten() {
                let blob = Blob::parse(&format!("{}{}", bucket.file_name().display(), file.file_name().display()));
                if blob.is_some_and(|blob| !kept.contains(&blob)) {
                    let _ = fs::remove_file(file.path());
                }
            }
        }
    }
}
