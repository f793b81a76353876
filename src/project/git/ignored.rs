//! Lists the ignored files of a work tree, which no commit and so no remote has.

use std::{
    ffi::OsStr,
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
};

use bstr::ByteSlice;

use super::{Repo, is_repository};
use crate::{error::Result, sys::paths};

/// A folder with more files than this is listed as a whole.
const MAX_FILES_OF_A_FOLDER: usize = 50;

impl Repo<'_> {
    /// The ignored files, but for those that `is_generated` and those in other repositories. A folder ends in a slash.
    pub fn ignored_files(&self, is_generated: &dyn Fn(&Path) -> bool) -> Result<Vec<PathBuf>> {
        let args = [
            "status",
            "--porcelain=v2",
            "-z",
            "--no-renames",
            "--ignore-submodules=all",
            "--untracked-files=normal",
            "--ignored=matching",
        ];
        let mut files = Vec::new();
        for path in self.program.run(&args)?.split_str("\0").filter_map(|record| record.strip_prefix(b"! ")) {
            let path = path.strip_suffix(b"/").unwrap_or(path);
            // `src/build/` may be source, so a folder's name counts only if git tracks nothing in it.
            let mut is_in_generated = false;
            for slash in path.find_iter("/") {
                let is_untracked = self
                    .index()?
                    .files(&path[..=slash])
                    .all(|file| file.path.starts_with(b".git") || file.path == ".keep");
                is_in_generated |= is_untracked && is_generated(&self.root().join(OsStr::from_bytes(&path[..slash])));
            }
            if !is_in_generated {
                files.extend(files_at(self.root().join(OsStr::from_bytes(path)), is_generated));
            }
        }
        Ok(files)
    }
}

/// A folder that cannot be read, or that has many files, stands for all that is in it.
fn files_at(top: PathBuf, is_generated: &dyn Fn(&Path) -> bool) -> Vec<PathBuf> {
    let mut files = Vec::new();
    let mut pending = vec![top.clone()];
    while let Some(path) = pending.pop() {
        if is_generated(&path) || path.is_symlink() {
            continue;
        }
        if !path.is_dir() {
            files.push(path);
        } else if !is_repository(&path) {
            match paths::list(&path) {
                Ok(children) => pending.extend(children),
                Err(_) => files.push(path.join("")),
            }
        }
        if files.len() > MAX_FILES_OF_A_FOLDER {
            return vec![top.join("")];
        }
    }
    files.sort();
    files
}
