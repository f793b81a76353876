//! Loads the definitions of subagents from Markdown files.
//!
//! A project's definition overrides the user's of the same name, which overrides the built-in one. `header.rs` parses
//! one file.

mod header;
mod yaml;

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use schemars::JsonSchema;
use serde::Serialize;

use self::yaml::ParseError;
use crate::{
    capability::{Catalog, Mode},
    config::Settings,
    error::{Code, Error, Result},
    llm::{Effort, Tier},
    sys::{paths, text, words::display_as_json},
};

const PROJECT_FOLDER: &str = ".chime/agents";
const MAX_FILE_BYTES: u64 = 1 << 20;
const BUILT_IN: [&str; 5] = [
    include_str!("builtin/scout.md"),
    include_str!("builtin/worker.md"),
    include_str!("builtin/reviewer.md"),
    include_str!("builtin/oracle.md"),
    include_str!("builtin/researcher.md"),
];

/// The place that an agent's definition comes from.
#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "AgentSource")]
pub enum Source {
    BuiltIn,
    /// The user's `~/.chime/agents/`.
    User,
    /// The project's `.chime/agents/`.
    Project,
}
display_as_json!(Source);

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
    #[serde(skip)]
    unknown_keys: Vec<String>,
    #[serde(skip)]
    pub prompt: String,
}

/// An agent's file that could not be loaded.
#[derive(Clone, Serialize, JsonSchema)]
pub struct BadFile {
    pub path: String,
    /// The line of the error, counted from 1.
    pub line: usize,
    pub error: Error,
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
    /// Loads the built-in agents, then the user's, and then those of the project with this root.
    pub fn load(project: Option<&Path>, settings: &Settings, catalog: &Catalog) -> Result<Self> {
        let built_in = BUILT_IN.iter().filter_map(|text| header::parse(text, "", catalog).ok());
        let mut definitions = Self {
            by_name: built_in.map(|definition| (definition.name.clone(), Ok(definition))).collect(),
            bad_files: Vec::new(),
            warnings: Vec::new(),
        };

        let user_folder = settings.data_path("agents")?;
        definitions.load_folder(&user_folder, Source::User, Path::new("/"), catalog)?;
        if let Some(project) = project {
            let project_folder = project.join(PROJECT_FOLDER);
            if paths::canonical_or_same(&project_folder) != paths::canonical_or_same(&user_folder) {
                definitions.load_folder(&project_folder, Source::Project, project, catalog)?;
            }
        }
        Ok(definitions)
    }

    /// Loads the files in one folder. A link must stay inside `allowed_root`, because the text goes to a provider.
    fn load_folder(&mut self, folder: &Path, source: Source, allowed_root: &Path, catalog: &Catalog) -> Result<()> {
        let mut paths_by_name: BTreeMap<String, PathBuf> = BTreeMap::new();
        for path in visible_files(folder)? {
            if path.is_dir() || !paths::file_name(&path).to_lowercase().ends_with(".md") {
                self.warnings
                    .push(format!("{} is left out: an agent is a .md file directly in that folder", path.display()));
                continue;
            }

            let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
            match read_file(&path, allowed_root).and_then(|text| header::parse(&text, &stem, catalog)) {
                Ok(definition) => match paths_by_name.insert(definition.name.clone(), path.clone()) {
                    None => self.add_definition(definition, source, &path),
                    Some(other_path) => {
                        let message = format!("{} is called `{}` too", paths::file_name(&other_path), definition.name);
                        self.add_bad_file(definition.name, ParseError::at(1, message, "give one another name"), &path);
                    }
                },
                Err(error) => {
                    let name = error.agent_name.clone().unwrap_or(stem);
                    paths_by_name.insert(name.clone(), path.clone());
                    self.add_bad_file(name, error, &path);
                }
            }
        }
        Ok(())
    }

    fn add_definition(&mut self, definition: Definition, source: Source, path: &Path) {
        if !definition.unknown_keys.is_empty() {
            let keys = definition.unknown_keys.join(", ");
            self.warnings.push(format!("in {}, these keys have no effect: {keys}", path.display()));
        }
        let definition = Definition { source, path: Some(paths::to_text(path)), ..definition };
        self.by_name.insert(definition.name.clone(), Ok(definition));
    }

    fn add_bad_file(&mut self, agent_name: String, error: ParseError, path: &Path) {
        let ParseError { line, message, hint, .. } = error;
        let error = Error::new(Code::BadFile, format!("{}, line {line}: {message}", path.display()), hint);
        self.by_name.insert(agent_name, Err(error.clone()));
        self.bad_files.push(BadFile { path: paths::to_text(path), line, error });
    }

    /// Returns the definitions that loaded without an error, in order of name.
    pub fn usable(&self) -> impl Iterator<Item = &Definition> {
        self.by_name.values().flatten()
    }

    /// Returns the agent with this name, in any case. Fails if there is none, or if its file has an error.
    pub fn find(&self, name: &str) -> Result<Definition> {
        if let Some(result) = self.by_name.get(&name.trim().to_lowercase()) {
            return result.clone();
        }
        let names: Vec<&str> = self.usable().map(|definition| definition.name.as_str()).collect();
        let fallback_hint = format!("choose one of {}", names.join(", "));
        Err(Error::unknown(Code::UnknownAgent, "agent", name, names, &fallback_hint))
    }
}

/// Lists a folder without hidden files, editors' backups and its README.
fn visible_files(folder: &Path) -> Result<Vec<PathBuf>> {
    // A regular file called `agents` or `.chime` means that there are no definitions, and is not an error.
    if folder.ancestors().take(2).any(Path::is_file) {
        return Ok(Vec::new());
    }
    let mut files = paths::sorted_children(folder)?;
    files.retain(|path| {
        let name = paths::file_name(path).to_lowercase();
        !name.starts_with('.') && !name.ends_with('~') && name != "readme.md"
    });
    Ok(files)
}

/// Reads an agent's file, with Unix line endings. Fails unless the path leads to a file inside `allowed_root`.
fn read_file(path: &Path, allowed_root: &Path) -> Result<String, ParseError> {
    let target = paths::resolve_symlinks(path);
    if !target.starts_with(allowed_root) || !target.is_file() {
        let message = format!("it leads to {}, which is not a file that it may use", target.display());
        return Err(ParseError::at(1, message, "put the file itself here"));
    }
    let decoded = text::read_with_limit(&target, MAX_FILE_BYTES)
        .map_err(|error| ParseError::at(1, error.message, &error.hint))?;
    Ok(text::with_unix_endings(decoded.map(|decoded| decoded.text).unwrap_or_default()))
}
