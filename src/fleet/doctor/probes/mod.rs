//! One function for each id.

mod artifacts;
mod automation;
mod branches;
mod documents;
mod large_files;
mod lockfile;
mod push;
mod secrets;
mod sync;
mod work_tree;

use super::{Finding, Id};
use crate::{
    error::Result,
    fleet::{fix_script::Script, stray_files},
    project::{Project, RepoFile, files::Folder, git::Repo, toolchain::Package},
    sys::clock::Time,
};

pub struct Subject<'a> {
    pub project: &'a Project,
    pub folder: &'a Folder<'a>,
    pub own: &'a RepoFile,
    pub packages: &'a [Package],
    pub now: Time,
}

impl Subject<'_> {
    fn script(&self) -> Script {
        Script::at(self.folder.path())
    }

    /// Whether anything at or under `path` was staged and then edited again.
    fn is_restaged(&self, path: &[u8]) -> Result<bool> {
        let (Some(repo), path) = (self.folder.repo(), self.folder.in_repo(path)) else { return Ok(false) };
        let changes = &repo.changes()?.tracked;
        let from = changes.partition_point(|change| change.path < path);
        let mut below = changes[from..].iter().take_while(|change| change.path.starts_with(&path));
        Ok(below.any(|change| change.is_staged && change.is_unstaged && stray_files::is_within(&change.path, &path)))
    }

    fn untrack_and_ignore(&self, file: &[u8]) -> Result<Script> {
        Ok(self.script().set_aside(file, self.is_restaged(file)?))
    }
}

pub fn run(id: Id, subject: &Subject) -> Result<Vec<Finding>> {
    let repo = subject.folder.repo();
    if repo.is_some_and(Repo::is_bare) && id != Id::Staleness {
        return Ok(Vec::new());
    }
    let found = match (id, repo) {
        (Id::Secrets, Some(repo)) => return secrets::find(subject, repo),
        (Id::Artifacts, Some(_)) => return artifacts::find(subject),
        (Id::LargeFiles, Some(repo)) => return large_files::find(subject, repo),
        (Id::Lockfile, _) => return Ok(lockfile::find(subject)),
        (Id::Git, None) => Some(work_tree::no_git(subject)),
        (Id::CleanTree, Some(repo)) => work_tree::uncommitted(repo)?,
        (Id::Operation, Some(repo)) => work_tree::paused(repo)?,
        (Id::Stash, Some(repo)) => work_tree::stashes(repo)?,
        (Id::Sync, Some(repo)) => sync::out_of_sync(repo)?,
        (Id::Unpushed, Some(repo)) => branches::unpushed(repo)?,
        (Id::Staleness, Some(repo)) => branches::stale(repo, subject.now)?,
        (Id::Readme, _) => documents::readme(subject)?,
        (Id::License, _) => documents::license(subject)?,
        (Id::Gitignore, _) => documents::gitignore(subject),
        (Id::CheckWired, _) => automation::gate(subject)?,
        (Id::Ci, _) => automation::ci(subject),
        (Id::Git, Some(_)) | (_, None) => None,
    };
    Ok(Vec::from_iter(found))
}
