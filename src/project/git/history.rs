//! How a repository's branches stand to its remotes.

use std::collections::HashMap;

use bstr::{BStr, BString, ByteSlice};

use super::{
    Id, Repo,
    store::{Node, Ref},
};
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
    /// The upstream's commit.
    pub tip: Id,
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

pub(super) fn key(section: &str, subject: &[u8], name: &str) -> Vec<u8> {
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

    /// Where the present branch goes: the remote that is set for pushing, else its upstream's.
    pub fn branch_remote(&self, upstream: &Upstream) -> Option<BString> {
        let own = self.branch().and_then(|branch| self.config.get(key("branch", branch, "pushremote")));
        let set = own.or_else(|| self.config.get("remote.pushdefault")).map(BStr::to_owned);
        set.or_else(|| upstream.remote.clone()).or_else(|| self.push_remote())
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
                tip: theirs,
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
        let mut graph = Graph::new(&nodes);
        let count = |branch: Ref| Unpushed {
            commits: graph.mark(branch.target, false),
            branch: Some(branch.name),
            tip: branch.target,
        };
        let mut unpushed: Vec<Unpushed> = branches.into_iter().map(count).collect();
        unpushed.extend(detached.map(|tip| Unpushed { branch: None, tip, commits: graph.mark(tip, true) }));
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
pub(super) fn star_match<'a>(pattern: &[u8], name: &'a [u8]) -> Option<&'a [u8]> {
    match pattern.split_once_str("*") {
        Some((before, after)) => name.strip_prefix(before)?.strip_suffix(after),
        None => (pattern == name).then_some(&[]),
    }
}

/// Commits by number, so that a walk for each of many branches stays cheap.
pub(super) struct Graph {
    numbers: HashMap<Id, usize>,
    parents: Vec<Vec<usize>>,
    /// The last walk that reached each commit, counting from 1.
    marks: Vec<usize>,
    walks: usize,
}

impl Graph {
    pub fn new(nodes: &[Node]) -> Self {
        let numbers: HashMap<Id, usize> = nodes.iter().zip(0..).map(|(node, number)| (node.id, number)).collect();
        let parents = nodes.iter().map(|node| node.parents.iter().filter_map(|id| numbers.get(id).copied()).collect());
        Self { parents: parents.collect(), marks: vec![0; nodes.len()], numbers, walks: 0 }
    }

    /// How many commits `tip` reaches, or with `only_new` how many that no earlier walk did.
    pub fn mark(&mut self, tip: Id, only_new: bool) -> usize {
        self.walks += 1;
        let (mut pending, mut reached) = (Vec::from_iter(self.numbers.get(&tip).copied()), 0);
        while let Some(commit) = pending.pop() {
            if self.marks[commit] != self.walks && (!only_new || self.marks[commit] == 0) {
                self.marks[commit] = self.walks;
                reached += 1;
                pending.extend_from_slice(&self.parents[commit]);
            }
        }
        reached
    }
}
