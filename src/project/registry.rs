//! `projects.json`, which people edit by hand. One bad row does not spoil the others.

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
};

use jsonc_parser::cst::{CstArray, CstRootNode};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};

use super::{Entry, Project};
use crate::{
    config::Settings,
    error::{Code, Error, Result},
    sys::{cancel::Cancel, jsonc, lenient, paths, words::display_as_json},
};

const FILE_NAME: &str = "projects.json";

#[derive(Default)]
pub struct Registry {
    /// One for each row, in order. A bad row is a project with a `problem`.
    pub projects: Vec<Project>,
    /// The first row of each name, and of each path.
    by_name: HashMap<String, usize>,
    by_path: HashMap<PathBuf, usize>,
    bad_rows: Vec<usize>,
}

/// A row to save, and the folder that it is about.
pub struct Addition {
    pub folder: PathBuf,
    pub entry: Entry,
}

/// What saving did to a row.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Saved {
    Added,
    Updated,
    Unchanged,
}
display_as_json!(Saved);

impl Registry {
    pub fn file(settings: &Settings) -> Result<PathBuf> {
        settings.data_path(FILE_NAME)
    }

    pub fn read(settings: &Settings) -> Result<Self> {
        match Self::file(settings) {
            Ok(file) => Self::from_rows(&jsonc::read::<Vec<Value>>(&file)?.unwrap_or_default(), settings),
            // A container may have no home at all, and then it has no registry.
            Err(_) => Ok(Self::default()),
        }
    }

    fn from_rows(rows: &[Value], settings: &Settings) -> Result<Self> {
        let (file, home) = (Self::file(settings)?, settings.home()?);
        let mut first_row = HashMap::new();
        let mut projects = Vec::new();
        for (row, number) in rows.iter().zip(1..) {
            let text = |key| lenient::get(row, key).and_then(Value::as_str).filter(|text| !text.trim().is_empty());
            let name = text("name").map_or_else(|| format!("row {number}"), str::to_owned);
            let path =
                text("path").map(|path| paths::canonical_or_same(&paths::resolve(Path::new(path), home, Some(home))));
            let entry = match *first_row.entry(name.clone()).or_insert(number) {
                _ if !row.is_object() => Err("it is not an object with a name and a path".to_owned()),
                first if first != number => Err(format!("row {first} has the same name")),
                _ => lenient::read(row).map(|(entry, unknown_keys)| Entry { unknown_keys, ..entry }),
            };
            let problem = entry.as_ref().err().map(|why| {
                let named = text("name").map(|name| format!(" (`{name}`)")).unwrap_or_default();
                let message = format!("row {number}{named} of {} is not usable: {why}", file.display());
                Error::new(Code::BadRow, message, "correct that row; the other rows still work")
            });
            projects.push(Project { name, entry: entry.ok(), problem, ..Project::at(path.unwrap_or_default()) });
        }
        let last_first = || projects.iter().enumerate().rev();
        Ok(Self {
            by_name: last_first().map(|(at, project)| (project.name.clone(), at)).collect(),
            by_path: last_first().map(|(at, project)| (project.path.clone(), at)).collect(),
            bad_rows: (0..projects.len()).filter(|at| projects[*at].problem.is_some()).collect(),
            projects,
        })
    }

