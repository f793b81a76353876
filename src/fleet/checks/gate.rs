//! Defines a gate, finds the one that a project uses, and runs it outside the sandbox.

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
    time::Duration,
};

use schemars::JsonSchema;
use serde::Serialize;

use super::GateRun;
use crate::{
    error::{Code, Error, Result},
    project::{
        Project, REPO_FILE, RepoFile,
        files::ProjectFiles,
        git,
        toolchain::{Package, gate},
    },
    sys::{cancel::Cancel, env, paths, process::Process, redact, shell, venv},
};

/// Where a gate comes from.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "GateSource")]
pub enum GateSource {
    Registry,
    /// The repository's `.chime.json`.
    Repository,
    Inferred,
}

/// A project's check command.
#[derive(Clone, Serialize, JsonSchema)]
pub struct Gate {
    /// The program and its arguments. They are not passed through a shell.
    #[serde(serialize_with = "redact::serialize_redacted")]
    pub command: Vec<String>,
    /// The folder in which the command runs.
    #[serde(serialize_with = "paths::serialize")]
    pub dir: PathBuf,
    pub source: GateSource,
    /// Where the gate was declared, or what it was inferred from.
    pub basis: String,
}

impl Gate {
    /// Returns the gate that the registry declares, or else the one in `.chime.json`, or else an inferred one.
    pub fn find(project: &Project, repo_file: &RepoFile, files: &ProjectFiles, packages: &[Package]) -> Option<Self> {
        let entry = project.entry.as_ref();
        let registry_dir = entry.and_then(|entry| entry.check_dir.as_deref());
        if let Some(command) = entry.and_then(|entry| entry.check.as_ref()) {
            return Some(Self::new(project, command, registry_dir, GateSource::Registry, "the registry"));
        }

        let repository_dir = repo_file.check_dir.as_deref();
        if let Some(command) = &repo_file.check {
            return Some(Self::new(
                project,
                command,
                repository_dir.or(registry_dir),
                GateSource::Repository,
                REPO_FILE,
            ));
        }

        let declared_dir = registry_dir.or(repository_dir);
        let inferred = match declared_dir {
            Some(dir) => {
                let inner_files = files.open_subfolder(dir).ok()?;
                gate::infer(&inner_files, &Package::find(&inner_files))?
            }
            None => gate::infer(files, packages)?,
        };
        let dir = paths::to_text(&Path::new(declared_dir.unwrap_or_default()).join(&inferred.dir));
        Some(Self::new(project, &inferred.command, Some(&dir), GateSource::Inferred, &inferred.basis))
    }

    /// Returns the project's own health command, `doctor`, which only the registry can declare.
    pub fn doctor_command(project: &Project) -> Option<Self> {
        let entry = project.entry.as_ref()?;
        let command = entry.doctor.as_ref()?;
        Some(Self::new(project, command, entry.check_dir.as_deref(), GateSource::Registry, "the registry"))
    }

    /// Returns the project's `setup` command, which only the registry can declare. It runs in the project's root.
    pub fn setup_command(project: &Project) -> Option<Self> {
        let command = project.entry.as_ref()?.setup.as_ref()?;
        Some(Self::new(project, command, None, GateSource::Registry, "the registry"))
    }

    fn new(project: &Project, command: &[String], dir: Option<&str>, source: GateSource, basis: &str) -> Self {
        let home = env::home().map(|home| paths::canonical_or_same(&home));
        let dir = paths::resolve(Path::new(dir.unwrap_or_default()), &project.path, home.as_deref());
        let dir = paths::canonical_or_same(&dir);

        // No shell reads the command, so `~` has to be expanded here.
        let expand_home = |word: &String| match (word.strip_prefix('~'), &home) {
            (Some(rest), Some(home)) if rest.is_empty() || rest.starts_with('/') => paths::to_text(home) + rest,
            _ => word.clone(),
        };
        Self { command: command.iter().map(expand_home).collect(), dir, source, basis: basis.to_owned() }
    }

    /// Returns the command as one quoted line, with the credentials in any URL redacted.
    pub fn command_line(&self) -> String {
        shell::join(self.command.iter().map(|word| redact::urls(word)))
    }

    /// Fails unless the gate's folder exists and is inside the project.
    ///
    /// The user's registry row may name a folder elsewhere, but not for a command that the repository declares.
    pub fn verify_dir(&self, project: &Project) -> Result<()> {
        let is_dir_from_registry = project.entry.as_ref().is_some_and(|entry| entry.check_dir.is_some());
        let may_be_outside = is_dir_from_registry && self.source != GateSource::Repository;
        let problem = if !self.dir.is_dir() {
            "is not a folder"
        } else if !may_be_outside && !self.dir.starts_with(&project.path) {
            "is outside the project"
        } else {
            return Ok(());
        };
        Err(Error::new(Code::BadRow, format!("checkDir {} {problem}", self.dir.display()), "correct `checkDir`"))
    }

    /// Returns the program and its arguments, ready to run.
    pub fn argv(&self) -> Vec<OsString> {
        let mut argv: Vec<OsString> = self.command.iter().map(OsString::from).collect();
        // Systems differ in which folder a relative program path starts from, so the path is made absolute.
        if let Some(program) = self.command.first().filter(|program| program.contains('/')) {
            argv[0] = self.dir.join(program).into();
        }
        argv
    }

    /// Returns a `PATH` that includes the project's nearest venv, if there is one.
    ///
    /// A venv in which git tracks any file is skipped, or a pull could supply the program of a declared gate.
    fn path_with_venv(&self, files: &ProjectFiles) -> Option<OsString> {
        let root = files.repo().map_or(files.path(), |repo| repo.root());
        let relative_dir = self.dir.strip_prefix(root).ok()?;
        let is_untracked = |venv: &PathBuf| !git::tracks_anything_in(root, &paths::to_text(venv));
        let venv_dir = venv::find_upwards(root, relative_dir).find(is_untracked)?;
        venv::search_path(&root.join(venv_dir))
    }

    /// Runs the gate with the user's own permissions, outside the sandbox.
    pub fn run(&self, files: &ProjectFiles, timeout: Duration, cancel: &Cancel) -> Result<GateRun> {
        let argv = self.argv();
        let Some((program, args)) = argv.split_first() else { unreachable!("an empty command is no gate") };
        let mut process = Process::new(program, &self.dir, timeout).args(args).env("PWD", &self.dir);
        if let Some(path) = self.path_with_venv(files) {
            process = process.env("PATH", path);
        }
        process.merge_output().end_with_chime().run(cancel).map(GateRun::from)
    }
}
