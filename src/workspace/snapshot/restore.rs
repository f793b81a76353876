//! Writes a set of changes to disk. A file is overwritten or removed only if it is still in its expected old state.
//!
//! On a disk that ignores case, a path may find a file whose stored name is spelled differently. Such a path counts as
//! absent here, and is never written through.

use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet},
    fs::{self, File, Permissions},
    io,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};

use super::{
    blob_id::BlobId,
    blob_store::BlobStore,
    changes::{Change, Changes},
    path_state::{PathState, RelativePath},
    scan,
};
use crate::{
    error::{Error, Result},
    sys::{
        atomic_write::AtomicWriter,
        path_spelling::{self, ListingCache, SpellingMatch},
        paths, store,
    },
};

/// The name that chime 0.1 gave its temporary files. A leftover one would stop its folder from being removed.
const LEGACY_DRAFT_NAME: &str = ".chime-restore.tmp";

/// A set of changes to check against, or write to, the project at `root`.
pub struct Restore<'a> {
    root: &'a Path,
    blobs: &'a BlobStore,
    changes: &'a Changes,
    listings: RefCell<ListingCache>,
}

impl<'a> Restore<'a> {
    pub fn new(root: &'a Path, blobs: &'a BlobStore, changes: &'a Changes) -> Self {
        Self { root, blobs, changes, listings: RefCell::default() }
    }

    fn absolute(&self, path: &RelativePath) -> PathBuf {
        self.root.join(path.as_path())
    }

    fn io_error(&self, path: &RelativePath, cause: &io::Error) -> Error {
        Error::io("restore", &self.absolute(path), cause)
    }

    /// Returns a path's state on disk, or `None` if no snapshot could hold it, as for an unreadable or very large file.
    pub fn current_state(&self, path: &RelativePath) -> Option<PathState> {
        let absolute = self.absolute(path);
        let metadata = match absolute.symlink_metadata() {
            Ok(metadata) => metadata,
            Err(cause) if paths::is_absent_error(&cause) => return Some(PathState::Absent),
            Err(_) => return None,
        };
        if self.is_behind_link(path) || self.spelling(path) != SpellingMatch::Exact {
            return Some(PathState::Absent);
        }
        if metadata.is_dir() {
            return Some(scan::folder_state(&metadata));
        }
        match scan::read_content(&absolute, &metadata) {
            Ok(bytes) => Some(scan::file_state(&metadata, BlobId::of(&bytes)?)),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Some(PathState::Absent),
            Err(_) => None,
        }
    }

    fn is_currently_folder(&self, path: &RelativePath) -> bool {
        self.current_state(path).is_some_and(PathState::is_folder)
    }

    /// Returns whether one of the folders above `path` is a symbolic link.
    fn is_behind_link(&self, path: &RelativePath) -> bool {
        self.absolute(path).parent().is_none_or(|folder| paths::resolve_symlinks(folder) != folder)
    }

    /// Compares each part of `path` with the name that is stored on disk, and returns the first mismatch.
    fn spelling(&self, path: &RelativePath) -> SpellingMatch {
        path.parents_then_self()
            .filter(|part| !part.0.is_empty())
            .map(|part| self.listings.borrow_mut().check_spelling(&self.absolute(&part)))
            .find(|listed| *listed != SpellingMatch::Exact)
            .unwrap_or(SpellingMatch::Exact)
    }

    /// Returns whether `path` finds a file whose stored name is spelled differently.
    fn is_other_spelling(&self, path: &RelativePath) -> bool {
        self.spelling(path) == SpellingMatch::Different
    }

    /// Returns whether writing at `path` would hit a differently spelled file or folder that these changes keep.
    fn is_taken_by_other_spelling(&self, path: &RelativePath) -> bool {
        let other_spelling_remains = |part: RelativePath| {
            let absolute = self.absolute(&part);
            if absolute.symlink_metadata().is_err() || !self.is_other_spelling(&part) {
                return false;
            }
            let stored = path_spelling::stored_path(&absolute);
            let Ok(stored) = stored.strip_prefix(self.root) else { return true };
            self.changes.0.get(&RelativePath::of(stored)).is_none_or(|change| change.after != PathState::Absent)
        };
        !self.is_behind_link(path)
            && self.is_other_spelling(path)
            && path.parents_then_self().any(other_spelling_remains)
    }

    /// Returns the paths at which the restore would destroy something that no snapshot holds.
    pub fn conflicts(&self) -> Vec<String> {
        let conflicts = self.changes.0.iter().filter(|(path, change)| self.is_conflict(path, change));
        conflicts.map(|(path, _)| path.text()).collect()
    }

