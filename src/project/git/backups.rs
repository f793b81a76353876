//! Finds the commits that would be lost with this disk: those that any reference holds and no backup has.

use std::{
    collections::{BTreeMap, HashSet},
    ffi::OsStr,
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
};

use bstr::{BStr, BString, ByteSlice};

use super::{
    Id, Repo,
    history::{Graph, key, star_match},
};
use crate::{
    error::Result,
    sys::{env, paths, words::some_of},
};

/// Each work tree has these to itself.
const OWN_REFS: [&str; 3] = ["refs/worktree/", "refs/bisect/", "refs/rewritten/"];
/// A refspec may fetch straight into these, but local work goes there too.
const LOCAL_REFS: [&str; 5] = ["refs/heads/", "refs/tags/", "refs/notes/", "refs/replace/", "refs/*"];

#[derive(Clone, Copy, PartialEq)]
pub enum Refs {
    All,
    /// Only those that a linked worktree does not share with its repository.
    Own,
}

/// A repository's remotes, divided by whether they would outlast the disk.
pub struct Backups {
    /// Each by its name and its address.
    pub(super) safe: Vec<(BString, BString)>,
    /// The names of those that would be lost too, or are gone already.
    pub lost: Vec<String>,
}

pub struct Unsaved {
    /// Such as `main`, `a detached HEAD` or `tag v1.0`.
    pub holder: String,
    /// 0 for a reference to a file or a tree.
    pub commits: usize,
    /// A remote may have it all the same, since git keeps no record of a remote's tags.
    pub is_tag: bool,
}

struct Reference {
    name: BString,
    /// What it names, which may be a tag object.
    object: Id,
    /// `None` if it leads to no commit.
    commit: Option<Id>,
}

impl Backups {
    pub fn is_empty(&self) -> bool {
        self.safe.is_empty()
    }
}

