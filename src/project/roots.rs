//! Reads and edits `roots.json`, the list of folders that `projects scan --save` has searched. chime looks in these
//! folders for repositories that were cloned later.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{DEFAULT_DEPTH, Registry, discover::discover, git};
use crate::{
    config::Settings,
    error::{Code, Error, Result},
    sys::{cancel::Cancel, events::Events, jsonc, lenient_json, paths, shell::quote},
};

const FILE_NAME: &str = "roots.json";

/// A saved folder to search for projects.
#[derive(Clone, Serialize, Deserialize)]
pub struct SavedRoot {
    pub path: PathBuf,
    /// The number of levels to search.
    #[serde(default = "default_depth")]
    pub depth: usize,
}

fn default_depth() -> usize {
    DEFAULT_DEPTH
}

impl SavedRoot {
    /// Reads the saved roots. Returns none if there is no home folder, as in some containers.
    pub fn read_all(settings: &Settings) -> Result<Vec<Self>> {
        let Ok(file) = settings.data_path(FILE_NAME) else { return Ok(Vec::new()) };
        Self::from_rows(jsonc::read(&file)?, &file, settings)
    }

    fn from_rows(rows: Option<Value>, file: &Path, settings: &Settings) -> Result<Vec<Self>> {
        let mut roots: Vec<Self> = match rows {
            Some(rows) => {
                lenient_json::from_value_exact(&rows).map_err(|reason| jsonc::wrong_shape_error(file, &reason))?
            }
            None => Vec::new(),
        };
        let home = settings.home()?;
        for root in &mut roots {
            root.path = paths::canonical_or_same(&paths::resolve(&root.path, home, Some(home)));
        }
        Ok(roots)
    }

    /// Saves this root, or updates its depth if it is saved already.
    pub fn save(&self, settings: &Settings, cancel: &Cancel) -> Result<()> {
        let row = serde_json::to_value(self).map_err(|cause| {
            let message = format!("chime cannot remember {}, whose name is not UTF-8", self.path.display());
            Error::new(Code::Usage, message, "rename the folder, or reach it with --root").with_source(cause)
        })?;
        Self::replace(&self.path, Some(row), settings, cancel)?;
        Ok(())
    }

    /// Removes the root at `path`. Returns whether it was saved.
    pub fn forget(path: &Path, settings: &Settings, cancel: &Cancel) -> Result<bool> {
        Self::replace(path, None, settings, cancel)
    }

    /// Adds or updates the row for `path`, or removes it if `row` is `None`. Returns whether the row existed.
    fn replace(path: &Path, row: Option<Value>, settings: &Settings, cancel: &Cancel) -> Result<bool> {
        let file = settings.data_path(FILE_NAME)?;
        jsonc::edit(&file, cancel, |rows, tree| {
            let index = Self::from_rows(rows, &file, settings)?.iter().position(|root| root.path == path);
            let list = tree.array_value_or_set();
            match (index.map(|index| list.elements().swap_remove(index)), row) {
                (Some(old), Some(row)) => {
                    if let Some(object) = old.as_object() {
                        jsonc::set(&object, "depth", &row["depth"]);
                    }
                }
                (Some(old), None) => old.remove(),
                (None, Some(row)) => {
                    list.append(jsonc::to_cst_value(&row));
                }
                (None, None) => {}
            }
            Ok(index.is_some())
        })
    }

    /// Fails if the folder is gone, since it may have been moved with all the work in it.
    pub fn require_folder(&self) -> Result<()> {
        if paths::exists(&self.path)? && self.path.is_dir() {
            return Ok(());
        }
        let message = format!("there is no folder at {}, which was scanned earlier", self.path.display());
        let hint = format!("scan its new place, and run `chime projects scan {} --forget`", quote(&self.path));
        Err(Error::new(Code::MissingProject, message, hint))
    }

    /// Returns the repositories under the saved roots that have no row in the registry.
    pub fn unregistered_repositories(
        settings: &Settings,
        cancel: &Cancel,
        events: &dyn Events,
    ) -> Result<Vec<PathBuf>> {
        let roots = Self::read_all(settings)?;
        if roots.is_empty() {
            return Ok(Vec::new());
        }

        let registry = Registry::read(settings)?;
        let mut clones = Vec::new();
        for root in roots {
            match root.require_folder().and_then(|()| discover(&root.path, root.depth, cancel)) {
                Ok(discovery) => {
                    for project in discovery.projects {
                        if registry.row_at(&project.path).is_some() {
                            continue;
                        }
                        if let Some(problem) = project.problem {
                            events.warn(&problem.message);
                        } else if git::is_repository(&project.path) {
                            clones.push(project.path);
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
