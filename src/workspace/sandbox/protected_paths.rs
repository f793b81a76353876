//! The names in a project that no command may change. A mount can lock one that exists, but cannot forbid making one.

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

pub struct ProtectedPaths<'a> {
    root: &'a Path,
    /// Without symbolic links.
    pub read_only: Vec<PathBuf>,
    /// The root and its submodules: where git and chime look for settings unasked.
    watched: Vec<PathBuf>,
    /// With the target of each that is a link.
    before: BTreeMap<PathBuf, Option<PathBuf>>,
}

fn names_in(folders: &[PathBuf]) -> BTreeMap<PathBuf, Option<PathBuf>> {
    let children = folders
        .iter()
        .filter(|folder| paths::resolve_symlinks(folder) == **folder)
        .flat_map(|folder| folder.read_dir().into_iter().flatten().flatten());
    children
        .filter(|child| is_read_only_name(&child.file_name()))
        .map(|child| (child.path(), fs::read_link(child.path()).ok()))
        .collect()
}

/// In nested repositories and a monorepo's parts, and directly in an ignored folder, which may be a clone.
fn nested(root: &Path) -> Vec<PathBuf> {
    let found = Mutex::new(Vec::new());
    WalkBuilder::new(root)
        .hidden(false)
        .ignore(false)
        .parents(false)
        .require_git(false)
        .current_dir(root)
        .build_parallel()
        .run(|| {
            Box::new(|entry| {
                let Some(entry) = entry.ok().filter(|entry| entry.file_type().is_some_and(|kind| kind.is_dir())) else {
                    return WalkState::Continue;
                };
                if entry.depth() > 0 && is_read_only_name(entry.file_name()) {
                    return WalkState::Skip;
                }
                let mut here = Vec::new();
                for child in entry.path().read_dir().into_iter().flatten().flatten() {
                    if is_read_only_name(&child.file_name()) {
                        here.push(child.path());
                    } else if child.file_type().is_ok_and(|kind| kind.is_dir()) {
                        here.extend(Some(child.path().join(".git")).filter(|git| git.exists()));
                    }
                }
                found.lock().extend(here);
                WalkState::Continue
            })
        });
    found.into_inner()
}

impl<'a> ProtectedPaths<'a> {
    pub fn post(bounds: &'a PathPolicy) -> Self {
        let root = bounds.root.as_path();
        let watched: Vec<PathBuf> = [root.to_owned()].into_iter().chain(git::submodule_folders(root)).collect();
        let before = names_in(&watched);
        let all = nested(root).into_iter().chain(before.keys().cloned()).chain(bounds.git_folders.clone());
        let mut read_only: Vec<PathBuf> = all
            .filter_map(|path| path.canonicalize().ok())
            .filter(|path| path.starts_with(root) && path != root)
            .collect();
        read_only.sort();
        read_only.dedup_by(|inner, outer| inner.starts_with(outer));
        Self { root, read_only, watched, before }
    }

    /// Moves what has appeared to `~/.chime/set-aside/`, and puts back a link that was changed.
    pub fn sweep(&self, settings: &Settings) -> Result<Vec<String>> {
        // Else a command could keep its file by locking chime out of the folder.
        let folders = BTreeSet::from_iter(
            self.watched.iter().flat_map(|folder| folder.ancestors()).filter(|it| it.starts_with(self.root)),
        );
        for folder in folders.into_iter().filter(|folder| paths::resolve_symlinks(folder) == *folder) {
            if let Some(mode) = folder.metadata().ok().map(|it| it.mode()).filter(|mode| mode & 0o700 != 0o700) {
                let _ = fs::set_permissions(folder, fs::Permissions::from_mode(mode | 0o700));
            }
        }
        let now = names_in(&self.watched);
        let mut names = Vec::new();
        for (path, _) in now.iter().filter(|(path, link)| self.before.get(*path) != Some(link)) {
            let shelf = settings
                .data_path(&format!("set-aside/{}", &random::token()?[..12]))?
                .join(path.file_name().unwrap_or_default());
            store::create_folder_for(&shelf)?;
            // Moving a folder takes the right to write in it.
            if path.symlink_metadata().is_ok_and(|it| it.is_dir()) {
                let _ = fs::set_permissions(path, fs::Permissions::from_mode(0o700));
            }
            // Across file systems a new name beside it takes its power away just as well.
            let beside = || {
                fs::rename(
                    path,
                    path.with_file_name(format!("set-aside-{}", paths::name(shelf.parent().unwrap_or(&shelf)))),
                )
            };
            fs::rename(path, &shelf).or_else(|_| beside()).map_err(|cause| Error::io("move", path, &cause))?;
            names.push(path);
        }
        for (path, target) in self.before.iter().filter(|(path, link)| now.get(*path) != Some(link)) {
            if let Some(target) = target {
                symlink(target, path).map_err(|cause| Error::io("restore", path, &cause))?;
                names.push(path);
            }
        }
        names.dedup();
        Ok(names.into_iter().map(|path| paths::text(path.strip_prefix(self.root).unwrap_or(path))).collect())
    }
}
