//! Finds the commits that would be lost with this disk: those that a reference holds and no backup has.

use std::{
    collections::{BTreeMap, HashSet},
    ffi::OsStr,
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
};

use bstr::{BStr, BString, ByteSlice};

use super::{
    Id, Repo,
    graph::CommitGraph,
    history::{config_key, match_refspec},
};
use crate::{
    error::Result,
    sys::{env, paths, words::abbreviated_list},
};

/// The namespaces that each work tree has to itself.
const PER_WORKTREE_REFS: [&str; 3] = ["refs/worktree/", "refs/bisect/", "refs/rewritten/"];
/// The namespaces that may hold local work, even if a refspec fetches straight into them.
const LOCAL_REFS: [&str; 5] = ["refs/heads/", "refs/tags/", "refs/notes/", "refs/replace/", "refs/*"];

/// The references to examine.
#[derive(Clone, Copy, PartialEq)]
pub enum RefScope {
    All,
    /// Only the references that a linked worktree does not share with its repository.
    WorktreeOnly,
}

/// A repository's remotes, divided by whether they would survive the loss of this disk.
pub struct Backups {
    /// The name and URL of each remote that would survive.
    pub(super) surviving: Vec<(BString, BString)>,
    /// The names of the remotes that would be lost too, or are gone already.
    pub lost: Vec<String>,
}

/// A branch, or a group of other references, with work that no backup has.
pub struct UnsavedRefs {
    /// The name to show, such as `main`, `a detached HEAD` or `tag v1.0`.
    pub label: String,
    /// The number of commits, which is 0 for a reference to a blob or a tree.
    pub commits: usize,
    /// Whether these are tags. A remote may have them after all, since git keeps no record of a remote's tags.
    pub is_tag: bool,
}

struct Reference {
    name: BString,
    /// The object that the reference points to, which may be a tag object.
    object: Id,
    /// The commit that the reference leads to, if any.
    commit: Option<Id>,
}

impl Backups {
    /// Returns whether no remote would survive.
    pub fn is_empty(&self) -> bool {
        self.surviving.is_empty()
    }
}

