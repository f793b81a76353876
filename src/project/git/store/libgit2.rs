//! Answers queries with libgit2. An error here only makes the caller run git instead, so errors keep no source.

use std::{ffi::OsStr, path::Path};

use bstr::{BStr, BString, ByteSlice};
use git2::{ErrorCode, ObjectType, Oid, Repository, RepositoryOpenFlags};

use super::{Commit, Head, Id, Node, Ref, Store};
use crate::{
    error::{Code, Error, Result},
    project::git::config::Entry,
    sys::{clock::Time, libgit},
};

/// The settings that libgit2 does not always interpret as git does.
const UNSUPPORTED_KEYS: &[&str] = &["includeif.", "extensions.refstorage", "extensions.objectformat"];

pub struct Libgit2(Repository);

impl From<git2::Error> for Error {
    fn from(cause: git2::Error) -> Self {
        defer_to_git(cause.message())
    }
}

/// Returns the error by which libgit2 leaves a query to git.
fn defer_to_git(reason: &str) -> Error {
    Error::new(Code::GitFailed, reason, "set gitReader to git")
}

impl Libgit2 {
    /// Opens the work tree at `root`, and returns it with its own settings. Returns `None` unless it is an ordinary
    /// repository that belongs to the current user.
    pub fn open(root: &Path) -> Option<(Self, Vec<Entry>)> {
        libgit::init();
        let repository = Repository::open_ext(root, RepositoryOpenFlags::NO_SEARCH, [] as [&OsStr; 0]).ok()?;

        let mut settings = Vec::new();
        {
            let config = repository.config().ok()?;
            let mut entries = config.entries(None).ok()?;
            while let Some(entry) = entries.next() {
                let entry = entry.ok()?;
                let value = entry.has_value().then(|| entry.value_bytes().into());
                settings.push(Entry { key: entry.name_bytes().into(), value });
            }
        }

        let is_unsupported =
            settings.iter().any(|entry| UNSUPPORTED_KEYS.iter().any(|key| entry.key.starts_with_str(key)));
        if is_unsupported || repository.workdir() != Some(root) {
            return None;
        }
        Some((Self(repository), settings))
    }

    fn walk(&self) -> Result<git2::Revwalk<'_>> {
        self.require_no_replacements()?;
        Ok(self.0.revwalk()?)
    }

    /// Fails if `git replace` is in use, since libgit2 does not apply replacements.
    fn require_no_replacements(&self) -> Result<()> {
        if self.0.references_glob("refs/replace/*")?.next().is_some() {
            return Err(defer_to_git("history has replacements"));
        }
        Ok(())
    }
}

fn id(oid: Oid) -> Id {
    Id::from_bytes_or_panic(oid.as_bytes())
}

fn utf8_name(name: &[u8]) -> Result<&str> {
    name.to_str().map_err(|_| defer_to_git("a name is not UTF-8"))
}

fn oid(id: Id) -> Result<Oid> {
    Ok(Oid::from_bytes(id.as_bytes())?)
}

impl Store for Libgit2 {
    fn head(&self) -> Result<Head> {
        let head = self.0.find_reference("HEAD")?;
        let Some(name) = head.symbolic_target_bytes() else {
            return Ok(Head { branch: None, commit: head.target().map(|oid| self.commit(id(oid))).transpose()? });
        };
        let branch = name.strip_prefix(b"refs/heads/").ok_or_else(|| defer_to_git("HEAD is not a branch"))?;
        let commit = match self.0.find_reference(utf8_name(name)?) {
            Ok(tip) => {
                let target = tip.target().ok_or_else(|| defer_to_git("the branch is an alias"))?;
                Some(self.commit(id(target))?)
            }
            Err(cause) if cause.code() == ErrorCode::NotFound => None,
            Err(cause) => return Err(cause.into()),
        };
        Ok(Head { branch: Some(branch.into()), commit })
    }

    fn resolve(&self, name: &BStr) -> Result<Option<Id>> {
        match self.0.refname_to_id(utf8_name(name)?) {
            Ok(oid) => Ok(Some(id(oid))),
            Err(cause) if cause.code() == ErrorCode::NotFound => Ok(None),
            Err(cause) => Err(cause.into()),
        }
    }

