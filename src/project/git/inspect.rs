//! Reads a work tree's tracked paths and filters without opening a `Repo` or reading the work tree's files.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use gix_index::{File, entry::Mode};

use super::program::GitProgram;
use crate::{error::Result, sys::cancel::Cancel};

/// Maps each entry of the index, and keeps the results that are `Some`. An unreadable index has no entries.
fn filter_map_entries<T>(root: &Path, map: impl Fn(&[u8], Mode) -> Option<T>) -> Vec<T> {
    let read = |folder: &PathBuf| {
        let open = |hash| File::at(folder.join("index"), hash, true, Default::default()).ok();
        open(gix_hash::Kind::Sha1).or_else(|| open(gix_hash::Kind::Sha256))
    };
    let Some(index) = super::git_dirs(root).first().and_then(read) else { return Vec::new() };
    index.entries().iter().filter_map(|entry| map(entry.path(&index), entry.mode)).collect()
}

/// Returns the paths of the tracked files, without submodules and the collapsed folders of a sparse index.
pub fn tracked_paths(root: &Path) -> Vec<Vec<u8>> {
    filter_map_entries(root, |path, mode| (!mode.is_submodule() && !mode.is_sparse()).then(|| path.to_vec()))
}

/// Returns whether git tracks `folder` itself, as a link or a submodule, or anything in it. The comparison ignores
/// case, as the file system of a Mac does.
pub fn tracks_anything_in(root: &Path, folder: &str) -> bool {
    let folder = folder.to_lowercase();
    let is_in = |path: &[u8]| Path::new(&path.to_str_lossy().to_lowercase()).starts_with(&folder);
    !filter_map_entries(root, |path, _| is_in(path).then_some(())).is_empty()
}

/// Returns the folder of each submodule, whether or not it is checked out.
pub fn submodule_folders(root: &Path) -> Vec<PathBuf> {
    filter_map_entries(root, |path, mode| mode.is_submodule().then(|| root.join(path.to_path_lossy())))
}

/// Returns the config keys of the filters that git would run on a work tree's files. Git LFS is left out, since it runs
/// none of a project's code.
pub fn custom_filters(root: &Path, cancel: &Cancel) -> Result<Vec<String>> {
    let listing = GitProgram::new(root, cancel)
        .query(&["config", "--get-regexp", r"^filter\..*\.(clean|process)$"])?
        .unwrap_or_default();
    let filter_key = |line: &str| {
        line.split_once(' ').filter(|(_, command)| !command.starts_with("git-lfs ")).map(|(key, _)| key.to_owned())
    };
    Ok(listing.to_str_lossy().lines().filter_map(filter_key).collect())
}
