//! Measures a folder on all cores, and notes what in it would forbid its removal.

use std::{
    collections::HashMap,
    fs::Metadata,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
};

use rayon::prelude::*;

use crate::{
    project::git,
    sys::{cancel::Cancel, sparse::physical_bytes},
};

/// The names that mark a work tree of git or of another version control system.
const REPOSITORY_MARKERS: &[&str] = &[".git", ".hg", ".jj", ".svn"];

#[derive(Default)]
pub struct Usage {
    /// The space that the folders and the files with one link take.
    plain_bytes: u64,
    /// The size of each file with several links, by its inode, so that it counts once.
    linked_bytes: HashMap<u64, u64>,
    pub newest_seconds: i64,
    /// Whether the folder holds anything but empty folders.
    pub has_files: bool,
    pub has_repository: bool,
    pub has_mount_point: bool,
    pub has_unreadable_part: bool,
}

impl Usage {
    /// Measures the folder at `path`. The result is too small if `cancel` is requested.
    pub fn of(path: &Path, cancel: &Cancel) -> Self {
        let mut usage = Self::default();
        let (Ok(folder), Ok(parent)) = (path.symlink_metadata(), path.with_file_name("").metadata()) else {
            return Self { has_unreadable_part: true, ..usage };
        };
        usage.add(&folder);
        usage.has_mount_point = folder.dev() != parent.dev();
        usage.merge(Self::of_contents(path, folder.dev(), cancel))
    }

    fn of_contents(folder: &Path, device: u64, cancel: &Cancel) -> Self {
        let mut usage = Self::default();
        let Some(entries) = folder.read_dir().ok().filter(|_| !cancel.is_requested()) else {
            return Self { has_unreadable_part: true, has_files: true, ..usage };
        };
        let mut subfolders: Vec<PathBuf> = Vec::new();
        for entry in entries {
            let Ok((metadata, entry)) = entry.and_then(|entry| Ok((entry.metadata()?, entry))) else {
                usage.has_unreadable_part = true;
                continue;
            };
            let name = entry.file_name();
            usage.has_repository |= REPOSITORY_MARKERS.iter().any(|marker| name == *marker)
                || (name == "HEAD" && git::is_repository(folder));
            if metadata.is_dir() && metadata.dev() != device {
                usage.has_mount_point = true;
                continue;
            }
            let newest_before = usage.newest_seconds;
            usage.add(&metadata);
            // The Finder rewrites this file when the user only looks at a folder.
            if name == ".DS_Store" {
                usage.newest_seconds = newest_before;
            }
            if metadata.is_dir() {
                subfolders.push(entry.path());
            }
        }
        let below = subfolders.par_iter().map(|subfolder| Self::of_contents(subfolder, device, cancel));
        usage.merge(below.reduce(Self::default, Self::merge))
    }

    fn add(&mut self, metadata: &Metadata) {
        self.newest_seconds = self.newest_seconds.max(metadata.mtime());
        self.has_files |= !metadata.is_dir();
        if metadata.nlink() > 1 && !metadata.is_dir() {
            self.linked_bytes.insert(metadata.ino(), physical_bytes(metadata));
        } else {
            self.plain_bytes += physical_bytes(metadata);
        }
    }

    fn merge(mut self, other: Self) -> Self {
        self.plain_bytes += other.plain_bytes;
        self.linked_bytes.extend(other.linked_bytes);
        self.newest_seconds = self.newest_seconds.max(other.newest_seconds);
        self.has_files |= other.has_files;
        self.has_repository |= other.has_repository;
        self.has_mount_point |= other.has_mount_point;
        self.has_unreadable_part |= other.has_unreadable_part;
        self
    }

    pub fn bytes(&self) -> u64 {
        self.plain_bytes + self.linked_bytes.values().sum::<u64>()
    }
}
