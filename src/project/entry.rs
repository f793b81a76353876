//! Defines what users declare about a project: a row of the registry, and a repository's `.chime.json`.

use std::{collections::HashSet, path::Path};

use bstr::ByteSlice;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, de::Error as _};
use serde_json::Value;

use super::{git, toolchain::version::VersionFormat};
use crate::{
    error::{Code, Error, Result},
    sys::{jsonc, lenient_json::UnknownKey, names, paths, words},
};

/// The name of the file in which a repository declares its own settings.
pub const REPO_FILE: &str = ".chime.json";

/// A row of the registry.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an object with a name and a path")]
pub struct RegistryEntry {
    #[serde(deserialize_with = "required_text")]
    pub name: String,
    /// The path as written: absolute, starting with `~/`, or relative to the home folder.
    #[serde(deserialize_with = "required_text")]
    pub path: String,
    #[serde(default, deserialize_with = "optional_text")]
    pub kind: Option<String>,
    #[serde(default, deserialize_with = "optional_text")]
    pub summary: Option<String>,
    #[serde(default, deserialize_with = "optional_text")]
    pub mantra: Option<String>,
    #[serde(default, deserialize_with = "list_or_null")]
    pub remotes: Vec<String>,
    /// The name of each of `remotes`, in the same order.
    #[serde(default, deserialize_with = "list_or_null")]
    pub remote_names: Vec<String>,
    /// The path of the main repository, if the project is a linked worktree.
    #[serde(default, deserialize_with = "optional_text")]
    pub worktree_of: Option<String>,
    /// The project's folder relative to its repository, if it is part of a larger one.
    #[serde(default, deserialize_with = "optional_text")]
    pub subfolder: Option<String>,
    #[serde(default, deserialize_with = "optional_text")]
    pub deployed_url: Option<String>,
    #[serde(default, deserialize_with = "optional_text")]
    pub version_file: Option<String>,
    pub version_kind: Option<VersionFormat>,
    /// The quick gate.
    #[serde(default, deserialize_with = "command")]
    pub check: Option<Vec<String>>,
    /// A copy of the gate that `projects scan` guessed. While `check` equals it, the user has not chosen that gate.
    #[serde(default)]
    pub inferred_check: Option<Vec<String>>,
    /// The command that runs the tests.
    #[serde(default, deserialize_with = "command")]
    pub test: Option<Vec<String>>,
    /// The folder in which the gate runs, relative to the project.
    #[serde(default, deserialize_with = "optional_text")]
    pub check_dir: Option<String>,
    #[serde(default, deserialize_with = "optional_text")]
    pub full_gate: Option<String>,
    #[serde(default, deserialize_with = "command")]
    pub doctor: Option<Vec<String>>,
    /// The command that prepares a fresh clone for its gate.
    #[serde(default, deserialize_with = "command", skip_serializing_if = "Option::is_none")]
    pub setup: Option<Vec<String>>,
    #[serde(default, alias = "tag", deserialize_with = "tags")]
    pub tags: Vec<String>,
    /// The accepted findings.
    #[serde(default, deserialize_with = "list_or_null")]
    pub ignore: Vec<Acceptance>,
    #[serde(skip)]
    pub unknown_keys: Vec<UnknownKey>,
}

/// The content of a repository's `.chime.json`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "an object")]
pub struct RepoFile {
    #[serde(deserialize_with = "command")]
    pub check: Option<Vec<String>>,
    #[serde(deserialize_with = "command")]
    pub test: Option<Vec<String>>,
    #[serde(deserialize_with = "optional_text")]
    pub check_dir: Option<String>,
    #[serde(deserialize_with = "optional_text")]
    pub deployed_url: Option<String>,
    #[serde(deserialize_with = "list_or_null")]
    pub ignore: Vec<Acceptance>,
    /// A warning for each unknown key. Such a key is not an error, since a later release may read it.
    #[serde(skip)]
    pub warnings: Vec<String>,
    #[serde(skip)]
    pub unknown_keys: Vec<UnknownKey>,
}

/// A doctor finding that the project's owner has accepted.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(expecting = "an object with an id and a reason")]
pub struct Acceptance {
    pub id: String,
    /// The file, folder or pattern that is accepted. Without it, every finding with this id is accepted.
    #[serde(default, deserialize_with = "optional_text", skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    #[serde(deserialize_with = "required_text")]
    pub reason: String,
}

impl RegistryEntry {
    /// Returns whether the row's gate is one that `projects scan` guessed, and that the user has not changed.
    pub fn is_check_inferred(&self) -> bool {
        self.check.is_some() && self.check == self.inferred_check
    }

    /// Returns the name and the URL of each remote. If the row does not name them all, they get the usual names.
    pub fn named_remotes(&self) -> Vec<(String, String)> {
        let name_of = |index: usize| match index {
            _ if self.remote_names.len() == self.remotes.len() => self.remote_names[index].clone(),
            0 => "origin".to_owned(),
            1 => "upstream".to_owned(),
            _ => format!("remote{}", index + 1),
        };
        self.remotes.iter().enumerate().map(|(index, url)| (name_of(index), url.clone())).collect()
    }

