//! Merges the rows that a scan inferred into the registry, and recognises a folder that has moved.

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
};

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};

use super::{NewRow, Registry, to_row, update::set_key};
use crate::{
    config::Settings,
    error::Result,
    project::RegistryEntry,
    sys::{cancel::Cancel, jsonc, lenient_json, paths, words::display_as_json},
};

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

/// A row as it is after saving.
pub struct MergedRow {
    pub entry: RegistryEntry,
    pub outcome: SaveOutcome,
    /// The folder that the row had, if the project has moved.
    pub moved_from: Option<PathBuf>,
}

impl Registry {
    /// Adds rows for new folders, and fills in the missing keys of registered ones. Returns each resulting row.
    ///
    /// Writes the file only if `save` is true.
    pub fn merge(settings: &Settings, cancel: &Cancel, additions: Vec<NewRow>, save: bool) -> Result<Vec<MergedRow>> {
        if !save {
            let values = jsonc::read::<Vec<Value>>(&Self::file(settings)?)?.unwrap_or_default();
            return Ok(Self::from_rows(&values, settings)?.merge_rows(&values, additions, |_, _| {}));
        }
        Self::edit(settings, cancel, |registry, values, rows| {
            let nodes = rows.elements();
            let write_row = |index: Option<usize>, keys: &Map<String, Value>| {
                if let Some(row) = index.and_then(|index| nodes[index].as_object()) {
                    for (key, value) in keys {
                        set_key(&row, key, Some(value));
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
    ) -> Vec<MergedRow> {
        let mut taken: HashSet<String> = self.projects.iter().map(|project| project.name.clone()).collect();
        let mut moves = self.find_moves(&additions);
        let mut results = Vec::new();
        for NewRow { folder, mut entry } in additions {
            let moved_row = moves.remove(&folder);
            let Some(index) = self.row_at(&folder).or(moved_row) else {
                entry.name = claim_unique_name(&entry.name, &mut taken);
                write(None, &to_row(&entry));
                results.push(MergedRow { entry, outcome: SaveOutcome::Added, moved_from: None });
                continue;
            };

            let mut changed = missing_keys(&values[index], to_row(&entry));
            if moved_row.is_some() {
                changed.insert("path".to_owned(), entry.path.clone().into());
                for (inner_row, relative) in self.rows_that_moved_along(index, &folder) {
                    let path = paths::to_text(&Path::new(&entry.path).join(relative));
                    write(Some(inner_row), &Map::from_iter([("path".to_owned(), path.into())]));
                }
            }
            if let Some(written) = &self.projects[index].entry {
                changed.remove("tags");
                changed.extend(written.with_tags(&entry.tags, &[]).map(|tags| ("tags".to_owned(), tags.into())));
                // The names go by position, so they fit only the URLs that they were read with.
                if !changed.contains_key("remotes") && written.remotes != entry.remotes {
                    changed.remove("remoteNames");
                }
            }
            let outcome = if changed.is_empty() { SaveOutcome::Unchanged } else { SaveOutcome::Updated };
            write(Some(index), &changed);

            let mut merged_row = values[index].as_object().cloned().unwrap_or_default();
            merged_row.extend(changed);
            let entry = lenient_json::from_value(&merged_row.into()).map_or(entry, |(merged_entry, _)| merged_entry);
            results.push(MergedRow {
                entry,
                outcome,
                moved_from: moved_row.map(|row| self.projects[row].path.clone()),
            });
        }
        results
    }

    /// Returns the rows that lay inside the project of `row`, and are in the same place in `new_folder`, with that
    /// place.
    pub fn rows_that_moved_along(&self, row: usize, new_folder: &Path) -> Vec<(usize, &Path)> {
        let inside =
            self.projects.iter().enumerate().filter(|(index, _)| *index != row).filter_map(|(index, project)| {
                Some((index, project.path.strip_prefix(&self.projects[row].path).ok()?))
            });
        let is_there = |folder: PathBuf| folder.is_dir() && self.row_at(&folder).is_none();
        inside.filter(|(_, relative)| is_there(new_folder.join(relative))).collect()
    }

    /// Returns the row that each new folder has moved from: one whose own folder is gone, and that has the same remote.
    /// Among several clones of one remote, the folder's name must be the same too.
    pub fn find_moves(&self, additions: &[NewRow]) -> HashMap<PathBuf, usize> {
        let mut by_identity: HashMap<_, (Vec<usize>, Vec<&PathBuf>)> = HashMap::new();
        for (index, entry) in self.missing_rows() {
            by_identity.entry(entry.identity()).or_default().0.push(index);
        }
        for addition in additions.iter().filter(|addition| self.row_at(&addition.folder).is_none()) {
            by_identity.entry(addition.entry.identity()).or_default().1.push(&addition.folder);
        }
        by_identity.remove(&None);

        let mut moves = HashMap::new();
        for (rows, folders) in by_identity.into_values() {
            let is_only_pair = rows.len() == 1 && folders.len() == 1;
            for row in rows {
                let has_same_name = |folder: &PathBuf| folder.file_name() == self.projects[row].path.file_name();
                let mut candidates = folders.iter().filter(|folder| is_only_pair || has_same_name(folder));
                if let (Some(folder), None) = (candidates.next(), candidates.next()) {
                    moves.entry((*folder).clone()).or_insert(row);
                }
            }
        }
        moves
    }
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
