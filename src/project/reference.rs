//! The one project that a note or a proposal is about. It need not be on this machine.

use std::path::{Path, PathBuf};

use super::{Registry, Request, git};
use crate::{
    config::Settings,
    error::{Code, Error, Result},
    sys::{cancel::Cancel, paths},
};

pub struct ProjectRef {
    pub name: String,
    /// `None` where there is only a name.
    pub path: Option<PathBuf>,
    is_registered: bool,
}

impl ProjectRef {
    /// With a registry, a name that nothing knows is a slip. Without one, any name will do.
    pub fn find(
        written: Option<&Path>,
        start: &Path,
        settings: &Settings,
        cancel: &Cancel,
        is_known_elsewhere: impl Fn(&str) -> bool,
    ) -> Result<Self> {
        let registry = Registry::read(settings)?;
        let names = Vec::from_iter(written.map(Path::to_owned));
        let selected = Request { names: &names, ..Request::default() }.select(start, settings, cancel);
        let chosen = selected.map(|mut selection| selection.projects.swap_remove(0));
        let is_bare_word =
            |word: &&str| !word.trim().is_empty() && !word.starts_with(['.', '~']) && !word.contains('/');
        // `docs` may be a folder of the repository here, and still mean the project of that name.
        let is_its_own_folder =
            |word: &&str| chosen.as_ref().is_ok_and(|it| it.path.ends_with(word) || it.name == *word);
        if let Some(word) = written.and_then(Path::to_str).filter(is_bare_word).filter(|word| !is_its_own_folder(word))
        {
            if !registry.projects.is_empty() && !is_known_elsewhere(word) {
                registry.position(word)?;
            }
            return Ok(Self { name: word.trim().to_owned(), path: None, is_registered: false });
        }
        let chosen = chosen.map_err(|error| match error.code {
            Code::NoSelection => Error { hint: "name one with --project".to_owned(), ..error },
            _ => error,
        })?;
        if chosen.entry.is_some() || chosen.problem.is_some() {
            return Ok(Self { name: chosen.name, path: Some(chosen.path), is_registered: true });
        }
        if !chosen.path.is_dir() {
            let message = format!("there is no folder at {}", chosen.path.display());
            return Err(Error::new(
                Code::MissingFolder,
                message,
                paths::hint_for_missing(&chosen.path, "give a registry name, or the project's folder"),
            ));
        }
        let row_at = |path: &Path| registry.projects.iter().find(|row| row.path == path && row.entry.is_some());
        // The worktrees of a repository share what is known about it.
        let main = git::main_repository(&chosen.path).unwrap_or_else(|| chosen.path.clone());
        let name = match row_at(&main) {
            Some(row) => row.name.clone(),
            None if registry.position(&paths::name(&main)).is_ok() => {
                format!("{}/{}", paths::name(main.parent().unwrap_or(&main)), paths::name(&main))
            }
            None => paths::name(&main),
        };
        Ok(Self { name, is_registered: row_at(&main).is_some(), path: Some(chosen.path) })
    }

    pub fn registered(written: Option<&Path>, settings: &Settings) -> Result<Self> {
        let unnamed =
            || Error::new(Code::NoSelection, "no project is named", "give `project` a name from projects_list");
        let mut registry = Registry::read(settings)?;
        let row = registry.projects.swap_remove(registry.registered(written.ok_or_else(unnamed)?)?);
        Ok(Self { name: row.name, path: Some(row.path), is_registered: true })
    }

    /// What finds it again from any folder.
    pub fn reference(self) -> String {
        self.path.filter(|_| !self.is_registered).map_or(self.name, |path| paths::text(&path))
    }
}
