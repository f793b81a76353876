//! Collects the projects of a selection, each once, from the registry and from searches of the disk.

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
};

use super::{Selection, SelectionRequest, tags, unique_names};
use crate::{
    config::{DEVELOPER_DIR, Origin, Settings},
    error::{Code, Error, Result},
    project::{
        DEFAULT_DEPTH, Project, REPO_FILE, Registry, SavedRoot,
        discover::{Discovery, discover},
        exhaustive_search,
        files::ProjectFiles,
        git, toolchain,
    },
    sys::{
        cancel::Cancel,
        paths,
        words::{abbreviated_list, count, glob_matches},
    },
};

/// A selection that is being built.
pub(super) struct Selector<'a> {
    request: &'a SelectionRequest<'a>,
    registry: &'a Registry,
    selected_rows: HashSet<usize>,
    selected_paths: HashSet<PathBuf>,
    /// The name to use for an unregistered project if its own is not unique, by its index in the selection.
    fallback_names: HashMap<usize, String>,
    /// The folders that have been searched for projects.
    searched: Vec<PathBuf>,
    selection: Selection,
    start: &'a Path,
    settings: &'a Settings,
    cancel: &'a Cancel,
}

impl<'a> Selector<'a> {
    pub(super) fn new(
        request: &'a SelectionRequest,
        registry: &'a Registry,
        start: &'a Path,
        settings: &'a Settings,
        cancel: &'a Cancel,
    ) -> Result<Self> {
        for tag in request.tags {
            tags::require_known(tag, registry)?;
        }
        Ok(Self {
            request,
            registry,
            selected_rows: HashSet::new(),
            selected_paths: HashSet::new(),
            fallback_names: HashMap::new(),
            searched: Vec::new(),
            selection: Selection::default(),
            start,
            settings,
            cancel,
        })
    }

    fn resolve(&self, written: &Path) -> PathBuf {
        paths::canonical_or_same(&paths::resolve(written, self.start, self.settings.home().ok()))
    }

    /// Adds the project that a registry name or a path refers to.
    pub(super) fn add_named(&mut self, written: &Path) -> Result<()> {
        let text = paths::to_text(written);
        let path = self.resolve(written);
        let is_path = matches!(text.as_str(), "." | ".." | "~") || text.contains('/');
        // `scan` creates names such as `work/api`, which must not hide a folder of that name.
        if let Some(row) = self.registry.row_named(&text)
            && !(is_path && path.exists())
        {
            self.add_named_row(row);
            return Ok(());
        }
        if !is_path && (text.is_empty() || !path.is_dir()) {
            // No row has this name, so the lookup fails with an error that suggests the nearest one.
            return self.registry.require_row_named(&text).map(drop).map_err(|error| {
                let hint = paths::hint_for_missing(&path, &error.hint);
                error.with_hint(hint)
            });
        }

        let is_registered = self.registry.row_at(&path).is_some();
        if !is_registered && self.try_add_folder_of_repositories(&path, true)? {
            return Ok(());
        }

        // A folder inside a repository refers to that repository, unless the folder is a project in its own right.
        let is_own_project = is_registered || declares_a_project(&path);
        let project_path = match git::enclosing_root(&path) {
            Some(root) if !is_own_project && path.is_dir() && self.is_under_git(&path) => root,
            _ => &path,
        };
        self.add_folder(project_path.to_owned(), text);
        Ok(())
    }

    /// Adds a registry row that the request names, and records its folder as looked in.
    pub(super) fn add_named_row(&mut self, row: usize) {
        self.selection.looked_in.push(self.registry.projects[row].path.clone());
        self.add_row(row);
    }

    /// Adds every registry row, and records the registry as looked in.
    pub(super) fn add_every_row(&mut self) -> Result<()> {
        for row in 0..self.registry.projects.len() {
            self.add_row(row);
        }
        self.selection.looked_in.push(Registry::file(self.settings)?);
        Ok(())
    }

