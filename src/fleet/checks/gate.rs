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
        Project, REPO_FILE, RegistryEntry, RepoFile,
        files::ProjectFiles,
        git,
        toolchain::{
            Package, Toolchain,
            gate::{self, Purpose, Step},
        },
    },
    sys::{cancel::Cancel, env, paths, process::Process, redact, shell, venv},
};

/// The basis of a gate that `projects scan` guessed and saved.
pub const SCAN_BASIS: &str = "the registry, where `projects scan` saved its guess";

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
    /// The commands that an inferred gate consists of, if it has several. `command` then runs them all.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<Gate>,
    /// The command that installs the gate's program, if chime knows one.
    #[serde(skip)]
    pub needs: Option<&'static [String]>,
    /// The toolchain that an inferred command belongs to, if it belongs to one.
    #[serde(skip)]
    pub toolchain: Option<Toolchain>,
}

impl Gate {
    /// Returns the gate that the registry declares, or else the one in `.chime.json`, or else an inferred one. A gate
    /// that `projects scan` guessed counts as inferred.
    pub fn find(project: &Project, repo_file: &RepoFile, files: &ProjectFiles, packages: &[Package]) -> Option<Self> {
        Self::find_for(Purpose::Check, project, repo_file, files, packages)
    }

    /// Returns whether this gate is just `tests`, which chime chose for want of any other check.
    pub fn stands_in_for(&self, tests: &Self) -> bool {
        let is_guess = self.source == GateSource::Inferred || self.basis == SCAN_BASIS;
        is_guess && self.command == tests.command
    }

    /// Returns this gate with its paths in the checkout `original` pointing into `clone`. A registry row may name the
    /// project's own files by absolute paths.
    pub fn relocated(&self, original: &Path, clone: &Path) -> Self {
        let path_in_clone = |path: &Path| path.strip_prefix(original).ok().map(|relative| clone.join(relative));
        let relocate_word = |word: &String| match path_in_clone(word.as_ref()) {
            Some(path) => paths::to_text(&path),
            None => word.clone(),
        };
        let dir = path_in_clone(&self.dir).unwrap_or_else(|| self.dir.clone());
        let steps = self.steps.iter().map(|step| step.relocated(original, clone)).collect();
        Self { command: self.command.iter().map(relocate_word).collect(), dir, steps, ..self.clone() }
    }

    /// Returns the project's command for `purpose`, chosen as `find` chooses the gate.
    pub fn find_for(
        purpose: Purpose,
        project: &Project,
        repo_file: &RepoFile,
        files: &ProjectFiles,
        packages: &[Package],
    ) -> Option<Self> {
        let entry = project.entry.as_ref();
        let (in_row, in_repo_file) = match purpose {
            Purpose::Check => (entry.and_then(|entry| entry.check.as_ref()), repo_file.check.as_ref()),
            Purpose::Tests => (entry.and_then(|entry| entry.test.as_ref()), repo_file.test.as_ref()),
            Purpose::Audit => (None, None),
        };
        let row_dir = entry.and_then(|entry| entry.check_dir.as_deref());
        let is_row_inferred = entry.is_some_and(RegistryEntry::is_check_inferred);
        // The folder of a guessed gate was guessed with it.
        let registry_dir = row_dir.filter(|_| !is_row_inferred);
        let is_guess = is_row_inferred && purpose == Purpose::Check;
        if let Some(command) = in_row.filter(|_| !is_guess) {
            return Some(Self::new(project, command, registry_dir, GateSource::Registry, "the registry"));
        }

        let repository_dir = repo_file.check_dir.as_deref();
        if let Some(command) = in_repo_file {
            let dir = repository_dir.or(registry_dir);
            return Some(Self::new(project, command, dir, GateSource::Repository, REPO_FILE));
        }

        let inferred = Self::infer(purpose, project, registry_dir.or(repository_dir), files, packages);
        let Some(saved) = in_row.map(|command| Self::new(project, command, row_dir, GateSource::Registry, SCAN_BASIS))
        else {
            return inferred;
        };
        // The user saw the saved guess, so it keeps the registry's trust for as long as it still fits the project.
        match inferred {
            Some(gate) if gate.command == saved.command && gate.dir == saved.dir => {
                Some(Self { steps: gate.steps, needs: gate.needs, toolchain: gate.toolchain, ..saved })
            }
            inferred => inferred,
        }
    }

    /// Infers a gate for the whole project, or only for its folder `declared_dir`.
    fn infer(
        purpose: Purpose,
        project: &Project,
        declared_dir: Option<&str>,
        files: &ProjectFiles,
        packages: &[Package],
    ) -> Option<Self> {
        let steps = match declared_dir {
            Some(dir) => {
                let inner_files = files.open_subfolder(dir).ok()?;
                gate::infer(&inner_files, &Package::find(&inner_files), purpose)
            }
            None => gate::infer(files, packages, purpose),
        };
        let to_gate = |step: &Step| {
            let dir = paths::to_text(&Path::new(declared_dir.unwrap_or_default()).join(&step.dir));
            Self {
                needs: step.needs,
                toolchain: step.toolchain,
                ..Self::new(project, &step.command, Some(&dir), GateSource::Inferred, &step.basis)
            }
        };
        match steps.as_slice() {
            [only] => Some(to_gate(only)),
            _ => Some(Self { steps: steps.iter().map(to_gate).collect(), ..to_gate(&Step::combine(&steps)?) }),
        }
    }

    /// Returns a warning if the registry's gate hides a different one in `.chime.json`, and may be a guess from before
    /// guesses were marked.
    pub fn hidden_gate_warning(project: &Project, repo_file: &RepoFile) -> Option<String> {
        let entry = project.entry.as_ref()?;
        let is_hidden = entry.check.as_ref()? != repo_file.check.as_ref()? && entry.inferred_check.is_none();
        is_hidden.then(|| {
            format!(
                "{}: the registry's `check`, which `projects scan` may have guessed, hides the one in {REPO_FILE}; remove \
                 it from the row, or add \"inferredCheck\": [] there to keep it",
                project.name
            )
        })
    }

    /// Returns the gate's steps, or the gate itself if it is one command.
    pub fn commands(&self) -> &[Self] {
        if self.steps.is_empty() { std::slice::from_ref(self) } else { &self.steps }
    }

    /// Returns the packages in the gate's folder, or else those in the nearest folder above it that has any.
    pub fn packages<'a>(&self, files: &ProjectFiles, packages: &'a [Package]) -> Vec<&'a Package> {
        let in_folder = |dir: &Path| -> Vec<&Package> {
            let is_own = |package: &&Package| self.toolchain.is_none_or(|toolchain| toolchain == package.toolchain);
            packages.iter().filter(is_own).filter(|package| files.path().join(&package.dir) == dir).collect()
        };
        self.dir.ancestors().map(in_folder).find(|found| !found.is_empty()).unwrap_or_default()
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
        let command = command.iter().map(expand_home).collect();
        Self { command, dir, source, basis: basis.to_owned(), steps: Vec::new(), needs: None, toolchain: None }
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
