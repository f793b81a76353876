//! Compares a repository's branches with its remotes, and finds the nearest tags.

use std::{
    collections::{HashMap, HashSet},
    path::PathBuf,
};

use bstr::{BStr, BString, ByteSlice};

use super::{Id, Repo, graph::CommitGraph, store::Ref};
use crate::{
    error::Result,
    sys::{clock::Time, redact},
};

/// The number of commits that are searched for a tag. An older tag says little about the version.
const MAX_TAG_DEPTH: usize = 2000;

pub struct Remote {
    pub name: BString,
    /// The remote's URL, without credentials.
    pub url: String,
}

/// The branch that the current branch tracks.
pub struct Upstream {
    /// The name as git shows it, such as `origin/main`.
    pub name: String,
    /// The remote, or `None` if the upstream is another local branch.
    pub remote: Option<BString>,
    /// Whether the upstream branch has the same name as the local one.
    pub has_same_name: bool,
    /// The distance from `HEAD`, or `None` if the upstream is gone or there is no commit yet.
    pub distance: Option<Distance>,
}

/// The number of commits by which a branch and its upstream differ.
#[derive(Clone, Copy)]
pub struct Distance {
    /// The upstream's commit.
    pub tip: Id,
    pub ahead: usize,
    pub behind: usize,
}

/// The branch to which the current branch is pushed, where that is not its upstream.
pub struct PushBranch {
    /// The name as git shows it, such as `fork/topic`.
    pub name: String,
    pub distance: Distance,
}

/// The commits of one branch that no remote has.
pub struct Unpushed {
    /// The branch, or `None` for a detached `HEAD` whose commits are on no branch.
    pub branch: Option<BString>,
    pub tip: Id,
    pub commits: usize,
}

impl Unpushed {
    /// Returns the branch's name, or "a detached HEAD".
    pub fn label(&self) -> String {
        self.branch.as_ref().map_or_else(|| "a detached HEAD".to_owned(), BString::to_string)
    }
}

/// Builds a config key such as `remote.origin.url`.
pub(super) fn config_key(section: &str, subsection: &[u8], name: &str) -> Vec<u8> {
    [section.as_bytes(), b".", subsection, b".", name.as_bytes()].concat()
}

