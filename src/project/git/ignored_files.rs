//! Lists the ignored files of a work tree, which are in no commit and therefore on no remote.

use std::{
    ffi::{OsStr, OsString},
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
};

use bstr::{BString, ByteSlice};

use super::{Repo, is_repository};
use crate::{error::Result, sys::paths};

/// The most files that are listed for one ignored folder. A folder with more is listed as one path.
const MAX_FILES_PER_FOLDER: usize = 50;

impl Repo<'_> {
    /// Lists the ignored files, except generated ones and those in other repositories. A folder's path ends in a slash.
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
            // `src/build/` may hold source code, so a folder counts as generated only if git tracks nothing in it but
            // placeholders such as `.gitkeep`.
            let mut is_in_generated = false;
            for slash in path.find_iter("/") {
                let is_untracked = self
                    .index()?
                    .files(&path[..=slash])
                    .all(|file| file.path.starts_with(b".git") || file.path == ".keep");
                is_in_generated |= is_untracked && is_generated(&self.root().join(OsStr::from_bytes(&path[..slash])));
            }
            if !is_in_generated {
                files.extend(files_under(self.root().join(OsStr::from_bytes(path)), is_generated));
            }
        }
        Ok(files)
    }

    /// Lists the files in `folders` that git tracks or does not ignore. The folders are relative to the root, and match
    /// in any case, because the disk may spell a tracked folder differently.
    pub fn unignored_files_in(&self, folders: &[&Path]) -> Result<Vec<BString>> {
        let mut files = Vec::new();
        for batch in folders.chunks(200) {
            let mut args =
                ["ls-files", "-z", "--cached", "--others", "--exclude-standard", "--"].map(OsString::from).to_vec();
            args.extend(
                batch.iter().map(|folder| [OsStr::new(":(literal,icase)"), folder.as_os_str()].into_iter().collect()),
            );
            files.extend(self.program.run(&args)?.split_str("\0").filter(|path| !path.is_empty()).map(BString::from));
        }
        Ok(files)
    }
}

/// Lists the files at or under `root`. A folder that cannot be read, or that has many files, is listed as one path.
fn files_under(root: PathBuf, is_generated: &dyn Fn(&Path) -> bool) -> Vec<PathBuf> {
    let mut files = Vec::new();
    let mut pending = vec![root.clone()];
    while let Some(path) = pending.pop() {
        if is_generated(&path) || path.is_symlink() {
            continue;
        }
        if !path.is_dir() {
            files.push(path);
        } else if !is_repository(&path) {
            match paths::sorted_children(&path) {
                Ok(children) => pending.extend(children),
                Err(_) => files.push(path.join("")),
            }
        }
        if files.len() > MAX_FILES_PER_FOLDER {
            return vec![root.join("")];
        }
    }
    files.sort();
    files
}
