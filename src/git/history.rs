//! How a repository's branches stand to its remotes.

use std::collections::{HashMap, HashSet};

use bstr::{BStr, BString, ByteSlice};

use super::{Id, Repo};
use crate::{
    error::Result,
    sys::{clock::Time, redact},
};

/// How far back a tag still says something about the version.
const TAG_DEPTH: usize = 2000;

pub struct Remote {
    pub name: BString,
    /// Without credentials.
    pub url: String,
}

pub struct Upstream {
    /// As git shows it, such as `origin/main`.
    pub name: String,
    /// `None` when the branch follows another local branch.
    pub remote: Option<BString>,
    /// Whether the branch has the same name there.
    pub is_namesake: bool,
    /// `None` when the upstream is gone, or before the first commit.
    pub distance: Option<Distance>,
}

#[derive(Clone, Copy)]
pub struct Distance {
    pub ahead: usize,
    pub behind: usize,
}

/// Commits that no remote has.
pub struct Unpushed {
    /// `None` for a detached `HEAD` whose commits are on no branch either.
    pub branch: Option<BString>,
    pub tip: Id,
    pub commits: usize,
}

impl Unpushed {
    pub fn place(&self) -> String {
        self.branch.as_ref().map_or_else(|| "a detached HEAD".to_owned(), BString::to_string)
    }
}

fn key(section: &str, subject: &[u8], name: &str) -> Vec<u8> {
    [section.as_bytes(), b".", subject, b".", name.as_bytes()].concat()
}

