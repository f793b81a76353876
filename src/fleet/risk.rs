//! Finds work that exists only on this machine, for `chime status --at-risk`.

use std::{
    collections::HashSet,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::maybe_known::MaybeKnown;
use crate::{
    error::{Code, Error, Result},
    project::{
        files::{self, ProjectFiles},
        git::{MAX_SUBMODULE_DEPTH, RefScope, Repo},
    },
    sys::{
        paths,
        words::{abbreviated_list, count},
    },
};

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum RiskKind {
    NoGit,
    Uncommitted,
    /// Edits that `assume-unchanged` or `skip-worktree` hides from `git status`.
    HiddenEdits,
    Stash,
    Unpushed,
    /// Ignored files outside build and dependency folders. Reported only with --ignored.
    Ignored,
}

/// One piece of work that exists only on this machine.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Risk {
    pub kind: MaybeKnown<RiskKind>,
    pub detail: String,
    /// The path of the submodule or linked worktree that holds the work, unless the project itself holds it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub within: Option<String>,
}

/// What the user asked about. The scan assumes that all of it is about to be wiped.
pub struct RiskScope<'a> {
    /// The searched folders and the named projects.
    pub folders: HashSet<&'a Path>,
    /// The projects that get a row of their own.
    pub projects: HashSet<&'a Path>,
    /// Whether the user asked about the whole machine, as with `--all`.
    pub is_whole_machine: bool,
    pub home: Option<&'a Path>,
    pub counts_ignored_files: bool,
}

/// The result of scanning one project.
#[derive(Default)]
pub struct Assessment {
    pub risks: Vec<Risk>,
    /// The ignored files outside build and dependency folders, whether or not they count as risks.
    pub ignored_files: Vec<PathBuf>,
}

impl RiskScope<'_> {
    /// Returns whether a remote in the local folder `remote` would be lost together with the repository at `root`.
    fn would_lose(&self, remote: &Path, root: &Path) -> bool {
        let device = |path: &Path| path.metadata().ok().map(|metadata| metadata.dev());
        let is_on_same_disk = || self.home.into_iter().chain([root]).any(|path| device(path) == device(remote));
        remote.starts_with(root)
            || remote.ancestors().any(|ancestor| self.folders.contains(ancestor))
            || (self.is_whole_machine && is_on_same_disk())
    }
}

/// Lists the work in a project that would be lost with this machine, including that in submodules and linked worktrees.
pub fn assess(files: &ProjectFiles, scope: &RiskScope) -> Result<Assessment> {
    let root = files.repo().map_or(files.path(), Repo::root);
    let mut scan = RiskScan { root, scope, assessment: Assessment::default() };
    match files.repo() {
        Some(repo) => scan.scan_repository(repo, 0)?,
        None => scan.add(files.path(), RiskKind::NoGit, "not under version control".to_owned()),
    }
    Ok(scan.assessment)
}

/// A walk over one project's repositories that collects their risks.
struct RiskScan<'a> {
    root: &'a Path,
    scope: &'a RiskScope<'a>,
    assessment: Assessment,
}

