//! Protects the names in a project that no command may change: `.git`, `.chime*`, `.agents`, `.claude` and `.mcp.json`.
//!
//! The sandbox makes the existing paths read-only. A mount cannot stop a command from creating such a name, so new
//! names are moved away after the command ends.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    os::unix::fs::{MetadataExt, PermissionsExt, symlink},
    path::{Path, PathBuf},
};

use ignore::{WalkBuilder, WalkState};
use parking_lot::Mutex;

use crate::{
    config::{PathPolicy, Settings, is_read_only_name},
    error::{Error, Result},
    project::git,
    sys::{paths, random, store},
};

/// Protected paths, each with its target if it is a symbolic link.
type ProtectedEntries = BTreeMap<PathBuf, Option<PathBuf>>;

/// A project's protected paths, as they were before a command ran.
pub struct ProtectedPaths {
    root: PathBuf,
    /// The paths to make read-only, with symbolic links resolved. None of them lies inside another.
    pub read_only: Vec<PathBuf>,
    /// The root and its submodules, where git and chime read settings without being asked to.
    watched_folders: Vec<PathBuf>,
    /// The protected entries of `watched_folders`.
    entries_before: ProtectedEntries,
}

/// Lists the protected names directly inside `folders`. Skips a folder whose path has a symbolic link.
fn protected_entries(folders: &[PathBuf]) -> ProtectedEntries {
    folders
        .iter()
        .filter(|folder| paths::resolve_symlinks(folder) == **folder)
        .flat_map(|folder| folder.read_dir().into_iter().flatten().flatten())
        .filter(|child| is_read_only_name(&child.file_name()))
        .map(|child| (child.path(), fs::read_link(child.path()).ok()))
        .collect()
}

/// Finds protected names at any depth, such as in nested repositories and a monorepo's packages. An ignored folder is
/// not entered, but a `.git` directly inside it is found, because the folder may be a clone.
fn find_nested(root: &Path) -> Vec<PathBuf> {
    let found = Mutex::new(Vec::new());
    let mut walk = WalkBuilder::new(root);
    walk.hidden(false).ignore(false).parents(false).require_git(false).current_dir(root);
    walk.build_parallel().run(|| {
        Box::new(|entry| {
            let Ok(entry) = entry else { return WalkState::Continue };
            if !entry.file_type().is_some_and(|kind| kind.is_dir()) {
                return WalkState::Continue;
            }
            if entry.depth() > 0 && is_read_only_name(entry.file_name()) {
                return WalkState::Skip;
            }
            let paths = find_in_folder(entry.path());
            found.lock().extend(paths);
            WalkState::Continue
        })
    });
    found.into_inner()
}

/// Returns the protected names in `folder`, and the `.git` of each of its subfolders.
fn find_in_folder(folder: &Path) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for child in folder.read_dir().into_iter().flatten().flatten() {
        if is_read_only_name(&child.file_name()) {
            paths.push(child.path());
        } else if child.file_type().is_ok_and(|kind| kind.is_dir()) {
            let git_path = child.path().join(".git");
            if git_path.exists() {
                paths.push(git_path);
            }
        }
    }
    paths
}

impl ProtectedPaths {
    /// Finds the project's protected paths. Call this before the command runs.
    pub fn scan(path_policy: &PathPolicy) -> Self {
        let root = path_policy.root.as_path();
        let mut watched_folders = vec![root.to_owned()];
        watched_folders.extend(git::submodule_folders(root));
        let entries_before = protected_entries(&watched_folders);

        let mut read_only: Vec<PathBuf> = find_nested(root)
            .into_iter()
            .chain(entries_before.keys().cloned())
            .chain(path_policy.read_only_folders().cloned())
            .filter_map(|path| path.canonicalize().ok())
            .filter(|path| path.starts_with(root) && path != root)
            .collect();
        read_only.sort();
        read_only.dedup_by(|inner, outer| inner.starts_with(outer));
        Self { root: root.to_owned(), read_only, watched_folders, entries_before }
    }

    /// Sets aside each protected name that has appeared since the scan, and restores each protected link that has
    /// changed. Returns those paths, relative to the root.
    pub fn revert_changes(&self, settings: &Settings) -> Result<Vec<String>> {
        self.restore_owner_access();
        let entries_after = protected_entries(&self.watched_folders);

        let mut reverted = Vec::new();
        for (path, link_target) in &entries_after {
            if self.entries_before.get(path) != Some(link_target) {
                set_aside(path, settings)?;
                reverted.push(path);
            }
        }
        for (path, link_target) in &self.entries_before {
            if let Some(target) = link_target
                && entries_after.get(path) != Some(link_target)
            {
                symlink(target, path).map_err(|cause| Error::io("restore", path, &cause))?;
                reverted.push(path);
            }
        }
        reverted.dedup();
        Ok(reverted.into_iter().map(|path| paths::to_text(path.strip_prefix(&self.root).unwrap_or(path))).collect())
    }

    /// Gives the owner full access to the watched folders and their ancestors in the project. Otherwise a command could
    /// keep a protected name by locking chime out of its folder.
    fn restore_owner_access(&self) {
        let folders: BTreeSet<&Path> = self
            .watched_folders
            .iter()
            .flat_map(|folder| folder.ancestors())
            .filter(|folder| folder.starts_with(&self.root))
            .collect();
        for folder in folders {
            if paths::resolve_symlinks(folder) == folder
                && let Ok(metadata) = folder.metadata()
                && metadata.mode() & 0o700 != 0o700
            {
                let _ = fs::set_permissions(folder, fs::Permissions::from_mode(metadata.mode() | 0o700));
            }
        }
    }
}

/// Moves `path` to a new folder in `~/.chime/set-aside/`, or renames it in place if that fails.
fn set_aside(path: &Path, settings: &Settings) -> Result<()> {
    let folder = settings.data_path(&format!("set-aside/{}", &random::token()?[..12]))?;
    let destination = folder.join(path.file_name().unwrap_or_default());
    store::create_folder_for(&destination)?;
    // Moving a folder requires permission to write in it.
    if path.symlink_metadata().is_ok_and(|metadata| metadata.is_dir()) {
        let _ = fs::set_permissions(path, fs::Permissions::from_mode(0o700));
    }
    if fs::rename(path, &destination).is_ok() {
        return Ok(());
    }
    // A rename cannot cross file systems. Any other name makes the path just as harmless.
    let sibling = path.with_file_name(format!("set-aside-{}", paths::file_name(&folder)));
    fs::rename(path, sibling).map_err(|cause| Error::io("move", path, &cause))
}