    fn is_conflict(&self, path: &RelativePath, change: &Change) -> bool {
        let Some(current) = self.current_state(path) else { return true };
        // A folder counts as expected whatever its mode is.
        let is_expected = [change.before, change.after].contains(&current)
            || (current.is_folder() && (change.before.is_folder() || change.after.is_folder()));
        if !is_expected {
            return true;
        }
        if change.after == PathState::Absent {
            return false;
        }
        let replaces_folder_with_file = current.is_folder() && change.after.blob().is_some();
        self.is_taken_by_other_spelling(path)
            || path.parents().any(|parent| self.cannot_be_folder(&parent))
            || (replaces_folder_with_file && self.has_unrelated_children(path))
    }

    /// Returns whether these changes leave no folder at `path`, or leave something else there untouched.
    fn cannot_be_folder(&self, path: &RelativePath) -> bool {
        match self.changes.0.get(path) {
            Some(change) => !change.after.is_folder(),
            None => self.absolute(path).symlink_metadata().is_ok_and(|metadata| !metadata.is_dir()),
        }
    }

    /// Returns whether `folder` holds anything that these changes do not cover.
    fn has_unrelated_children(&self, folder: &RelativePath) -> bool {
        let mut children = self.absolute(folder).read_dir().into_iter().flatten().flatten();
        children.any(|child| !self.changes.0.contains_key(&RelativePath::of(&folder.as_path().join(child.file_name()))))
    }

    /// Verifies every blob of the changes, and syncs them. The old contents are needed too, for a rollback or a redo.
    pub fn verify_and_sync_blobs(&self) -> Result<()> {
        for (path, change) in &self.changes.0 {
            for blob in change.blobs() {
                self.blobs.read(blob, &path.text())?;
            }
        }
        self.blobs.sync(self.changes.blobs())
    }

    /// Returns the changes that are not yet on disk. A rollback of this restore may touch only these.
    pub fn pending_changes(&self) -> Changes {
        let pending = self.changes.0.iter().filter(|(path, change)| self.current_state(path) != Some(change.after));
        Changes(pending.map(|(path, change)| (path.clone(), *change)).collect())
    }

    /// Returns the outermost folders that were to be removed, but that remain because they still hold files.
    pub fn unremoved_folders(&self) -> Vec<String> {
        let changes = &self.changes.0;
        let was_to_be_removed = |path: &RelativePath| {
            changes.get(path).is_some_and(|change| change.before.is_folder() && change.after == PathState::Absent)
        };
        changes
            .keys()
            .filter(|path| was_to_be_removed(path) && !path.parents().any(|parent| was_to_be_removed(&parent)))
            .filter(|path| self.is_currently_folder(path))
            .map(RelativePath::text)
            .collect()
    }

    /// Writes the changes. It is safe to run again after a kill. Returns the paths that it skipped because somebody
    /// else has changed them.
    pub fn run(&self) -> Result<Vec<String>> {
        let mut folder_modes = self.make_folders_writable();
        let skipped = match self.write_changes() {
            Ok(skipped) => skipped,
            Err(error) => {
                let _ = self.set_folder_modes(&folder_modes);
                return Err(error);
            }
        };
        for (path, change) in &self.changes.0 {
            if let PathState::Folder { mode } = change.after {
                folder_modes.insert(path.clone(), mode);
            }
        }
        self.set_folder_modes(&folder_modes)?;
        Ok(skipped)
    }

    fn set_mode(&self, path: &RelativePath, mode: u32) -> io::Result<()> {
        fs::set_permissions(self.absolute(path), Permissions::from_mode(mode))
    }

    /// Gives the owner full access to the root and to every folder above a changed path. Returns the old mode of each
    /// folder that it changed.
    fn make_folders_writable(&self) -> BTreeMap<RelativePath, u32> {
        let root = RelativePath(Vec::new());
        let folders: BTreeSet<RelativePath> =
            self.changes.0.keys().flat_map(RelativePath::parents).chain([root]).collect();
        let mut old_modes = BTreeMap::new();
        for folder in folders {
            if let Some(PathState::Folder { mode }) = self.current_state(&folder)
                && mode & 0o700 != 0o700
                && self.set_mode(&folder, mode | 0o700).is_ok()
            {
                old_modes.insert(folder, mode);
            }
        }
        old_modes
    }

    /// Sets the modes of folders. Inner folders come first, because an outer folder's mode may deny access to them.
    fn set_folder_modes(&self, modes: &BTreeMap<RelativePath, u32>) -> Result<()> {
        for (folder, mode) in modes.iter().rev() {
            if self.is_currently_folder(folder) {
                self.set_mode(folder, *mode).map_err(|cause| self.io_error(folder, &cause))?;
            }
        }
        Ok(())
    }

