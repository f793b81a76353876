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

use super::{Finding, FindingId};
use crate::{
    error::Result,
    fleet::{fix_script::Script, stray_files},
    project::{Project, RepoFile, files::ProjectFiles, git::Repo, toolchain::Package},
    sys::clock::Time,
};

pub struct ProbeInput<'a> {
    pub project: &'a Project,
    pub folder: &'a ProjectFiles<'a>,
    pub own: &'a RepoFile,
    pub packages: &'a [Package],
    pub now: Time,
}

impl ProbeInput<'_> {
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

pub fn run(id: FindingId, subject: &ProbeInput) -> Result<Vec<Finding>> {
    let repo = subject.folder.repo();
    if repo.is_some_and(Repo::is_bare) && id != FindingId::Staleness {
        return Ok(Vec::new());
    }
    let found = match (id, repo) {
        (FindingId::Secrets, Some(repo)) => return secrets::find(subject, repo),
        (FindingId::Artifacts, Some(_)) => return artifacts::find(subject),
        (FindingId::LargeFiles, Some(repo)) => return large_files::find(subject, repo),
        (FindingId::Lockfile, _) => return Ok(lockfile::find(subject)),
        (FindingId::Git, None) => Some(work_tree::no_git(subject)),
        (FindingId::CleanTree, Some(repo)) => work_tree::uncommitted(repo)?,
        (FindingId::Operation, Some(repo)) => work_tree::paused(repo)?,
        (FindingId::Stash, Some(repo)) => work_tree::stashes(repo)?,
        (FindingId::Sync, Some(repo)) => sync::out_of_sync(repo)?,
        (FindingId::Unpushed, Some(repo)) => branches::unpushed(repo)?,
        (FindingId::Staleness, Some(repo)) => branches::stale(repo, subject.now)?,
        (FindingId::Readme, _) => documents::readme(subject)?,
        (FindingId::License, _) => documents::license(subject)?,
        (FindingId::Gitignore, _) => documents::gitignore(subject),
        (FindingId::CheckWired, _) => automation::gate(subject)?,
        (FindingId::Ci, _) => automation::ci(subject),
        (FindingId::Git, Some(_)) | (_, None) => None,
    };
    Ok(Vec::from_iter(found))
}
