//! Reads and edits the registry, `projects.json`. Users edit the file by hand, so a bad row does not affect the others.

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
};

use jsonc_parser::cst::{CstArray, CstRootNode};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};

use super::{Project, RegistryEntry};
use crate::{
    config::Settings,
    error::{Code, Error, Result},
    sys::{cancel::Cancel, jsonc, lenient_json, paths, words::display_as_json},
};

const FILE_NAME: &str = "projects.json";

/// The user's list of projects.
#[derive(Default)]
pub struct Registry {
    /// A project for each row, in order. A bad row is a project with a `problem`.
    pub projects: Vec<Project>,
    /// The index of the first row with each name.
    by_name: HashMap<String, usize>,
    /// The index of the first row with each path.
    by_path: HashMap<PathBuf, usize>,
    bad_rows: Vec<usize>,
}

/// A row to save, and the folder that it describes.
pub struct NewRow {
    pub folder: PathBuf,
    pub entry: RegistryEntry,
}

/// The effect that saving had on a row.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "Saved")]
pub enum SaveOutcome {
    Added,
    Updated,
    Unchanged,
}
display_as_json!(SaveOutcome);

impl Registry {
    /// Returns the path of `projects.json`.
    pub fn file(settings: &Settings) -> Result<PathBuf> {
        settings.data_path(FILE_NAME)
    }

    /// Reads the registry. A missing file is an empty registry.
    pub fn read(settings: &Settings) -> Result<Self> {
        match Self::file(settings) {
            Ok(file) => Self::from_rows(&jsonc::read::<Vec<Value>>(&file)?.unwrap_or_default(), settings),
            // A container may have no home folder, and therefore no registry.
            Err(_) => Ok(Self::default()),
        }
    }

    fn from_rows(rows: &[Value], settings: &Settings) -> Result<Self> {
        let file = Self::file(settings)?;
        let home = settings.home()?;
        let mut first_row = HashMap::new();
        let mut projects = Vec::new();
        for (row, number) in rows.iter().zip(1..) {
            let text = |key| lenient_json::get(row, key).and_then(Value::as_str).filter(|text| !text.trim().is_empty());
            let name = text("name").map_or_else(|| format!("row {number}"), str::to_owned);
            let path =
                text("path").map(|path| paths::canonical_or_same(&paths::resolve(Path::new(path), home, Some(home))));

            let first = *first_row.entry(name.clone()).or_insert(number);
            let entry = if !row.is_object() {
                Err("it is not an object with a name and a path".to_owned())
            } else if first != number {
                Err(format!("row {first} has the same name"))
            } else {
                lenient_json::from_value(row).map(|(entry, unknown_keys)| RegistryEntry { unknown_keys, ..entry })
            };
            let problem = entry.as_ref().err().map(|reason| {
                let named = text("name").map(|name| format!(" (`{name}`)")).unwrap_or_default();
                let message = format!("row {number}{named} of {} is not usable: {reason}", file.display());
                Error::new(Code::BadRow, message, "correct that row; the other rows still work")
            });
            projects.push(Project { name, entry: entry.ok(), problem, ..Project::at(path.unwrap_or_default()) });
        }

        // The rows are inserted last to first, so the first row with a name or a path wins.
        let reversed = || projects.iter().enumerate().rev();
        Ok(Self {
            by_name: reversed().map(|(index, project)| (project.name.clone(), index)).collect(),
            by_path: reversed().map(|(index, project)| (project.path.clone(), index)).collect(),
            bad_rows: (0..projects.len()).filter(|index| projects[*index].problem.is_some()).collect(),
            projects,
        })
    }