impl Repo<'_> {
    /// `is_lost` says whether a folder on this machine would go with the repository.
    pub fn backups(&self, is_lost: impl Fn(&Path) -> bool) -> Backups {
        let mut backups = Backups { safe: Vec::new(), lost: Vec::new() };
        for remote in self.remotes() {
            let urls = |name| {
                self.config.all(&key("remote", &remote.name, name)).map(|url| self.rewritten(url)).collect::<Vec<_>>()
            };
            let Some(url) = urls("url").into_iter().next() else { continue };
            let is_gone = self.folder_of(&url).is_some_and(|folder| !folder.exists() || is_lost(&folder));
            // A push moves the tracking references too, so they prove nothing if each push goes to a lost folder.
            let is_lost_folder = |url: &BString| self.folder_of(url).is_some_and(|it| it.exists() && is_lost(&it));
            let push_urls = urls("pushurl");
            if is_gone || (!push_urls.is_empty() && push_urls.iter().all(is_lost_folder)) {
                backups.lost.push(remote.name.to_string());
            } else {
                backups.safe.push((remote.name, url));
            }
        }
        backups
    }

    /// The address after the longest `url.BASE.insteadOf` that fits it.
    fn rewritten(&self, url: &BStr) -> BString {
        let rules = self.config.0.iter().filter_map(|entry| {
            let base = entry.key.strip_prefix(b"url.")?.strip_suffix(b".insteadof")?;
            Some((base, url.strip_prefix(entry.value.as_ref()?.as_slice())?))
        });
        rules
            .min_by_key(|(_, rest)| rest.len())
            .map_or_else(|| url.to_owned(), |(base, rest)| [base, rest].concat().into())
    }

    /// The folder on this machine that a remote's address names, if it names one.
    fn folder_of(&self, url: &[u8]) -> Option<PathBuf> {
        let parsed = url.to_str().ok().filter(|url| url.contains("://")).map(url::Url::parse);
        let written = match parsed {
            Some(Ok(url)) if url.scheme() == "file" => url.to_file_path().unwrap_or_else(|()| url.path().into()),
            Some(Ok(url)) if url.scheme() == "ssh" && url.port().is_none() && is_this_machine(url.host_str()?) => {
                url.path().into()
            }
            Some(_) => return None,
            None => match url.split_once_str(":").filter(|(host, _)| !host.contains(&b'/')) {
                Some((host, path)) if is_this_machine(host.rsplit_str("@").next()?.to_str().ok()?) => {
                    env::home()?.join(OsStr::from_bytes(path.strip_prefix(b"~/").unwrap_or(path)))
                }
                Some(_) => return None,
                None => OsStr::from_bytes(url).into(),
            },
        };
        let path =
            paths::resolve(&written, self.layout.main_repository().unwrap_or(self.root()), env::home().as_deref());
        // Git also tries the path with `.git` added.
        Some(paths::canonical_or_same(&if path.exists() { path } else { path.with_added_extension("git") }))
    }

    /// Each branch with commits that no backup has, and then whatever else holds more of them.
    pub fn unsaved(&self, backups: &Backups, which: Refs) -> Result<Vec<Unsaved>> {
        let (saved, mut refs): (Vec<Reference>, Vec<Reference>) =
            self.references()?.into_iter().partition(|it| self.mirrors_a_backup(&it.name, backups));
        let mut safe: HashSet<Id> = saved.iter().filter_map(|it| it.commit).collect();
        // The edge of a shallow clone came from a remote, even if no reference says so.
        safe.extend(self.layout.shallow_edge().into_iter().filter(|_| !backups.is_empty()));
        let fetched = self.received(backups);
        let is_branch = |it: &Reference| it.name.starts_with(b"refs/heads/");
        let was_fetched = |it: &Reference| !is_branch(it) && fetched.contains(&it.object);
        safe.extend(refs.iter().filter(|it| was_fetched(it)).filter_map(|it| it.commit));
        refs.retain(|it| !was_fetched(it) && may_hold_work(&it.name));
        refs.retain(|it| it.commit.is_none_or(|commit| !safe.contains(&commit)));
        let detached = self
            .head()
            .map(|head| head.id)
            .filter(|id| self.branch().is_none() && !safe.contains(id) && !fetched.contains(id));
        let tips: Vec<Id> = refs.iter().filter_map(|it| it.commit).chain(detached).collect();
        let safe = Vec::from_iter(safe);
        let nodes = if tips.is_empty() { Vec::new() } else { self.ask(|store| store.graph(&tips, &safe))? };
        let mut graph = Graph::new(&nodes);
        let mut unsaved = Vec::new();
        let (branches, others): (Vec<_>, Vec<_>) = refs.into_iter().partition(is_branch);
        for branch in branches {
            let commits = branch.commit.map_or(0, |tip| graph.mark(tip, which == Refs::Own));
            let holder = branch.name["refs/heads/".len()..].to_str_lossy().into_owned();
            unsaved.extend((which == Refs::All).then_some(Unsaved { holder, commits, is_tag: false }));
        }
        unsaved.extend(detached.map(|tip| Unsaved {
            holder: "a detached HEAD".into(),
            commits: graph.mark(tip, true),
            is_tag: false,
        }));
        unsaved.retain(|it| it.commits > 0);
        let is_own = |it: &Reference| OWN_REFS.iter().any(|start| it.name.starts_with_str(start));
        unsaved.extend(by_namespace(others.iter().filter(|it| which == Refs::All || is_own(it)), &mut graph));
        Ok(unsaved)
    }

    fn references(&self) -> Result<Vec<Reference>> {
        // Git passes over a folder of references that it cannot open, without a word.
        let mut folders = vec![self.layout.common_dir.join("refs")];
        while let Some(folder) = folders.pop() {
            folders.extend(paths::list(&folder)?.into_iter().filter(|child| !child.is_file() && !child.is_symlink()));
        }
        let format = "--format=%(objectname) %(if)%(*objectname)%(then)%(*objecttype) %(*objectname)%(else)%(objecttype) %(objectname)%(end) %(refname)";
        let parse = |line: &[u8]| {
            let [object, kind, target, name] = line.splitn_str(4, " ").collect::<Vec<_>>()[..] else {
                return Err(self.program.garbled("references"));
            };
            let commit = (kind == b"commit").then(|| self.program.id(target)).transpose()?;
            Ok(Reference { name: name.into(), object: self.program.id(object)?, commit })
        };
        self.program.run_without_warnings(&["for-each-ref", format])?.lines().map(parse).collect()
    }

    /// Whether only a fetch from a backup, or a push to it, moves this reference.
    fn mirrors_a_backup(&self, name: &[u8], backups: &Backups) -> bool {
        let is_subversion = || self.config.0.iter().any(|entry| entry.key.starts_with(b"svn-remote."));
        let is_of = |remote: &BString| {
            let specs = key("remote", remote, "fetch");
            let destinations = self.config.all(&specs).filter_map(|spec| Some(spec.split_once_str(":")?.1));
            let mut destinations = destinations.filter(|it| !LOCAL_REFS.iter().any(|local| it.starts_with_str(local)));
            name.starts_with(&[b"refs/remotes/", remote.as_slice(), b"/"].concat())
                || destinations.any(|destination| star_match(destination, name).is_some())
        };
        backups.safe.iter().any(|(remote, _)| is_of(remote)) || (name.starts_with(b"refs/remotes/") && is_subversion())
    }
}

/// One entry for the tags, and one for each other tool's references, of which there may be thousands.
fn by_namespace<'a>(refs: impl Iterator<Item = &'a Reference>, graph: &mut Graph) -> Vec<Unsaved> {
    let mut namespaces: BTreeMap<&[u8], (Vec<String>, usize)> = BTreeMap::new();
    for reference in refs {
        let commits = reference.commit.map(|tip| graph.mark(tip, true));
        if commits != Some(0) {
            let (names, total) =
                namespaces.entry(reference.name.split_str("/").nth(1).unwrap_or_default()).or_default();
            names.push(reference.name.to_string().replacen("refs/tags/", "tag ", 1));
            *total += commits.unwrap_or(0);
        }
    }
    let unsaved = |(namespace, (names, commits)): (&[u8], (Vec<String>, usize))| Unsaved {
        holder: some_of(&names),
        commits,
        is_tag: namespace == b"tags",
    };
    namespaces.into_iter().map(unsaved).collect()
}

/// Stashes are counted apart, and `git maintenance` only copies what a remote has.
fn may_hold_work(name: &[u8]) -> bool {
    name != b"refs/stash" && !name.starts_with(b"refs/prefetch/")
}

fn is_this_machine(host: &str) -> bool {
    matches!(host, "localhost" | "127.0.0.1" | "[::1]")
}
