//! The paths in a work tree's index, without starting git. An index that cannot be read has none.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use gix_index::{File, entry::Mode};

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

pub fn submodule_folders(root: &Path) -> Vec<PathBuf> {
    entries(root, |path, mode| mode.is_submodule().then(|| root.join(path.to_path_lossy())))
}
