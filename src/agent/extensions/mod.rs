//! Loads what users add to an agent: skills, commands, hooks, and the packages that bundle them.
//!
//! This file finds the folders that hold them, and reads their files. `front_matter.rs` parses a file's header.
//! Subagents come from the same folders, and are in `agent::definition`.

pub mod commands;
pub mod expansion;
pub mod front_matter;
pub mod hooks;
pub mod packages;
pub mod skills;

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;

use self::front_matter::ParseError;
use crate::{
    config::{
        Settings,
        extensions::{PROJECT_FOLDERS, PackageRecord},
    },
    error::{Code, Error, Result},
    project::secrets::suspect,
    sys::{paths, text, words::display_as_json},
};

const MAX_FILE_BYTES: u64 = 1 << 20;
/// The most levels of folders that are searched for files. The limit also ends a loop of links.
const MAX_DEPTH: usize = 4;

/// The place that an extension comes from.
#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "AgentSource")]
pub enum Source {
    BuiltIn,
    /// The user's `~/.chime/`.
    User,
    /// The project's `.chime/`, `.agents/` or `.claude/`.
    Project,
    /// A package that the user has added.
    Package,
}
display_as_json!(Source);

/// A folder that may hold `skills/`, `commands/`, `agents/` and hooks.
#[derive(Clone)]
pub struct Root {
    pub folder: PathBuf,
    pub source: Source,
    /// The folder that a link must stay inside, because a file's text goes to a provider.
    pub boundary: PathBuf,
    pub package_name: Option<String>,
}

/// An extension's file that could not be loaded.
#[derive(Clone, Serialize, JsonSchema)]
pub struct BadFile {
    pub path: String,
    /// The line of the error, counted from 1.
    pub line: usize,
    pub error: Error,
}

impl BadFile {
    pub fn new(path: &Path, ParseError { line, message, hint, .. }: ParseError) -> Self {
        let error = Error::new(Code::BadFile, format!("{}, line {line}: {message}", path.display()), hint);
        Self { path: paths::to_text(path), line, error }
    }
}

impl Root {
    /// Returns the packages' folders, the user's, and then those of the project with this root. Of two extensions with
    /// one name, the later wins.
    pub fn all(project: Option<&Path>, settings: &Settings) -> Result<Vec<Self>> {
        let mut roots = Vec::new();
        for package in PackageRecord::read(settings)?.packages {
            roots.push(Self::of_package(&package.name, package.folder(settings)?));
        }
        let own_folder = paths::resolve_symlinks(&settings.data_path("")?);
        roots.push(Self { folder: own_folder.clone(), source: Source::User, boundary: "/".into(), package_name: None });

        // The home folder is no project, and what other programs keep there is hidden from a model.
        let Some(project) = project.filter(|project| settings.home().ok() != Some(project)) else { return Ok(roots) };
        for folder in PROJECT_FOLDERS.iter().rev().map(|name| project.join(name)) {
            if paths::resolve_symlinks(&folder) != own_folder {
                roots.push(Self { folder, source: Source::Project, boundary: project.to_owned(), package_name: None });
            }
        }
        Ok(roots)
    }

    pub fn of_package(name: &str, folder: PathBuf) -> Self {
        Self { boundary: folder.clone(), folder, source: Source::Package, package_name: Some(name.to_owned()) }
    }

    /// Returns the folder if it is a package's.
    pub fn package_folder(&self) -> Option<PathBuf> {
        self.package_name.is_some().then(|| self.folder.clone())
    }

    /// Returns whether the folder's files were written for chime alone, and not for other programs too.
    pub fn is_only_for_chime(&self) -> bool {
        self.source == Source::User || (self.source == Source::Project && self.folder.ends_with(PROJECT_FOLDERS[0]))
    }

    /// Reads a file, with Unix line endings. Fails if it leads past the boundary, or to a file of secrets.
    pub fn read(&self, path: &Path) -> Result<String, ParseError> {
        let target = paths::resolve_symlinks(path);
        let is_link_to_secret = target.file_name() != path.file_name() && may_hold_secrets(&target, &self.boundary);
        if !target.starts_with(&self.boundary) || !target.is_file() || is_link_to_secret {
            let message = format!("it leads to {}, which is not a file that it may use", target.display());
            return Err(ParseError::at(1, message, "put the file itself here"));
        }
        let decoded = text::read_with_limit(&target, MAX_FILE_BYTES).map_err(ParseError::of_whole_file)?;
        Ok(text::with_unix_endings(decoded.map(|decoded| decoded.text).unwrap_or_default()))
    }
}

/// Returns whether a path has the name of a file of secrets, or is in the `.git` of the project at `root`.
pub fn may_hold_secrets(path: &Path, root: &Path) -> bool {
    let is_in_git =
        path.strip_prefix(root).is_ok_and(|inner| inner.iter().any(|name| name.eq_ignore_ascii_case(".git")));
    let name = paths::file_name(path).to_lowercase();
    is_in_git
        || suspect::is_secret_name(&name)
        || [".envrc", ".dev.vars", ".mcp.json", "settings.local.json"].contains(&name.as_str())
}

/// Returns a path as the user would write it in the project at `root`.
pub fn display_path(path: &Path, root: &Path, settings: &Settings) -> String {
    let in_home = || Some(Path::new("~").join(path.strip_prefix(settings.home().ok()?).ok()?));
    paths::to_text(&path.strip_prefix(root).map(Path::to_owned).ok().or_else(in_home).unwrap_or(path.to_owned()))
}

/// Lists a folder without hidden files, editors' backups and its README.
pub fn visible_children(folder: &Path) -> Result<Vec<PathBuf>> {
    // A regular file called `agents` or `.chime` means that there is no such folder, and is not an error.
    if folder.ancestors().take(2).any(Path::is_file) {
        return Ok(Vec::new());
    }
    let mut children = paths::sorted_children(folder)?;
    children.retain(|path| {
        let name = paths::file_name(path).to_lowercase();
        !name.starts_with('.') && !name.ends_with('~') && name != "readme.md"
    });
    Ok(children)
}

pub fn is_markdown_file(path: &Path) -> bool {
    !path.is_dir() && paths::file_name(path).to_lowercase().ends_with(".md")
}

/// Returns whether a file's name is that of a script.
pub fn is_script_name(path: &Path) -> bool {
    const EXTENSIONS: [&str; 10] = ["sh", "bash", "zsh", "py", "js", "mjs", "cjs", "ts", "rb", "pl"];
    path.extension().is_some_and(|extension| EXTENSIONS.iter().any(|known| extension == *known))
}

/// Lists the Markdown files in a folder and its subfolders, the nearest first.
pub fn markdown_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    let mut level = vec![folder.to_owned()];
    for _ in 0..MAX_DEPTH {
        let children = level.iter().map(|folder| visible_children(folder)).collect::<Result<Vec<_>>>()?.concat();
        files.extend(children.iter().filter(|path| is_markdown_file(path)).cloned());
        level = children.into_iter().filter(|path| path.is_dir() && !path.is_symlink()).collect();
    }
    Ok(files)
}

/// Returns whether a skill, a command or a package may have this name, which is typed after a slash.
pub fn is_valid_name(name: &str) -> bool {
    const MAX_CHARS: usize = 64;
    name.starts_with(char::is_alphanumeric)
        && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_' | '.' | ':'))
        && name.chars().count() <= MAX_CHARS
}
