//! Notices when a path that the Linux sandbox hides or protects with a mount is replaced from outside.
//!
//! A mount covers one file. If an editor or git saves that file by renaming a new one over it, the mount goes with the
//! old one, and a command that is still running can read or change the new one.

use std::{
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
};

/// Some paths, each with its device and inode when the command started, if it existed.
#[derive(Default)]
pub struct MountWatch(Vec<(PathBuf, Option<(u64, u64)>)>);

fn identity_of(path: &Path) -> Option<(u64, u64)> {
    path.symlink_metadata().ok().map(|metadata| (metadata.dev(), metadata.ino()))
}

impl MountWatch {
    pub fn new<'a>(paths: impl Iterator<Item = &'a PathBuf>) -> Self {
        Self(paths.map(|path| (path.clone(), identity_of(path))).collect())
    }

    /// Returns a path at which there is now something that no mount covers.
    pub fn uncovered(&self) -> Option<&Path> {
        let is_uncovered =
            |(path, identity): &&(PathBuf, _)| identity_of(path).is_some_and(|now| Some(now) != *identity);
        self.0.iter().find(is_uncovered).map(|(path, _)| path.as_path())
    }
}
