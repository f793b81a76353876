//! Holds the changes that were made in a private copy, and merges them with the project's own later changes.

use std::{
    collections::BTreeSet,
    path::{Component, Path, PathBuf},
};

use super::{
    blob_id::BlobId,
    blob_store::BlobStore,
    changes::{Change, Changes},
    path_state::{PathState, RelativePath},
    restore::Restore,
    scan,
    tree::Difference,
};
use crate::{
    error::{Code, Error, Result},
    sys::libgit,
};

/// The number of bytes at the start of a file in which git looks for a NUL to decide that the file is binary.
const GIT_BINARY_PROBE_BYTES: usize = 8000;

/// The changes that were made in a private copy.
pub struct Patch {
    changes: Changes,
    /// The paths that changed but that the patch cannot hold, such as files that are too large or unreadable.
    unrecorded: Vec<RelativePath>,
    /// The copy's shadow repository, which holds the blobs of `changes`.
    repository: PathBuf,
}

impl Patch {
    pub(super) fn new(difference: Difference, repository: PathBuf) -> Self {
        let Difference { changes, mut unrecorded } = difference;
        // A precious path is reported although git ignores it, but ignored paths are not part of a patch.
        unrecorded.retain(|path| !path.is_precious());
        Self { changes: Changes(changes), unrecorded, repository }
    }

    /// Returns every changed file, sorted, including those that the patch cannot hold.
    pub fn files(&self) -> Vec<String> {
        let paths = self.changes.files().map(|(path, _)| path).chain(&self.unrecorded);
        let files: BTreeSet<String> = paths.map(RelativePath::text).collect();
        files.into_iter().collect()
    }

    /// Returns the files and links that the patch holds.
    pub fn file_paths(&self) -> impl Iterator<Item = &Path> {
        self.changes.files().map(|(path, _)| path.as_path())
    }

    /// Returns every path that the patch holds, including folders.
    pub fn all_paths(&self) -> impl Iterator<Item = &RelativePath> {
        self.changes.0.keys()
    }

    /// Returns the changed files that the patch cannot hold.
    pub fn unrecorded_files(&self) -> Vec<String> {
        self.unrecorded.iter().map(RelativePath::text).collect()
    }

    /// Returns the files whose old or new content is not UTF-8, but which git would still treat as text.
    pub fn non_utf8_text_files(&self) -> Result<Vec<&Path>> {
        let blobs = BlobStore::open(&self.repository)?;
        let mut files = Vec::new();
        for (path, change) in self.changes.files() {
            let versions = change.blobs().map(|blob| blobs.read(blob, &path.text())).collect::<Result<Vec<_>>>()?;
            let is_utf8 = versions.iter().all(|bytes| str::from_utf8(bytes).is_ok());
            let is_binary =
                versions.iter().any(|bytes| bytes.iter().take(GIT_BINARY_PROBE_BYTES).any(|byte| *byte == 0));
            if !is_utf8 && !is_binary {
                files.push(path.as_path());
            }
        }
        Ok(files)
    }

    /// Returns the patch without `files`, which are relative to the root. Fails if one of them is not in the patch.
    pub fn without(mut self, files: &[PathBuf]) -> Result<Self> {
        for file in files {
            let normalized: PathBuf = file.components().filter(|part| *part != Component::CurDir).collect();
            let path = RelativePath::of(&normalized);
            if self.changes.0.remove(&path).is_none() && !self.unrecorded.contains(&path) {
                let known_files = self.files();
                let known_files = known_files.iter().map(String::as_str);
                let hint = "name one from the root";
                return Err(Error::unknown(Code::Usage, "file of the patch", &path.text(), known_files, hint));
            }
            self.unrecorded.retain(|other| *other != path);
        }
        Ok(self)
    }

    /// Returns the patch in the format that `git apply` accepts.
    pub fn to_git_patch(&self) -> Result<Vec<u8>> {
        BlobStore::open(&self.repository)?.git_patch(&self.changes)
    }

    /// Returns the same changes on top of the files that are in `root` at present. If some cannot be merged, or are not
    /// held by the patch, returns `Ok(Err(_))` with their paths.
    pub fn rebased(&self, root: &Path) -> Result<Result<Self, Vec<String>>> {
        let blobs = BlobStore::open(&self.repository)?;
        let original = Restore::new(root, &blobs, &self.changes);
        let mut changes = self.changes.clone();
        // A change that cannot be merged stays as it is, and is then reported as a conflict.
        for (path, change) in &mut changes.0 {
            let Some(current) = original.current_state(path) else { continue };
            if current == change.after {
                change.before = current;
            } else if current != change.before
                && let Some(merged) = merge_file(root, path, *change, current, &blobs)?
            {
                *change = merged;
            }
        }
        changes.0.retain(|_, change| change.before != change.after);

        let mut conflicts = Restore::new(root, &blobs, &changes).conflicts();
        conflicts.extend(self.unrecorded.iter().map(RelativePath::text));
        if !conflicts.is_empty() {
            return Ok(Err(conflicts));
        }
        Ok(Ok(Self { changes, unrecorded: Vec::new(), repository: self.repository.clone() }))
    }

    /// Copies the old and new content of each file to the project's store, which outlasts the private copy, and returns
    /// the changes.
    pub(super) fn into_stored_changes(self, project_blobs: &BlobStore) -> Result<Changes> {
        let copy_blobs = BlobStore::open(&self.repository)?;
        for (path, change) in self.changes.files() {
            for blob in change.blobs() {
                project_blobs.write(&copy_blobs.read(blob, &path.text())?)?;
            }
        }
        Ok(self.changes)
    }
}

/// Merges a file that both the project ("ours") and the patch ("theirs") have changed. Returns the change from the
/// `current` state to the merged one, or `None` if they conflict or if any version is not a regular file.
fn merge_file(
    root: &Path,
    path: &RelativePath,
    change: Change,
    current: PathState,
    blobs: &BlobStore,
) -> Result<Option<Change>> {
    let PathState::File { blob: base, mode: base_mode } = change.before else { return Ok(None) };
    let PathState::File { blob: ours, mode: our_mode } = current else { return Ok(None) };
    let PathState::File { blob: theirs, mode: their_mode } = change.after else { return Ok(None) };

    let absolute = root.join(path.as_path());
    let Ok(metadata) = absolute.symlink_metadata() else { return Ok(None) };
    let Ok(our_bytes) = scan::read_content(&absolute, &metadata) else { return Ok(None) };
    blobs.write(&our_bytes)?;

    let merged = if base == ours || ours == theirs {
        Some(theirs)
    } else if base == theirs {
        Some(ours)
    } else {
        merge_lines(base, ours, theirs, &path.text(), blobs)?
    };
    let mode = if their_mode == base_mode { our_mode } else { their_mode };
    Ok(merged.map(|blob| Change { before: current, after: PathState::File { blob, mode } }))
}

/// Runs a three-way merge of text, and stores the result. Returns `None` if the changes conflict or are not text.
fn merge_lines(
    base: BlobId,
    ours: BlobId,
    theirs: BlobId,
    file_name: &str,
    blobs: &BlobStore,
) -> Result<Option<BlobId>> {
    let base = blobs.read(base, file_name)?;
    let ours = blobs.read(ours, file_name)?;
    let theirs = blobs.read(theirs, file_name)?;
    libgit::merge_texts(&base, &ours, &theirs).map(|merged| blobs.write(&merged)).transpose()
}
