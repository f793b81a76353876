//! Lists the local branches, and tells which of them have been merged.

use std::collections::HashSet;

use bstr::{BString, ByteSlice};
use schemars::JsonSchema;
use serde::Serialize;

use super::{DefaultBranch, Id, Repo, history::Distance};
use crate::{
    error::Result,
    sys::{clock::Time, words::display_as_json},
};

/// The state of a local branch. The first that applies is given.
#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum BranchState {
    Default,
    /// The default branch has all of its commits.
    Merged,
    /// The default branch took all of its changes, as a squashed commit or as rebased ones.
    Squashed,
    /// Its upstream was deleted, and it was not merged.
    Gone,
    /// It has commits that no remote has.
    Unpushed,
    Open,
}
display_as_json!(BranchState);

pub struct LocalBranch {
    pub name: BString,
    pub tip: Id,
    pub state: BranchState,
    pub committed_at: Time,
    /// The distance from the default branch, if there is one.
    pub distance: Option<Distance>,
    /// Whether any work tree has the branch checked out, or is rebasing or bisecting it.
    pub is_checked_out: bool,
}

impl Repo<'_> {
    /// Returns the local branches, sorted by name. `default` is the repository's default branch.
    pub fn local_branches(&self, default: Option<&DefaultBranch>) -> Result<Vec<LocalBranch>> {
        let mut branches = self.read_branches()?;
        let on_remotes = self.remote_default_branches()?;
        let defaults = || on_remotes.iter().chain(default);
        let mut targets: Vec<Id> = defaults().map(|branch| branch.tip).collect();
        for branch in &mut branches {
            if defaults().any(|default| branch.name == default.name) {
                branch.state = BranchState::Default;
                targets.push(branch.tip);
            }
        }

        let mut unmerged = Vec::new();
        for branch in &mut branches {
            branch.distance = default.map(|default| self.distance(branch.tip, default.tip)).transpose()?;
            if branch.state == BranchState::Default {
                continue;
            }
            if !targets.is_empty() && self.with_store(|store| store.graph(&[branch.tip], &targets))?.is_empty() {
                branch.state = BranchState::Merged;
            } else {
                unmerged.push(branch);
            }
        }

        let tips: Vec<Id> = unmerged.iter().map(|branch| branch.tip).collect();
        let squashed = self.squashed_among(&tips, &targets)?;
        let unpushed = self.commits_on_no_remote_among(&tips)?;
        for branch in unmerged {
            if squashed.contains(&branch.tip) {
                branch.state = BranchState::Squashed;
            } else if branch.state == BranchState::Open && unpushed.contains(&branch.tip) {
                branch.state = BranchState::Unpushed;
            }
        }
        Ok(branches)
    }

    /// Reads the branches, each as either `Gone` or `Open`. An alias of another branch is left out.
    fn read_branches(&self) -> Result<Vec<LocalBranch>> {
        let format = "--format=%(refname:lstrip=2)%00%(objectname)%00%(committerdate:unix)%00%(upstream)%00\
                      %(if)%(worktreepath)%(then)checked-out%(end)%00%(symref)";
        let in_operation = self.layout.branches_in_operation();
        let mut branches = Vec::new();
        for line in self.program.run_without_warnings(&["for-each-ref", format, "refs/heads/"])?.lines() {
            let [name, tip, seconds, upstream, checkout, alias] = line.split_str("\0").collect::<Vec<_>>()[..] else {
                return Err(self.program.parse_error("branches"));
            };
            if !alias.is_empty() {
                continue;
            }
            let is_gone = !upstream.is_empty() && self.resolve(upstream)?.is_none();
            branches.push(LocalBranch {
                name: name.into(),
                tip: self.program.parse_id(tip)?,
                state: if is_gone { BranchState::Gone } else { BranchState::Open },
                committed_at: Time::from_unix(seconds.to_str_lossy().parse().unwrap_or(0)),
                distance: None,
                is_checked_out: !checkout.is_empty() || in_operation.iter().any(|branch| branch == name),
            });
        }
        Ok(branches)
    }

    /// Returns the commits that `tips` reach and no remote-tracking branch does.
    fn commits_on_no_remote_among(&self, tips: &[Id]) -> Result<HashSet<Id>> {
        if tips.is_empty() {
            return Ok(HashSet::new());
        }
        let pushed: Vec<Id> =
            self.with_store(|store| store.refs("refs/remotes/"))?.iter().map(|tip| tip.target).collect();
        Ok(self.with_store(|store| store.graph(tips, &pushed))?.iter().map(|node| node.id).collect())
    }
}
