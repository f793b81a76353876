//! Holds the probes. A probe is the function that looks for one kind of finding, and it never changes the project.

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
    fleet::{fix_script::FixScript, stray_files},
    project::{Project, RepoFile, files::ProjectFiles, git::Repo, toolchain::Package},
    sys::clock::Time,
};

/// Everything that a probe may read about the project.
pub struct ProbeInput<'a> {
    pub project: &'a Project,
    pub files: &'a ProjectFiles<'a>,
    /// The project's `.chime.json`.
    pub repo_file: &'a RepoFile,
    pub packages: &'a [Package],
    pub now: Time,
}

impl ProbeInput<'_> {
    /// Starts a fix that runs in the project's folder.
    fn script(&self) -> FixScript {
        FixScript::at(self.files.path())
    }

    /// Returns whether anything at or under `path` was staged and then edited again.
    fn is_edited_after_staging(&self, path: &[u8]) -> Result<bool> {
        let Some(repo) = self.files.repo() else { return Ok(false) };
        let path = self.files.in_repo(path);

        // The changes are sorted by path, so those that start with `path` are adjacent.
        let changes = &repo.changes()?.tracked;
        let first = changes.partition_point(|change| change.path < path);
        let mut candidates = changes[first..].iter().take_while(|change| change.path.starts_with(&path));
        Ok(candidates
            .any(|change| change.is_staged && change.is_unstaged && stray_files::is_within(&change.path, &path)))
    }

    /// Returns a fix that untracks and ignores a file.
    fn untrack_and_ignore(&self, file: &[u8]) -> Result<FixScript> {
        Ok(self.script().untrack_and_ignore(file, self.is_edited_after_staging(file)?))
    }
}

/// Runs the probe for `id`, if it applies to this project.
pub fn run(id: FindingId, input: &ProbeInput) -> Result<Vec<Finding>> {
    let repo = input.files.repo();
    if repo.is_some_and(Repo::is_bare) && id != FindingId::Staleness {
        return Ok(Vec::new());
    }
    match (id, repo) {
        (FindingId::Git, _) => work_tree::no_git(input),
        (FindingId::Lockfile, _) => lockfile::unpinned_dependencies(input),
        (FindingId::Readme, _) => documents::no_readme(input),
        (FindingId::License, _) => documents::no_license(input),
        (FindingId::Gitignore, _) => documents::no_gitignore(input),
        (FindingId::CheckWired, _) => automation::no_gate(input),
        (FindingId::Ci, _) => automation::no_ci(input),
        (_, None) => Ok(Vec::new()),
        (FindingId::Secrets, Some(repo)) => secrets::tracked_secrets(input, repo),
        (FindingId::Artifacts, Some(repo)) => artifacts::tracked_output(input, repo),
        (FindingId::LargeFiles, Some(repo)) => large_files::tracked_large_files(input, repo),
        (FindingId::CleanTree, Some(repo)) => work_tree::uncommitted_changes(input, repo),
        (FindingId::Operation, Some(repo)) => work_tree::paused_operation(input, repo),
        (FindingId::Stash, Some(repo)) => work_tree::stashes(input, repo),
        (FindingId::Sync, Some(repo)) => sync::out_of_sync(input, repo),
        (FindingId::Unpushed, Some(repo)) => branches::unpushed_commits(input, repo),
        (FindingId::Staleness, Some(repo)) => branches::no_recent_commit(input, repo),
    }
}
