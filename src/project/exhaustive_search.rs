//! Finds every repository that `status --at-risk` must examine. Unlike discovery, this search does not skip hidden or
//! dependency folders.

use std::{
    collections::{HashMap, HashSet},
    fs::DirEntry,
    io,
    path::{Path, PathBuf},
};

use rayon::prelude::*;

use super::git;
use crate::{
    error::{Error, Result},
    sys::{cancel::Cancel, paths},
};

/// The subfolders of a git folder that git itself manages. The worktrees and submodules in them are examined with their
/// repository.
const GIT_INTERNAL_FOLDERS: [&str; 7] = ["objects", "refs", "logs", "modules", "worktrees", "lfs", "rr-cache"];
/// The folders in which dotfile managers and editors keep repositories, relative to the home folder.
const DOTFILE_FOLDERS: [&str; 4] = [".config", ".local/share", ".local/share/yadm", ".config/vcsh/repo.d"];

#[derive(Default)]
pub struct SearchResult {
    pub repositories: Vec<PathBuf>,
    pub unreadable: Vec<(PathBuf, Error)>,
}

/// Returns whether `path` is a virtual file system, which holds none of the user's files and may be endless.
pub(super) fn is_system_folder(path: &Path) -> bool {
    ["/proc", "/sys", "/dev"].iter().any(|folder| path == Path::new(folder))
}

/// Finds the repositories at or under `root`, at any depth. Does not follow symbolic links.
pub fn repositories_under(root: &Path, cancel: &Cancel) -> Result<SearchResult> {
    let mut found = SearchResult::default();
    let mut level = vec![root.to_owned()];
    while !level.is_empty() {
        cancel.check()?;
        let listings: Vec<_> = level.into_par_iter().map(|folder| (scan_folder(&folder), folder)).collect();
        level = Vec::new();
        for (listing, folder) in listings {
            match listing {
                Ok((is_repository, subfolders)) => {
                    if is_repository {
                        found.repositories.push(folder);
                    }
                    level.extend(subfolders);
                }
                // A build may remove a folder while the search runs.
                Err(cause) if cause.kind() == io::ErrorKind::NotFound => {}
                Err(cause) => found.unreadable.push((folder.clone(), Error::io("read", &folder, &cause))),
            }
        }
    }

    let subordinates = subordinate_repositories(root, found.repositories.iter().map(PathBuf::as_path));
    found.repositories.retain(|path| !subordinates.contains(path));
    found.repositories.sort();
    Ok(found)
}

/// Returns whether the folder is a repository, and the subfolders that may hold other repositories.
fn scan_folder(folder: &Path) -> io::Result<(bool, Vec<PathBuf>)> {
    let children = folder.read_dir()?.collect::<io::Result<Vec<DirEntry>>>()?;
    let child = |name: &str| children.iter().find(|child| child.file_name() == name);

    // A folder that can be listed but not entered hides its files from git, so it counts as unreadable.
    if let Some(first) = children.first()
        && let Err(cause) = first.metadata()
        && !paths::is_absent_error(&cause)
    {
        return Err(cause);
    }

    // uv leaves an empty `.git` file in its cache to keep git out.
    let is_marker = |dot_git: &DirEntry| dot_git.metadata().is_ok_and(|file| file.is_file() && file.len() == 0);
    let is_work_tree = child(".git").is_some_and(|dot_git| !is_marker(dot_git));
    let is_git_folder =
        !is_work_tree && child("HEAD").is_some() && child("objects").is_some() && child("refs").is_some();

    let mut subfolders = Vec::new();
    for child in &children {
        let name = child.file_name();
        let is_git_internal =
            name == ".git" || (is_git_folder && GIT_INTERNAL_FOLDERS.iter().any(|internal| name == *internal));
        if child.file_type()?.is_dir() && !is_git_internal && !is_system_folder(&child.path()) {
            subfolders.push(child.path());
        }
    }
    Ok((is_work_tree || is_git_folder, subfolders))
}

