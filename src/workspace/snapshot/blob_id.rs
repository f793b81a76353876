//! Identifies a file's content by its git object id.

use git2::{ObjectType, Oid};
use serde::{Deserialize, Serialize};

use crate::sys::words;

/// The SHA-1 id of a git blob.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct BlobId([u8; 20]);

impl BlobId {
    /// Computes the id of `bytes` without storing them.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        Self::from_oid(Oid::hash_object(ObjectType::Blob, bytes).ok()?)
    }

    /// Parses a full id of 40 hex digits.
    pub fn parse(hex: &str) -> Option<Self> {
        if hex.len() != 40 {
            return None;
        }
        Self::from_oid(Oid::from_str(hex).ok()?)
    }

    fn from_oid(oid: Oid) -> Option<Self> {
        oid.as_bytes().try_into().ok().map(Self)
    }

    pub fn to_oid(self) -> Result<Oid, git2::Error> {
        Oid::from_bytes(&self.0)
    }

    pub fn hex(self) -> String {
        words::hex(&self.0)
    }
}
