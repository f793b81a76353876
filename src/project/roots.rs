//! `roots.json`: the folders that `projects scan --save` has searched, and in which later clones are looked for.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{DEFAULT_DEPTH, Registry, discover::discover, git};
use crate::{
    config::Settings,
    error::{Code, Error, Result},
    sys::{cancel::Cancel, events::Events, jsonc, lenient, paths, shell::quote},
};

const FILE_NAME: &str = "roots.json";

#[derive(Clone, Serialize, Deserialize)]
pub struct Root {
    pub path: PathBuf,
    #[serde(default = "default_depth")]
    pub depth: usize,
}

fn default_depth() -> usize {
    DEFAULT_DEPTH
}

impl Root {
    /// A container may have no home at all, and then it remembers none.
    pub fn all(settings: &Settings) -> Result<Vec<Self>> {
        let Ok(file) = settings.data_path(FILE_NAME) else { return Ok(Vec::new()) };
        Self::from_rows(jsonc::read(&file)?, &file, settings)
    }

    fn from_rows(rows: Option<Value>, file: &Path, settings: &Settings) -> Result<Vec<Self>> {
        let roots = rows.map(|rows| lenient::read_whole::<Vec<Self>>(&rows)).transpose();
        let roots = roots.map_err(|why| jsonc::wrong_shape(file, &why))?.unwrap_or_default();
        let home = settings.home()?;
        Ok(roots
            .into_iter()
            .map(|root| Self { path: paths::canonical_or_same(&paths::resolve(&root.path, home, Some(home))), ..root })
            .collect())
    }

    pub fn remember(&self, settings: &Settings, cancel: &Cancel) -> Result<()> {
        let row = serde_json::to_value(self).map_err(|_| {
            let message = format!("chime cannot remember {}, whose name is not UTF-8", self.path.display());
            Error::new(Code::Usage, message, "rename the folder, or reach it with --root")
        })?;
        Self::replace(&self.path, Some(row), settings, cancel).map(drop)
    }

    /// Gives whether it was remembered.
    pub fn forget(path: &Path, settings: &Settings, cancel: &Cancel) -> Result<bool> {
        Self::replace(path, None, settings, cancel)
    }

    fn replace(path: &Path, row: Option<Value>, settings: &Settings, cancel: &Cancel) -> Result<bool> {
        let file = settings.data_path(FILE_NAME)?;
        jsonc::edit(&file, cancel, |rows, tree| {
            let at = Self::from_rows(rows, &file, settings)?.iter().position(|root| root.path == path);
            let list = tree.array_value_or_set();
            match (at.map(|at| list.elements().swap_remove(at)), row) {
                (Some(old), Some(row)) => {
                    if let Some(object) = old.as_object() {
                        jsonc::set(&object, "depth", &row["depth"]);
                    }
                }
                (Some(old), None) => old.remove(),
                (None, Some(row)) => drop(list.append(jsonc::input(&row))),
                (None, None) => {}
            }
            Ok(at.is_some())
        })
    }

    /// Fails for a folder that has gone, which may have been moved with all its work.
    pub fn require_folder(&self) -> Result<()> {
        if paths::exists(&self.path)? && self.path.is_dir() {
            return Ok(());
        }
        let message = format!("there is no folder at {}, which was scanned earlier", self.path.display());
        let hint = format!("scan its new place, and run `chime projects scan {} --forget`", quote(&self.path));
        Err(Error::new(Code::MissingProject, message, hint))
    }

    /// The repositories under the remembered folders that have no row in the registry.
    pub fn unregistered(settings: &Settings, cancel: &Cancel, events: &dyn Events) -> Result<Vec<PathBuf>> {
        let roots = Self::all(settings)?;
        if roots.is_empty() {
            return Ok(Vec::new());
        }
        let registry = Registry::read(settings)?;
        let mut clones = Vec::new();
        for root in roots {
            match root.require_folder().and_then(|()| discover(&root.path, root.depth, cancel)) {
                Ok(found) => {
                    for place in found.places.into_iter().filter(|place| registry.row_at(&place.path).is_none()) {
                        match place.problem {
                            Some(problem) => events.warn(&problem.message),
                            None => clones.extend(git::is_repository(&place.path).then_some(place.path)),
                        }
                    }
                }
                Err(error) => {
                    cancel.check()?;
                    events.warn(&format!("{error}; {}", error.hint));
                }
            }
        }
        clones.sort();
        clones.dedup();
        Ok(clones)
    }
}