/// Returns the repositories that are examined as part of another repository under `root`. These are submodules, git
/// folders that a work tree points to, and test fixtures whose files are tracked.
pub(super) fn subordinate_repositories<'a>(
    root: &Path,
    repositories: impl Iterator<Item = &'a Path> + Clone,
) -> HashSet<PathBuf> {
    let with_git_file = repositories.clone().filter(|path| path.join(".git").is_file());
    let pointed_to: HashSet<PathBuf> =
        with_git_file.filter_map(|path| git::git_dirs(path).into_iter().next()).collect();
    let mut submodules: HashMap<&Path, HashSet<PathBuf>> = HashMap::new();
    let mut tracked: HashMap<&Path, HashSet<Vec<u8>>> = HashMap::new();
    let mut subordinates = HashSet::new();

    for path in repositories.filter(|path| *path != root && !path.join(".git").is_dir()) {
        let outer = path.parent().and_then(git::enclosing_root).filter(|outer| outer.starts_with(root));
        let is_subordinate = outer.is_some_and(|outer| {
            if path.join(".git").is_file() {
                let folders =
                    submodules.entry(outer).or_insert_with(|| git::submodule_folders(outer).into_iter().collect());
                return folders.contains(path);
            }
            let head = path.strip_prefix(outer).unwrap_or(path).join("HEAD");
            let files = tracked.entry(outer).or_insert_with(|| git::tracked_paths(outer).into_iter().collect());
            files.contains(head.as_os_str().as_encoded_bytes())
        });
        if is_subordinate || pointed_to.contains(path) {
            subordinates.insert(path.to_owned());
        }
    }
    subordinates
}

/// The content of the home folder outside the folders that have been searched.
#[derive(Default)]
pub struct RestOfHome {
    /// Dotfile repositories in the usual places, and repositories directly in the home folder or in a folder that leads
    /// to a searched one.
    pub repositories: Vec<PathBuf>,
    /// The other files and folders beside those repositories, except hidden ones.
    pub loose: Vec<PathBuf>,
    pub unreadable: Vec<(PathBuf, Error)>,
}

impl RestOfHome {
    /// Lists a folder. Records a folder that cannot be read, and returns nothing for it.
    fn list(&mut self, folder: PathBuf) -> Vec<PathBuf> {
        match paths::sorted_children(&folder) {
            Ok(children) => children,
            Err(error) => {
                self.unreadable.push((folder, error));
                Vec::new()
            }
        }
    }
}

/// Lists what the home folder holds outside the `covered` folders.
///
/// The home folder is not searched recursively, since caches make that slow and macOS forbids reading parts of it.
pub fn rest_of_home(home: &Path, covered: &[PathBuf]) -> RestOfHome {
    let covered_ancestors: HashSet<&Path> = covered.iter().flat_map(|path| path.ancestors().skip(1)).collect();
    let covered: HashSet<&Path> = covered.iter().map(PathBuf::as_path).collect();
    let mut rest = RestOfHome::default();
    if home.ancestors().any(|ancestor| covered.contains(ancestor)) {
        return rest;
    }

    if git::is_repository(home) {
        rest.repositories.push(home.to_owned());
    }
    let mut pending = vec![home.to_owned()];
    while let Some(folder) = pending.pop() {
        for child in rest.list(folder) {
            if child.ends_with(".git") || covered.contains(&*paths::canonical_or_same(&child)) {
                continue;
            }
            if git::is_repository(&child) {
                rest.repositories.push(paths::canonical_or_same(&child));
            } else if covered_ancestors.contains(child.as_path()) {
                pending.push(child);
            } else if !paths::file_name(&child).starts_with('.') {
                rest.loose.push(child);
            }
        }
    }

    for folder in DOTFILE_FOLDERS {
        for child in rest.list(home.join(folder)) {
            if git::is_repository(&child) {
                rest.repositories.push(paths::canonical_or_same(&child));
            }
        }
    }
    rest.repositories.sort();
    rest.loose.sort();
    rest
}
