//! What people write about a project: a row of the registry, and a repository's `.chime.json`.

use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, de::Error as _};
use serde_json::Value;

use super::toolchain::version::Format;
use crate::{
    error::{Code, Error, Result},
    sys::{jsonc, lenient::UnknownKey, names, paths, words},
};

pub const REPO_FILE: &str = ".chime.json";

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an object with a name and a path")]
pub struct Entry {
    #[serde(deserialize_with = "filled")]
    pub name: String,
    /// As written: from the home folder, from `~/`, or absolute.
    #[serde(deserialize_with = "filled")]
    pub path: String,
    #[serde(default, deserialize_with = "text")]
    pub kind: Option<String>,
    #[serde(default, deserialize_with = "text")]
    pub summary: Option<String>,
    #[serde(default, deserialize_with = "text")]
    pub mantra: Option<String>,
    #[serde(default, deserialize_with = "list")]
    pub remotes: Vec<String>,
    #[serde(default, deserialize_with = "text")]
    pub deployed_url: Option<String>,
    #[serde(default, deserialize_with = "text")]
    pub version_file: Option<String>,
    pub version_kind: Option<Format>,
    #[serde(default, deserialize_with = "command")]
    pub check: Option<Vec<String>>,
    #[serde(default, deserialize_with = "text")]
    pub check_dir: Option<String>,
    #[serde(default, deserialize_with = "text")]
    pub full_gate: Option<String>,
    #[serde(default, deserialize_with = "command")]
    pub doctor: Option<Vec<String>>,
    /// It makes a fresh clone ready for its gate.
    #[serde(default, deserialize_with = "command", skip_serializing_if = "Option::is_none")]
    pub setup: Option<Vec<String>>,
    #[serde(default, alias = "tag", deserialize_with = "tags")]
    pub tags: Vec<String>,
    #[serde(default, deserialize_with = "list")]
    pub ignore: Vec<Acceptance>,
    #[serde(skip)]
    pub unknown_keys: Vec<UnknownKey>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "an object")]
pub struct RepoFile {
    #[serde(deserialize_with = "command")]
    pub check: Option<Vec<String>>,
    #[serde(deserialize_with = "text")]
    pub check_dir: Option<String>,
    #[serde(deserialize_with = "text")]
    pub deployed_url: Option<String>,
    #[serde(deserialize_with = "list")]
    pub ignore: Vec<Acceptance>,
    /// Warnings of its keys that have no effect. A later release may read them, so they are no error.
    #[serde(skip)]
    pub warnings: Vec<String>,
    #[serde(skip)]
    pub unknown_keys: Vec<UnknownKey>,
}

/// A finding of the doctor that its owner has decided to live with.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(expecting = "an object with an id and a reason")]
pub struct Acceptance {
    pub id: String,
    /// A file, a folder or a pattern. Without it, every finding with this id.
    #[serde(default, deserialize_with = "text", skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    #[serde(deserialize_with = "filled")]
    pub reason: String,
}

impl Entry {
    /// Its tags, in the form in which they are compared. People also write several in one string.
    pub fn folded_tags(&self) -> impl Iterator<Item = String> {
        self.tags.iter().flat_map(|tag| tag.split(',').chain([tag.as_str()])).map(|tag| names::folded(tag.trim()))
    }
}

impl RepoFile {
    pub fn read(project: &Path) -> Result<Self> {
        let path = project.join(REPO_FILE);
        if !project.is_dir() || !paths::exists(&path)? {
            return Ok(Self::default());
        }
        if !path.is_file() {
            return Err(Error::new(Code::BadFile, format!("{} is not a file", path.display()), "remove or rename it"));
        }
        let (file, unknown_keys): (Self, _) = jsonc::read_leniently(&path)?;
        let slips = unknown_keys.iter().map(|key| format!("in {}, {key}", path.display())).collect();
        Ok(Self { warnings: slips, unknown_keys, ..file })
    }
}

impl Acceptance {
    /// Fails for a slip in `path`, without which an acceptance covers every finding with its id.
    pub fn require_no_slip(unknown_keys: &[UnknownKey], place: &str) -> Result<()> {
        let is_meant_as_path = |unknown: &&UnknownKey| {
            let key = names::key(&unknown.key);
            let names_files =
                ["path", "file", "folder", "dir", "glob", "pattern"].iter().any(|word| key.starts_with(word));
            unknown.parents.starts_with("ignore.") && (unknown.nearest == Some("path") || names_files)
        };
        match unknown_keys.iter().find(is_meant_as_path) {
            Some(key) => {
                let message = format!("an `ignore` entry in {place} would accept too much, as {key}");
                Err(Error::new(Code::BadRow, message, "name the file, folder or pattern with `path`"))
            }
            None => Ok(()),
        }
    }

    pub fn covers(&self, id: &str, path: Option<&str>) -> bool {
        let covers_path = |pattern: &String| {
            let pattern = pattern.trim_start_matches("./").trim_matches('/');
            let mut above = path.into_iter().flat_map(|path| Path::new(path).ancestors()).filter_map(Path::to_str);
            above.any(|path| path == pattern || words::glob(pattern, path))
        };
        self.id.trim().eq_ignore_ascii_case(id) && self.path.as_ref().is_none_or(covers_path)
    }
}

fn text<'de, D: Deserializer<'de>>(from: D) -> Result<Option<String>, D::Error> {
    Ok(Option::<String>::deserialize(from)?.filter(|text| !text.trim().is_empty()))
}

fn filled<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    text(from)?.ok_or_else(|| D::Error::custom("it must not be empty"))
}

fn list<'de, D: Deserializer<'de>, T: Deserialize<'de>>(from: D) -> Result<Vec<T>, D::Error> {
    Option::deserialize(from).map(Option::unwrap_or_default)
}

fn tags<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    match Value::deserialize(from)? {
        Value::String(tags) => {
            Ok(tags.split(',').map(|tag| tag.trim().to_owned()).filter(|tag| !tag.is_empty()).collect())
        }
        other => list(other).map_err(D::Error::custom),
    }
}

fn command<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Vec<String>>, D::Error> {
    let words = Option::<Vec<String>>::deserialize(Value::deserialize(from)?)
        .map_err(|_| D::Error::custom(r#"write a command as a list of words, such as ["npm", "run", "lint"]"#))?;
    // With no shell to read it, the first program would get the rest as arguments, and a pass would mean nothing.
    if let Some(operator) = words.iter().flatten().find(|word| ["&&", "||"].contains(&word.as_str())) {
        return Err(D::Error::custom(format!(r#"`{operator}` needs a shell, as in ["sh", "-c", "a {operator} b"]"#)));
    }
    Ok(words.filter(|words| !words.is_empty()))
}