    /// Returns whether `path` belongs to the repository around it. A dotfiles repository in the home folder does not
    /// own every folder beneath it.
    fn is_under_git(&self, path: &Path) -> bool {
        let git = git::Git::new(self.settings, self.cancel);
        git.is_ok_and(|git| ProjectFiles::open(&git, path).is_ok_and(|files| files.repo().is_some()))
    }

    /// Searches `path` and adds its projects, if it is a folder of repositories. Returns whether it is one.
    fn try_add_folder_of_repositories(&mut self, path: &Path, is_named: bool) -> Result<bool> {
        if !self.request.searches_folders || path.read_dir().is_err() || git::is_repository(path) {
            return Ok(false);
        }
        if git::enclosing_root(path).is_some() && self.is_under_git(path) {
            return Ok(false);
        }

        let found = discover(path, self.depth(), self.cancel)?;
        if !found.has_nested_repository() {
            return Ok(false);
        }
        // A project without git may contain a clone, and the project's own files must stay in the selection.
        if declares_a_project(path) || (is_named && self.request.is_exhaustive && !found.loose.is_empty()) {
            self.add(Project::at(path.to_owned()), paths::to_text(path));
        }
        self.add_discovery(path.to_owned(), found);
        Ok(true)
    }

    /// Adds the project around the starting folder, or the repositories below that folder if it is in no project.
    pub(super) fn add_current(&mut self) -> Result<()> {
        let root = git::enclosing_root(self.start);
        let mut ancestors =
            self.start.ancestors().take_while(|folder| root.is_none_or(|root| folder.starts_with(root)));
        let registered = ancestors.find(|folder| self.registry.row_at(folder).is_some());
        let enclosing_project = registered.or(root);

        // A folder of repositories takes precedence over an enclosing project only if that project is the home folder,
        // as with a dotfiles repository.
        let is_in_project = enclosing_project.is_some_and(|path| self.settings.home().ok() != Some(path));
        if !is_in_project && self.try_add_folder_of_repositories(self.start, false)? {
            return Ok(());
        }

        let path = enclosing_project.ok_or_else(|| {
            Error::new(
                Code::NoSelection,
                format!("{} is not inside a git repository", self.start.display()),
                "name a project or a path (`.` is this folder), search a folder with --root DIR, or use --all",
            )
        })?;
        self.add_folder(path.to_owned(), paths::to_text(path));
        Ok(())
    }

    fn add_folder(&mut self, path: PathBuf, fallback_name: String) {
        self.selection.looked_in.push(path.clone());
        self.add(Project::at(path), fallback_name);
    }

    /// Adds every registered project, or searches the developer folder if there is none. An exhaustive `--all` does
    /// both, and also searches the saved roots.
    pub(super) fn add_all(&mut self) -> Result<()> {
        let has_rows = !self.registry.projects.is_empty();
        if has_rows {
            self.add_every_row()?;
        }

        let is_everywhere = self.request.is_exhaustive && self.request.all;
        if !has_rows || is_everywhere {
            let folder = self.settings.get(&DEVELOPER_DIR)?;
            if folder.symlink_metadata().is_ok() || self.settings.lookup(&DEVELOPER_DIR.spec())?.1 != Origin::Default {
                self.add_root(&folder)?;
            }
        }
        if is_everywhere {
            for root in SavedRoot::read_all(self.settings)? {
                match root.require_folder() {
                    Ok(()) => self.add_root(&root.path)?,
                    Err(problem) => self.add_discovered(root.path, Some(problem), None),
                }
            }
        }
        Ok(())
    }

    fn depth(&self) -> usize {
        if self.request.is_exhaustive { usize::MAX } else { self.request.depth.unwrap_or(DEFAULT_DEPTH) }
    }

    /// Searches a folder and adds its projects, unless the folder has been searched already.
    pub(super) fn add_root(&mut self, written: &Path) -> Result<()> {
        let root = self.resolve(written);
        if written.as_os_str().is_empty() || !root.is_dir() {
            let message = format!("there is no folder to search at `{}`", written.display());
            let hint = paths::hint_for_missing(&root, "give the folder that holds your projects");
            return Err(Error::new(Code::MissingFolder, message, hint));
        }
        if !self.searched.contains(&root) {
            let found = discover(&root, self.depth(), self.cancel)?;
            self.add_discovery(root, found);
        }
        Ok(())
    }

