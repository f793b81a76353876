//! Finds work that exists nowhere but on this machine.

use std::{
    collections::HashSet,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    error::{Code, Error, Result},
    project::{
        files::{self, ProjectFiles},
        git::{MAX_SUBMODULE_DEPTH, Refs, Repo},
    },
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
    /// With --ignored: ignored files outside build and dependency folders.
    Ignored,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Risk {
    pub kind: Kind,
    pub detail: String,
    /// The path of the submodule or linked worktree that holds the work, if it is not the project itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub within: Option<String>,
}

/// What the person asked about, and so would wipe.
pub struct Question<'a> {
    /// The searched folders and the named projects.
    pub folders: HashSet<&'a Path>,
    /// The projects that are examined in their own right.
    pub projects: HashSet<&'a Path>,
    /// Whether the person asked about the whole machine, with `--all`.
    pub is_about_all: bool,
    pub home: Option<&'a Path>,
    pub counts_ignored_files: bool,
}

#[derive(Default)]
pub struct Assessment {
    pub risks: Vec<Risk>,
    /// Outside build and dependency folders.
    pub ignored_files: Vec<PathBuf>,
}

impl Question<'_> {
    /// Whether a remote in this folder would be lost together with the repository at `root`.
    fn would_lose(&self, remote: &Path, root: &Path) -> bool {
        let device = |path: &Path| path.metadata().ok().map(|file| file.dev());
        let is_on_same_disk = || self.home.into_iter().chain([root]).any(|path| device(path) == device(remote));
        remote.starts_with(root)
            || remote.ancestors().any(|above| self.folders.contains(above))
            || (self.is_about_all && is_on_same_disk())
    }
}

pub fn assess(folder: &ProjectFiles, question: &Question) -> Result<Assessment> {
    let mut survey =
        RiskScan { root: folder.repo().map_or(folder.path(), Repo::root), question, found: Assessment::default() };
    match folder.repo() {
        Some(repo) => survey.repository(repo, 0)?,
        None => survey.add(folder.path(), Kind::NoGit, "not under version control".to_owned()),
    }
    Ok(survey.found)
}

struct RiskScan<'a> {
    root: &'a Path,
    question: &'a Question<'a>,
    found: Assessment,
}

