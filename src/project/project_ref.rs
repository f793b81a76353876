//! Resolves the one project that a note or a proposal is about. The project need not be on this machine.

use std::path::{Path, PathBuf};

use super::{Registry, SelectionRequest, git};
use crate::{
    config::Settings,
    error::{Code, Error, Result},
    sys::{cancel::Cancel, paths},
};

/// A project's name, with its folder if that is known.
pub struct ProjectRef {
    pub name: String,
    /// The project's folder, or `None` if only the name is known.
    pub path: Option<PathBuf>,
    is_registered: bool,
}

impl ProjectRef {
    /// Resolves a name or a path, or the project around `start` if `written` is `None`.
    ///
    /// If the registry has rows, a name that is neither in it nor known to `is_known_elsewhere` is taken for a typo and
    /// fails. With an empty registry, any name is accepted.
    pub fn find(
        written: Option<&Path>,
        start: &Path,
        settings: &Settings,
        cancel: &Cancel,
        is_known_elsewhere: impl Fn(&str) -> bool,
    ) -> Result<Self> {
        let registry = Registry::read(settings)?;
        let names: Vec<PathBuf> = written.map(Path::to_owned).into_iter().collect();
        let selection =
            SelectionRequest { names: &names, ..SelectionRequest::default() }.select(start, settings, cancel);
        let selected = selection.map(|mut selection| selection.projects.swap_remove(0));

        // `docs` may be a subfolder of the current repository and still mean the project named `docs`.
        let names_selected_project =
            |word: &str| selected.as_ref().is_ok_and(|project| project.path.ends_with(word) || project.name == word);
        if let Some(word) = written.and_then(Path::to_str)
            && is_bare_name(word)
            && !names_selected_project(word)
        {
            if !registry.projects.is_empty() && !is_known_elsewhere(word) {
                registry.require_row_named(word)?;
            }
            return Ok(Self { name: word.trim().to_owned(), path: None, is_registered: false });
        }

        let selected = selected.map_err(|error| match error.code {
            Code::NoSelection => Error { hint: "name one with --project".to_owned(), ..error },
            _ => error,
        })?;
        if selected.entry.is_some() || selected.problem.is_some() {
            return Ok(Self { name: selected.name, path: Some(selected.path), is_registered: true });
        }
        if !selected.path.is_dir() {
            let message = format!("there is no folder at {}", selected.path.display());
            let hint = paths::hint_for_missing(&selected.path, "give a registry name, or the project's folder");
            return Err(Error::new(Code::MissingFolder, message, hint));
        }

        let row_at = |path: &Path| registry.projects.iter().find(|row| row.path == path && row.entry.is_some());
        // A linked worktree takes the name of its main repository, so that they share notes and proposals.
        let main = git::main_repository(&selected.path).unwrap_or_else(|| selected.path.clone());
        let name = match row_at(&main) {
            Some(row) => row.name.clone(),
            // Another project is registered under the folder's name, so the parent folder tells them apart.
            None if registry.require_row_named(&paths::file_name(&main)).is_ok() => {
                format!("{}/{}", paths::file_name(main.parent().unwrap_or(&main)), paths::file_name(&main))
            }
            None => paths::file_name(&main),
        };
        Ok(Self { name, is_registered: row_at(&main).is_some(), path: Some(selected.path) })
    }

    /// Resolves a name or an absolute path from the registry alone.
    pub fn find_registered(written: Option<&Path>, settings: &Settings) -> Result<Self> {
        let unnamed =
            || Error::new(Code::NoSelection, "no project is named", "give `project` a name from projects_list");
        let mut registry = Registry::read(settings)?;
        let index = registry.require_row(written.ok_or_else(unnamed)?)?;
        let row = registry.projects.swap_remove(index);
        Ok(Self { name: row.name, path: Some(row.path), is_registered: true })
    }

    /// Returns the name or path that selects this project from any folder.
    pub fn into_selector(self) -> String {
        match self.path {
            Some(path) if !self.is_registered => paths::to_text(&path),
            _ => self.name,
        }
    }
}

/// Returns whether `word` is written as a name, and not as a path.
fn is_bare_name(word: &str) -> bool {
    !word.trim().is_empty() && !word.starts_with(['.', '~']) && !word.contains('/')
}