    /// Adds the projects that a search of `root` found, with warnings about the folders that it skipped.
    fn add_discovery(&mut self, root: PathBuf, found: Discovery) {
        for project in found.projects {
            self.add_discovered(project.path, project.problem, Some(&project.relative));
        }

        if !found.too_deep.is_empty() {
            let folders: Vec<String> = found.too_deep.iter().map(|path| paths::to_text(path)).collect();
            let depth = count(self.depth(), "level");
            let warning =
                format!("not searched, since they are over {depth} down (see --depth): {}", abbreviated_list(&folders));
            self.selection.warnings.push(warning);
        }
        // An exhaustive search visits the unreadable folders again, and reports them as errors.
        if !self.request.is_exhaustive {
            self.selection.warnings.extend(found.unreadable.iter().map(|error| format!("not searched: {error}")));
        }

        self.selection.loose.extend(found.loose);
        self.selection.looked_in.push(root.clone());
        self.searched.push(root);
    }

    /// Adds a project that a search found. `relative` is its path relative to the searched folder.
    fn add_discovered(&mut self, path: PathBuf, problem: Option<Error>, relative: Option<&Path>) {
        let project = Project { is_only_discovered: true, problem, ..Project::at(path) };
        let relative = relative.map(paths::to_text).filter(|relative| !relative.is_empty());
        let fallback_name = relative.unwrap_or_else(|| project.name.clone());
        self.add(project, fallback_name);
    }

    /// Adds the repositories inside the selected projects and the searched folders, if the request is exhaustive. The
    /// folders are left out if a tag or a pattern has chosen among their projects.
    pub(super) fn add_nested_repositories(&mut self, is_filtered: bool) -> Result<()> {
        if !self.request.is_exhaustive {
            return Ok(());
        }
        let projects = self.selection.projects.iter().filter(|project| project.problem.is_none());
        let mut roots: Vec<PathBuf> = projects.map(|project| project.path.clone()).collect();
        if !is_filtered {
            roots.extend(self.searched.clone());
        }
        self.search_exhaustively(roots)
    }

    /// Adds every repository and unreadable folder at any depth under `roots`.
    fn search_exhaustively(&mut self, mut roots: Vec<PathBuf>) -> Result<()> {
        roots.sort();
        roots.dedup_by(|inner, outer| inner.starts_with(outer));
        for root in roots.iter().filter(|root| root.is_dir()) {
            let found = exhaustive_search::repositories_under(root, self.cancel)?;
            let repositories = found.repositories.into_iter().map(|path| (path, None));
            let unreadable = found.unreadable.into_iter().map(|(path, error)| (path, Some(error)));
            for (path, problem) in repositories.chain(unreadable) {
                let relative = path.strip_prefix(root.parent().unwrap_or(root)).map(Path::to_owned).ok();
                self.add_discovered(path, problem, relative.as_deref());
            }
        }
        Ok(())
    }

    /// Adds the repositories and loose files in the parts of the home folder that no search has covered.
    pub(super) fn add_rest_of_home(&mut self) -> Result<()> {
        let Ok(home) = self.settings.home() else { return Ok(()) };
        let covered: Vec<PathBuf> = self.searched.iter().chain(&self.selected_paths).cloned().collect();
        let rest = exhaustive_search::rest_of_home(home, &covered);
        for path in &rest.repositories {
            self.add_discovered(path.clone(), None, path.strip_prefix(home).ok());
        }
        for (path, problem) in rest.unreadable {
            self.add_discovered(path, Some(problem), None);
        }
        self.selection.loose.extend(rest.loose);
        self.search_exhaustively(rest.repositories.into_iter().filter(|path| !home.starts_with(path)).collect())
    }

    pub(super) fn count(&self) -> usize {
        self.selection.projects.len()
    }

