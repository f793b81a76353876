//! Agents as Markdown files: a project's override the person's, and those the built-in ones.

mod header;

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Catalog, Mode},
    config::Settings,
    error::{Code, Error, Result},
    llm::Tier,
    sys::{paths, text, words::display_as_json},
};

const IN_PROJECT: &str = ".chime/agents";
const MAX_BYTES: u64 = 1 << 20;
const BUILT_IN: [&str; 5] = [
    include_str!("builtin/scout.md"),
    include_str!("builtin/worker.md"),
    include_str!("builtin/reviewer.md"),
    include_str!("builtin/oracle.md"),
    include_str!("builtin/researcher.md"),
];

#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "AgentSource")]
pub enum Source {
    BuiltIn,
    /// `~/.chime/agents/`.
    User,
    /// The project's `.chime/agents/`.
    Project,
}
display_as_json!(Source);

#[derive(Clone, Serialize, JsonSchema)]
#[schemars(rename = "AgentDefinition")]
pub struct Definition {
    pub name: String,
    pub description: String,
    /// Null for all that its parent has.
    pub tools: Option<Vec<String>>,
    pub model: Option<String>,
    pub tier: Option<Tier>,
    /// The most that it may do. Its parent's mode may be narrower.
    pub mode: Mode,
    pub source: Source,
    /// Null for a built-in one.
    pub path: Option<String>,
    #[serde(skip)]
    unknown_keys: Vec<String>,
    #[serde(skip)]
    pub prompt: String,
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct BadFile {
    pub path: String,
    /// From 1.
    pub line: usize,
    pub error: Error,
}

pub struct AgentDefinitions {
    /// One whose file is bad has that error, since the one that it overrides may have more rights.
    by_name: BTreeMap<String, Result<Definition>>,
    pub bad_files: Vec<BadFile>,
    /// Warnings of keys that have no effect, and of files that are not read.
    pub slips: Vec<String>,
}

impl AgentDefinitions {
    pub fn load(project: Option<&Path>, settings: &Settings, catalog: &Catalog) -> Result<Self> {
        let built_in = BUILT_IN.iter().filter_map(|text| header::parse(text, "", catalog).ok());
        let mut roster = Self {
            by_name: built_in.map(|it| (it.name.clone(), Ok(it))).collect(),
            bad_files: Vec::new(),
            slips: Vec::new(),
        };
        let own = settings.data_path("agents")?;
        roster.add(&own, Source::User, Path::new("/"), catalog)?;
        if let Some(project) = project
            .filter(|project| paths::canonical_or_same(&project.join(IN_PROJECT)) != paths::canonical_or_same(&own))
        {
            roster.add(&project.join(IN_PROJECT), Source::Project, project, catalog)?;
        }
        Ok(roster)
    }

    /// A link must stay `within`, since the text goes to a provider.
    fn add(&mut self, folder: &Path, source: Source, within: &Path, catalog: &Catalog) -> Result<()> {
        let mut taken: BTreeMap<String, PathBuf> = BTreeMap::new();
        for path in visible_files(folder)? {
            if path.is_dir() || !paths::name(&path).to_lowercase().ends_with(".md") {
                self.slips
                    .push(format!("{} is left out: an agent is a .md file directly in that folder", path.display()));
                continue;
            }
            let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
            let parsed = read(&path, within).and_then(|text| header::parse(&text, &stem, catalog));
            let parsed = parsed.and_then(|it| match taken.insert(it.name.clone(), path.clone()) {
                Some(other) => {
                    let why = format!("{} is called `{}` too", paths::name(&other), it.name);
                    Err(header::HeaderError {
                        name: Some(it.name),
                        ..header::HeaderError::at(1, why, "give one another name")
                    })
                }
                None => Ok(Definition { source, path: Some(paths::text(&path)), ..it }),
            });
            match parsed {
                Ok(definition) => {
                    if !definition.unknown_keys.is_empty() {
                        let keys = definition.unknown_keys.join(", ");
                        self.slips.push(format!("in {}, these keys have no effect: {keys}", path.display()));
                    }
                    self.by_name.insert(definition.name.clone(), Ok(definition));
                }
                Err(header::HeaderError { line, why, hint, name }) => {
                    let error = Error::new(Code::BadFile, format!("{}, line {line}: {why}", path.display()), hint);
                    let name = name.unwrap_or(stem);
                    taken.insert(name.clone(), path.clone());
                    self.by_name.insert(name, Err(error.clone()));
                    self.bad_files.push(BadFile { path: paths::text(&path), line, error });
                }
            }
        }
        Ok(())
    }

    pub fn usable(&self) -> impl Iterator<Item = &Definition> {
        self.by_name.values().flatten()
    }

    pub fn named(&self, name: &str) -> Result<Definition> {
        self.by_name.get(&name.trim().to_lowercase()).cloned().unwrap_or_else(|| {
            let names = || self.usable().map(|it| it.name.as_str());
            let choices = format!("choose one of {}", Vec::from_iter(names()).join(", "));
            Err(Error::unknown(Code::UnknownAgent, "agent", name, names(), &choices))
        })
    }
}

/// Without an editor's hidden files and backups, and the folder's own README.
fn visible_files(folder: &Path) -> Result<Vec<PathBuf>> {
    if folder.ancestors().take(2).any(Path::is_file) {
        return Ok(Vec::new());
    }
    let is_visible = |name: String| !name.starts_with('.') && !name.ends_with('~') && name != "readme.md";
    let mut files = paths::list(folder)?;
    files.retain(|path| is_visible(paths::name(path).to_lowercase()));
    Ok(files)
}

fn read(path: &Path, within: &Path) -> Result<String, header::HeaderError> {
    let real = paths::resolve_symlinks(path);
    if !real.starts_with(within) || !real.is_file() {
        let why = format!("it leads to {}, which is not a file that it may use", real.display());
        return Err(header::HeaderError::at(1, why, "put the file itself here"));
    }
    let saved =
        text::read_saved(&real, MAX_BYTES).map_err(|error| header::HeaderError::at(1, error.message, &error.hint))?;
    Ok(text::with_unix_endings(saved.map(|it| it.text).unwrap_or_default()))
}
