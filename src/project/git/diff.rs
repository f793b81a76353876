//! Finds a branch's base, and what the branch has changed since. Uses only plumbing commands, since `git diff` rewrites
//! the index.

use bstr::{BString, ByteSlice};

use super::{Id, Repo};
use crate::{
    error::{Code, Error, Result},
    sys::text,
};

/// The revision that a branch is compared with.
pub struct Base {
    /// The name to show, such as `origin/main`.
    pub name: String,
    /// The last commit that the base shares with `HEAD`.
    pub fork_point: Id,
}

pub struct LineCount {
    pub added: usize,
    pub removed: usize,
}

impl Repo<'_> {
    /// Returns the remote or the local default branch as a base, whichever `HEAD` forked from later. On the default
    /// branch itself, the remote one is preferred.
    pub fn default_base(&self, default_branch: &str) -> Result<Option<Base>> {
        let remote_base = match self.push_remote() {
            Some(remote) => {
                let name = format!("{remote}/{default_branch}");
                self.base_at(&format!("refs/remotes/{name}"), name)?
            }
            None => None,
        };
        let local_base = self.base_at(&format!("refs/heads/{default_branch}"), default_branch.to_owned())?;
        Ok(match (remote_base, local_base) {
            (Some(remote), Some(local)) => {
                let is_on_default = self.branch().is_some_and(|branch| branch == default_branch);
                let is_local_later = !is_on_default && self.count_ahead(local.fork_point, remote.fork_point)? > 0;
                Some(if is_local_later { local } else { remote })
            }
            (remote, local) => remote.or(local),
        })
    }

    /// Returns `revision` as a base. Fails if it is not a commit that shares history with `HEAD`.
    pub fn named_base(&self, revision: &str) -> Result<Base> {
        self.base_at(revision, revision.to_owned())?.ok_or_else(|| {
            Error::new(
                Code::Usage,
                format!("`{revision}` is not a commit that shares history with HEAD in {}", self.root().display()),
                "give --base a branch, tag or commit of that repository",
            )
        })
    }

    fn base_at(&self, revision: &str, name: String) -> Result<Option<Base>> {
        let tip = self.program.rev_parse(format!("{revision}^{{commit}}").as_bytes())?;
        let Some((tip, head)) = tip.zip(self.head()) else { return Ok(None) };
        Ok(self.merge_base(tip, head.id)?.map(|fork_point| Base { name, fork_point }))
    }

    pub fn merge_base(&self, one: Id, other: Id) -> Result<Option<Id>> {
        self.with_store(|store| store.merge_base(one, other))
    }

    /// Returns the paths that differ between two commits.
    pub fn changed_paths(&self, from: Id, to: Id) -> Result<Vec<BString>> {
        let listing =
            self.program.run(&["diff-tree", "-r", "-z", "--name-only", &from.to_string(), &to.to_string(), "--"])?;
        Ok(listing.split_str("\0").filter(|path| !path.is_empty()).map(BString::from).collect())
    }

    /// Returns whether both sides changed the same lines. Uses the old form of `merge-tree`, since only that form
    /// writes no objects.
    pub fn has_merge_conflict(&self, base: Id, ours: Id, theirs: Id) -> Result<bool> {
        match self.program.run(&["merge-tree", &base.to_string(), &ours.to_string(), &theirs.to_string()]) {
            Ok(merged) => Ok(merged.contains_str("\n+<<<<<<< .our")),
            // A partial clone may lack the content, and then a conflict cannot be ruled out.
            Err(error) if error.code == Code::GitFailed => Ok(true),
            Err(error) => Err(error),
        }
    }

    /// Reads a file as it was in a commit. Returns `None` if the commit lacks it, a partial clone has not fetched it,
    /// or it is over 16 MiB.
    pub fn content_at(&self, commit: Id, path: &str) -> Result<Option<Vec<u8>>> {
        match self.program.rev_parse(format!("{commit}:{path}").as_bytes())? {
            Some(blob) => self.blob(blob, text::MAX_FILE_BYTES),
            None => Ok(None),
        }
    }

    /// Counts the lines added to and removed from each tracked file since the commit `since`, or since the empty tree.
    /// Returns `None` if git cannot count them, as in a partial clone that lacks the old content.
    pub fn line_counts(&self, since: Option<Id>) -> Result<Option<Vec<(BString, LineCount)>>> {
        let since = since.unwrap_or_else(|| Id::empty_tree(self.config.hash_kind())).to_string();
        let args = ["diff-index", "-z", "-M", "--numstat", "--no-ext-diff", "--no-textconv", &since, "--"];
        let listing = match self.program.run(&args) {
            Err(error) if error.code == Code::GitFailed => return Ok(None),
            listing => listing?,
        };

        let mut counts = Vec::new();
        let mut records = listing.split_str("\0");
        while let Some(record) = records.next() {
            let [added, removed, path] = record.splitn_str(3, "\t").collect::<Vec<_>>()[..] else {
                continue;
            };
            // A rename has an empty path, and the next two records are its old and new paths.
            let path = if path.is_empty() { records.nth(1).unwrap_or_default() } else { path };
            // A binary file has `-` for both counts.
            let number = |digits: &[u8]| digits.to_str_lossy().parse().unwrap_or(0);
            counts.push((path.into(), LineCount { added: number(added), removed: number(removed) }));
        }
        Ok(Some(counts))
    }
}
