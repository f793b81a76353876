//! Finds the user's projects and reads them.
//!
//! A project comes from the registry (`registry/`), from a path, or from a search of the disk (`discover.rs`). Start
//! at `select/`, which turns a command's flags into a list of [`Project`]s. Then read `files.rs`, through which the
//! rest of chime reads a project. `git/` reads repositories, `toolchain/` reads manifests and infers the gate, and
//! `secrets/` recognises credentials.
//!
//! This area never changes a user's project: it writes only chime's own files and private clones. It may import
//! `config`, `sys` and `error`, but not `capability` or any area above it.

mod discover;
mod entry;
mod exhaustive_search;
pub mod files;
pub mod git;
mod infer;
mod path_kinds;
mod project_ref;
mod registry;
mod roots;
pub mod secrets;
mod select;
pub mod toolchain;

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::{
    discover::DEFAULT_DEPTH,
    entry::{Acceptance, REPO_FILE, RegistryEntry, RepoFile},
    infer::infer_entry,
    project_ref::ProjectRef,
    registry::{MergedRow, NewRow, Registry, RowChange, SaveOutcome},
    roots::SavedRoot,
    select::{Selection, SelectionRequest},
};
use self::{
    files::ProjectFiles,
    git::Git,
    toolchain::{Package, version::Version},
};
use crate::{
    error::{Error, Result},
    sys::{events::Events, paths, words::display_as_json},
};

/// A folder that chime works on, usually a git repository.
#[derive(Clone)]
pub struct Project {
    pub name: String,
    /// The project's folder. If the folder exists, this path has no symbolic links.
    pub path: PathBuf,
    /// The project's row in the registry, if it has a valid one.
    pub entry: Option<RegistryEntry>,
    /// Whether a search found the project, and the user neither named nor registered it.
    pub is_only_discovered: bool,
    /// The reason why the project cannot be examined, if that is known before trying.
    pub problem: Option<Error>,
}

/// The source of a project's setting.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "Declarer")]
pub enum DeclaredBy {
    /// The user's registry.
    Registry,
    /// The repository's `.chime.json`.
    Repository,
}
display_as_json!(DeclaredBy);

impl Project {
    /// Creates an unregistered project, named after its folder.
    pub fn at(path: PathBuf) -> Self {
        Self { name: paths::file_name(&path), path, entry: None, is_only_discovered: false, problem: None }
    }

    /// Returns a warning for each unknown key in the project's registry row.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let unknown = self.entry.iter().flat_map(|entry| &entry.unknown_keys);
        unknown.map(|key| format!("in the registry's row `{}`, {key}", self.name))
    }

    /// Opens the project for reading. Fails if it has a known problem or its folder cannot be read.
    pub fn open<'git>(&self, git: &'git Git) -> Result<ProjectFiles<'git>> {
        self.require_no_problem()?;
        ProjectFiles::open(git, &self.path)
    }

    /// Returns the project's registry row, or an empty row if it has none.
    pub fn entry_or_default(&self) -> Result<RegistryEntry> {
        self.require_no_problem()?;
        Ok(self.entry.clone().unwrap_or_default())
    }

    /// Reads the version from the file that the registry names, or else detects it.
    pub fn version(&self, files: &ProjectFiles, packages: &[Package]) -> Result<Option<Version>> {
        let declared = self
            .entry
            .as_ref()
            .and_then(|entry| Version::declared(files, entry.version_file.as_ref()?, entry.version_kind));
        match declared {
            Some(version) => Ok(Some(version)),
            None => Version::detect(files, packages),
        }
    }

    /// Returns the URL of the deployed site, and where it is declared.
    ///
    /// This does not use git, so a site can be monitored even if its repository is damaged or on another machine.
    pub fn deployed_url(&self, events: &dyn Events) -> Result<Option<(String, DeclaredBy)>> {
        self.require_no_problem()?;
        if let Some(url) = self.entry.as_ref().and_then(|entry| entry.deployed_url.clone()) {
            return Ok(Some((url, DeclaredBy::Registry)));
        }

        files::require_folder(&self.path)?;
        let repo_file = RepoFile::read(&self.path)?;
        for warning in &repo_file.warnings {
            events.warn(warning);
        }
        Ok(repo_file.deployed_url.map(|url| (url, DeclaredBy::Repository)))
    }

    pub fn require_no_problem(&self) -> Result<()> {
        match &self.problem {
            Some(problem) => Err(problem.clone()),
            None => Ok(()),
        }
    }
}
