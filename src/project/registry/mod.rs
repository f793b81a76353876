//! Reads and edits the registry, `projects.json`. Users edit the file by hand, so a bad row does not affect the others.

mod merge;
mod update;

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use jsonc_parser::cst::{CstArray, CstRootNode};
use serde_json::{Map, Value};

pub use self::{
    merge::{MergedRow, SaveOutcome},
    update::RowChange,
};
use super::{Project, RegistryEntry};
use crate::{
    config::Settings,
    error::{Code, Error, Result},
    sys::{cancel::Cancel, jsonc, lenient_json, paths},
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

    /// Returns the rows whose folder is surely gone. A folder that cannot be read, or a link to a disk that is not
    /// mounted, does not count.
    pub fn missing_rows(&self) -> impl Iterator<Item = (usize, &RegistryEntry)> {
        let is_gone = |path: &Path| {
            let nearest = path
                .ancestors()
                .find(|folder| !folder.symlink_metadata().is_err_and(|cause| paths::is_absent_error(&cause)));
            nearest.is_some_and(|folder| folder != path && folder.exists())
        };
        let rows = self.projects.iter().enumerate().filter(move |(_, project)| is_gone(&project.path));
        rows.filter_map(|(index, project)| Some((index, project.entry.as_ref()?)))
    }

    /// Adds a row. Fails if the folder is registered already or the name is taken.
    pub fn add(settings: &Settings, cancel: &Cancel, addition: &NewRow) -> Result<()> {
        Self::edit(settings, cancel, |registry, _, rows| {
            let name = &addition.entry.name;
            if let Some(existing) = registry.projects.iter().find(|project| project.path == addition.folder) {
                let message = format!("{} is already registered as `{}`", existing.path.display(), existing.name);
                return Err(Error::new(Code::AlreadyRegistered, message, "change it with `chime projects set`"));
            }
            if let Some(existing) = registry.projects.iter().find(|project| project.name == *name) {
                let message = format!("the name `{name}` already belongs to {}", existing.path.display());
                return Err(Error::new(Code::AlreadyRegistered, message, "choose another with --name"));
            }
            rows.append(jsonc::to_cst_value(&to_row(&addition.entry).into()));
            Ok(())
        })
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