    pub fn row_named(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).copied()
    }

    pub fn row_at(&self, path: &Path) -> Option<usize> {
        self.by_path.get(path).copied()
    }

    pub(super) fn bad_rows(&self) -> &[usize] {
        &self.bad_rows
    }

    /// Like `row_named`, with an error that offers the nearest name.
    pub fn position(&self, name: &str) -> Result<usize> {
        self.row_named(name).ok_or_else(|| {
            let names = self.projects.iter().map(|project| project.name.as_str());
            let fallback = format!("see `chime projects list`, or write a folder as ./{name}");
            Error::unknown(Code::UnknownProject, "project", name, names, &fallback)
        })
    }

    /// By a row's name or its whole path, without a look at the disk.
    pub fn registered(&self, written: &Path) -> Result<usize> {
        let by_path = || self.row_at(written).filter(|_| written.is_absolute());
        let name = paths::text(written);
        self.row_named(&name).or_else(by_path).ok_or_else(|| {
            let names = self.projects.iter().map(|project| project.name.as_str());
            Error::unknown(
                Code::UnknownProject,
                "registered project",
                &name,
                names,
                "use a name that `projects list` gives",
            )
        })
    }

    /// Adds a row for a folder that has none, under a name that is free.
    pub fn add(settings: &Settings, cancel: &Cancel, addition: &Addition) -> Result<()> {
        Self::edit(settings, cancel, |registry, _, rows| {
            let name = &addition.entry.name;
            if let Some(twin) = registry.projects.iter().find(|project| project.path == addition.folder) {
                let message = format!("{} is already registered as `{}`", twin.path.display(), twin.name);
                return Err(Error::new(Code::AlreadyRegistered, message, "edit its row, or remove it first"));
            }
            if let Some(twin) = registry.projects.iter().find(|project| project.name == *name) {
                let message = format!("the name `{name}` already belongs to {}", twin.path.display());
                return Err(Error::new(Code::AlreadyRegistered, message, "choose another with --name"));
            }
            rows.append(jsonc::input(&stored(&addition.entry).into()));
            Ok(())
        })
    }

    /// Adds rows for new folders and fills the gaps in known ones. Gives each row as it then stands.
    pub fn merge(
        settings: &Settings,
        cancel: &Cancel,
        additions: Vec<Addition>,
        save: bool,
    ) -> Result<Vec<(Entry, Saved)>> {
        if !save {
            let values = jsonc::read::<Vec<Value>>(&Self::file(settings)?)?.unwrap_or_default();
            return Ok(Self::from_rows(&values, settings)?.merged(&values, additions, |_, _| {}));
        }
        Self::edit(settings, cancel, |registry, values, rows| {
            let nodes = rows.elements();
            Ok(registry.merged(values, additions, |at, keys| match at.and_then(|at| nodes[at].as_object()) {
                Some(row) => keys.iter().for_each(|(key, value)| jsonc::set(&row, key, value)),
                None => drop(rows.append(jsonc::input(&keys.clone().into()))),
            }))
        })
    }

    /// `write` gets the keys to set, and the position of their row unless it is a new one.
    fn merged(
        &self,
        values: &[Value],
        additions: Vec<Addition>,
        write: impl Fn(Option<usize>, &Map<String, Value>),
    ) -> Vec<(Entry, Saved)> {
        let mut taken: HashSet<String> = self.projects.iter().map(|project| project.name.clone()).collect();
        let merge_one = |Addition { folder, mut entry }| {
            let Some(at) = self.row_at(&folder) else {
                entry.name = free_name(&entry.name, &mut taken);
                write(None, &stored(&entry));
                return (entry, Saved::Added);
            };
            let missing = gaps(&values[at], stored(&entry));
            let saved = if missing.is_empty() { Saved::Unchanged } else { Saved::Updated };
            write(Some(at), &missing);
            let whole: Map<_, _> = values[at]
                .as_object()
                .into_iter()
                .flatten()
                .chain(&missing)
                .map(|(key, value)| (key.clone(), value.clone()))
                .collect();
            (lenient::read(&whole.into()).map_or(entry, |(merged, _)| merged), saved)
        };
        additions.into_iter().map(merge_one).collect()
    }

    pub fn remove(settings: &Settings, cancel: &Cancel, name: &str) -> Result<Project> {
        Self::edit(settings, cancel, |mut registry, _, rows| {
            let at = registry.position(name)?;
            rows.elements().swap_remove(at).remove();
            Ok(registry.projects.swap_remove(at))
        })
    }

    fn edit<R>(
        settings: &Settings,
        cancel: &Cancel,
        change: impl FnOnce(Self, &[Value], &CstArray) -> Result<R>,
    ) -> Result<R> {
        jsonc::edit(&Self::file(settings)?, cancel, |values: Option<Vec<Value>>, tree: &CstRootNode| {
            let values = values.unwrap_or_default();
            change(Self::from_rows(&values, settings)?, &values, &tree.array_value_or_set())
        })
    }
}

/// The keys that have a value. Older readers drop a row without `kind` and `summary`.
fn stored(entry: &Entry) -> Map<String, Value> {
    let Ok(Value::Object(mut row)) = serde_json::to_value(entry) else { unreachable!("an entry is an object") };
    for key in ["kind", "summary"] {
        if row[key].is_null() {
            row[key] = "".into();
        }
    }
    row.retain(|_, value| !value.is_null() && value.as_array().is_none_or(|list| !list.is_empty()));
    row
}

/// The part of `inferred` that `written` says nothing about. Keys that work together go together.
fn gaps(written: &Value, mut inferred: Map<String, Value>) -> Map<String, Value> {
    const PAIRS: &[[&str; 2]] = &[["check", "checkDir"], ["versionFile", "versionKind"]];
    let is_written = |key: &str| lenient::get(written, key).is_some();
    inferred.retain(|key, _| match PAIRS.iter().find(|pair| pair.contains(&key.as_str())) {
        Some(pair) => !pair.iter().any(|key| is_written(key)),
        None => !is_written(key),
    });
    inferred
}

fn free_name(wanted: &str, taken: &mut HashSet<String>) -> String {
    let mut name = wanted.to_owned();
    let mut number = 1;
    while !taken.insert(name.clone()) {
        number += 1;
        name = format!("{wanted}-{number}");
    }
    name
}
