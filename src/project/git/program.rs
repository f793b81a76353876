//! Runs the git program so that it writes nothing, fetches nothing and starts no hook.

use std::{
    ffi::OsStr,
    path::{Path, PathBuf},
    time::Duration,
};

use crate::{
    error::{Code, Error, Result},
    sys::{
        cancel::Cancel,
        process::{Output, Process},
        redact, shell,
    },
};

const TIMEOUT: Duration = Duration::from_secs(120);

pub struct Program {
    root: PathBuf,
    /// The git folder, where the work tree does not point to it.
    git_dir: Option<PathBuf>,
    cancel: Cancel,
}

impl Program {
    pub fn new(root: &Path, cancel: &Cancel) -> Self {
        Self { root: root.to_owned(), git_dir: None, cancel: cancel.clone() }
    }

    /// For a git folder with this work tree, whatever its settings say.
    pub fn with_git_dir(git_dir: &Path, work_tree: &Path, cancel: &Cancel) -> Self {
        Self { git_dir: Some(git_dir.to_owned()), ..Self::new(work_tree, cancel) }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// What git printed.
    pub fn run(&self, args: &[impl AsRef<OsStr>]) -> Result<Vec<u8>> {
        self.success(self.output(self.process(args))?)
    }

    /// Like `run`, but a warning is a failure too, since git only warns of a reference that it cannot read.
    pub fn run_without_warnings(&self, args: &[&str]) -> Result<Vec<u8>> {
        let output = self.output(self.process(args))?;
        let said = String::from_utf8_lossy(&output.tail).into_owned();
        let listing = self.success(output)?;
        match said.lines().find_map(|line| line.strip_prefix("warning: ignoring ")) {
            Some(what) => {
                let hint = format!("run `git -C {} fsck` to see what is wrong", shell::quote(&self.root));
                Err(Error::new(Code::GitFailed, format!("git cannot read {}: {what}", self.root.display()), hint))
            }
            None => Ok(listing),
        }
    }

    /// Like `run`, with another folder in place of the repository's objects.
    pub fn run_with_objects_in(&self, objects: &Path, args: &[&OsStr]) -> Result<Vec<u8>> {
        self.success(self.output(self.process(args).env("GIT_OBJECT_DIRECTORY", objects))?)
    }

    pub fn run_with_input(&self, args: &[&str], input: &[u8]) -> Result<Vec<u8>> {
        self.success(self.output(self.process(args).input(input))?)
    }

    /// The one line that git printed, or `None` where git says "no such thing" with exit code 1.
    pub fn query(&self, args: &[impl AsRef<OsStr>]) -> Result<Option<Vec<u8>>> {
        let output = self.output(self.process(args))?;
        if output.status.and_then(|status| status.code()) == Some(1) {
            return Ok(None);
        }
        self.success(output).map(|line| Some(line.trim_ascii_end().to_vec()))
    }

    fn process<'a>(&self, args: &[impl AsRef<OsStr>]) -> Process<'a> {
        let mut process = Process::new("git", &self.root, TIMEOUT);
        if let Some(git_dir) = &self.git_dir {
            process = process.env("GIT_DIR", git_dir).env("GIT_WORK_TREE", &self.root);
        }
        process
            .args(["--no-pager", "-c", "core.fsmonitor=false", "-c", "log.showSignature=false"])
            .args(args)
            .env("LC_ALL", "C")
            .env("GIT_OPTIONAL_LOCKS", "0")
            .env("GIT_NO_LAZY_FETCH", "1")
            // Before 2.45 git ignores the variable above; with no protocol it still cannot fetch.
            .env("GIT_ALLOW_PROTOCOL", "none")
            // A damaged `.git` must not send git up to some other repository.
            .env("GIT_CEILING_DIRECTORIES", self.root.parent().unwrap_or(&self.root))
    }

    fn output(&self, process: Process) -> Result<Output> {
        process.run(&self.cancel)
    }

    fn success(&self, output: Output) -> Result<Vec<u8>> {
        let (place, quoted) = (self.root.display(), shell::quote(&self.root));
        let Some(status) = output.status else {
            return Err(Error::new(
                Code::GitFailed,
                format!("git did not answer about {place} within {} seconds", TIMEOUT.as_secs()),
                format!("see what holds up `git -C {quoted} status`"),
            ));
        };
        if status.success() {
            return Ok(output.stdout);
        }
        let said = redact::urls(&String::from_utf8_lossy(&output.tail));
        if said.contains("safe.directory") {
            return Err(Error::new(
                Code::UnsafeOwner,
                format!("git does not trust {place}, which belongs to another user"),
                format!("if you trust it, run: git config --global --add safe.directory {quoted}"),
            ));
        }
        let reasons = said.lines().filter_map(|line| line.strip_prefix("fatal: ").or(line.strip_prefix("error: ")));
        let mut reasons: Vec<&str> = reasons.take(2).collect();
        if reasons.is_empty() {
            reasons.push(said.lines().last().unwrap_or("it gave no reason"));
        }
        let hint = if said.contains("index file") || said.contains("index uses") {
            format!("move .git/index aside, then rebuild it with `git -C {quoted} reset`; files are kept")
        } else {
            format!("run `git -C {quoted} status` and `git -C {quoted} fsck` to see what is wrong")
        };
        Err(Error::new(Code::GitFailed, format!("git cannot read {place}: {}", reasons.join("; ")), hint))
    }

    pub fn garbled(&self, what: &str) -> Error {
        Error::new(
            Code::GitFailed,
            format!("cannot understand git's {what} for {}", self.root.display()),
            "chime needs git 2.31 or newer",
        )
    }
}
