//! The few questions that chime asks about references and objects, and two ways to answer them.

mod library;
mod plumbing;

use bstr::{BStr, BString};
pub use gix_hash::ObjectId as Id;

pub use self::library::Library;
use crate::{error::Result, sys::clock::Time};

#[derive(Clone)]
pub struct Head {
    /// The branch's name without `refs/heads/`; `None` when detached.
    pub branch: Option<BString>,
    /// `None` before the first commit.
    pub commit: Option<Commit>,
}

#[derive(Clone)]
pub struct Commit {
    pub id: Id,
    pub tree: Id,
    pub subject: String,
    pub author: String,
    pub committed_at: Time,
}

pub struct Ref {
    /// Its name without the prefix that was asked for.
    pub name: BString,
    /// What it points to, through any tag object.
    pub target: Id,
}

pub struct Node {
    pub id: Id,
    pub parents: Vec<Id>,
}

pub trait Store {
    fn head(&self) -> Result<Head>;

    /// What the reference with this full name points to.
    fn resolve(&self, name: &BStr) -> Result<Option<Id>>;

    /// The references under `prefix`, which ends in a slash, sorted by name.
    fn refs(&self, prefix: &str) -> Result<Vec<Ref>>;

    fn commit(&self, id: Id) -> Result<Commit>;

    /// The commits that `tips` reach and `hidden` do not.
    fn graph(&self, tips: &[Id], hidden: &[Id]) -> Result<Vec<Node>>;

    /// The newest `wanted` commit among the `depth` newest that `tip` reaches.
    fn newest(&self, tip: Id, depth: usize, wanted: &dyn Fn(Id) -> bool) -> Result<Option<Id>>;

    fn stashes(&self) -> Result<usize>;

    /// The size of each blob, or `None` for one that a partial clone lacks.
    fn sizes(&self, blobs: &[Id]) -> Result<Vec<Option<u64>>>;

    fn blob(&self, id: Id) -> Result<Vec<u8>>;
}