impl Repo<'_> {
    /// Divides the remotes into backups and others. `is_lost` says whether a folder on this machine would be lost
    /// together with the repository.
    pub fn backups(&self, is_lost: impl Fn(&Path) -> bool) -> Backups {
        let mut backups = Backups { surviving: Vec::new(), lost: Vec::new() };
        for remote in self.remotes() {
            let urls = |name| {
                self.config
                    .all(&config_key("remote", &remote.name, name))
                    .map(|url| self.rewrite_url(url))
                    .collect::<Vec<_>>()
            };
            let Some(url) = urls("url").into_iter().next() else { continue };
            let is_gone = self.local_folder(&url).is_some_and(|folder| !folder.exists() || is_lost(&folder));
            // A push also moves the tracking references, so they prove nothing if every push goes to a lost folder.
            let is_lost_folder =
                |url: &BString| self.local_folder(url).is_some_and(|folder| folder.exists() && is_lost(&folder));
            let push_urls = urls("pushurl");
            if is_gone || (!push_urls.is_empty() && push_urls.iter().all(is_lost_folder)) {
                backups.lost.push(remote.name.to_string());
            } else {
                backups.surviving.push((remote.name, url));
            }
        }
        backups
    }

    /// Rewrites a URL with the longest `url.BASE.insteadOf` that matches it.
    fn rewrite_url(&self, url: &BStr) -> BString {
        let rules = self.config.entries.iter().filter_map(|entry| {
            let base = entry.key.strip_prefix(b"url.")?.strip_suffix(b".insteadof")?;
            Some((base, url.strip_prefix(entry.value.as_ref()?.as_slice())?))
        });
        match rules.min_by_key(|(_, rest)| rest.len()) {
            Some((base, rest)) => [base, rest].concat().into(),
            None => url.to_owned(),
        }
    }

    /// Returns the folder that a remote's URL names, if the folder is on this machine.
    fn local_folder(&self, url: &[u8]) -> Option<PathBuf> {
        let parsed = url.to_str().ok().filter(|url| url.contains("://")).map(url::Url::parse);
        let written = match parsed {
            Some(Ok(url)) if url.scheme() == "file" => url.to_file_path().unwrap_or_else(|()| url.path().into()),
            Some(Ok(url)) if url.scheme() == "ssh" && url.port().is_none() && is_this_machine(url.host_str()?) => {
                url.path().into()
            }
            Some(_) => return None,
            // A URL without a scheme is either `[user@]host:path` or a plain path.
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
        let path = if path.exists() { path } else { path.with_added_extension("git") };
        Some(paths::canonical_or_same(&path))
    }

    /// Returns each branch with commits that no backup has. Then follow a detached `HEAD` and the other references, if
    /// they hold further commits.
    pub fn unsaved_refs(&self, backups: &Backups, which: RefScope) -> Result<Vec<UnsavedRefs>> {
        let (mirrors, mut refs): (Vec<Reference>, Vec<Reference>) =
            self.references()?.into_iter().partition(|reference| self.mirrors_a_backup(&reference.name, backups));

        // Collect the commits that a backup is known to have.
        let mut backed_up: HashSet<Id> = mirrors.iter().filter_map(|reference| reference.commit).collect();
        if !backups.is_empty() {
            // The boundary commits of a shallow clone came from a remote, even if no reference records that.
            backed_up.extend(self.layout.shallow_boundary());
        }
        let fetched = self.fetched_objects(backups);
        let is_branch = |reference: &Reference| reference.name.starts_with(b"refs/heads/");
        let was_fetched = |reference: &Reference| !is_branch(reference) && fetched.contains(&reference.object);
        backed_up
            .extend(refs.iter().filter(|reference| was_fetched(reference)).filter_map(|reference| reference.commit));

        // Load the commits that only the remaining references, or a detached `HEAD`, reach.
        refs.retain(|reference| !was_fetched(reference) && may_hold_work(&reference.name));
        refs.retain(|reference| reference.commit.is_none_or(|commit| !backed_up.contains(&commit)));
        let detached = self
            .head()
            .map(|head| head.id)
            .filter(|id| self.branch().is_none() && !backed_up.contains(id) && !fetched.contains(id));
        let tips: Vec<Id> = refs.iter().filter_map(|reference| reference.commit).chain(detached).collect();
        let backed_up: Vec<Id> = backed_up.into_iter().collect();
        let nodes = if tips.is_empty() { Vec::new() } else { self.with_store(|store| store.graph(&tips, &backed_up))? };
        let mut graph = CommitGraph::new(&nodes);

        let mut unsaved = Vec::new();
        let (branches, others): (Vec<_>, Vec<_>) = refs.into_iter().partition(is_branch);
        let squashed = self.squashed_on_backup(&branches, backups)?;
        for branch in branches {
            let Some(tip) = branch.commit.filter(|tip| !squashed.contains(tip)) else { continue };
            if which == RefScope::All {
                let holder = branch.name["refs/heads/".len()..].to_str_lossy().into_owned();
                unsaved.push(UnsavedRefs { label: holder, commits: graph.count_reachable(tip), is_tag: false });
            } else {
                // The main repository reports the branches. Visiting their commits keeps them out of the later counts.
                graph.count_unvisited(tip);
            }
        }
        if let Some(tip) = detached {
            unsaved.push(UnsavedRefs {
                label: "a detached HEAD".into(),
                commits: graph.count_unvisited(tip),
                is_tag: false,
            });
        }
        unsaved.retain(|entry| entry.commits > 0);

        let is_per_worktree =
            |reference: &Reference| PER_WORKTREE_REFS.iter().any(|prefix| reference.name.starts_with_str(prefix));
        let others = others.iter().filter(|reference| which == RefScope::All || is_per_worktree(reference));
        unsaved.extend(group_by_namespace(others, &mut graph));
        Ok(unsaved)
    }

    /// Returns the tips of those of `branches` that were squashed or rebased into a backup's default branch.
    fn squashed_on_backup(&self, branches: &[Reference], backups: &Backups) -> Result<HashSet<Id>> {
        let tips: Vec<Id> = branches.iter().filter_map(|branch| branch.commit).collect();
        let mut targets = if tips.is_empty() { Vec::new() } else { self.remote_default_branches()? };
        targets.retain(|target| backups.surviving.iter().any(|(remote, _)| target.remote.as_ref() == Some(remote)));
        self.squashed_among(&tips, &targets.iter().map(|target| target.tip).collect::<Vec<_>>())
    }

    /// Lists every reference but the symbolic ones, which hold nothing of their own. Fails if any cannot be read.
    fn references(&self) -> Result<Vec<Reference>> {
        // Git silently skips a folder of references that it cannot open, so each folder is opened here first.
        let mut folders = vec![self.layout.common_dir.join("refs")];
        while let Some(folder) = folders.pop() {
            folders.extend(
                paths::sorted_children(&folder)?.into_iter().filter(|child| !child.is_file() && !child.is_symlink()),
            );
        }

        let format = concat!(
            "--format=%(if)%(symref)%(then)%(else)%(objectname) ",
            "%(if)%(*objectname)%(then)%(*objecttype) %(*objectname)%(else)%(objecttype) %(objectname)%(end) ",
            "%(refname)%(end)",
        );
        let parse = |line: &[u8]| {
            let [object, kind, target, name] = line.splitn_str(4, " ").collect::<Vec<_>>()[..] else {
                return Err(self.program.parse_error("references"));
            };
            let commit = (kind == b"commit").then(|| self.program.parse_id(target)).transpose()?;
            Ok(Reference { name: name.into(), object: self.program.parse_id(object)?, commit })
        };
        let listing = self.program.run_without_warnings(&["for-each-ref", format])?;
        listing.lines().filter(|line| !line.is_empty()).map(parse).collect()
    }

    /// Returns whether this reference moves only on a fetch from a backup or a push to one.
    fn mirrors_a_backup(&self, name: &[u8], backups: &Backups) -> bool {
        let is_subversion = || self.config.entries.iter().any(|entry| entry.key.starts_with(b"svn-remote."));
        let mirrors_remote = |remote: &BString| {
            let fetch_key = config_key("remote", remote, "fetch");
            let destinations = self.config.all(&fetch_key).filter_map(|spec| Some(spec.split_once_str(":")?.1));
            let mut destinations =
                destinations.filter(|destination| !LOCAL_REFS.iter().any(|local| destination.starts_with_str(local)));
            name.starts_with(&[b"refs/remotes/", remote.as_slice(), b"/"].concat())
                || destinations.any(|destination| match_refspec(destination, name).is_some())
        };
        backups.surviving.iter().any(|(remote, _)| mirrors_remote(remote))
            || (name.starts_with(b"refs/remotes/") && is_subversion())
    }
}

