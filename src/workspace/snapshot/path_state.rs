//! Defines a path in a project, and the states in which undo can find or leave it.

use std::{ffi::OsStr, os::unix::ffi::OsStrExt, path::Path};

use serde::{Deserialize, Serialize};

use super::blob_id::BlobId;

/// A path relative to the project's root. It is held as bytes, because it need not be UTF-8.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct RelativePath(pub Vec<u8>);

impl RelativePath {
    pub fn of(path: &Path) -> Self {
        Self(path.as_os_str().as_bytes().to_vec())
    }

    pub fn as_path(&self) -> &Path {
        Path::new(OsStr::from_bytes(&self.0))
    }

    /// Returns the path for display, with U+FFFD in place of bytes that are not UTF-8.
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.0).into_owned()
    }

    /// Returns the folders above this path, nearest first, without the root.
    pub fn parents(&self) -> impl Iterator<Item = Self> {
        memchr::memrchr_iter(b'/', &self.0).map(|slash| Self(self.0[..slash].to_vec()))
    }

    /// Returns the folders above this path, nearest first, and then the path itself.
    pub fn parents_then_self(&self) -> impl Iterator<Item = Self> {
        self.parents().chain([self.clone()])
    }

    /// Returns whether this is a `.git` or a `.env*`, whose loss is reported to the user even if git ignores it.
    pub fn is_precious(&self) -> bool {
        self.as_path().file_name().is_some_and(|name| name == ".git" || name.as_bytes().starts_with(b".env"))
    }
}

/// The state of one path. It is stored with postcard, so the order of its variants and fields must not change.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum PathState {
    Absent,
    Folder {
        mode: u32,
    },
    File {
        blob: BlobId,
        mode: u32,
    },
    /// A symbolic link. The blob holds its target.
    Link {
        blob: BlobId,
    },
}

impl PathState {
    pub fn blob(self) -> Option<BlobId> {
        match self {
            Self::File { blob, .. } | Self::Link { blob } => Some(blob),
            Self::Absent | Self::Folder { .. } => None,
        }
    }

    pub fn is_folder(self) -> bool {
        matches!(self, Self::Folder { .. })
    }
}