impl Repo<'_> {
    pub fn remotes(&self) -> Vec<Remote> {
        let mut remotes: Vec<Remote> = Vec::new();
        for entry in &self.config.0 {
            if let Some(name) = entry.key.strip_prefix(b"remote.").and_then(|rest| rest.strip_suffix(b".url"))
                && let Some(url) = &entry.value
                && !remotes.iter().any(|remote| remote.name == name)
            {
                remotes.push(Remote { name: name.into(), url: redact::urls(&url.to_str_lossy()) });
            }
        }
        remotes
    }

    /// Where new branches go: `remote.pushDefault`, else `origin`, else the first remote.
    pub fn push_remote(&self) -> Option<BString> {
        let remotes = self.remotes();
        let named = |name: &BStr| remotes.iter().find(|remote| remote.name == name);
        let preferred = self.config.get("remote.pushdefault").and_then(named);
        preferred.or_else(|| named("origin".into())).or(remotes.first()).map(|remote| remote.name.clone())
    }

    /// The local reference that mirrors `name` on `remote`, by that remote's refspecs.
    pub fn tracking_ref(&self, remote: &[u8], name: &[u8]) -> Option<BString> {
        let specs: Vec<&BStr> = self.config.all(&key("remote", remote, "fetch")).collect();
        if specs.iter().filter_map(|spec| spec.strip_prefix(b"^")).any(|excluded| star_match(excluded, name).is_some())
        {
            return None;
        }
        specs.iter().find_map(|spec| {
            let (source, destination) = spec.strip_prefix(b"+").unwrap_or(spec).split_once_str(":")?;
            Some(destination.replacen("*", star_match(source, name)?, 1).into())
        })
    }

    pub fn resolve(&self, name: &[u8]) -> Result<Option<Id>> {
        self.ask(|store| store.resolve(name.as_bstr()))
    }

    pub fn upstream(&self) -> Result<Option<Upstream>> {
        let Some(branch) = self.branch() else { return Ok(None) };
        let merge = self.config.all(&key("branch", branch, "merge")).next();
        let Some((remote, merge)) = self.config.get(key("branch", branch, "remote")).zip(merge) else {
            return Ok(None);
        };
        let is_local = remote == ".";
        let tracking = match is_local {
            true if merge.starts_with(b"refs/") => Some(merge.to_owned()),
            true => Some([b"refs/heads/", merge.as_bytes()].concat().into()),
            false => self.tracking_ref(remote, merge),
        };
        let Some(tracking) = tracking else { return Ok(None) };
        let distance = match (self.head(), self.resolve(&tracking)?) {
            (Some(head), Some(theirs)) => Some(Distance {
                ahead: self.count_beyond(head.id, theirs)?,
                behind: self.count_beyond(theirs, head.id)?,
            }),
            _ => None,
        };
        Ok(Some(Upstream {
            name: self.shortest_name(&tracking)?,
            remote: (!is_local).then(|| remote.to_owned()),
            is_namesake: merge.strip_prefix(b"refs/heads/") == Some(branch),
            distance,
        }))
    }

    /// How many commits `tip` has that `other` lacks.
    pub fn count_beyond(&self, tip: Id, other: Id) -> Result<usize> {
        if tip == other {
            return Ok(0);
        }
        Ok(self.ask(|store| store.graph(&[tip], &[other]))?.len())
    }

    /// Git drops as much of a prefix as it can without the name coming to mean another reference.
    fn shortest_name(&self, full: &[u8]) -> Result<String> {
        const PREFIXES: [&[u8]; 4] = [b"refs/", b"refs/tags/", b"refs/heads/", b"refs/remotes/"];
        'candidates: for (rank, prefix) in PREFIXES.iter().enumerate().rev() {
            let Some(short) = full.strip_prefix(*prefix) else { continue };
            for rival in &PREFIXES[..rank] {
                if self.resolve(&[rival, short].concat())?.is_some() {
                    continue 'candidates;
                }
            }
            return Ok(short.to_str_lossy().into_owned());
        }
        Ok(full.to_str_lossy().into_owned())
    }

    /// Each branch, and a detached `HEAD`, that has commits which no remote had at the last fetch.
    pub fn unpushed(&self) -> Result<Vec<Unpushed>> {
        let mut branches = self.ask(|store| store.refs("refs/heads/"))?;
        let mut safe: Vec<Id> = self.ask(|store| store.refs("refs/remotes/"))?.iter().map(|tip| tip.target).collect();
        // The edge of a shallow clone came from a remote, even if no reference says so.
        safe.extend(self.layout.shallow_edge());
        safe.sort_unstable();
        safe.dedup();
        let is_doubtful = |tip: &Id| safe.binary_search(tip).is_err();
        branches.retain(|branch| is_doubtful(&branch.target));
        let detached = self.head().map(|head| head.id).filter(|id| self.branch().is_none() && is_doubtful(id));
        let tips: Vec<Id> = branches.iter().map(|branch| branch.target).chain(detached).collect();
        if tips.is_empty() {
            return Ok(Vec::new());
        }
        let nodes = self.ask(|store| store.graph(&tips, &safe))?;
        let parents: HashMap<Id, &[Id]> = nodes.iter().map(|node| (node.id, node.parents.as_slice())).collect();
        let mut on_branches = HashSet::new();
        let mut unpushed = Vec::new();
        for branch in branches {
            let commits = reach(&parents, branch.target);
            unpushed.push(Unpushed { branch: Some(branch.name), tip: branch.target, commits: commits.len() });
            on_branches.extend(commits);
        }
        if let Some(tip) = detached {
            let commits = reach(&parents, tip).difference(&on_branches).count();
            unpushed.push(Unpushed { branch: None, tip, commits });
        }
        unpushed.retain(|place| place.commits > 0);
        Ok(unpushed)
    }

    /// When the newest commit at the tip of a local branch was made.
    pub fn newest_branch_commit(&self) -> Result<Option<Time>> {
        self.ask(|store| {
            let tips = store.refs("refs/heads/")?;
            tips.iter().try_fold(None, |newest, tip| Ok(newest.max(Some(store.commit(tip.target)?.committed_at))))
        })
    }

    /// The names of the nearest tags, all on one commit, among those that `is_wanted`.
    pub fn nearest_tags(&self, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<String>> {
        let mut names: HashMap<Id, Vec<String>> = HashMap::new();
        for tag in self.ask(|store| store.refs("refs/tags/"))? {
            if let Some(name) = tag.name.to_str().ok().filter(|name| is_wanted(name)) {
                names.entry(tag.target).or_default().push(name.to_owned());
            }
        }
        let Some(head) = self.head().filter(|_| !names.is_empty()) else { return Ok(Vec::new()) };
        let tagged = self.ask(|store| store.newest(head.id, TAG_DEPTH, &|id| names.contains_key(&id)))?;
        Ok(tagged.and_then(|id| names.remove(&id)).unwrap_or_default())
    }
}

/// What the `*` in one side of a refspec stands for in `name`.
fn star_match<'a>(pattern: &[u8], name: &'a [u8]) -> Option<&'a [u8]> {
    match pattern.split_once_str("*") {
        Some((before, after)) => name.strip_prefix(before)?.strip_suffix(after),
        None => (pattern == name).then_some(&[]),
    }
}

fn reach(parents: &HashMap<Id, &[Id]>, tip: Id) -> HashSet<Id> {
    let mut reached = HashSet::new();
    let mut pending = vec![tip];
    while let Some(id) = pending.pop() {
        if let Some(older) = parents.get(&id)
            && reached.insert(id)
        {
            pending.extend_from_slice(older);
        }
    }
    reached
}
