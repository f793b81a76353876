//! Finds work that exists nowhere but on this machine.

use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    error::Result,
    folder::Folder,
    git::{MAX_SUBMODULE_DEPTH, Repo},
    sys::{
        paths,
        words::{count, some_of},
    },
};

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "RiskKind")]
pub enum Kind {
    NoGit,
    Uncommitted,
    /// Edits that `assume-unchanged` or `skip-worktree` hides from `git status`.
    HiddenEdits,
    Stash,
    Unpushed,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Risk {
    pub kind: Kind,
    pub detail: String,
    /// The path of the submodule or linked worktree that holds the work, if it is not the project itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub within: Option<String>,
}

/// `is_listed` says whether a linked worktree is examined as a project of its own.
pub fn assess(folder: &Folder, is_listed: &dyn Fn(&Path) -> bool) -> Result<Vec<Risk>> {
    let Some(repo) = folder.repo() else {
        return Ok(vec![Risk { kind: Kind::NoGit, detail: "not under version control".to_owned(), within: None }]);
    };
    let mut survey = Survey { root: repo.root(), risks: Vec::new() };
    survey.repository(repo, 0)?;
    if !repo.is_linked_worktree() {
        for path in repo.linked_worktrees().iter().filter(|path| !is_listed(path)) {
            let worktree = repo.open_related(path)?;
            survey.work_tree(&worktree, 0)?;
            survey.commits(&worktree, true)?;
        }
        for left in repo.in_absent_worktrees()? {
            survey.leftover(&left.git_dir, left.commits, "a worktree whose folder is missing");
        }
    }
    Ok(survey.risks)
}

struct Survey<'a> {
    root: &'a Path,
    risks: Vec<Risk>,
}

impl Survey<'_> {
    fn add(&mut self, place: &Path, kind: Kind, detail: String) {
        self.risks.push(Risk { kind, detail, within: (place != self.root).then(|| paths::text(place)) });
    }

    fn leftover(&mut self, git_dir: &Path, commits: usize, of: &str) {
        self.add(git_dir, Kind::Unpushed, format!("{} that no remote has, of {of}", count(commits, "commit")));
    }

    fn repository(&mut self, repo: &Repo, depth: usize) -> Result<()> {
        self.work_tree(repo, depth)?;
        match repo.stashes()? {
            0 => {}
            stashes => self.add(repo.root(), Kind::Stash, count(stashes, "stash")),
        }
        self.commits(repo, false)
    }

    fn work_tree(&mut self, repo: &Repo, depth: usize) -> Result<()> {
        let changes = repo.changes()?;
        if changes.is_dirty() {
            self.add(repo.root(), Kind::Uncommitted, format!("uncommitted changes ({})", changes.summary()));
        }
        let hidden: Vec<String> = repo.hidden_edits()?.iter().map(ToString::to_string).collect();
        if !hidden.is_empty() {
            self.add(
                repo.root(),
                Kind::HiddenEdits,
                format!("edits that git was told to overlook: {}", some_of(&hidden)),
            );
        }
        for left in repo.in_absent_submodules()? {
            self.leftover(&left.git_dir, left.commits, "a submodule that is not checked out");
        }
        for path in repo.submodules()?.into_iter().filter(|_| depth < MAX_SUBMODULE_DEPTH) {
            self.repository(&repo.open_related(path)?, depth + 1)?;
        }
        Ok(())
    }

    /// Worktrees share their branches, and each has only its detached `HEAD` to itself.
    fn commits(&mut self, repo: &Repo, only_detached: bool) -> Result<()> {
        let whose = if repo.remotes().is_empty() { "and no remote" } else { "that no remote has" };
        for place in repo.unpushed()?.iter().filter(|place| !only_detached || place.branch.is_none()) {
            self.add(
                repo.root(),
                Kind::Unpushed,
                format!("{} on {} {whose}", count(place.commits, "commit"), place.place()),
            );
        }
        Ok(())
    }
}
