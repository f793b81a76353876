//! Holds the probes. A probe is the function that looks for one kind of finding, and it never changes the project.

pub mod artifacts;
pub mod automation;
pub mod branches;
pub mod documents;
pub mod large_files;
pub mod lockfile;
mod problem;
mod push;
pub mod secrets;
pub mod sync;
pub mod work_tree;

pub use self::problem::Problem;
use crate::{
    error::Result,
    fleet::{fix_script::FixScript, stray_files},
    project::{Project, RepoFile, files::ProjectFiles, git::Repo, toolchain::Package},
    sys::clock::Time,
};

/// A probe function, tagged with the kind of project that it applies to.
#[derive(Clone, Copy)]
pub enum Probe {
    /// Reads the project's files, whether or not they are under git. Skipped for a bare repository.
    Files(fn(&ProbeInput) -> Result<Vec<Problem>>),
    /// Needs a repository with a work tree. Skipped for a bare repository and outside git.
    WorkTree(fn(&ProbeInput, &Repo) -> Result<Vec<Problem>>),
    /// Reads only commits, so it also runs on a bare repository. Skipped outside git.
    History(fn(&ProbeInput, &Repo) -> Result<Vec<Problem>>),
}

impl Probe {
    /// Runs the probe if it applies to the project. Otherwise it finds nothing.
    pub fn run(self, input: &ProbeInput) -> Result<Vec<Problem>> {
        let repo = input.files.repo();
        let is_bare = repo.is_some_and(Repo::is_bare);
        match (self, repo) {
            (Self::Files(probe), _) if !is_bare => probe(input),
            (Self::WorkTree(probe), Some(repo)) if !is_bare => probe(input, repo),
            (Self::History(probe), Some(repo)) => probe(input, repo),
            _ => Ok(Vec::new()),
        }
    }
}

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
        let path = self.files.repo_path(path);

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