    /// Removes old paths, writes new ones, and then syncs the folders that hold them. Returns the skipped paths.
    fn write_changes(&self) -> Result<Vec<String>> {
        let parent_of = |path: &RelativePath| self.root.join(path.as_path().parent().unwrap_or(path.as_path()));
        let folders: BTreeSet<PathBuf> = self.changes.0.keys().map(parent_of).collect();
        let drafts = AtomicWriter::in_folders(folders.iter().map(PathBuf::as_path).chain([self.root]))?;

        self.remove_old_paths()?;
        let skipped = self.write_new_paths(&drafts)?;

        let mut folders_to_sync: Vec<PathBuf> = folders
            .into_iter()
            .filter(|folder| folder != self.root && folder.is_dir() && File::open(folder).is_ok())
            .collect();
        folders_to_sync.push(self.root.to_owned());
        store::sync_under(self.root, &folders_to_sync)?;
        Ok(skipped)
    }

    /// Removes each path that must disappear, or must change between a folder and a file. Children come first.
    fn remove_old_paths(&self) -> Result<()> {
        for (path, change) in self.changes.0.iter().rev() {
            if self.is_behind_link(path) {
                continue;
            }
            let absolute = self.absolute(path);
            let _ = fs::remove_file(absolute.with_file_name(LEGACY_DRAFT_NAME));

            let removes_folder = change.before.is_folder() && !change.after.is_folder();
            let removes_file = change.before.blob().is_some() && change.after.blob().is_none();
            if removes_folder && !self.is_other_spelling(path) {
                // This fails for a folder that holds ignored or newer files, and such a folder should stay.
                let _ = fs::remove_dir(&absolute);
            } else if removes_file && self.current_state(path) == Some(change.before) {
                fs::remove_file(&absolute).map_err(|cause| self.io_error(path, &cause))?;
            }
            if absolute.symlink_metadata().is_err() {
                self.listings.borrow_mut().remove(&absolute);
            }
        }
        Ok(())
    }

    /// Creates or replaces each path that is not yet in its new state. Parents come first. Returns the skipped paths.
    fn write_new_paths(&self, drafts: &AtomicWriter) -> Result<Vec<String>> {
        let mut skipped = Vec::new();
        for (path, &Change { before, after }) in &self.changes.0 {
            let current = self.current_state(path);
            // An existing folder either gets its mode later, or stays because it could not be removed.
            let keeps_folder = current.is_some_and(PathState::is_folder) && after.blob().is_none();
            if current == Some(after) || keeps_folder {
                continue;
            }

            let was_removed_to_make_room =
                current == Some(PathState::Absent) && before.is_folder() != after.is_folder();
            let may_write = current == Some(before) || was_removed_to_make_room;
            if after == PathState::Absent {
                skipped.push(path.text());
            } else if after.is_folder() && self.is_other_spelling(path) && !self.is_taken_by_other_spelling(path) {
                self.respell_folder(path).map_err(|cause| self.io_error(path, &cause))?;
            } else if !self.is_other_spelling(path) && may_write && !self.is_behind_link(path) {
                self.write_path(path, after, drafts)?;
            } else {
                skipped.push(path.text());
            }
        }
        Ok(skipped)
    }

    fn write_path(&self, path: &RelativePath, state: PathState, drafts: &AtomicWriter) -> Result<()> {
        let bytes = match state.blob() {
            Some(blob) => self.blobs.read(blob, &path.text())?,
            None => Vec::new(),
        };
        let absolute = self.absolute(path);
        write_state(&absolute, state, &bytes, drafts).map_err(|cause| self.io_error(path, &cause))?;
        self.listings.borrow_mut().add(&absolute);
        Ok(())
    }

    /// Renames a folder whose name differs only in case. It could not be removed, because it holds ignored files.
    fn respell_folder(&self, path: &RelativePath) -> io::Result<()> {
        let absolute = self.absolute(path);
        let stored = path_spelling::other_spelling(&absolute).unwrap_or_else(|| absolute.clone());
        fs::rename(&stored, &absolute)?;
        self.listings.replace(ListingCache::default());
        Ok(())
    }
}

/// Writes a file, link or folder at `path`, and creates any missing folders above it.
fn write_state(path: &Path, state: PathState, bytes: &[u8], drafts: &AtomicWriter) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    match state {
        PathState::File { mode, .. } => {
            drafts.write_file(path, bytes, 0o600, |draft| draft.set_permissions(Permissions::from_mode(mode)))
        }
        PathState::Link { .. } => drafts.write_symlink(path, bytes),
        PathState::Folder { .. } | PathState::Absent => fs::create_dir(path),
    }
}
