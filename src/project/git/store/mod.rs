//! Defines the queries that chime makes about references and objects. `libgit2.rs` answers them in process, and
//! `plumbing.rs` answers them by running git.

mod libgit2;
mod plumbing;

use bstr::{BStr, BString};
pub use gix_hash::ObjectId as Id;

pub use self::libgit2::Libgit2;
use crate::{error::Result, sys::clock::Time};

#[derive(Clone)]
pub struct Head {
    /// The branch's name without `refs/heads/`, or `None` if `HEAD` is detached.
    pub branch: Option<BString>,
    /// The current commit, or `None` before the first one.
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
    /// The reference's name, without the prefix that was asked for.
    pub name: BString,
    /// The object that the reference points to, after following any tag object.
    pub target: Id,
}

/// A commit in the history graph.
pub struct Node {
    pub id: Id,
    pub parents: Vec<Id>,
}

/// Read access to a repository's references and objects.
pub trait Store {
    fn head(&self) -> Result<Head>;

    /// Returns the target of the reference with this full name.
    fn resolve(&self, name: &BStr) -> Result<Option<Id>>;

    /// Returns the full name that the symbolic reference `name` points to.
    fn symbolic_target(&self, name: &str) -> Result<Option<BString>>;

    /// Returns the newest commit that both commits reach.
    fn merge_base(&self, one: Id, other: Id) -> Result<Option<Id>>;

    /// Returns the references under `prefix`, which ends in a slash, sorted by name.
    fn refs(&self, prefix: &str) -> Result<Vec<Ref>>;

    fn commit(&self, id: Id) -> Result<Commit>;

    /// Returns the commits that are reachable from `tips` and not from `hidden`.
    fn graph(&self, tips: &[Id], hidden: &[Id]) -> Result<Vec<Node>>;

    /// Returns the newest `wanted` commit among the newest `depth` commits that are reachable from `tip`.
    fn find_newest(&self, tip: Id, depth: usize, wanted: &dyn Fn(Id) -> bool) -> Result<Option<Id>>;

    /// Returns the number of stashes.
    fn stashes(&self) -> Result<usize>;

    /// Returns the size of each blob, or `None` for a blob that a partial clone lacks.
    fn sizes(&self, blobs: &[Id]) -> Result<Vec<Option<u64>>>;

    fn blob(&self, id: Id) -> Result<Vec<u8>>;
}