    /// Returns the index of the row with this name.
    pub fn row_named(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).copied()
    }

    /// Returns the index of the row with this canonical path.
    pub fn row_at(&self, path: &Path) -> Option<usize> {
        self.by_path.get(path).copied()
    }

    pub(super) fn bad_rows(&self) -> &[usize] {
        &self.bad_rows
    }

    /// Returns the index of the row with this name, or an error that suggests the nearest name.
    pub fn require_row_named(&self, name: &str) -> Result<usize> {
        self.row_named(name).ok_or_else(|| {
            let names = self.projects.iter().map(|project| project.name.as_str());
            let fallback = format!("see `chime projects list`, or write a folder as ./{name}");
            Error::unknown(Code::UnknownProject, "project", name, names, &fallback)
        })
    }

    /// Returns the index of the row with this name or absolute path. Does not access the disk.
    pub fn require_row(&self, written: &Path) -> Result<usize> {
        let by_path = || if written.is_absolute() { self.row_at(written) } else { None };
        let name = paths::to_text(written);
        self.row_named(&name).or_else(by_path).ok_or_else(|| {
            let names = self.projects.iter().map(|project| project.name.as_str());
            let fallback = "use a name that `projects list` gives";
            Error::unknown(Code::UnknownProject, "registered project", &name, names, fallback)
        })
    }

    /// Adds a row. Fails if the folder is registered already or the name is taken.
    pub fn add(settings: &Settings, cancel: &Cancel, addition: &NewRow) -> Result<()> {
        Self::edit(settings, cancel, |registry, _, rows| {
            let name = &addition.entry.name;
            if let Some(existing) = registry.projects.iter().find(|project| project.path == addition.folder) {
                let message = format!("{} is already registered as `{}`", existing.path.display(), existing.name);
                return Err(Error::new(Code::AlreadyRegistered, message, "edit its row, or remove it first"));
            }
            if let Some(existing) = registry.projects.iter().find(|project| project.name == *name) {
                let message = format!("the name `{name}` already belongs to {}", existing.path.display());
                return Err(Error::new(Code::AlreadyRegistered, message, "choose another with --name"));
            }
            rows.append(jsonc::to_cst_value(&to_row(&addition.entry).into()));
            Ok(())
        })
    }

    /// Adds rows for new folders, and fills in the missing keys of registered ones. Returns each resulting row.
    ///
    /// Writes the file only if `save` is true.
    pub fn merge(
        settings: &Settings,
        cancel: &Cancel,
        additions: Vec<NewRow>,
        save: bool,
    ) -> Result<Vec<(RegistryEntry, SaveOutcome)>> {
        if !save {
            let values = jsonc::read::<Vec<Value>>(&Self::file(settings)?)?.unwrap_or_default();
            return Ok(Self::from_rows(&values, settings)?.merge_rows(&values, additions, |_, _| {}));
        }
        Self::edit(settings, cancel, |registry, values, rows| {
            let nodes = rows.elements();
            let write_row = |index: Option<usize>, keys: &Map<String, Value>| {
                if let Some(row) = index.and_then(|index| nodes[index].as_object()) {
                    for (key, value) in keys {
                        jsonc::set(&row, key, value);
                    }
                } else {
                    rows.append(jsonc::to_cst_value(&keys.clone().into()));
                }
            };
            Ok(registry.merge_rows(values, additions, write_row))
        })
    }

    /// Merges `additions` into the rows, whose JSON is `values`. Calls `write` with the index of each row (`None` for a
    /// new one) and the keys to set in it.
    fn merge_rows(
        &self,
        values: &[Value],
        additions: Vec<NewRow>,
        write: impl Fn(Option<usize>, &Map<String, Value>),
    ) -> Vec<(RegistryEntry, SaveOutcome)> {
        let mut taken: HashSet<String> = self.projects.iter().map(|project| project.name.clone()).collect();
        let mut results = Vec::new();
        for NewRow { folder, mut entry } in additions {
            let Some(index) = self.row_at(&folder) else {
                entry.name = claim_unique_name(&entry.name, &mut taken);
                write(None, &to_row(&entry));
                results.push((entry, SaveOutcome::Added));
                continue;
            };

            let missing = missing_keys(&values[index], to_row(&entry));
            let saved = if missing.is_empty() { SaveOutcome::Unchanged } else { SaveOutcome::Updated };
            write(Some(index), &missing);

            let mut merged_row = values[index].as_object().cloned().unwrap_or_default();
            merged_row.extend(missing);
            results.push((
                lenient_json::from_value(&merged_row.into()).map_or(entry, |(merged_entry, _)| merged_entry),
                saved,
            ));
        }
        results
    }

    /// Removes the row with this name, and returns its project.
    pub fn remove(settings: &Settings, cancel: &Cancel, name: &str) -> Result<Project> {
        Self::edit(settings, cancel, |mut registry, _, rows| {
            let index = registry.require_row_named(name)?;
            rows.elements().swap_remove(index).remove();
            Ok(registry.projects.swap_remove(index))
        })
    }

    /// Edits the file and keeps its comments. `change` gets the parsed registry, its rows as JSON, and the syntax tree
    /// to modify.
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

/// Converts an entry to a row, without the keys that have no value. `kind` and `summary` are always written, since
/// older readers drop a row that lacks them.
fn to_row(entry: &RegistryEntry) -> Map<String, Value> {
    let Ok(Value::Object(mut row)) = serde_json::to_value(entry) else { unreachable!("an entry is an object") };
    for key in ["kind", "summary"] {
        if row[key].is_null() {
            row[key] = "".into();
        }
    }
    row.retain(|_, value| !value.is_null() && value.as_array().is_none_or(|list| !list.is_empty()));
    row
}

/// Returns the keys of `inferred` that `written` lacks. A group of related keys is returned only if all are missing.
fn missing_keys(written: &Value, mut inferred: Map<String, Value>) -> Map<String, Value> {
    const GROUPS: &[&[&str]] = &[&["check", "checkDir", "inferredCheck"], &["versionFile", "versionKind"]];
    let is_written = |key: &str| lenient_json::get(written, key).is_some();
    inferred.retain(|key, _| match GROUPS.iter().find(|group| group.contains(&key.as_str())) {
        Some(group) => !group.iter().any(|key| is_written(key)),
        None => !is_written(key),
    });
    inferred
}

/// Returns `wanted`, with a numeric suffix if it is taken, and marks the result as taken.
fn claim_unique_name(wanted: &str, taken: &mut HashSet<String>) -> String {
    let mut name = wanted.to_owned();
    let mut number = 1;
    while !taken.insert(name.clone()) {
        number += 1;
        name = format!("{wanted}-{number}");
    }
    name
}