impl RiskScan<'_> {
    fn add(&mut self, location: &Path, kind: RiskKind, detail: String) {
        let within = (location != self.root).then(|| paths::to_text(location));
        self.assessment.risks.push(Risk { kind: MaybeKnown::Known(kind), detail, within });
    }

    /// Scans a repository with all of its worktrees and submodules. `depth` counts the submodules above it.
    fn scan_repository(&mut self, repo: &Repo, depth: usize) -> Result<()> {
        match repo.with_external_work_tree()? {
            Some(outside) => self.scan_work_tree(&outside, depth)?,
            None => self.scan_work_tree(repo, depth)?,
        }
        let stashes = repo.stashes()?;
        if stashes > 0 {
            self.add(repo.root(), RiskKind::Stash, count(stashes, "stash"));
        }
        self.scan_commits(repo, RefScope::All, "")?;
        self.scan_linked_worktrees(repo, depth)
    }

    /// Scans the linked worktrees that have no row of their own, including those whose folder is missing.
    fn scan_linked_worktrees(&mut self, repo: &Repo, depth: usize) -> Result<()> {
        if repo.is_linked_worktree() {
            return Ok(());
        }
        for path in repo.linked_worktrees().iter().filter(|path| !self.scope.projects.contains(path.as_path())) {
            let worktree = repo.open_related(path)?;
            self.scan_work_tree(&worktree, depth)?;
            self.scan_commits(&worktree, RefScope::WorktreeOnly, "")?;
        }
        for absent in repo.absent_worktrees()? {
            self.scan_git_dir(&absent, RefScope::WorktreeOnly, ", of a worktree whose folder is missing")?;
        }
        Ok(())
    }

    fn scan_work_tree(&mut self, repo: &Repo, depth: usize) -> Result<()> {
        if depth > MAX_SUBMODULE_DEPTH {
            let message = format!("{} lies under more than {MAX_SUBMODULE_DEPTH} submodules", repo.root().display());
            return Err(Error::new(Code::GitFailed, message, "run `chime status --at-risk` in that folder"));
        }
        if !repo.is_bare() {
            self.scan_files(repo)?;
        }
        if repo.has_autostash() {
            self.add(repo.root(), RiskKind::Stash, "changes that a paused rebase or merge has stashed".to_owned());
        }
        self.scan_absent_submodules(repo, depth)?;
        for path in repo.submodules()? {
            self.scan_repository(&repo.open_related(path)?, depth + 1)?;
        }
        Ok(())
    }

    fn scan_files(&mut self, repo: &Repo) -> Result<()> {
        // A dotfiles repository has the home folder as its root, but the untracked files there are not its work. The
        // report lists them as not examined.
        let is_dotfiles = self.scope.home == Some(repo.root()) && !self.scope.folders.contains(repo.root());
        let changes = repo.changes()?;
        let summary = if is_dotfiles { changes.summary_of_tracked() } else { changes.summary() };
        if !summary.is_empty() {
            self.add(repo.root(), RiskKind::Uncommitted, format!("uncommitted changes ({summary})"));
        }

        let submodule_dirs = repo.nonempty_uninitialised_submodules()?;
        if !submodule_dirs.is_empty() {
            let detail = format!("files in a submodule that is not checked out: {}", abbreviated_list(&submodule_dirs));
            self.add(repo.root(), RiskKind::Uncommitted, detail);
        }

        let hidden: Vec<String> = repo.hidden_edits()?.iter().map(ToString::to_string).collect();
        if !hidden.is_empty() {
            let detail = format!("edits that git was told to overlook: {}", abbreviated_list(&hidden));
            self.add(repo.root(), RiskKind::HiddenEdits, detail);
        }

        let ignored = if is_dotfiles { Vec::new() } else { repo.ignored_files(&files::is_generated)? };
        if self.scope.counts_ignored_files && !ignored.is_empty() {
            let names: Vec<String> =
                ignored.iter().map(|path| paths::to_text(path.strip_prefix(repo.root()).unwrap_or(path))).collect();
            self.add(repo.root(), RiskKind::Ignored, format!("ignored files: {}", abbreviated_list(&names)));
        }
        self.assessment.ignored_files.extend(ignored);
        Ok(())
    }

    /// Scans the submodules that are not checked out, whose git folders may still hold work.
    fn scan_absent_submodules(&mut self, repo: &Repo, depth: usize) -> Result<()> {
        const SUFFIX: &str = ", of a submodule that is not checked out";
        for absent in repo.absent_submodules()? {
            let stashes = absent.stashes()?;
            if stashes > 0 {
                self.add(absent.root(), RiskKind::Unpushed, count(stashes, "stash") + SUFFIX);
            }
            self.scan_git_dir(&absent, RefScope::All, SUFFIX)?;
            self.scan_linked_worktrees(&absent, depth + 1)?;
            self.scan_absent_submodules(&absent, depth + 1)?;
        }
        Ok(())
    }

    /// Scans the index and the commits of a git folder whose work tree is gone. `suffix` ends each description.
    fn scan_git_dir(&mut self, repo: &Repo, refs: RefScope, suffix: &str) -> Result<()> {
        if repo.has_staged_changes()? {
            self.add(repo.root(), RiskKind::Uncommitted, format!("staged changes{suffix}"));
        }
        self.scan_commits(repo, refs, suffix)
    }

    /// Adds a risk for each reference with content that no surviving remote has. `suffix` ends each description.
    fn scan_commits(&mut self, repo: &Repo, refs: RefScope, suffix: &str) -> Result<()> {
        let backups = repo.backups(|remote| self.scope.would_lose(remote, self.root));
        let lost_remotes = backups.lost.join(", ");
        let backup_status = if !lost_remotes.is_empty() {
            format!("that no safe remote has; {lost_remotes} would be lost too, or is gone")
        } else if backups.is_empty() {
            "and no remote".to_owned()
        } else {
            "that no remote has".to_owned()
        };

        for unsaved in repo.unsaved_refs(&backups, refs)? {
            let what = if unsaved.commits == 0 { "content".to_owned() } else { count(unsaved.commits, "commit") };
            let mut detail = format!("{what} on {} {backup_status}{suffix}", unsaved.label);
            if unsaved.is_tag && !backups.is_empty() {
                detail += "; if the remote has the tag, `git fetch --tags` shows that";
            }
            self.add(repo.root(), RiskKind::Unpushed, detail);
        }
        Ok(())
    }
}
