//! Which projects there are, and what people have declared about them.

mod discover;
mod entry;
pub mod files;
pub mod git;
mod infer;
mod reference;
mod registry;
mod roots;
mod search;
pub mod secrets;
mod select;
pub mod toolchain;

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::{
    discover::DEFAULT_DEPTH,
    entry::{Acceptance, Entry, REPO_FILE, RepoFile},
    infer::infer,
    reference::ProjectRef,
    registry::{Addition, Registry, Saved},
    roots::Root,
    select::{Request, Selection},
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

#[derive(Clone)]
pub struct Project {
    pub name: String,
    /// Free of symbolic links, if it exists.
    pub path: PathBuf,
    pub entry: Option<Entry>,
    /// Found by a search: the person neither named nor registered it.
    pub is_only_discovered: bool,
    /// Why it cannot be examined, where that is known before trying.
    pub problem: Option<Error>,
}

/// Who said something about a project.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "Declarer")]
pub enum DeclaredBy {
    /// The person, in their registry.
    Registry,
    /// The repository, in its `.chime.json`.
    Repository,
}
display_as_json!(DeclaredBy);

impl Project {
    pub fn at(path: PathBuf) -> Self {
        Self { name: paths::name(&path), path, entry: None, is_only_discovered: false, problem: None }
    }

    /// Warnings of the keys in its row that have no effect.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let unknown = self.entry.iter().flat_map(|entry| &entry.unknown_keys);
        unknown.map(|key| format!("in the registry's row `{}`, {key}", self.name))
    }

    pub fn open<'git>(&self, git: &'git Git) -> Result<ProjectFiles<'git>> {
        self.problem.clone().map_or_else(|| ProjectFiles::open(git, &self.path), Err)
    }

    /// Its row in the registry, which is empty if it has none.
    pub fn row(&self) -> Result<Entry> {
        self.problem.clone().map_or_else(|| Ok(self.entry.clone().unwrap_or_default()), Err)
    }

    pub fn version(&self, folder: &ProjectFiles, packages: &[Package]) -> Result<Option<Version>> {
        let declared = self
            .entry
            .as_ref()
            .and_then(|entry| Version::declared(folder, entry.version_file.as_ref()?, entry.version_kind));
        declared.map_or_else(|| Version::detect(folder, packages), |version| Ok(Some(version)))
    }

    /// Needs no git, so a site can be watched whose repository is damaged or elsewhere.
    pub fn deployed_url(&self, events: &dyn Events) -> Result<Option<(String, DeclaredBy)>> {
        if let Some(problem) = &self.problem {
            return Err(problem.clone());
        }
        if let Some(url) = self.entry.as_ref().and_then(|entry| entry.deployed_url.clone()) {
            return Ok(Some((url, DeclaredBy::Registry)));
        }
        crate::project::files::require(&self.path)?;
        let own = RepoFile::read(&self.path)?;
        for slip in &own.warnings {
            events.warn(slip);
        }
        Ok(own.deployed_url.map(|url| (url, DeclaredBy::Repository)))
    }
}