    fn symbolic_target(&self, name: &str) -> Result<Option<BString>> {
        match self.0.find_reference(name) {
            Ok(reference) => Ok(reference.symbolic_target_bytes().map(BString::from)),
            Err(cause) if cause.code() == ErrorCode::NotFound => Ok(None),
            Err(cause) => Err(cause.into()),
        }
    }

    fn merge_base(&self, one: Id, other: Id) -> Result<Option<Id>> {
        self.require_no_replacements()?;
        Ok(Some(id(self.0.merge_base(oid(one)?, oid(other)?)?)))
    }

    fn refs(&self, prefix: &str) -> Result<Vec<Ref>> {
        let objects = self.0.odb()?;
        let mut refs = Vec::new();
        for reference in self.0.references_glob(&format!("{prefix}*"))? {
            let reference = reference?;
            let target = match (reference.target_peel(), reference.target()) {
                (Some(peeled), _) => peeled,
                (None, Some(direct)) if reference.is_tag() && objects.read_header(direct)?.1 == ObjectType::Tag => {
                    reference.peel(ObjectType::Any)?.id()
                }
                (None, Some(direct)) => direct,
                // This is a symbolic reference such as `origin/HEAD`. Git also skips one that points nowhere.
                (None, None) => match reference.resolve().ok().and_then(|direct| direct.target()) {
                    Some(direct) => direct,
                    None => continue,
                },
            };
            refs.push(Ref { name: reference.name_bytes()[prefix.len()..].into(), target: id(target) });
        }
        refs.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(refs)
    }

    fn commit(&self, commit_id: Id) -> Result<Commit> {
        let commit = self.0.find_commit(oid(commit_id)?)?;
        let is_replaced = self.resolve(format!("refs/replace/{commit_id}").as_str().into())?.is_some();
        if is_replaced || !matches!(commit.message_encoding(), Ok(None)) {
            return Err(defer_to_git("the commit is replaced, or not in UTF-8"));
        }
        Ok(Commit {
            id: commit_id,
            tree: id(commit.tree_id()),
            subject: commit.summary_bytes().unwrap_or_default().trim().to_str_lossy().into_owned(),
            author: commit.author().name_bytes().to_str_lossy().into_owned(),
            committed_at: Time::from_unix(commit.time().seconds()),
        })
    }

    fn graph(&self, tips: &[Id], hidden: &[Id]) -> Result<Vec<Node>> {
        let mut walk = self.walk()?;
        for tip in tips {
            walk.push(oid(*tip)?)?;
        }
        for tip in hidden {
            walk.hide(oid(*tip)?)?;
        }
        let node = |oid: Result<Oid, git2::Error>| {
            let commit = self.0.find_commit(oid?)?;
            Ok(Node { id: id(commit.id()), parents: commit.parent_ids().map(id).collect() })
        };
        walk.map(node).collect()
    }

    fn find_newest(&self, tip: Id, depth: usize, wanted: &dyn Fn(Id) -> bool) -> Result<Option<Id>> {
        let mut walk = self.walk()?;
        walk.push(oid(tip)?)?;
        for commit in walk.take(depth) {
            let commit = id(commit?);
            if wanted(commit) {
                return Ok(Some(commit));
            }
        }
        Ok(None)
    }

    fn stashes(&self) -> Result<usize> {
        // libgit2 would create the reflog if it were asked for a missing one.
        if !self.0.commondir().join("logs/refs/stash").is_file() {
            return Ok(0);
        }
        Ok(self.0.reflog("refs/stash")?.len())
    }

    fn sizes(&self, blobs: &[Id]) -> Result<Vec<Option<u64>>> {
        let objects = self.0.odb()?;
        let size = |blob: &Id| {
            let (size, _kind) = objects.read_header(oid(*blob)?)?;
            Ok(Some(size as u64))
        };
        blobs.iter().map(size).collect()
    }

    fn blob(&self, id: Id) -> Result<Vec<u8>> {
        Ok(self.0.find_blob(oid(id)?)?.content().to_vec())
    }
}
