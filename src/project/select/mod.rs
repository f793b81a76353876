//! Turns names, paths, `--all`, `--root` and `--tag` into a list of projects.
//!
//! This file has the request and the order of the steps. `selector.rs` carries out each step.

mod selector;
mod tags;
mod unique_names;

use std::path::{Path, PathBuf};

use self::selector::Selector;
use super::{Project, Registry};
use crate::{config::Settings, error::Result, sys::cancel::Cancel};

/// The projects that a command asks for. The default request selects the current project.
#[derive(Clone, Copy, Default)]
pub struct SelectionRequest<'a> {
    /// Registry names or paths.
    pub names: &'a [PathBuf],
    /// Whether a name with `*` or `?` is a pattern, which may choose any number of projects.
    pub allows_patterns: bool,
    pub all: bool,
    /// Folders to search for projects.
    pub roots: &'a [PathBuf],
    pub tags: &'a [String],
    /// The number of levels that a search descends.
    pub depth: Option<usize>,
    /// Whether a named or current folder is searched like a root, if it is not under git and holds repositories.
    pub searches_folders: bool,
    /// Whether no repository may be missed. Each selected folder is then searched to any depth, and `all` covers every
    /// known location.
    pub is_exhaustive: bool,
}

/// The projects that match a request.
#[derive(Default)]
pub struct Selection {
    pub projects: Vec<Project>,
    /// The paths of the registry, the searched folders and the named projects.
    pub looked_in: Vec<PathBuf>,
    /// The files and folders that are in a searched folder but belong to no project.
    pub loose: Vec<PathBuf>,
    /// Warnings about bad rows that are not among `projects`, unknown keys, and folders that were not searched.
    pub warnings: Vec<String>,
}

impl Registry {
    /// Returns the project that a task or a proposal names, by a row's name or by a path relative to the home folder.
    pub fn project(&self, name_or_path: &str, settings: &Settings, cancel: &Cancel) -> Result<Project> {
        let request = SelectionRequest { names: &[name_or_path.into()], ..SelectionRequest::default() };
        let mut selection = request.select_in(self, settings.home()?, settings, cancel)?;
        Ok(selection.projects.swap_remove(0))
    }
}

impl SelectionRequest<'_> {
    /// Selects projects from the registry and the disk. Relative paths are resolved against `start`.
    pub fn select(&self, start: &Path, settings: &Settings, cancel: &Cancel) -> Result<Selection> {
        self.select_in(&Registry::read(settings)?, start, settings, cancel)
    }

    fn select_in(&self, registry: &Registry, start: &Path, settings: &Settings, cancel: &Cancel) -> Result<Selection> {
        let mut selector = Selector::new(self, registry, start, settings, cancel)?;
        let (patterns, names): (Vec<&PathBuf>, Vec<_>) = self.names.iter().partition(|name| selector.is_pattern(name));
        let lacks_roots = self.roots.is_empty();
        for name in &names {
            selector.add_named(name)?;
        }
        let named_count = selector.count();

        let searches_registry = !patterns.is_empty() && !registry.projects.is_empty();
        if self.all || (lacks_roots && (searches_registry || (names.is_empty() && !self.tags.is_empty()))) {
            selector.add_all()?;
        } else if lacks_roots && (names.is_empty() || !patterns.is_empty()) {
            selector.add_current()?;
        }
        for root in self.roots {
            selector.add_root(root)?;
        }

        selector.filter_by_patterns(&patterns, named_count)?;
        selector.filter_by_tags();
        let is_filtered = !self.tags.is_empty() || !patterns.is_empty();
        selector.add_nested_repositories(is_filtered)?;
        if self.all && self.is_exhaustive && !is_filtered {
            selector.add_rest_of_home()?;
        }
        Ok(selector.finish())
    }

    /// Selects projects from the registry alone, by a row's name or path. A request with no name selects every row.
    pub fn select_registered(&self, settings: &Settings, cancel: &Cancel) -> Result<Selection> {
        let registry = &Registry::read(settings)?;
        let mut selector = Selector::new(self, registry, Path::new("/"), settings, cancel)?;
        for name in self.names {
            selector.add_named_row(registry.require_row(name)?);
        }
        if self.all || self.names.is_empty() {
            selector.add_every_row()?;
        }

        selector.filter_by_tags();
        selector.add_nested_repositories(!self.tags.is_empty())?;
        Ok(selector.finish())
    }
}
