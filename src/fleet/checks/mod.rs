//! Chooses a project's gate, and runs it.

pub mod sandboxed;

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
    time::Duration,
};

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    error::{Code, Error, Result},
    project::{
        Project, REPO_FILE, RepoFile,
        files::ProjectFiles,
        git,
        toolchain::{Package, gate},
    },
    sys::{
        cancel::Cancel,
        clock, env, paths,
        process::{Output, Process},
        redact, shell, text, venv,
        words::display_as_json,
    },
};

const TAIL_LINES: usize = 20;
const LINE_CHARS: usize = 1000;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "GateSource")]
pub enum Source {
    Registry,
    /// The repository's `.chime.json`.
    Repository,
    Inferred,
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct Gate {
    /// An argument vector, which no shell reads.
    #[serde(serialize_with = "redact::each")]
    pub command: Vec<String>,
    /// The folder that it runs in.
    #[serde(serialize_with = "paths::serialize")]
    pub dir: PathBuf,
    pub source: Source,
    /// Where it was declared, or what it was inferred from.
    pub basis: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Pass,
    Fail,
    Timeout,
    Skipped,
}
display_as_json!(Outcome);

pub struct Run {
    pub outcome: Outcome,
    pub exit_code: Option<i32>,
    pub duration_ms: u64,
    pub tail: Vec<String>,
    /// At least its last 64 KiB, without colours. It may hold credentials.
    pub output: String,
}

impl Gate {
    /// The registry's, else the repository's, else an inferred one.
    pub fn find(project: &Project, own: &RepoFile, folder: &ProjectFiles, packages: &[Package]) -> Option<Self> {
        let entry = project.entry.as_ref();
        let row_dir = entry.and_then(|entry| entry.check_dir.as_deref());
        if let Some(command) = entry.and_then(|entry| entry.check.as_ref()) {
            return Some(Self::new(project, command, row_dir, Source::Registry, "the registry"));
        }
        let dir = row_dir.or(own.check_dir.as_deref());
        if let Some(command) = &own.check {
            return Some(Self::new(project, command, own.check_dir.as_deref().or(dir), Source::Repository, REPO_FILE));
        }
        let inferred = match dir {
            Some(dir) => folder.inner(dir).ok().and_then(|inner| gate::infer(&inner, &Package::find(&inner))),
            None => gate::infer(folder, packages),
        }?;
        let dir = paths::text(&Path::new(dir.unwrap_or_default()).join(&inferred.dir));
        Some(Self::new(project, &inferred.command, Some(&dir), Source::Inferred, &inferred.basis))
    }

    /// The project's own health command, which only the registry can declare.
    pub fn doctor(project: &Project) -> Option<Self> {
        let entry = project.entry.as_ref()?;
        Some(Self::new(project, entry.doctor.as_ref()?, entry.check_dir.as_deref(), Source::Registry, "the registry"))
    }

    pub fn setup(project: &Project) -> Option<Self> {
        Some(Self::new(project, project.entry.as_ref()?.setup.as_ref()?, None, Source::Registry, "the registry"))
    }

    fn new(project: &Project, command: &[String], dir: Option<&str>, source: Source, basis: &str) -> Self {
        let home = env::home().map(|home| paths::canonical_or_same(&home));
        let dir = paths::canonical_or_same(&paths::resolve(
            Path::new(dir.unwrap_or_default()),
            &project.path,
            home.as_deref(),
        ));
        // No shell reads the command, so this is the only place where `~` can become the home folder.
        let with_home = |word: &String| match (word.strip_prefix('~'), &home) {
            (Some(rest), Some(home)) if rest.is_empty() || rest.starts_with('/') => paths::text(home) + rest,
            _ => word.clone(),
        };
        Self { command: command.iter().map(with_home).collect(), dir, source, basis: basis.to_owned() }
    }

    pub fn display(&self) -> String {
        shell::join(self.command.iter().map(|word| redact::urls(word)))
    }

    /// A repository may not send its gate elsewhere; the person's own row may.
    pub fn verify_dir(&self, project: &Project) -> Result<()> {
        let is_in_row = project.entry.as_ref().is_some_and(|entry| entry.check_dir.is_some());
        let may_leave = is_in_row && self.source != Source::Repository;
        let fault = match self.dir.is_dir() {
            false => "is not a folder",
            true if may_leave || self.dir.starts_with(&project.path) => return Ok(()),
            true => "is outside the project",
        };
        Err(Error::new(Code::BadRow, format!("checkDir {} {fault}", self.dir.display()), "correct `checkDir`"))
    }

    /// The program and its arguments.
    pub fn words(&self) -> Vec<OsString> {
        // Which folder a relative program starts from differs between systems.
        let word = |(at, word): (usize, &String)| {
            if at == 0 && word.contains('/') { self.dir.join(word).into() } else { word.into() }
        };
        self.command.iter().enumerate().map(word).collect()
    }

    /// With the project's venv, unless the repository has files in it: a pull must not supply a declared program.
    fn search_path(&self, folder: &ProjectFiles) -> Option<OsString> {
        let top = folder.repo().map_or(folder.path(), |repo| repo.root());
        let is_untracked = |venv: &PathBuf| !git::tracks_any_of(top, &paths::text(venv));
        venv::search_path(&top.join(venv::around(top, self.dir.strip_prefix(top).ok()?).find(is_untracked)?))
    }

    pub fn run(&self, folder: &ProjectFiles, timeout: Duration, cancel: &Cancel) -> Result<Run> {
        let words = self.words();
        let Some((program, args)) = words.split_first() else { unreachable!("an empty command is no gate") };
        let mut process = Process::new(program, &self.dir, timeout).args(args).env("PWD", &self.dir);
        if let Some(path) = self.search_path(folder) {
            process = process.env("PATH", path);
        }
        process.merged().tethered().run(cancel).map(Run::from)
    }
}

impl Run {
    pub fn of_sandboxed(output: Output, blocked_hosts: &[String], set_aside: &[String]) -> Self {
        let mut run = Self::from(output);
        run.tail.extend(blocked_hosts.iter().map(|host| format!("[the sandbox has no grant for {host}]")));
        if !set_aside.is_empty() {
            run.outcome = Outcome::Fail;
            run.tail.push(format!("[no command may make {}]", set_aside.join(", ")));
        }
        run
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let plain = text::without_styles(&String::from_utf8_lossy(&output.tail));
        Self {
            outcome: match output.status {
                None => Outcome::Timeout,
                Some(status) if status.success() => Outcome::Pass,
                Some(_) => Outcome::Fail,
            },
            exit_code: output.exit_code(),
            duration_ms: clock::millis(output.elapsed),
            tail: last_lines(&plain),
            output: plain,
        }
    }
}

/// The lines as a terminal would have left them: without what a progress bar overwrote.
fn last_lines(output: &str) -> Vec<String> {
    let shown = |line: &str| {
        let line = line.trim_end().rsplit('\r').next().unwrap_or_default();
        redact::urls(line).chars().take(LINE_CHARS).collect()
    };
    let mut lines: Vec<String> = output.trim_end().lines().rev().take(TAIL_LINES).map(shown).collect();
    lines.reverse();
    lines
}