impl RiskScan<'_> {
    fn add(&mut self, place: &Path, kind: Kind, detail: String) {
        self.found.risks.push(Risk { kind, detail, within: (place != self.root).then(|| paths::text(place)) });
    }

    /// `depth` counts the submodules that it lies in.
    fn repository(&mut self, repo: &Repo, depth: usize) -> Result<()> {
        match repo.with_outside_work_tree()? {
            Some(outside) => self.work_tree(&outside, depth)?,
            None => self.work_tree(repo, depth)?,
        }
        match repo.stashes()? {
            0 => {}
            stashes => self.add(repo.root(), Kind::Stash, count(stashes, "stash")),
        }
        self.commits(repo, Refs::All, "")?;
        self.linked_worktrees(repo, depth)
    }

    fn linked_worktrees(&mut self, repo: &Repo, depth: usize) -> Result<()> {
        if repo.is_linked_worktree() {
            return Ok(());
        }
        for path in repo.linked_worktrees().iter().filter(|path| !self.question.projects.contains(path.as_path())) {
            let worktree = repo.open_related(path)?;
            self.work_tree(&worktree, depth)?;
            self.commits(&worktree, Refs::Own, "")?;
        }
        for absent in repo.absent_worktrees()? {
            self.leftover(&absent, Refs::Own, ", of a worktree whose folder is missing")?;
        }
        Ok(())
    }

    fn work_tree(&mut self, repo: &Repo, depth: usize) -> Result<()> {
        if depth > MAX_SUBMODULE_DEPTH {
            let message = format!("{} lies under more than {MAX_SUBMODULE_DEPTH} submodules", repo.root().display());
            return Err(Error::new(Code::GitFailed, message, "run `chime status --at-risk` in that folder"));
        }
        if !repo.is_bare() {
            self.files(repo)?;
        }
        if repo.has_autostash() {
            self.add(repo.root(), Kind::Stash, "changes that a paused rebase or merge has stashed".to_owned());
        }
        self.absent_submodules(repo, depth)?;
        for path in repo.submodules()? {
            self.repository(&repo.open_related(path)?, depth + 1)?;
        }
        Ok(())
    }

    fn files(&mut self, repo: &Repo) -> Result<()> {
        // The rest of the home folder is no work of a dotfiles repository. The report names it as not examined.
        let is_dotfiles = self.question.home == Some(repo.root()) && !self.question.folders.contains(repo.root());
        let changes = repo.changes()?;
        let summary = if is_dotfiles { changes.summary_of_tracked() } else { changes.summary() };
        if !summary.is_empty() {
            self.add(repo.root(), Kind::Uncommitted, format!("uncommitted changes ({summary})"));
        }
        let filled = repo.filled_submodule_folders()?;
        if !filled.is_empty() {
            self.add(
                repo.root(),
                Kind::Uncommitted,
                format!("files in a submodule that is not checked out: {}", some_of(&filled)),
            );
        }
        let hidden: Vec<String> = repo.hidden_edits()?.iter().map(ToString::to_string).collect();
        if !hidden.is_empty() {
            self.add(
                repo.root(),
                Kind::HiddenEdits,
                format!("edits that git was told to overlook: {}", some_of(&hidden)),
            );
        }
        let ignored = if is_dotfiles { Vec::new() } else { repo.ignored_files(&files::is_generated)? };
        if self.question.counts_ignored_files && !ignored.is_empty() {
            let names: Vec<String> =
                ignored.iter().map(|path| paths::text(path.strip_prefix(repo.root()).unwrap_or(path))).collect();
            self.add(repo.root(), Kind::Ignored, format!("ignored files: {}", some_of(&names)));
        }
        self.found.ignored_files.extend(ignored);
        Ok(())
    }

    fn absent_submodules(&mut self, repo: &Repo, depth: usize) -> Result<()> {
        const WHOSE: &str = ", of a submodule that is not checked out";
        for absent in repo.absent_submodules()? {
            match absent.stashes()? {
                0 => {}
                stashes => self.add(absent.root(), Kind::Unpushed, count(stashes, "stash") + WHOSE),
            }
            self.leftover(&absent, Refs::All, WHOSE)?;
            self.linked_worktrees(&absent, depth + 1)?;
            self.absent_submodules(&absent, depth + 1)?;
        }
        Ok(())
    }

    fn leftover(&mut self, repo: &Repo, which: Refs, whose: &str) -> Result<()> {
        if repo.has_staged_changes()? {
            self.add(repo.root(), Kind::Uncommitted, format!("staged changes{whose}"));
        }
        self.commits(repo, which, whose)
    }

    fn commits(&mut self, repo: &Repo, which: Refs, whose: &str) -> Result<()> {
        let backups = repo.backups(|remote| self.question.would_lose(remote, self.root));
        let lacking = match (backups.is_empty(), backups.lost.join(", ")) {
            (true, lost) if lost.is_empty() => "and no remote".to_owned(),
            (false, lost) if lost.is_empty() => "that no remote has".to_owned(),
            (_, lost) => format!("that no remote elsewhere has (not a backup, as it would go too or is gone: {lost})"),
        };
        for unsaved in repo.unsaved(&backups, which)? {
            let what = if unsaved.commits == 0 { "content".to_owned() } else { count(unsaved.commits, "commit") };
            let mut detail = format!("{what} on {} {lacking}{whose}", unsaved.holder);
            if unsaved.is_tag && !backups.is_empty() {
                detail += "; if the remote has the tag, `git fetch --tags` shows that";
            }
            self.add(repo.root(), Kind::Unpushed, detail);
        }
        Ok(())
    }
}
