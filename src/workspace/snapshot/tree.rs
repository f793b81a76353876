//! Defines a snapshot of a project's file tree, and compares two snapshots.
//!
//! Snapshots are stored with postcard, so the order of the fields and variants here must not change.

use std::{
    cell::LazyCell,
    collections::{BTreeMap, HashSet},
};

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::{
    blob_id::BlobId,
    changes::Change,
    path_state::{PathState, RelativePath},
};
use crate::sys::file_stamp::{FileStamp, is_certainly_before};

/// A path's recorded state, or the reason why the snapshot skipped it.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Content {
    Recorded(PathState),
    /// An ignored path. For a folder, this covers everything in it.
    Ignored,
    TooLarge,
    Unreadable,
    /// A socket, a pipe or a device.
    Special,
}

/// One path in a snapshot.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub content: Content,
    pub stamp: FileStamp,
}

impl Entry {
    /// Returns the path's state, or `None` if the snapshot skipped it.
    pub fn state(&self) -> Option<PathState> {
        if let Content::Recorded(state) = self.content { Some(state) } else { None }
    }

    pub fn blob(&self) -> Option<BlobId> {
        self.state()?.blob()
    }
}

/// A project's paths at one moment.
#[derive(Default, Serialize, Deserialize)]
pub struct Snapshot {
    /// The system time at which the scan began.
    pub started_ns: i64,
    pub entries: HashMap<RelativePath, Entry>,
}

/// The changes between two snapshots.
#[derive(Default)]
pub struct Difference {
    pub changes: BTreeMap<RelativePath, Change>,
    /// The paths that also changed, but that undo cannot or must not revert.
    pub unrecorded: Vec<RelativePath>,
}

impl Snapshot {
    /// Returns a path's state, or `None` if the snapshot skipped it. A path without an entry counts as absent, unless
    /// it lies in a folder that was not listed.
    pub fn state(&self, path: &RelativePath) -> Option<PathState> {
        if let Some(entry) = self.entries.get(path) {
            return entry.state();
        }
        let nearest_parent = path.parents().find_map(|parent| self.entries.get(&parent));
        match nearest_parent.map(|entry| entry.content) {
            Some(Content::Ignored | Content::Unreadable) => None,
            _ => Some(PathState::Absent),
        }
    }

    /// Returns the entries whose state was recorded, without those that were skipped.
    pub fn recorded_entries(&self) -> impl Iterator<Item = (&RelativePath, &Entry)> {
        self.entries.iter().filter(|(_, entry)| entry.state().is_some())
    }

    /// Returns what changed between this snapshot and a `later` one.
    pub fn difference(&self, later: &Self) -> Difference {
        let known_blobs: LazyCell<HashSet<BlobId>, _> = LazyCell::new(|| self.blobs().collect());
        let known_inodes: LazyCell<HashSet<u64>, _> =
            LazyCell::new(|| self.recorded_entries().map(|(_, entry)| entry.stamp.inode).collect());
        // A file that is older than this snapshot, yet unknown to it, was moved in from a place that was skipped. It
        // may be the only copy, so undo must not delete it.
        let was_moved_in = |path: &RelativePath, after: PathState| {
            let Some(Entry { stamp, .. }) = later.entries.get(path) else { return false };
            is_certainly_before(stamp.created_ns, self.started_ns)
                && !known_inodes.contains(&stamp.inode)
                && after.blob().is_some_and(|blob| !known_blobs.contains(&blob))
        };

        let added_or_changed = later.entries.iter().filter(|(path, entry)| self.entries.get(path) != Some(entry));
        let removed = self.entries.iter().filter(|(path, _)| !later.entries.contains_key(path));
        let mut difference = Difference::default();
        for (path, _) in added_or_changed.chain(removed) {
            match self.state(path).zip(later.state(path)) {
                Some((PathState::Absent, after)) if was_moved_in(path, after) => {
                    difference.unrecorded.push(path.clone())
                }
                Some((PathState::Absent, PathState::Folder { .. })) if later.ignores_itself(path) => {}
                Some((before, after)) if before != after => {
                    difference.changes.insert(path.clone(), Change { before, after });
                }
                None if self.is_reportable_loss(later, path) => difference.unrecorded.push(path.clone()),
                _ => {}
            }
        }
        difference
    }

    /// Returns whether `folder` has a `.gitignore` that is itself ignored, as the caches of pytest and ruff do.
    fn ignores_itself(&self, folder: &RelativePath) -> bool {
        let ignore_file = RelativePath::of(&folder.as_path().join(".gitignore"));
        self.entries.get(&ignore_file).is_some_and(|entry| entry.content == Content::Ignored)
    }

    /// Returns whether the user should be told about a change to a path that one of the snapshots skipped. That is so
    /// if the path is too large or unreadable, or if it is precious and was modified or removed.
    fn is_reportable_loss(&self, later: &Self, path: &RelativePath) -> bool {
        let old = self.entries.get(path);
        let new = later.entries.get(path);
        let cannot_be_stored = |entry: &Entry| matches!(entry.content, Content::TooLarge | Content::Unreadable);
        let was_modified_or_removed = old.is_some_and(|old| new.is_none_or(|new| new.stamp != old.stamp));
        old.is_some_and(cannot_be_stored)
            || new.is_some_and(cannot_be_stored)
            || (path.is_precious() && was_modified_or_removed)
    }

    pub fn blobs(&self) -> impl Iterator<Item = BlobId> {
        self.entries.values().filter_map(Entry::blob)
    }

    /// Returns the files that were skipped for their size, sorted.
    pub fn too_large_files(&self) -> Vec<String> {
        let entries = self.entries.iter().filter(|(_, entry)| entry.content == Content::TooLarge);
        let mut files: Vec<String> = entries.map(|(path, _)| path.text()).collect();
        files.sort();
        files
    }
}
