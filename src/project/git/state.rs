//! Collects a repository's state as `chime status` reports it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{DefaultBranch, Operation, Repo, changes, default_branch::FORK_UPSTREAM, history::Distance};
use crate::{
    error::{Error, Result},
    sys::{clock::Time, paths},
};

/// A repository's state. The counts mean what they mean in `git status --porcelain=v2`.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "GitState")]
pub struct GitState {
    /// The current branch; null when HEAD is detached.
    pub branch: Option<String>,
    /// The full id of the current commit; null before the first commit.
    pub head: Option<String>,
    /// The branch's upstream; null when it has none.
    pub upstream: Option<String>,
    /// The number of commits that the upstream lacks; null without an upstream to compare with.
    pub ahead: Option<usize>,
    /// The number of commits that only the upstream has; null without an upstream to compare with.
    pub behind: Option<usize>,
    /// Whether the branch has an upstream that has been deleted.
    pub upstream_gone: bool,
    /// The branch that this one is pushed to, if that is not its upstream, as with a fork.
    #[serde(default)]
    pub push_branch: Option<BranchDistance>,
    /// The default branch; null if there is none.
    #[serde(default)]
    pub default_branch: Option<BranchDistance>,
    /// The default branch of the remote `upstream`, if that is another one.
    #[serde(default)]
    pub fork_upstream: Option<BranchDistance>,
    /// Whether the branch was squashed or rebased into the default branch. Only a branch that is ahead of its
    /// upstream, or whose upstream is gone, is examined.
    #[serde(default)]
    pub squashed: bool,
    pub staged: usize,
    pub unstaged: usize,
    /// The number of untracked paths. A wholly untracked folder counts once.
    pub untracked: usize,
    pub conflicted: usize,
    pub stashes: usize,
    pub dirty: bool,
    /// The paused operation, if any.
    pub operation: Option<Operation>,
    /// Each branch, or detached HEAD, with commits that no remote has.
    pub unpushed: Vec<UnpushedCommits>,
    /// The names of the remotes.
    pub remotes: Vec<String>,
    pub last_commit: Option<LastCommit>,
    /// The time of the last fetch; null when nothing was fetched since the clone.
    pub last_fetch_at: Option<Time>,
    pub last_fetch_age_seconds: Option<i64>,
    /// The time when the remotes were last asked: that of the last fetch, or else of the clone.
    #[serde(default)]
    pub remotes_asked_at: Option<Time>,
    #[serde(default)]
    pub remotes_asked_age_seconds: Option<i64>,
    /// The repository's folder. The state covers the whole repository, even if the project is a subfolder.
    pub root: String,
    pub bare: bool,
    /// The path of the main repository, if this is a linked worktree.
    pub worktree_of: Option<String>,
}

/// Another branch, and the number of commits by which HEAD is ahead of it and behind it.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct BranchDistance {
    pub name: String,
    pub ahead: usize,
    pub behind: usize,
}

impl BranchDistance {
    fn new(name: String, distance: Distance) -> Self {
        Self { name, ahead: distance.ahead, behind: distance.behind }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct UnpushedCommits {
    /// The branch; null for a detached HEAD.
    pub branch: Option<String>,
    pub commits: usize,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct LastCommit {
    pub id: String,
    pub subject: String,
    pub author: String,
    pub committed_at: Time,
    pub age_seconds: i64,
}

impl GitState {
    pub fn read(repo: &Repo, now: Time) -> Result<Self> {
        let changes = repo.changes()?;
        let upstream = repo.upstream()?;
        let distance = upstream.as_ref().and_then(|upstream| upstream.distance);
        let remotes: Vec<String> = repo.remotes().iter().map(|remote| remote.name.to_string()).collect();
        let last_fetch_at = repo.layout.last_fetch();
        let unpushed = repo
            .unpushed()?
            .into_iter()
            .map(|tip| UnpushedCommits { branch: tip.branch.map(|name| name.to_string()), commits: tip.commits });

        let remotes_asked_at = last_fetch_at.or_else(|| repo.layout.cloned_at(remotes.first()?.as_bytes()));

        let head = repo.head().map(|head| head.id);
        let distance_from = |other: &DefaultBranch| {
            let known = distance.filter(|distance| distance.tip == other.tip);
            let distance = head.map(|head| known.map_or_else(|| repo.distance(head, other.tip), Ok)).transpose()?;
            Ok::<_, Error>(distance.map(|distance| BranchDistance::new(other.label(), distance)))
        };
        let mut on_remotes = repo.remote_default_branches()?.into_iter();
        let default_branch = on_remotes.next().map_or_else(|| repo.local_default_branch(), |first| Ok(Some(first)))?;
        let fork_upstream = on_remotes.find(|branch| branch.remote.as_ref().is_some_and(|name| name == FORK_UPSTREAM));
        let push_branch = upstream.as_ref().map(|upstream| repo.push_branch(upstream)).transpose()?.flatten();
        let may_be_squashed = upstream.is_some() && distance.is_none_or(|distance| distance.ahead > 0);

        Ok(Self {
            push_branch: push_branch.map(|branch| BranchDistance::new(branch.name, branch.distance)),
            default_branch: default_branch.as_ref().map(distance_from).transpose()?.flatten(),
            fork_upstream: fork_upstream.as_ref().map(distance_from).transpose()?.flatten(),
            squashed: may_be_squashed && !repo.squashed_on_remote(head.as_slice())?.is_empty(),
            remotes_asked_at,
            remotes_asked_age_seconds: remotes_asked_at.map(|asked| now.seconds_since(asked)),
            branch: repo.branch().map(ToString::to_string),
            head: repo.head().map(|head| head.id.to_string()),
            upstream_gone: upstream.is_some() && distance.is_none() && repo.head().is_some(),
            upstream: upstream.map(|upstream| upstream.name),
            ahead: distance.map(|distance| distance.ahead),
            behind: distance.map(|distance| distance.behind),
            staged: changes.staged(),
            unstaged: changes.unstaged(),
            untracked: changes.untracked.len(),
            conflicted: changes.conflicted.len(),
            stashes: repo.stashes()?,
            dirty: changes.is_dirty(),
            operation: repo.operation(),
            unpushed: unpushed.collect(),
            remotes,
            last_commit: repo.head().map(|head| LastCommit {
                id: head.id.to_string(),
                subject: head.subject.clone(),
                author: head.author.clone(),
                committed_at: head.committed_at,
                age_seconds: now.seconds_since(head.committed_at),
            }),
            last_fetch_at,
            last_fetch_age_seconds: last_fetch_at.map(|fetched| now.seconds_since(fetched)),
            root: paths::to_text(repo.root()),
            bare: repo.is_bare(),
            worktree_of: repo.layout.main_repository().map(paths::to_text),
        })
    }

    /// Describes the uncommitted changes, as in "2 staged, 1 untracked".
    pub fn changes_summary(&self) -> String {
        changes::summary(self.conflicted, self.staged, self.unstaged, self.untracked)
    }

    /// Returns the number of commits that the branch that this one is pushed to lacks.
    pub fn commits_to_push(&self) -> usize {
        self.push_branch.as_ref().map(|branch| branch.ahead).or(self.ahead).unwrap_or(0)
    }

    /// Returns whether the repository has unfinished work, or is out of step with a remote.
    pub fn needs_attention(&self) -> bool {
        self.dirty
            || self.upstream_gone
            || self.operation.is_some()
            || self.stashes > 0
            || self.commits_to_push() + self.behind.unwrap_or(0) > 0
            || (!self.unpushed.is_empty() && !self.bare)
    }
}