/// Returns one entry for each namespace, such as the tags, since a tool may create thousands of references.
fn group_by_namespace<'a>(refs: impl Iterator<Item = &'a Reference>, graph: &mut CommitGraph) -> Vec<UnsavedRefs> {
    let mut namespaces: BTreeMap<&[u8], (Vec<String>, usize)> = BTreeMap::new();
    for reference in refs {
        let commits = reference.commit.map(|tip| graph.count_unvisited(tip));
        if commits != Some(0) {
            let namespace = reference.name.split_str("/").nth(1).unwrap_or_default();
            let (names, total) = namespaces.entry(namespace).or_default();
            names.push(reference.name.to_string().replacen("refs/tags/", "tag ", 1));
            *total += commits.unwrap_or(0);
        }
    }
    let unsaved = |(namespace, (names, commits)): (&[u8], (Vec<String>, usize))| UnsavedRefs {
        label: abbreviated_list(&names),
        commits,
        is_tag: namespace == b"tags",
    };
    namespaces.into_iter().map(unsaved).collect()
}

/// Returns false for the stash, which is counted separately, and for the references into which `git maintenance` copies
/// what a remote has.
fn may_hold_work(name: &[u8]) -> bool {
    name != b"refs/stash" && !name.starts_with(b"refs/prefetch/")
}

fn is_this_machine(host: &str) -> bool {
    matches!(host, "localhost" | "127.0.0.1" | "[::1]")
}
