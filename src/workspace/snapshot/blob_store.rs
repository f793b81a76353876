//! Stores file contents in a shadow git repository. It holds raw bytes, so the user's git filters and settings never
//! affect them.

use std::{
    collections::HashSet,
    fs::{self, File},
    path::{Path, PathBuf},
};

use git2::{DiffFormat, DiffOptions, FileMode, Repository, RepositoryInitOptions, Tree, build::TreeUpdateBuilder};
use rustix::fs::AtFlags;

use super::{
    blob_id::BlobId,
    changes::{Change, Changes},
    path_state::PathState,
};
use crate::{
    error::{Code, Error, Result},
    sys::{
        file_stamp::{self, is_certainly_before},
        libgit, store,
    },
};

/// An open shadow repository.
pub struct BlobStore {
    repository: Repository,
    folder: PathBuf,
}

/// Returns the path of a blob's file within a repository's `objects`.
fn object_name(blob: BlobId) -> String {
    let mut name = blob.hex();
    name.insert(2, '/');
    name
}

fn object_file(repository: &Path, blob: BlobId) -> PathBuf {
    repository.join("objects").join(object_name(blob))
}

/// A repository's `objects`. It is held open, which spares the kernel most of the path when each blob is checked.
pub struct BlobFiles {
    folder: Option<File>,
}

impl BlobFiles {
    pub fn open(repository: &Path) -> Self {
        Self { folder: File::open(repository.join("objects")).ok() }
    }

    /// Returns whether a blob's file exists, is not empty, and has not changed since `time_ns`.
    pub fn is_unchanged_since(&self, blob: BlobId, time_ns: i64) -> bool {
        let Some(folder) = &self.folder else { return false };
        let Ok(stat) = rustix::fs::statat(folder, object_name(blob), AtFlags::empty()) else { return false };
        stat.st_size > 0 && is_certainly_before(file_stamp::changed_ns(&stat), time_ns)
    }
}

fn store_error(folder: &Path, reason: &str) -> Error {
    Error::new(
        Code::SnapshotFailed,
        format!("cannot use the snapshots in {}: {reason}", folder.display()),
        "check the disk, and that folder's permissions",
    )
}

fn create_repository(folder: &Path) -> Result<Repository, git2::Error> {
    // If chime was killed while it created the repository, these locks remain and would stop libgit2.
    for lock in ["config.lock", "HEAD.lock"] {
        let _ = fs::remove_file(folder.join(lock));
    }
    Repository::init_opts(folder, RepositoryInitOptions::new().bare(true).external_template(false))
}

impl BlobStore {
    /// Opens the repository in `folder`, and creates it if necessary.
    pub fn open(folder: &Path) -> Result<Self> {
        libgit::init();
        let repository = Repository::open_bare(folder)
            .or_else(|_| create_repository(folder))
            .map_err(|cause| store_error(folder, cause.message()))?;
        Ok(Self { repository, folder: folder.to_owned() })
    }

    /// Stores `bytes`. If the blob already exists, reads it back first and replaces it if it is damaged.
    pub fn write(&self, bytes: &[u8]) -> Result<BlobId> {
        let blob = BlobId::of(bytes).ok_or_else(|| store_error(&self.folder, "it is no SHA-1 repository"))?;
        let file = object_file(&self.folder, blob);
        if file.exists() {
            if self.read_unchecked(blob).is_some_and(|stored| stored == bytes) {
                return Ok(blob);
            }
            store::remove(&file)?;
        }
        self.repository.blob(bytes).map_err(|cause| store_error(&self.folder, cause.message()))?;
        Ok(blob)
    }

    fn read_unchecked(&self, blob: BlobId) -> Option<Vec<u8>> {
        let object = self.repository.find_blob(blob.to_oid().ok()?).ok()?;
        Some(object.content().to_vec())
    }

    /// Reads a blob and checks it against its id. `file_name` names the project's file in the error.
    pub fn read(&self, blob: BlobId, file_name: &str) -> Result<Vec<u8>> {
        match self.read_unchecked(blob) {
            Some(bytes) if BlobId::of(&bytes) == Some(blob) => Ok(bytes),
            _ => Err(Error::new(
                Code::SnapshotFailed,
                format!("the snapshot of {file_name} is missing or damaged"),
                "that turn cannot be restored",
            )),
        }
    }

    /// Returns `changes` as a patch in the format of `git diff --binary`.
    pub fn git_patch(&self, changes: &Changes) -> Result<Vec<u8>> {
        self.print_patch(changes).map_err(|cause| store_error(&self.folder, cause.message()))
    }

    fn print_patch(&self, changes: &Changes) -> Result<Vec<u8>, git2::Error> {
        let before = self.build_tree(changes, |change| change.before)?;
        let after = self.build_tree(changes, |change| change.after)?;
        let mut options = DiffOptions::new();
        options.show_binary(true).id_abbrev(40);
        let diff = self.repository.diff_tree_to_tree(Some(&before), Some(&after), Some(&mut options))?;

        let mut patch = Vec::new();
        diff.print(DiffFormat::Patch, |_, _, line| {
            // libgit2 leaves the leading sign out of a line's content.
            if matches!(line.origin(), '+' | '-' | ' ') {
                patch.push(line.origin() as u8);
            }
            patch.extend(line.content());
            true
        })?;
        Ok(patch)
    }

    /// Builds a git tree of the changed files, each in the state that `side` picks.
    fn build_tree(&self, changes: &Changes, side: fn(&Change) -> PathState) -> Result<Tree<'_>, git2::Error> {
        let mut update = TreeUpdateBuilder::new();
        for (path, change) in changes.files() {
            let (blob, mode) = match side(change) {
                PathState::File { blob, mode } if mode & 0o100 != 0 => (blob, FileMode::BlobExecutable),
                PathState::File { blob, .. } => (blob, FileMode::Blob),
                PathState::Link { blob } => (blob, FileMode::Link),
                PathState::Absent | PathState::Folder { .. } => continue,
            };
            update.upsert(path.as_path(), blob.to_oid()?, mode);
        }
        let empty = self.repository.find_tree(self.repository.treebuilder(None)?.write()?)?;
        self.repository.find_tree(update.create_updated(&self.repository, &empty)?)
    }

    /// Flushes blobs to disk, so that they survive a power cut. Call this before they may become the only copies.
    pub fn sync(&self, blobs: impl Iterator<Item = BlobId>) -> Result<()> {
        let files: Vec<PathBuf> = blobs.map(|blob| object_file(&self.folder, blob)).collect();
        store::sync_under(&self.folder, &files)
    }

    /// Deletes every object but the `needed` blobs. libgit2 has no `gc`, but it writes each object as a separate file.
    pub fn remove_all_except(&self, needed: &HashSet<BlobId>) {
        for bucket in self.folder.join("objects").read_dir().into_iter().flatten().flatten() {
            for file in bucket.path().read_dir().into_iter().flatten().flatten() {
                let blob = BlobId::parse(&format!("{}{}", bucket.file_name().display(), file.file_name().display()));
                if blob.is_some_and(|blob| !needed.contains(&blob)) {
                    let _ = fs::remove_file(file.path());
                }
            }
        }
    }
}
