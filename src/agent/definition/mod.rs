//! Loads the definitions of subagents from Markdown files.
//!
//! A project's definition overrides the user's of the same name, which overrides a package's, which overrides the
//! built-in one. `header.rs` parses one file.

mod header;

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use schemars::JsonSchema;
use serde::Serialize;

use super::extensions::{self, Root, front_matter::ParseError};
pub use super::extensions::{BadFile, Source};
use crate::{
    capability::{Catalog, Mode},
    config::Settings,
    error::{Code, Error, Result},
    llm::{Effort, Tier},
    sys::{paths, words},
};

const BUILT_IN: [&str; 5] = [
    include_str!("builtin/scout.md"),
    include_str!("builtin/worker.md"),
    include_str!("builtin/reviewer.md"),
    include_str!("builtin/oracle.md"),
    include_str!("builtin/researcher.md"),
];

/// The definition of a subagent: its prompt, tools, model and mode.
#[derive(Clone, Serialize, JsonSchema)]
#[schemars(rename = "AgentDefinition")]
pub struct Definition {
    pub name: String,
    pub description: String,
    /// The tools that the agent may call, or null for all of its parent's tools.
    pub tools: Option<Vec<String>>,
    pub model: Option<String>,
    pub tier: Option<Tier>,
    pub effort: Option<Effort>,
    /// The most permissive mode that the agent may run in. Its parent's mode may restrict it further.
    pub mode: Mode,
    pub source: Source,
    /// The definition's file, or null for a built-in agent.
    pub path: Option<String>,
    /// The most model calls that a job may make, if the file limits that.
    #[serde(skip)]
    pub max_rounds: Option<usize>,
    #[serde(skip)]
    package_name: Option<String>,
    #[serde(skip)]
    unknown_keys: Vec<String>,
    /// The tools that the file names and chime cannot give.
    #[serde(skip)]
    missing_tools: Vec<String>,
    #[serde(skip)]
    pub prompt: String,
}

/// All the agents that are defined, with the problems found in their files.
pub struct AgentDefinitions {
    /// Each agent's definition, or the error in its file. A bad file does not fall back to the definition that it
    /// overrides, because that may have more rights.
    by_name: BTreeMap<String, Result<Definition>>,
    pub bad_files: Vec<BadFile>,
    /// Warnings about keys that have no effect, and about files that are not read.
    pub warnings: Vec<String>,
}

impl AgentDefinitions {
    /// Loads the built-in agents, and those of the packages, the user and the project with this root.
    pub fn load(project: Option<&Path>, settings: &Settings, catalog: &Catalog) -> Result<Self> {
        Self::from_roots(&Root::all(project, settings)?, catalog)
    }

    pub fn from_roots(roots: &[Root], catalog: &Catalog) -> Result<Self> {
        let built_in = BUILT_IN.iter().filter_map(|text| header::parse(text, "", Mode::Plan, catalog).ok());
        let mut definitions = Self {
            by_name: built_in.map(|definition| (definition.name.clone(), Ok(definition))).collect(),
            bad_files: Vec::new(),
            warnings: Vec::new(),
        };
        for root in roots {
            definitions.load_folder(root, catalog)?;
        }
        Ok(definitions)
    }

    fn load_folder(&mut self, root: &Root, catalog: &Catalog) -> Result<()> {
        let folder = root.folder.join("agents");
        // In Claude Code an agent may be in a subfolder, and one that lists no tools may edit.
        let (files, mode_with_all_tools) = if root.is_only_for_chime() {
            (extensions::visible_children(&folder)?, Mode::Plan)
        } else {
            (extensions::markdown_files(&folder)?, Mode::Build)
        };
        let mut paths_by_name: BTreeMap<String, PathBuf> = BTreeMap::new();
        for path in files {
            if !extensions::is_markdown_file(&path) {
                self.warnings
                    .push(format!("{} is left out: an agent is a .md file directly in that folder", path.display()));
                continue;
            }

            let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
            match root.read(&path).and_then(|text| header::parse(&text, &stem, mode_with_all_tools, catalog)) {
                Ok(definition) => match paths_by_name.insert(definition.name.clone(), path.clone()) {
                    None => self.add_definition(definition, root, &path),
                    Some(other_path) => {
                        let message = format!("{} is called `{}` too", paths::file_name(&other_path), definition.name);
                        self.add_bad_file(definition.name, ParseError::at(1, message, "give one another name"), &path);
                    }
                },
                Err(error) => {
                    let name = error.declared_name.clone().unwrap_or(stem);
                    paths_by_name.insert(name.clone(), path.clone());
                    self.add_bad_file(name, error, &path);
                }
            }
        }
        Ok(())
    }

    fn add_definition(&mut self, definition: Definition, root: &Root, path: &Path) {
        if !definition.unknown_keys.is_empty() {
            let keys = definition.unknown_keys.join(", ");
            self.warnings.push(format!("in {}, these keys have no effect: {keys}", path.display()));
        }
        if !definition.missing_tools.is_empty() {
            let tools = definition.missing_tools.join(", ");
            self.warnings.push(format!("in {}, chime cannot give these tools: {tools}", path.display()));
        }
        let package_name = root.package_name.clone();
        let definition =
            Definition { source: root.source, path: Some(paths::to_text(path)), package_name, ..definition };
        // A package's agent that another replaces stays within reach under the package's name.
        if let Some(Ok(earlier)) = self.by_name.insert(definition.name.clone(), Ok(definition))
            && let Some(package) = &earlier.package_name
        {
            let name = format!("{package}:{}", earlier.name);
            self.by_name.insert(name.clone(), Ok(Definition { name, ..earlier }));
        }
    }

    fn add_bad_file(&mut self, agent_name: String, error: ParseError, path: &Path) {
        let bad_file = BadFile::new(path, error);
        self.by_name.insert(agent_name, Err(bad_file.error.clone()));
        self.bad_files.push(bad_file);
    }

    /// Returns the definitions that loaded without an error, in order of name.
    pub fn usable(&self) -> impl Iterator<Item = &Definition> {
        self.by_name.values().flatten()
    }

    /// Returns the agent with this name, in any case. Its package's name may come first, as in `kit:tester`. Fails if
    /// there is none, or if its file has an error.
    pub fn find(&self, name: &str) -> Result<Definition> {
        let wanted = name.trim().to_lowercase();
        if let Some(result) = self.by_name.get(&wanted).or_else(|| self.by_name.get(wanted.split_once(':')?.1)) {
            return result.clone();
        }
        let names: Vec<&str> = self.usable().map(|definition| definition.name.as_str()).collect();
        let fallback_hint = format!("choose one of {}", words::list_up_to(20, &names));
        Err(Error::unknown(Code::UnknownAgent, "agent", name, names, &fallback_hint))
    }
}
