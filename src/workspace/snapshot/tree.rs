//! A project at one moment: each path's content, or that it was passed over.

use std::{
    cell::LazyCell,
    collections::{BTreeMap, HashMap, HashSet},
    ffi::OsStr,
    os::unix::ffi::OsStrExt,
    path::Path,
};

use serde::{Deserialize, Serialize};

use super::{Change, blobs::Blob};
use crate::sys::stamp::{Stamp, is_before};

/// A path from the project's root, which need not be UTF-8.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Name(pub Vec<u8>);

impl Name {
    pub fn of(path: &Path) -> Self {
        Self(path.as_os_str().as_bytes().to_vec())
    }

    pub fn path(&self) -> &Path {
        Path::new(OsStr::from_bytes(&self.0))
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.0).into_owned()
    }

    /// Nearest first, without the root.
    pub fn folders(&self) -> impl Iterator<Item = Self> {
        memchr::memrchr_iter(b'/', &self.0).map(|at| Self(self.0[..at].to_vec()))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum State {
    Absent,
    Folder {
        mode: u32,
    },
    File {
        blob: Blob,
        mode: u32,
    },
    /// The blob is its target.
    Link {
        blob: Blob,
    },
}

impl State {
    pub fn blob(self) -> Option<Blob> {
        match self {
            Self::File { blob, .. } | Self::Link { blob } => Some(blob),
            Self::Absent | Self::Folder { .. } => None,
        }
    }

    pub fn is_folder(self) -> bool {
        matches!(self, Self::Folder { .. })
    }
}

/// An ignored path whose loss the person should hear of.
pub fn is_precious(name: &Name) -> bool {
    name.path().file_name().is_some_and(|name| name == ".git" || name.as_bytes().starts_with(b".env"))
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Content {
    Kept(State),
    /// With all that is in it.
    Ignored,
    TooLarge,
    Unreadable,
    /// A socket, a pipe or a device.
    Special,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub content: Content,
    pub stamp: Stamp,
}

impl Entry {
    pub fn blob(&self) -> Option<Blob> {
        if let Content::Kept(state) = self.content { state.blob() } else { None }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Snapshot {
    pub started_ns: i64,
    pub entries: HashMap<Name, Entry>,
}

/// What happened between two pictures.
#[derive(Default)]
pub struct Difference {
    pub changes: BTreeMap<Name, Change>,
    /// These changed too, and cannot be taken back.
    pub unrecorded: Vec<Name>,
}

impl Snapshot {
    /// `None` where it was passed over. A path is absent only if the folder that would hold it was looked into.
    pub fn state(&self, name: &Name) -> Option<State> {
        match self.entries.get(name).map(|entry| entry.content) {
            Some(Content::Kept(state)) => Some(state),
            Some(_) => None,
            None => match name.folders().find_map(|folder| self.entries.get(&folder)).map(|entry| entry.content) {
                Some(Content::Ignored | Content::Unreadable) => None,
                _ => Some(State::Absent),
            },
        }
    }

    pub fn difference(&self, later: &Self) -> Difference {
        let differing = later.entries.iter().filter(|(name, entry)| self.entries.get(name) != Some(entry));
        let gone = self.entries.iter().filter(|(name, _)| !later.entries.contains_key(name));
        let blobs: LazyCell<HashSet<Blob>, _> = LazyCell::new(|| self.blobs().collect());
        let inodes: LazyCell<HashSet<u64>, _> = LazyCell::new(|| {
            self.entries.values().filter(|it| matches!(it.content, Content::Kept(_))).map(|it| it.stamp.inode).collect()
        });
        // Moved here from a place that was passed over, it may be the only copy.
        let came_from_unseen = |name: &Name, after: State| {
            let is_older =
                |it: &Entry| is_before(it.stamp.born_ns, self.started_ns) && !inodes.contains(&it.stamp.inode);
            later.entries.get(name).is_some_and(is_older) && after.blob().is_some_and(|blob| !blobs.contains(&blob))
        };
        // As pytest and ruff make their caches.
        let ignores_itself = |folder: &Name| {
            later
                .entries
                .get(&Name::of(&folder.path().join(".gitignore")))
                .is_some_and(|it| it.content == Content::Ignored)
        };
        let mut difference = Difference::default();
        for (name, _) in differing.chain(gone) {
            let (old, new) = (self.entries.get(name), later.entries.get(name));
            let is_lost = [old, new]
                .into_iter()
                .flatten()
                .any(|it| matches!(it.content, Content::TooLarge | Content::Unreadable))
                || (is_precious(name) && old.is_some_and(|old| new.is_none_or(|new| new.stamp != old.stamp)));
            match self.state(name).zip(later.state(name)) {
                Some((State::Absent, after)) if came_from_unseen(name, after) => {
                    difference.unrecorded.push(name.clone())
                }
                Some((State::Absent, State::Folder { .. })) if ignores_itself(name) => {}
                Some((before, after)) if before != after => {
                    difference.changes.insert(name.clone(), Change { before, after });
                }
                None if is_lost => difference.unrecorded.push(name.clone()),
                _ => {}
            }
        }
        difference
    }

    pub fn blobs(&self) -> impl Iterator<Item = Blob> {
        self.entries.values().filter_map(Entry::blob)
    }

    pub fn too_large(&self) -> Vec<String> {
        let large = self.entries.iter().filter(|(_, entry)| entry.content == Content::TooLarge);
        let mut names: Vec<String> = large.map(|(name, _)| name.text()).collect();
        names.sort();
        names
    }
}