impl Repo<'_> {
    /// Returns the remotes in the order of the settings, each with its first URL.
    pub fn remotes(&self) -> Vec<Remote> {
        let mut remotes: Vec<Remote> = Vec::new();
        for entry in &self.config.entries {
            if let Some(name) = entry.key.strip_prefix(b"remote.").and_then(|rest| rest.strip_suffix(b".url"))
                && let Some(url) = &entry.value
                && !remotes.iter().any(|remote| remote.name == name)
            {
                remotes.push(Remote { name: name.into(), url: redact::urls(&url.to_str_lossy()) });
            }
        }
        remotes
    }

    /// Returns the path of the repository's own settings file, and the key and the value of each remote's URLs. The
    /// URLs may hold credentials, so they must never be shown.
    pub fn unredacted_remotes(&self) -> (PathBuf, Vec<(&BStr, &BStr)>) {
        let remotes = self.config.entries.iter().filter_map(|entry| {
            let key = entry.key.strip_prefix(b"remote.")?;
            let is_url = key.ends_with(b".url") || key.ends_with(b".pushurl");
            Some((BStr::new(&entry.key), BStr::new(entry.value.as_ref().filter(|_| is_url)?)))
        });
        (self.layout.common_dir.join("config"), remotes.collect())
    }

    /// Returns whether a fetch stores anything outside `refs/remotes/`, as it does in a mirror. Pruning would then
    /// delete the user's own branches or tags.
    pub fn fetches_into_own_refs(&self) -> bool {
        let entries = self.config.entries.iter();
        let specs = entries.filter(|entry| entry.key.starts_with(b"remote.") && entry.key.ends_with(b".fetch"));
        let mut destinations = specs.filter_map(|entry| Some(entry.value.as_ref()?.split_once_str(":")?.1));
        destinations.any(|destination| !destination.starts_with(b"refs/remotes/"))
    }

    /// Returns the remote for new branches: `remote.pushDefault`, or else `origin`, or else the first remote.
    pub fn push_remote(&self) -> Option<BString> {
        let remotes = self.remotes();
        let named = |name: &BStr| remotes.iter().find(|remote| remote.name == name);
        let preferred = self.config.get("remote.pushdefault").and_then(named);
        preferred.or_else(|| named("origin".into())).or(remotes.first()).map(|remote| remote.name.clone())
    }

    /// Returns the remote that the current branch is pushed to: the one that is set for pushing, or else its
    /// upstream's, or else the remote for new branches.
    pub fn branch_remote(&self, upstream: &Upstream) -> Option<BString> {
        let for_branch = self.branch().and_then(|branch| self.config.get(config_key("branch", branch, "pushremote")));
        let configured = for_branch.or_else(|| self.config.get("remote.pushdefault")).map(BStr::to_owned);
        configured.or_else(|| upstream.remote.clone()).or_else(|| self.push_remote())
    }

    /// Returns the local reference that mirrors `name` on `remote`, according to that remote's refspecs.
    pub fn tracking_ref(&self, remote: &[u8], name: &[u8]) -> Option<BString> {
        let specs: Vec<&BStr> = self.config.all(&config_key("remote", remote, "fetch")).collect();
        let mut exclusions = specs.iter().filter_map(|spec| spec.strip_prefix(b"^"));
        if exclusions.any(|excluded| match_refspec(excluded, name).is_some()) {
            return None;
        }
        specs.iter().find_map(|spec| {
            let (source, destination) = spec.strip_prefix(b"+").unwrap_or(spec).split_once_str(":")?;
            Some(destination.replacen("*", match_refspec(source, name)?, 1).into())
        })
    }

    /// Returns the target of the reference with this full name.
    pub fn resolve(&self, name: &[u8]) -> Result<Option<Id>> {
        self.with_store(|store| store.resolve(name.as_bstr()))
    }

    /// Returns the current branch's upstream, or `None` if it has none or `HEAD` is detached.
    pub fn upstream(&self) -> Result<Option<Upstream>> {
        let Some(branch) = self.branch() else { return Ok(None) };
        let merge = self.config.all(&config_key("branch", branch, "merge")).next();
        let Some((remote, merge)) = self.config.get(config_key("branch", branch, "remote")).zip(merge) else {
            return Ok(None);
        };

        let is_local = remote == ".";
        let tracking = if !is_local {
            self.tracking_ref(remote, merge)
        } else if merge.starts_with(b"refs/") {
            Some(merge.to_owned())
        } else {
            Some([b"refs/heads/", merge.as_bytes()].concat().into())
        };
        let Some(tracking) = tracking else { return Ok(None) };

        let distance = match (self.head(), self.resolve(&tracking)?) {
            (Some(head), Some(upstream_tip)) => Some(self.distance(head.id, upstream_tip)?),
            _ => None,
        };
        Ok(Some(Upstream {
            name: self.shortest_name(&tracking)?,
            remote: (!is_local).then(|| remote.to_owned()),
            has_same_name: merge.strip_prefix(b"refs/heads/") == Some(branch),
            distance,
        }))
    }

    /// Returns the branch of the same name on the remote that the current branch is pushed to, if that branch exists
    /// and is not the upstream. That is so when people pull from a project and push to their fork.
    pub fn push_branch(&self, upstream: &Upstream) -> Result<Option<PushBranch>> {
        let (Some(branch), Some(head)) = (self.branch(), self.head()) else { return Ok(None) };
        let is_elsewhere = |remote: &BString| !upstream.has_same_name || upstream.remote.as_ref() != Some(remote);
        let Some(remote) = self.branch_remote(upstream).filter(is_elsewhere) else { return Ok(None) };
        let Some(tracking) = self.tracking_ref(&remote, &[b"refs/heads/", branch.as_bytes()].concat()) else {
            return Ok(None);
        };
        let Some(tip) = self.resolve(&tracking)? else { return Ok(None) };
        Ok(Some(PushBranch { name: self.shortest_name(&tracking)?, distance: self.distance(head.id, tip)? }))
    }

    /// Returns how far `commit` is ahead of `tip`, and how far behind.
    pub fn distance(&self, commit: Id, tip: Id) -> Result<Distance> {
        Ok(Distance { tip, ahead: self.count_ahead(commit, tip)?, behind: self.count_ahead(tip, commit)? })
    }

    /// Returns those of `tips` that were squashed or rebased into a remote's default branch.
    pub fn squashed_on_remote(&self, tips: &[Id]) -> Result<HashSet<Id>> {
        if tips.is_empty() {
            return Ok(HashSet::new());
        }
        let targets: Vec<Id> = self.remote_default_branches()?.iter().map(|branch| branch.tip).collect();
        self.squashed_among(tips, &targets)
    }

    /// Counts the commits that `tip` has and `other` lacks.
    pub fn count_ahead(&self, tip: Id, other: Id) -> Result<usize> {
        if tip == other {
            return Ok(0);
        }
        Ok(self.with_store(|store| store.graph(&[tip], &[other]))?.len())
    }

    /// Abbreviates a reference as git does, by removing the longest prefix that leaves the name unambiguous.
    fn shortest_name(&self, full: &[u8]) -> Result<String> {
        const PREFIXES: [&[u8]; 4] = [b"refs/", b"refs/tags/", b"refs/heads/", b"refs/remotes/"];
        'candidates: for (rank, prefix) in PREFIXES.iter().enumerate().rev() {
            let Some(short) = full.strip_prefix(*prefix) else { continue };
            for rival_prefix in &PREFIXES[..rank] {
                if self.resolve(&[rival_prefix, short].concat())?.is_some() {
                    continue 'candidates;
                }
            }
            return Ok(short.to_str_lossy().into_owned());
        }
        Ok(full.to_str_lossy().into_owned())
    }

    /// Returns each branch, and a detached `HEAD`, with commits that no remote had at the last fetch. One that was
    /// squashed or rebased into the default branch is left out.
    pub fn unpushed(&self) -> Result<Vec<Unpushed>> {
        let mut branches = self.with_store(|store| store.refs("refs/heads/"))?;
        let mut pushed: Vec<Id> =
            self.with_store(|store| store.refs("refs/remotes/"))?.iter().map(|tip| tip.target).collect();
        // The boundary commits of a shallow clone came from a remote, even if no reference records that.
        pushed.extend(self.layout.shallow_boundary());
        pushed.sort_unstable();
        pushed.dedup();

        let may_be_unpushed = |tip: &Id| pushed.binary_search(tip).is_err();
        branches.retain(|branch| may_be_unpushed(&branch.target));
        let detached = self.head().map(|head| head.id).filter(|id| self.branch().is_none() && may_be_unpushed(id));
        let tips: Vec<Id> = branches.iter().map(|branch| branch.target).chain(detached).collect();
        if tips.is_empty() {
            return Ok(Vec::new());
        }

        let nodes = self.with_store(|store| store.graph(&tips, &pushed))?;
        let mut graph = CommitGraph::new(&nodes);
        let count = |branch: Ref| Unpushed {
            commits: graph.count_reachable(branch.target),
            branch: Some(branch.name),
            tip: branch.target,
        };
        let mut unpushed: Vec<Unpushed> = branches.into_iter().map(count).collect();
        if let Some(tip) = detached {
            unpushed.push(Unpushed { branch: None, tip, commits: graph.count_unvisited(tip) });
        }
        unpushed.retain(|entry| entry.commits > 0);
        let squashed = self.squashed_on_remote(&unpushed.iter().map(|entry| entry.tip).collect::<Vec<_>>())?;
        unpushed.retain(|entry| !squashed.contains(&entry.tip));
        Ok(unpushed)
    }

    /// Returns the time of the newest commit at the tip of a local branch.
    pub fn newest_branch_commit(&self) -> Result<Option<Time>> {
        self.with_store(|store| {
            let mut newest = None;
            for branch in store.refs("refs/heads/")? {
                newest = newest.max(Some(store.commit(branch.target)?.committed_at));
            }
            Ok(newest)
        })
    }

    /// Returns the wanted tags on the commit nearest to `HEAD` that has any.
    pub fn nearest_tags(&self, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<String>> {
        let mut names: HashMap<Id, Vec<String>> = HashMap::new();
        for tag in self.with_store(|store| store.refs("refs/tags/"))? {
            if let Some(name) = tag.name.to_str().ok().filter(|name| is_wanted(name)) {
                names.entry(tag.target).or_default().push(name.to_owned());
            }
        }
        if names.is_empty() {
            return Ok(Vec::new());
        }
        let Some(head) = self.head() else { return Ok(Vec::new()) };
        let tagged =
            self.with_store(|store| store.find_newest(head.id, MAX_TAG_DEPTH, &|id| names.contains_key(&id)))?;
        Ok(tagged.and_then(|id| names.remove(&id)).unwrap_or_default())
    }
}

/// Matches `name` against one side of a refspec, and returns the part that the `*` stands for.
pub(super) fn match_refspec<'a>(pattern: &[u8], name: &'a [u8]) -> Option<&'a [u8]> {
    match pattern.split_once_str("*") {
        Some((before, after)) => name.strip_prefix(before)?.strip_suffix(after),
        None => (pattern == name).then_some(&[]),
    }
}
