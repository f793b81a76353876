//! Finds every repository whose loss `status --at-risk` must rule out. Unlike discovery, it passes over no folder.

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

/// The folders of a git folder in which git itself keeps things. Its worktrees and submodules are examined with it.
const GIT_FOLDERS: [&str; 7] = ["objects", "refs", "logs", "modules", "worktrees", "lfs", "rr-cache"];
/// Where dotfile managers and editors keep repositories, besides the home folder itself.
const DOTFILE_FOLDERS: [&str; 4] = [".config", ".local/share", ".local/share/yadm", ".config/vcsh/repo.d"];

#[derive(Default)]
pub struct Found {
    pub repositories: Vec<PathBuf>,
    pub unreadable: Vec<(PathBuf, Error)>,
}

/// These hold no files of the person's, and some of what they hold never ends.
pub(super) fn is_system_folder(path: &Path) -> bool {
    ["/proc", "/sys", "/dev"].iter().any(|folder| path == Path::new(folder))
}

/// The repositories at or under `top`, at any depth. It follows no symbolic link.
pub fn repositories_under(top: &Path, cancel: &Cancel) -> Result<Found> {
    let mut found = Found::default();
    let mut level = vec![top.to_owned()];
    while !level.is_empty() {
        cancel.check()?;
        let listings: Vec<_> = level.into_par_iter().map(|folder| (look_into(&folder), folder)).collect();
        level = Vec::new();
        for (listing, folder) in listings {
            match listing {
                Ok((is_repository, inner)) => {
                    found.repositories.extend(is_repository.then_some(folder));
                    level.extend(inner);
                }
                // A build may remove a folder while the search runs.
                Err(cause) if cause.kind() == io::ErrorKind::NotFound => {}
                Err(cause) => found.unreadable.push((folder.clone(), Error::io("read", &folder, &cause))),
            }
        }
    }
    let parts = parts_of_others(top, found.repositories.iter().map(PathBuf::as_path));
    found.repositories.retain(|path| !parts.contains(path));
    found.repositories.sort();
    Ok(found)
}

/// Whether the folder is a repository, and the folders in it that may hold others.
fn look_into(folder: &Path) -> io::Result<(bool, Vec<PathBuf>)> {
    let children = folder.read_dir()?.collect::<io::Result<Vec<DirEntry>>>()?;
    let child = |name: &str| children.iter().find(|child| child.file_name() == name);
    // A folder that can be listed and not entered hides its files from git.
    children
        .first()
        .map(DirEntry::metadata)
        .filter(|found| !found.as_ref().is_err_and(paths::means_absent))
        .transpose()?;
    // uv leaves an empty `.git` file in its cache, to keep git out.
    let is_marker = |dot_git: &DirEntry| dot_git.metadata().is_ok_and(|file| file.is_file() && file.len() == 0);
    let is_work_tree = child(".git").is_some_and(|dot_git| !is_marker(dot_git));
    let is_git_folder =
        !is_work_tree && child("HEAD").is_some() && child("objects").is_some() && child("refs").is_some();
    let mut inner = Vec::new();
    for child in &children {
        let name = child.file_name();
        let is_gits_own = name == ".git" || (is_git_folder && GIT_FOLDERS.iter().any(|own| name == *own));
        if child.file_type()?.is_dir() && !is_gits_own && !is_system_folder(&child.path()) {
            inner.push(child.path());
        }
    }
    Ok((is_work_tree || is_git_folder, inner))
}

/// Those of the repositories that are examined as part of another one under `top`: a submodule, a git folder that a
/// work tree points to, and a test fixture whose files are tracked.
pub(super) fn parts_of_others<'a>(
    top: &Path,
    repositories: impl Iterator<Item = &'a Path> + Clone,
) -> HashSet<PathBuf> {
    let with_git_file = repositories.clone().filter(|path| path.join(".git").is_file());
    let pointed_to: HashSet<PathBuf> = with_git_file.filter_map(|path| git::folders(path).into_iter().next()).collect();
    let mut submodules: HashMap<&Path, HashSet<PathBuf>> = HashMap::new();
    let mut tracked: HashMap<&Path, HashSet<Vec<u8>>> = HashMap::new();
    let mut parts = HashSet::new();
    for path in repositories.filter(|path| *path != top && !path.join(".git").is_dir()) {
        let outer = path.parent().and_then(git::enclosing_root).filter(|outer| outer.starts_with(top));
        let is_part = outer.is_some_and(|outer| {
            if path.join(".git").is_file() {
                return submodules
                    .entry(outer)
                    .or_insert_with(|| git::submodule_folders(outer).into_iter().collect())
                    .contains(path);
            }
            let head = path.strip_prefix(outer).unwrap_or(path).join("HEAD");
            let files = tracked.entry(outer).or_insert_with(|| git::tracked_paths(outer).into_iter().collect());
            files.contains(head.as_os_str().as_encoded_bytes())
        });
        if is_part || pointed_to.contains(path) {
            parts.insert(path.to_owned());
        }
    }
    parts
}

/// What the home folder holds besides the `covered` places.
#[derive(Default)]
pub struct RestOfHome {
    /// Dotfiles in any of the usual places, and repositories that lie beside the way to a covered place.
    pub repositories: Vec<PathBuf>,
    /// The other files and folders there that are not hidden.
    pub loose: Vec<PathBuf>,
    pub unreadable: Vec<(PathBuf, Error)>,
}

impl RestOfHome {
    fn list(&mut self, folder: PathBuf) -> Vec<PathBuf> {
        paths::list(&folder).map_err(|error| self.unreadable.push((folder, error))).unwrap_or_default()
    }
}

/// The home folder is not searched whole, since caches make that slow and a Mac forbids reading parts of it.
pub fn rest_of_home(home: &Path, covered: &[PathBuf]) -> RestOfHome {
    let on_the_way: HashSet<&Path> = covered.iter().flat_map(|path| path.ancestors().skip(1)).collect();
    let covered: HashSet<&Path> = covered.iter().map(PathBuf::as_path).collect();
    let mut rest = RestOfHome::default();
    if home.ancestors().any(|above| covered.contains(above)) {
        return rest;
    }
    rest.repositories.extend(git::is_repository(home).then(|| home.to_owned()));
    let mut pending = vec![home.to_owned()];
    while let Some(folder) = pending.pop() {
        let children = rest.list(folder);
        for child in children
            .into_iter()
            .filter(|child| !child.ends_with(".git") && !covered.contains(&*paths::canonical_or_same(child)))
        {
            if git::is_repository(&child) {
                rest.repositories.push(paths::canonical_or_same(&child));
            } else if on_the_way.contains(child.as_path()) {
                pending.push(child);
            } else if !paths::name(&child).starts_with('.') {
                rest.loose.push(child);
            }
        }
    }
    for folder in DOTFILE_FOLDERS {
        let children = rest.list(home.join(folder));
        rest.repositories
            .extend(children.iter().filter(|path| git::is_repository(path)).map(|path| paths::canonical_or_same(path)));
    }
    rest.repositories.sort();
    rest.loose.sort();
    rest
}
