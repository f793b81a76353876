//! What the door that edits must know of a work tree, without a look at its files.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use gix_index::{File, entry::Mode};

use super::program::Program;
use crate::{error::Result, sys::cancel::Cancel};

/// An index that cannot be read has none.
fn entries<T>(root: &Path, take: impl Fn(&[u8], Mode) -> Option<T>) -> Vec<T> {
    let read = |folder: &PathBuf| {
        let open = |hash| File::at(folder.join("index"), hash, true, Default::default()).ok();
        open(gix_hash::Kind::Sha1).or_else(|| open(gix_hash::Kind::Sha256))
    };
    let Some(index) = super::folders(root).first().and_then(read) else { return Vec::new() };
    index.entries().iter().filter_map(|entry| take(entry.path(&index), entry.mode)).collect()
}

pub fn tracked_paths(root: &Path) -> Vec<Vec<u8>> {
    entries(root, |path, mode| (!mode.is_submodule() && !mode.is_sparse()).then(|| path.to_vec()))
}

/// Whether it is tracked, as a link or a submodule, or anything in it is. A Mac's file system ignores case.
pub fn tracks_any_of(root: &Path, folder: &str) -> bool {
    let folder = folder.to_lowercase();
    let is_in = |path: &[u8]| Path::new(&path.to_str_lossy().to_lowercase()).starts_with(&folder);
    !entries(root, |path, _| is_in(path).then_some(())).is_empty()
}

pub fn submodule_folders(root: &Path) -> Vec<PathBuf> {
    entries(root, |path, mode| mode.is_submodule().then(|| root.join(path.to_path_lossy())))
}

/// The filters that git would run on a work tree's files, but for Git LFS, which runs nothing of a project's.
pub fn own_filters(root: &Path, cancel: &Cancel) -> Result<Vec<String>> {
    let listed = Program::new(root, cancel)
        .query(&["config", "--get-regexp", r"^filter\..*\.(clean|process)$"])?
        .unwrap_or_default();
    let name = |line: &str| {
        line.split_once(' ').filter(|(_, command)| !command.starts_with("git-lfs ")).map(|(key, _)| key.to_owned())
    };
    Ok(listed.to_str_lossy().lines().filter_map(name).collect())
}
