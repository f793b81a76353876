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
    cancel: Cancel,
}

impl Program {
    pub fn new(root: &Path, cancel: &Cancel) -> Self {
        Self { root: root.to_owned(), cancel: cancel.clone() }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// What git printed.
    pub fn run(&self, args: &[impl AsRef<OsStr>]) -> Result<Vec<u8>> {
        self.success(self.output(self.process(args))?)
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
        Process::new("git", &self.root, TIMEOUT)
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
