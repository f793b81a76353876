//! What a branch has changed since it left its base. Plumbing only: `git diff` rewrites the index.

use bstr::{BString, ByteSlice};

use super::{Id, Repo};
use crate::error::{Code, Error, Result};

const USUAL_BASES: &[&str] = &["main", "master", "trunk", "develop"];

pub struct Base {
    /// Such as `origin/main`.
    pub name: String,
    /// The last commit that it shares with `HEAD`.
    pub fork_point: Id,
}

pub struct LineCount {
    pub added: usize,
    pub removed: usize,
}

impl Repo<'_> {
    /// The branch that work is merged into: the remote's `HEAD`, else the first usual name that exists.
    pub fn default_branch(&self) -> Result<Option<String>> {
        let remote = self.push_remote().map(|name| format!("refs/remotes/{name}/"));
        if let Some(remote) = &remote
            && let Some(target) = self.program.query(&["symbolic-ref", "-q", &format!("{remote}HEAD")])?
            && let Some(name) = target.strip_prefix(remote.as_bytes())
        {
            return Ok(Some(name.to_str_lossy().into_owned()));
        }
        let configured = self.config.get("init.defaultbranch").map(ToString::to_string);
        for name in USUAL_BASES.iter().copied().chain(configured.as_deref()) {
            for prefix in remote.as_deref().into_iter().chain(["refs/heads/"]) {
                if self.resolve(format!("{prefix}{name}").as_bytes())?.is_some() {
                    return Ok(Some(name.to_owned()));
                }
            }
        }
        Ok(None)
    }

    /// The default branch as a base, on the remote or here, whichever `HEAD` left later.
    pub fn default_base(&self, default_branch: &str) -> Result<Option<Base>> {
        let remote = self.push_remote().map(|remote| format!("{remote}/{default_branch}"));
        let there = remote.map(|name| self.base_at(&format!("refs/remotes/{name}"), name)).transpose()?.flatten();
        let here = self.base_at(&format!("refs/heads/{default_branch}"), default_branch.to_owned())?;
        Ok(match (there, here) {
            (Some(there), Some(here)) => {
                let is_on_it = self.branch().is_some_and(|branch| branch == default_branch);
                let is_later_here = !is_on_it && self.count_beyond(here.fork_point, there.fork_point)? > 0;
                Some(if is_later_here { here } else { there })
            }
            (there, here) => there.or(here),
        })
    }

    pub fn named_base(&self, revision: &str) -> Result<Base> {
        self.base_at(revision, revision.to_owned())?.ok_or_else(|| {
            Error::new(
                Code::Usage,
                format!("`{revision}` is no commit that shares history with HEAD in {}", self.root().display()),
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
        let shared = self.program.query(&["merge-base", &one.to_string(), &other.to_string()])?;
        shared.map(|hex| self.program.id(&hex)).transpose()
    }

    /// The paths that differ between two commits.
    pub fn changed_paths(&self, from: Id, to: Id) -> Result<Vec<BString>> {
        let listing =
            self.program.run(&["diff-tree", "-r", "-z", "--name-only", &from.to_string(), &to.to_string(), "--"])?;
        Ok(listing.split_str("\0").filter(|path| !path.is_empty()).map(BString::from).collect())
    }

    /// Whether both sides changed the same lines. Only the old form of `merge-tree` writes no object.
    pub fn edits_collide(&self, base: Id, ours: Id, theirs: Id) -> Result<bool> {
        match self.program.run(&["merge-tree", &base.to_string(), &ours.to_string(), &theirs.to_string()]) {
            Ok(merged) => Ok(merged.contains_str("\n+<<<<<<< .our")),
            // A partial clone may lack the content, and then nothing says that they do not.
            Err(error) if error.code == Code::GitFailed => Ok(true),
            Err(error) => Err(error),
        }
    }

    /// A file as it was in a commit, unless it was not there or is not on this machine.
    pub fn content_at(&self, commit: Id, path: &str) -> Result<Option<Vec<u8>>> {
        let blob = self.program.rev_parse(format!("{commit}:{path}").as_bytes())?;
        blob.map_or(Ok(None), |blob| self.blob(blob, crate::sys::text::MAX_FILE_BYTES))
    }

    /// The lines that each tracked file has gained and lost since `since`, or since the beginning.
    /// `None` where git cannot count, as in a partial clone that lacks the old content.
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
            // A rename has no path here; the old and the new one follow.
            let path = if path.is_empty() { records.nth(1).unwrap_or_default() } else { path };
            // A binary file has `-` for both.
            let number = |digits: &[u8]| digits.to_str_lossy().parse().unwrap_or(0);
            counts.push((path.into(), LineCount { added: number(added), removed: number(removed) }));
        }
        Ok(Some(counts))
    }
}
