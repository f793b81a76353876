//! Holds the probes. A probe is the function that looks for one kind of finding, and it never changes the project.

pub mod artifacts;
pub mod automation;
pub mod branches;
mod ci_job;
pub mod contents;
pub mod documents;
pub mod large_files;
pub mod litter;
pub mod lockfile;
pub mod placeholder;
mod problem;
mod push;
pub mod secrets;
pub mod sync;
pub mod tests;
pub mod work_tree;
pub mod workflows;

use std::cell::OnceCell;

use bstr::BStr;

pub use self::problem::Problem;
use super::{
    DoctorOptions, Scope,
    cache::ProjectCache,
    scan::{self, Scan},
};
use crate::{
    error::Result,
    fleet::{fix_script::FixScript, stray_files},
    project::{
        Project, RepoFile,
        files::ProjectFiles,
        git::Repo,
        secrets::history::{self, Leak},
        toolchain::Package,
    },
    sys::words::{abbreviated_list, count},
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
    pub options: &'a DoctorOptions,
    pub cache: &'a ProjectCache,
    scan: OnceCell<Scan>,
    leaks: OnceCell<Vec<Leak>>,
}

impl<'a> ProbeInput<'a> {
    pub fn new(
        project: &'a Project,
        files: &'a ProjectFiles<'a>,
        repo_file: &'a RepoFile,
        packages: &'a [Package],
        options: &'a DoctorOptions,
        cache: &'a ProjectCache,
    ) -> Self {
        Self { project, files, repo_file, packages, options, cache, scan: OnceCell::new(), leaks: OnceCell::new() }
    }

    /// Returns what the tracked or staged files hold. They are read on first use.
    fn scan(&self, repo: &Repo) -> Result<&Scan> {
        if let Some(scan) = self.scan.get() {
            return Ok(scan);
        }
        let scan = match self.options.scope {
            Scope::Staged => scan::staged(self.files, repo)?,
            Scope::Tracked | Scope::History => scan::tracked(self.files, repo, self.cache, &self.options.cancel)?,
        };
        Ok(self.scan.get_or_init(|| scan))
    }

    /// Returns the paths of the tracked files or, with `--staged`, of the staged ones.
    fn judged_paths(&self, repo: &Repo) -> Result<Vec<&BStr>> {
        if self.options.scope == Scope::Staged {
            return Ok(self.scan(repo)?.staged_paths.iter().map(BStr::new).collect());
        }
        let mut paths: Vec<&BStr> = self.files.tracked("")?.map(|file| file.path).collect();
        paths.dedup();
        Ok(paths)
    }

    /// Returns the credentials in the history, which is read on first use. There are none without `--history`.
    fn leaks(&self, repo: &Repo) -> Result<&[Leak]> {
        if self.options.scope != Scope::History {
            return Ok(&[]);
        }
        if let Some(leaks) = self.leaks.get() {
            return Ok(leaks);
        }
        let leaks = history::find(repo, &self.files.repo_path(""))?;
        Ok(self.leaks.get_or_init(|| leaks))
    }

    /// Says which files the probes could not read, if there are any.
    pub fn unread_files(&self) -> Option<String> {
        let unread = &self.scan.get().filter(|scan| !scan.unread.is_empty())?.unread;
        Some(format!(
            "The content of {} that this partial clone lacks: {}.",
            count(unread.len(), "file"),
            abbreviated_list(unread)
        ))
    }

    /// Returns a fix that untracks `paths`, and adds any `pattern` to `.gitignore` so that no more like them are added.
    /// There is none if that would drop a staged version that exists nowhere else.
    fn untrack_all(&self, paths: &[&BStr], pattern: Option<&str>) -> Result<Option<FixScript>> {
        for path in paths {
            if self.is_edited_after_staging(path)? {
                return Ok(None);
            }
        }
        let script = self.script().untrack_all(paths, false);
        Ok(Some(match pattern {
            Some(pattern) => script.append(".gitignore", &["", pattern]),
            None => script,
        }))
    }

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