    /// Returns whether `written` has a wildcard, and is not the name of a row or a folder.
    pub(super) fn is_pattern(&self, written: &Path) -> bool {
        let text = paths::to_text(written);
        let is_name = || self.registry.row_named(&text).is_some() || self.resolve(written).exists();
        self.request.allows_patterns && text.contains(['*', '?']) && !is_name()
    }

    /// Removes the projects whose name matches no pattern, apart from the first `named_count`. Fails if a pattern
    /// matches nothing.
    pub(super) fn filter_by_patterns(&mut self, patterns: &[&PathBuf], named_count: usize) -> Result<()> {
        let matches = |pattern: &Path, project: &Project| glob_matches(&paths::to_text(pattern), &project.name);
        for pattern in patterns {
            if !self.selection.projects.iter().any(|project| matches(pattern, project)) {
                let message = format!("no project's name matches `{}`", pattern.display());
                return Err(Error::new(Code::UnknownProject, message, "see `chime projects list`, or add --root DIR"));
            }
        }
        if !patterns.is_empty() {
            self.retain(|index, project| {
                index < named_count || patterns.iter().any(|pattern| matches(pattern, project))
            });
        }
        Ok(())
    }

    /// Removes the projects that have none of the requested tags.
    pub(super) fn filter_by_tags(&mut self) {
        let wanted = self.request.tags;
        self.retain(|_, project| tags::matches(project, wanted));
    }

    fn retain(&mut self, keeps: impl Fn(usize, &Project) -> bool) {
        let candidates = std::mem::take(&mut self.selection.projects);
        let mut fallback_names = HashMap::new();
        for (index, project) in candidates.into_iter().enumerate() {
            if keeps(index, &project) {
                if let Some(name) = self.fallback_names.remove(&index) {
                    fallback_names.insert(self.selection.projects.len(), name);
                }
                self.selection.projects.push(project);
            } else {
                self.selected_paths.remove(&project.path);
                if let Some(row) = self.registry.row_at(&project.path) {
                    self.selected_rows.remove(&row);
                }
            }
        }
        self.fallback_names = fallback_names;
    }

    /// Adds a project unless it is selected already. If its folder is registered, adds the registry's row instead.
    fn add(&mut self, project: Project, fallback_name: String) {
        if self.selected_paths.contains(&project.path) {
            return;
        }
        if let Some(row) = self.registry.row_at(&project.path) {
            return self.add_row(row);
        }
        self.selected_paths.insert(project.path.clone());
        self.fallback_names.insert(self.selection.projects.len(), fallback_name);
        self.selection.projects.push(project);
    }

    fn add_row(&mut self, row: usize) {
        if self.selected_rows.insert(row) {
            let project = self.registry.projects[row].clone();
            self.selected_paths.insert(project.path.clone());
            self.selection.projects.push(project);
        }
    }

    /// Makes the projects' names unique, adds the warnings about the registry, and returns the selection.
    pub(super) fn finish(mut self) -> Selection {
        unique_names::disambiguate(&mut self.selection.projects, &self.fallback_names);

        let unselected_bad_rows = self.registry.bad_rows().iter().filter(|row| !self.selected_rows.contains(row));
        let problems = unselected_bad_rows.filter_map(|row| self.registry.projects[*row].problem.as_ref());
        self.selection.warnings.extend(problems.map(|problem| problem.message.clone()));

        // With --tag, a typo in the key `tags` would leave its row out, so every row's unknown keys are reported.
        let warned_about =
            if self.request.tags.is_empty() { &self.selection.projects } else { &self.registry.projects };
        self.selection.warnings.extend(warned_about.iter().flat_map(Project::warnings));

        self.selection.loose.retain(|path| !self.selected_paths.contains(path));
        self.selection
    }
}

/// Returns whether the folder holds a manifest or a `.chime.json`.
fn declares_a_project(path: &Path) -> bool {
    let mut names = path.read_dir().into_iter().flatten().flatten().map(|child| child.file_name());
    names.any(|name| name == REPO_FILE || name.to_str().is_some_and(toolchain::is_project_marker))
}
