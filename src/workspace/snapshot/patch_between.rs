//! Builds a patch from two folders that hold the old and the new version of some files.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs::Metadata,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};

use super::{
    blob_store::BlobStore,
    changes::Change,
    patch::Patch,
    path_state::{PathState, RelativePath},
    scan,
    tree::Difference,
};
use crate::{
    error::{Error, Result},
    project::git::patching::Versions,
    sys::paths,
};

const OWNER_MAY_EXECUTE: u32 = 0o100;

impl Patch {
    /// Returns the patch from one version to the other, for the project at `root`. Its blobs are kept in `repository`.
    pub fn between(versions: &Versions, root: &Path, repository: PathBuf) -> Result<Self> {
        let blobs = BlobStore::open(&repository)?;
        let paths: BTreeSet<RelativePath> = versions
            .files
            .iter()
            .flat_map(|file| RelativePath::of(file).parents_then_self().collect::<Vec<_>>())
            .collect();

        let mut changes = BTreeMap::new();
        // The files in a folder come before the folder itself, which goes only if they all do.
        for path in paths.into_iter().rev() {
            let mut before = state_in(&versions.before, &path, &blobs)?;
            let mut after = state_in(&versions.after, &path, &blobs)?;
            if let Some(present) = metadata_in(root, &path) {
                if present.is_dir()
                    && (after.is_folder() || (after == PathState::Absent && keeps_files(root, &path, &changes)?))
                {
                    if before.blob().is_none() {
                        continue;
                    }
                } else {
                    adopt_mode(&mut before, &mut after, &present);
                }
            }
            if before != after && !(before.is_folder() && after.is_folder()) {
                changes.insert(path, Change { before, after });
            }
        }
        Ok(Self::new(Difference { changes, unrecorded: Vec::new() }, repository))
    }
}

/// Looks at a path without following a link at any of its steps.
fn metadata_in(folder: &Path, path: &RelativePath) -> Option<Metadata> {
    let metadata = |path: &RelativePath| folder.join(path.as_path()).symlink_metadata().ok();
    metadata(path).filter(|_| path.parents().all(|parent| metadata(&parent).is_some_and(|found| found.is_dir())))
}

fn state_in(folder: &Path, path: &RelativePath, blobs: &BlobStore) -> Result<PathState> {
    let Some(metadata) = metadata_in(folder, path) else { return Ok(PathState::Absent) };
    if metadata.is_dir() {
        return Ok(scan::folder_state(&metadata));
    }
    let file = folder.join(path.as_path());
    let content = scan::read_content(&file, &metadata).map_err(|cause| Error::io("read", &file, &cause))?;
    Ok(scan::file_state(&metadata, blobs.write(&content)?))
}

/// Returns whether a folder of the project holds anything that `changes` does not delete.
fn keeps_files(root: &Path, folder: &RelativePath, changes: &BTreeMap<RelativePath, Change>) -> Result<bool> {
    let is_deleted = |child: &PathBuf| {
        let change = child.strip_prefix(root).ok().and_then(|path| changes.get(&RelativePath::of(path)));
        change.is_some_and(|change| change.after == PathState::Absent)
    };
    Ok(!paths::sorted_children(&root.join(folder.as_path()))?.iter().all(is_deleted))
}

/// Gives the states the permissions that the project's file has, since git records only whether it is executable.
fn adopt_mode(before: &mut PathState, after: &mut PathState, present: &Metadata) {
    if before.is_folder() && present.is_dir() {
        *before = scan::folder_state(present);
    }
    let present_mode = present.permissions().mode() & 0o7777;
    for state in [before, after] {
        if let PathState::File { mode, .. } = state
            && present.is_file()
            && (*mode ^ present_mode) & OWNER_MAY_EXECUTE == 0
        {
            *mode = present_mode;
        }
    }
}
