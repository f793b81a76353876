//! What people write about a project: a row of the registry, and a repository's `.chime.json`.

use std::{collections::BTreeMap, path::Path};

use schemars::JsonSchema;
use serde::{
    Deserialize, Deserializer, Serialize,
    de::{Error as _, IgnoredAny},
};
use serde_json::Value;

use crate::{
    error::{Code, Error, Result},
    sys::{jsonc, words},
    toolchain::version::Format,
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
    #[serde(default, deserialize_with = "list")]
    pub tags: Vec<String>,
    #[serde(default, deserialize_with = "list")]
    pub ignore: Vec<Acceptance>,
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
    #[serde(flatten)]
    unknown: BTreeMap<String, IgnoredAny>,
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

impl RepoFile {
    /// A warning for each key that nothing reads. A later release may, so it is no error.
    pub fn slips(&self) -> impl Iterator<Item = Error> {
        let known = ["check", "checkDir", "deployedUrl", "ignore"];
        let keys = self.unknown.keys().filter(|key| !key.starts_with(['$', '/']));
        keys.map(move |key| Error::unknown(Code::BadFile, "key of .chime.json", key, known, "remove it"))
    }

    pub fn read(project: &Path) -> Result<Self> {
        let path = project.join(REPO_FILE);
        match path.metadata() {
            Err(_) => Ok(Self::default()),
            Ok(file) if file.is_file() => jsonc::read(&path).map(Option::unwrap_or_default),
            Ok(_) => Err(Error::new(Code::BadFile, format!("{} is not a file", path.display()), "remove or rename it")),
        }
    }
}

impl Acceptance {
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

fn command<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Vec<String>>, D::Error> {
    let words = Option::<Vec<String>>::deserialize(Value::deserialize(from)?)
        .map_err(|_| D::Error::custom(r#"write a command as a list of words, such as ["npm", "run", "lint"]"#))?;
    Ok(words.filter(|words| !words.is_empty()))
}
