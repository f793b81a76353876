//! Creates, syncs and removes folders. Other areas reach these functions through `store`.

use std::{
    collections::BTreeSet,
    fs::{self, DirBuilder, File, Permissions},
    os::unix::fs::{DirBuilderExt, PermissionsExt},
    path::{Path, PathBuf},
    time::Duration,
};

use rayon::prelude::*;

use super::paths;
use crate::error::{Error, Result};

const PRUNE_INTERVAL: Duration = Duration::from_secs(86_400);

/// Returns the folder that holds `path`. The root is its own parent.
pub fn parent(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// Creates the missing folders above `file`, accessible to their owner only.
pub fn create_folder_for(file: &Path) -> Result<()> {
    let folder = parent(file);
    DirBuilder::new().recursive(true).mode(0o700).create(folder).map_err(|cause| Error::io("create", folder, &cause))
}

/// Syncs the folder that holds `path`, so that a new, renamed or removed entry survives a power cut.
pub fn sync_folder_of(path: &Path) -> Result<()> {
    let folder = parent(path);
    File::open(folder).and_then(|opened| opened.sync_all()).map_err(|cause| Error::io("sync", folder, &cause))
}

/// Syncs these files and folders, and the folders above them up to `root`, so that they survive a power cut.
pub fn sync_under(root: &Path, paths: &[PathBuf]) -> Result<()> {
    if paths.is_empty() {
        return Ok(());
    }
    let to_error = |cause| Error::io("sync", root, &cause);
    let opened_root = File::open(root).map_err(to_error)?;
    // One call for the whole file system is far quicker than thousands of single ones.
    #[cfg(target_os = "linux")]
    if paths.len() > 200 {
        return rustix::fs::syncfs(&opened_root).map_err(|cause| to_error(cause.into()));
    }

    let paths_and_ancestors: BTreeSet<&Path> =
        paths.iter().flat_map(|path| path.ancestors().take_while(|ancestor| *ancestor != root)).collect();
    paths_and_ancestors.par_iter().try_for_each(|path| {
        let synced = File::open(path).and_then(|file| Ok(rustix::fs::fsync(file)?));
        synced.map_err(|cause| Error::io("sync", path, &cause))
    })?;
    // On macOS only `sync_all` flushes the drive's own cache. It is slow, so it is called once.
    opened_root.sync_all().map_err(to_error)
}

/// Removes each folder in `root` that `may_remove` accepts, if neither it nor any of its entries has changed within
/// `max_age`. Does nothing if `root` was pruned within the last day.
pub fn prune_unused(root: &Path, max_age: Duration, may_remove: impl Fn(&Path) -> bool) {
    let marker = root.join("pruned");
    if was_modified_within(&marker, PRUNE_INTERVAL) || File::create(&marker).is_err() {
        return;
    }
    for folder in paths::readable_children(root) {
        if !folder.is_dir() || was_modified_within(&folder, max_age) {
            continue;
        }
        let has_recent_entry = paths::readable_children(&folder).any(|child| was_modified_within(&child, max_age));
        if !has_recent_entry && may_remove(&folder) {
            remove_tree(&folder);
        }
    }
}

fn was_modified_within(path: &Path, period: Duration) -> bool {
    let modified = path.symlink_metadata().and_then(|metadata| metadata.modified());
    modified.is_ok_and(|time| time.elapsed().unwrap_or_default() < period)
}

/// Removes as much of a folder as it can. First makes each subfolder writable, because Go makes its cache read-only.
pub fn remove_tree(root: &Path) {
    let mut pending = vec![root.to_owned()];
    while let Some(folder) = pending.pop() {
        let _ = fs::set_permissions(&folder, Permissions::from_mode(0o700));
        let Ok(entries) = folder.read_dir() else { continue };
        for entry in entries.flatten() {
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                pending.push(entry.path());
            }
        }
    }
    let _ = fs::remove_dir_all(root);
}