    /// Returns what identifies the project wherever its folder is: its main remote, and its place in the repository.
    /// A worktree has no identity, because it shares its repository's.
    pub fn identity(&self) -> Option<(String, Option<&str>)> {
        let remotes = self.named_remotes();
        let (_, url) = remotes.iter().find(|(name, _)| name == "origin").or(remotes.first())?;
        // This makes `git@host:a/b.git` and `https://host/a/b` the same.
        let address = git::normalise_url(url.as_bytes()).replace(":", "/").to_str_lossy().into_owned();
        self.worktree_of.is_none().then_some((address, self.subfolder.as_deref()))
    }

    /// Returns the tags with `added` and without `removed`, or `None` if that changes nothing.
    pub fn with_tags(&self, added: &[String], removed: &[String]) -> Option<Vec<String>> {
        let split = |tags: &[String]| -> Vec<String> {
            let parts = tags.iter().flat_map(|tag| tag.split(',')).map(str::trim);
            parts.filter(|tag| !tag.is_empty()).map(str::to_owned).collect()
        };
        let before = split(&self.tags);
        let mut seen: HashSet<String> = split(removed).iter().map(names::fold_case).collect();
        let mut after = [before.clone(), split(added)].concat();
        after.retain(|tag| seen.insert(names::fold_case(tag)));
        (after != before).then_some(after)
    }

    /// Returns the tags in the form in which they are compared. A tag with commas counts both whole and as several
    /// tags, since users write several in one string.
    pub fn normalised_tags(&self) -> impl Iterator<Item = String> {
        self.tags.iter().flat_map(|tag| tag.split(',').chain([tag.as_str()])).map(|tag| names::fold_case(tag.trim()))
    }
}

impl RepoFile {
    /// Reads the project's `.chime.json`. Returns the defaults if there is none.
    pub fn read(project: &Path) -> Result<Self> {
        let path = project.join(REPO_FILE);
        if !project.is_dir() || !paths::exists(&path)? {
            return Ok(Self::default());
        }
        if !path.is_file() {
            return Err(Error::new(Code::BadFile, format!("{} is not a file", path.display()), "remove or rename it"));
        }

        let (file, unknown_keys): (Self, _) = jsonc::read_leniently(&path)?;
        let warnings = unknown_keys.iter().map(|key| format!("in {}, {key}", path.display())).collect();
        Ok(Self { warnings, unknown_keys, ..file })
    }
}

impl Acceptance {
    /// Fails if an unknown key of an `ignore` entry looks as if it was meant to be `path`. Without its `path`, the
    /// entry would accept every finding with its id.
    pub fn require_no_misspelt_path(unknown_keys: &[UnknownKey], location: &str) -> Result<()> {
        let is_meant_as_path = |unknown: &&UnknownKey| {
            let key = names::normalise_key(&unknown.key);
            let names_files =
                ["path", "file", "folder", "dir", "glob", "pattern"].iter().any(|word| key.starts_with(word));
            unknown.parent_path.starts_with("ignore.") && (unknown.suggestion == Some("path") || names_files)
        };
        match unknown_keys.iter().find(is_meant_as_path) {
            Some(key) => {
                let message = format!("an `ignore` entry in {location} would accept too much, as {key}");
                Err(Error::new(Code::BadRow, message, "name the file, folder or pattern with `path`"))
            }
            None => Ok(()),
        }
    }

    /// Returns whether this entry accepts the finding with this id and path.
    pub fn covers(&self, id: &str, path: Option<&str>) -> bool {
        let covers_path = |pattern: &String| {
            let pattern = pattern.trim_start_matches("./").trim_matches('/');
            let mut ancestors = path.into_iter().flat_map(|path| Path::new(path).ancestors()).filter_map(Path::to_str);
            ancestors.any(|path| path == pattern || words::glob_matches(pattern, path))
        };
        self.id.trim().eq_ignore_ascii_case(id) && self.path.as_ref().is_none_or(covers_path)
    }
}

/// Deserialises an optional string, and treats a blank one as absent.
fn optional_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    Ok(Option::<String>::deserialize(deserializer)?.filter(|text| !text.trim().is_empty()))
}

fn required_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    optional_text(deserializer)?.ok_or_else(|| D::Error::custom("it must not be empty"))
}

/// Deserialises a list, and treats null as empty.
fn list_or_null<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Vec<T>, D::Error> {
    Option::deserialize(deserializer).map(Option::unwrap_or_default)
}

/// Deserialises a list of tags, or one string of comma-separated tags.
fn tags<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    match Value::deserialize(deserializer)? {
        Value::String(tags) => {
            Ok(tags.split(',').map(|tag| tag.trim().to_owned()).filter(|tag| !tag.is_empty()).collect())
        }
        other => list_or_null(other).map_err(D::Error::custom),
    }
}

/// Deserialises a command as a list of words, and treats an empty list as absent.
fn command<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Vec<String>>, D::Error> {
    let words = Option::<Vec<String>>::deserialize(Value::deserialize(deserializer)?)
        .map_err(|_| D::Error::custom(r#"write a command as a list of words, such as ["npm", "run", "lint"]"#))?;
    // No shell reads the command, so the first program would get the rest as arguments, and a pass would mean nothing.
    if let Some(operator) = words.iter().flatten().find(|word| ["&&", "||"].contains(&word.as_str())) {
        return Err(D::Error::custom(format!(r#"`{operator}` needs a shell, as in ["sh", "-c", "a {operator} b"]"#)));
    }
    Ok(words.filter(|words| !words.is_empty()))
}
