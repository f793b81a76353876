//! Changes the keys of registered rows, and removes the rows whose folder is gone. The file keeps its comments.

use std::{fs, path::PathBuf};

use jsonc_parser::cst::CstObject;
use serde_json::{Value, json};

use super::Registry;
use crate::{
    config::Settings,
    error::{Code, Error, Result},
    project::{Acceptance, Project, RegistryEntry, infer::stored_path},
    sys::{cancel::Cancel, clock::Time, jsonc, store},
};

/// The changes to make to a row. An empty URL or command removes its key.
#[derive(Default)]
pub struct RowChange {
    pub name: Option<String>,
    pub folder: Option<PathBuf>,
    pub deployed_url: Option<String>,
    pub check: Option<Vec<String>>,
    pub test: Option<Vec<String>>,
    pub added_tags: Vec<String>,
    pub removed_tags: Vec<String>,
    pub accepted: Option<Acceptance>,
}

impl Registry {
    /// Applies `change` to each named row, or to none if any is unknown or would clash with another.
    pub fn update(settings: &Settings, cancel: &Cancel, names: &[String], change: &RowChange) -> Result<()> {
        let path = change.folder.as_ref().map(|folder| stored_path(folder, settings.home()?)).transpose()?;
        Self::edit(settings, cancel, |registry, _, rows| {
            let nodes = rows.elements();
            for name in names {
                let index = registry.require_row_named(name)?;
                registry.require_no_clash(index, change)?;
                let entry = registry.projects[index].entry_or_default()?;
                let Some(row) = nodes[index].as_object() else { unreachable!("a valid row is an object") };
                if let Some(path) = &path {
                    set_key(&row, "path", Some(&json!(path)));
                }
                change.apply(&row, &entry);
            }
            Ok(())
        })
    }

    fn require_no_clash(&self, index: usize, change: &RowChange) -> Result<()> {
        let with_name = change.name.as_ref().and_then(|name| self.row_named(name));
        let with_folder = change.folder.as_ref().and_then(|folder| self.row_at(folder));
        let Some(other) = with_name.into_iter().chain(with_folder).find(|other| *other != index) else { return Ok(()) };
        let Project { name, path, .. } = &self.projects[other];
        let message = format!("{} is already registered as `{name}`", path.display());
        Err(Error::new(Code::AlreadyRegistered, message, "change or remove that row first"))
    }

    /// Removes the named rows, if their folders are still gone. Returns the path of a copy of the file as it was.
    pub fn prune(settings: &Settings, cancel: &Cancel, names: &[&str]) -> Result<PathBuf> {
        let file = Self::file(settings)?;
        let backup = file.with_added_extension(format!("before-{}", Time::now()?.format_for_file_name()));
        Self::edit(settings, cancel, |registry, _, rows| {
            store::write_private(&backup, &fs::read(&file).map_err(|cause| Error::io("read", &file, &cause))?)?;
            let nodes = rows.elements();
            for (index, _) in registry.missing_rows().filter(|(_, entry)| names.contains(&entry.name.as_str())) {
                nodes[index].clone().remove();
            }
            Ok(())
        })?;
        Ok(backup)
    }
}

impl RowChange {
    /// Changes `row`, whose content is `entry`.
    fn apply(&self, row: &CstObject, entry: &RegistryEntry) {
        if let Some(name) = &self.name {
            set_key(row, "name", Some(&json!(name)));
        }
        if let Some(url) = &self.deployed_url {
            set_key(row, "deployedUrl", (!url.is_empty()).then_some(&json!(url)));
        }
        if let Some(command) = &self.test {
            set_key(row, "test", (!command.is_empty()).then_some(&json!(command)));
        }
        if let Some(command) = &self.check {
            set_key(row, "check", (!command.is_empty()).then_some(&json!(command)));
            // An empty list says that the user chose the gate, and a guessed gate's folder goes with the guess.
            set_key(row, "inferredCheck", (!command.is_empty()).then_some(&json!([])));
            if entry.is_check_inferred() {
                set_key(row, "checkDir", None);
            }
        }
        if let Some(tags) = entry.with_tags(&self.added_tags, &self.removed_tags) {
            set_key(row, "tags", (!tags.is_empty()).then_some(&json!(tags)));
        }
        if let Some(accepted) = &self.accepted {
            let is_same = |other: &Acceptance| other.id == accepted.id && other.path == accepted.path;
            // The list is edited in place where it can be, so that it keeps its comments.
            if let Some(list) = row.array_value("ignore") {
                if let Some(index) = entry.ignore.iter().position(is_same) {
                    list.elements().swap_remove(index).remove();
                }
                list.append(jsonc::to_cst_value(&json!(accepted)));
            } else {
                let others = entry.ignore.iter().filter(|other| !is_same(other));
                set_key(row, "ignore", Some(&json!(others.chain([accepted]).collect::<Vec<_>>())));
            }
        }
    }
}

/// Sets or removes a key. Its other spellings are removed, since they would then be read as duplicates.
pub(super) fn set_key(row: &CstObject, key: &str, value: Option<&Value>) {
    jsonc::unset_other_spellings(row, key);
    if key == "tags" {
        jsonc::unset_other_spellings(row, "tag");
        jsonc::unset(row, "tag");
    }
    match value {
        Some(value) => jsonc::set(row, key, value),
        None => jsonc::unset(row, key),
    }
}
