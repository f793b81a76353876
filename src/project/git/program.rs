//! Runs the git program in such a way that it writes nothing, fetches nothing and starts no hook.

use std::{
    ffi::OsStr,
    io::{self, BufRead},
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

const GIT_TIMEOUT: Duration = Duration::from_secs(120);
/// The settings that keep git's memory small while it reads a whole history.
#[rustfmt::skip]
const BOUNDED_MEMORY: &[&str] = &[
    "-c", "core.packedGitLimit=64m", "-c", "core.packedGitWindowSize=8m", "-c", "core.deltaBaseCacheLimit=48m",
    "-c", "core.bigFileThreshold=8m",
];

/// The git program, bound to one repository.
pub struct GitProgram {
    root: PathBuf,
    /// The git folder, if the work tree does not point to it.
    git_dir: Option<PathBuf>,
    cancel: Cancel,
}

impl GitProgram {
    pub fn new(root: &Path, cancel: &Cancel) -> Self {
        Self { root: root.to_owned(), git_dir: None, cancel: cancel.clone() }
    }

    /// Binds git to a git folder and a work tree, whatever the repository's settings say.
    pub fn with_git_dir(git_dir: &Path, work_tree: &Path, cancel: &Cancel) -> Self {
        Self { git_dir: Some(git_dir.to_owned()), ..Self::new(work_tree, cancel) }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Runs git and returns its stdout. Fails if git does.
    pub fn run(&self, args: &[impl AsRef<OsStr>]) -> Result<Vec<u8>> {
        self.stdout_or_error(self.output(self.process(args))?)
    }

    /// Runs git like `run`, but also fails if git ignores a reference that it cannot read, of which git only warns.
    pub fn run_without_warnings(&self, args: &[&str]) -> Result<Vec<u8>> {
        let output = self.output(self.process(args))?;
        let stderr = String::from_utf8_lossy(&output.stderr_tail).into_owned();
        let listing = self.stdout_or_error(output)?;
        match stderr.lines().find_map(|line| line.strip_prefix("warning: ignoring ")) {
            Some(what) => {
                let hint = format!("run `git -C {} fsck` to see what is wrong", shell::quote(&self.root));
                Err(Error::new(Code::GitFailed, format!("git cannot read {}: {what}", self.root.display()), hint))
            }
            None => Ok(listing),
        }
    }

    /// Runs git like `run`, with `objects` in place of the repository's object folder.
    pub fn run_with_objects_in(&self, objects: &Path, args: &[&OsStr]) -> Result<Vec<u8>> {
        self.stdout_or_error(self.output(self.process(args).env("GIT_OBJECT_DIRECTORY", objects))?)
    }

    pub fn run_with_input(&self, args: &[&str], input: &[u8]) -> Result<Vec<u8>> {
        self.stdout_or_error(self.output(self.process(args).stdin_bytes(input))?)
    }

    /// Runs git with no time limit, while `consume` reads its stdout. Fails if either does.
    pub fn stream<T: Send>(
        &self,
        args: &[&str],
        input: &[u8],
        consume: impl FnOnce(&mut dyn BufRead) -> io::Result<T> + Send,
    ) -> Result<T> {
        let process = self.process_with_timeout(&[BOUNDED_MEMORY, args].concat(), Duration::MAX).stdin_bytes(input);
        let (output, consumed) = process.stream(&self.cancel, consume)?;
        // If `consume` gave up, git ends with a broken pipe, and has no reason of its own to give.
        if consumed.is_ok() || !output.stderr_tail.is_empty() {
            self.stdout_or_error(output)?;
        }
        consumed.map_err(|cause| {
            let hint = format!("run `git -C {} fsck` to see what is wrong", shell::quote(&self.root));
            Error::new(Code::GitFailed, format!("cannot read {}: {cause}", self.root.display()), hint)
        })
    }

    /// Runs git like `run`, on the index file at `index`.
    pub fn run_with_index(&self, index: &Path, args: &[&str]) -> Result<Vec<u8>> {
        self.stdout_or_error(self.output(self.process(args).env("GIT_INDEX_FILE", index))?)
    }

    /// Runs git and returns its stdout without trailing whitespace. Returns `None` for exit code 1, by which git says
    /// that something does not exist.
    pub fn query(&self, args: &[impl AsRef<OsStr>]) -> Result<Option<Vec<u8>>> {
        let output = self.output(self.process(args))?;
        if output.status.and_then(|status| status.code()) == Some(1) {
            return Ok(None);
        }
        self.stdout_or_error(output).map(|line| Some(line.trim_ascii_end().to_vec()))
    }

    fn process<'a>(&self, args: &[impl AsRef<OsStr>]) -> Process<'a> {
        self.process_with_timeout(args, GIT_TIMEOUT)
    }

    fn process_with_timeout<'a>(&self, args: &[impl AsRef<OsStr>], timeout: Duration) -> Process<'a> {
        let mut process = Process::new("git", &self.root, timeout);
        if let Some(git_dir) = &self.git_dir {
            process = process.env("GIT_DIR", git_dir).env("GIT_WORK_TREE", &self.root);
        }
        process
            .args(["--no-pager", "-c", "core.fsmonitor=false", "-c", "log.showSignature=false"])
            .args(args)
            .env("LC_ALL", "C")
            .env("GIT_OPTIONAL_LOCKS", "0")
            .env("GIT_NO_LAZY_FETCH", "1")
            // Git before 2.45 ignores `GIT_NO_LAZY_FETCH`, but cannot fetch if no protocol is allowed.
            .env("GIT_ALLOW_PROTOCOL", "none")
            // A damaged `.git` must not make git use a repository in a parent folder.
            .env("GIT_CEILING_DIRECTORIES", self.root.parent().unwrap_or(&self.root))
    }

    fn output(&self, process: Process) -> Result<Output> {
        process.run(&self.cancel)
    }

    /// Returns git's stdout if it succeeded, or else an error with git's reason and a hint.
    fn stdout_or_error(&self, output: Output) -> Result<Vec<u8>> {
        let root = self.root.display();
        let quoted = shell::quote(&self.root);
        let Some(status) = output.status else {
            return Err(Error::new(
                Code::GitFailed,
                format!("git did not answer about {root} within {} seconds", GIT_TIMEOUT.as_secs()),
                format!("see what holds up `git -C {quoted} status`"),
            ));
        };
        if status.success() {
            return Ok(output.stdout);
        }

        let stderr = redact::urls(&String::from_utf8_lossy(&output.stderr_tail));
        if stderr.contains("safe.directory") {
            return Err(Error::new(
                Code::UnsafeOwner,
                format!("git does not trust {root}, which belongs to another user"),
                format!("if you trust it, run: git config --global --add safe.directory {quoted}"),
            ));
        }

        let reasons = stderr.lines().filter_map(|line| line.strip_prefix("fatal: ").or(line.strip_prefix("error: ")));
        let mut reasons: Vec<&str> = reasons.take(2).collect();
        if reasons.is_empty() {
            reasons.push(stderr.lines().last().unwrap_or("it gave no reason"));
        }
        let hint = if stderr.contains("index file") || stderr.contains("index uses") {
            format!("move .git/index aside, then rebuild it with `git -C {quoted} reset`; files are kept")
        } else {
            format!("run `git -C {quoted} status` and `git -C {quoted} fsck` to see what is wrong")
        };
        Err(Error::new(Code::GitFailed, format!("git cannot read {root}: {}", reasons.join("; ")), hint))
    }

    /// Returns the error for output of git that cannot be parsed.
    pub fn parse_error(&self, what: &str) -> Error {
        Error::new(
            Code::GitFailed,
            format!("cannot understand git's {what} for {}", self.root.display()),
            "chime needs git 2.31 or newer",
        )
    }
}
