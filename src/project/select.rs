//! Turns names, paths, `--all`, `--root` and `--tag` into a list of projects.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    path::{Path, PathBuf},
};

use super::{
    DEFAULT_DEPTH, Entry, Project, REPO_FILE, Registry, Root,
    discover::{Discovery, discover},
    files::ProjectFiles,
    git, search, toolchain,
};
use crate::{
    config::{DEVELOPER_DIR, Origin, Settings},
    error::{Code, Error, Result},
    sys::{
        cancel::Cancel,
        names, paths,
        words::{count, some_of},
    },
};

#[derive(Clone, Copy, Default)]
pub struct Request<'a> {
    pub names: &'a [PathBuf],
    pub all: bool,
    pub roots: &'a [PathBuf],
    pub tags: &'a [String],
    /// How many levels a search goes down.
    pub depth: Option<usize>,
    /// A named or current folder that is not under git, and that holds repositories, is searched like a root.
    pub searches_folders: bool,
    /// No repository may be missed. Each chosen folder is searched whole, and `all` covers every known place.
    pub is_exhaustive: bool,
}

#[derive(Default)]
pub struct Selection {
    pub projects: Vec<Project>,
    /// The registry, the searched folders and the named projects.
    pub looked_in: Vec<PathBuf>,
    /// What lies in a searched folder and belongs to no project.
    pub loose: Vec<PathBuf>,
    /// What was passed over: bad rows that are not among `projects`, and folders that were not searched.
    pub warnings: Vec<String>,
}

struct Selector<'a> {
    request: &'a Request<'a>,
    registry: &'a Registry,
    chosen_rows: HashSet<usize>,
    chosen_paths: HashSet<PathBuf>,
    /// For an unregistered project's position, the name to use if its own is not unique.
    longer_names: HashMap<usize, String>,
    searched: Vec<PathBuf>,
    selection: Selection,
    start: &'a Path,
    settings: &'a Settings,
    cancel: &'a Cancel,
}

impl Registry {
    /// The project that a task or a proposal names, by a row's name or by a path from the home folder.
    pub fn project(&self, written: &str, settings: &Settings, cancel: &Cancel) -> Result<Project> {
        let request = Request { names: &[written.into()], ..Request::default() };
        Ok(request.select_in(self, settings.home()?, settings, cancel)?.projects.swap_remove(0))
    }
}

impl Request<'_> {
    pub fn select(&self, start: &Path, settings: &Settings, cancel: &Cancel) -> Result<Selection> {
        self.select_in(&Registry::read(settings)?, start, settings, cancel)
    }

    fn select_in(&self, registry: &Registry, start: &Path, settings: &Settings, cancel: &Cancel) -> Result<Selection> {
        let mut selector = Selector::new(self, registry, start, settings, cancel)?;
        for name in self.names {
            selector.add_named(name)?;
        }
        let is_open = self.names.is_empty() && self.roots.is_empty();
        if self.all || (is_open && !self.tags.is_empty()) {
            selector.add_all()?;
        } else if is_open {
            selector.add_current()?;
        }
        for root in self.roots {
            selector.add_root(root)?;
        }
        selector.add_inner_repositories()?;
        if self.all && self.is_exhaustive && self.tags.is_empty() {
            selector.add_rest_of_home()?;
        }
        Ok(selector.finish())
    }

    /// From the registry alone, by a row's name or path. With no name, that is every row.
    pub fn select_registered(&self, settings: &Settings, cancel: &Cancel) -> Result<Selection> {
        let registry = &Registry::read(settings)?;
        let mut selector = Selector::new(self, registry, Path::new("/"), settings, cancel)?;
        for name in self.names {
            let row = registry.registered(name)?;
            selector.selection.looked_in.push(registry.projects[row].path.clone());
            selector.add_row(row);
        }
        if self.all || self.names.is_empty() {
            (0..registry.projects.len()).for_each(|row| selector.add_row(row));
            selector.selection.looked_in.push(Registry::file(settings)?);
        }
        selector.add_inner_repositories()?;
        Ok(selector.finish())
    }

    /// A bad row's tags are unknown, so it is always listed.
    fn allows(&self, project: &Project) -> bool {
        let is_wanted = |tag: String| self.tags.iter().any(|wanted| names::folded(wanted.trim()) == tag);
        match &project.entry {
            _ if self.tags.is_empty() => true,
            Some(entry) => entry.folded_tags().any(is_wanted),
            None => project.problem.as_ref().is_some_and(|problem| problem.code == Code::BadRow),
        }
    }
}

impl<'a> Selector<'a> {
    fn new(
        request: &'a Request,
        registry: &'a Registry,
        start: &'a Path,
        settings: &'a Settings,
        cancel: &'a Cancel,
    ) -> Result<Self> {
        for tag in request.tags {
            require_tag(tag, registry)?;
        }
        Ok(Self {
            request,
            registry,
            chosen_rows: HashSet::new(),
            chosen_paths: HashSet::new(),
            longer_names: HashMap::new(),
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

    fn add_named(&mut self, written: &Path) -> Result<()> {
        let text = paths::text(written);
        let path = self.resolve(written);
        let is_path = matches!(text.as_str(), "." | ".." | "~") || text.contains('/');
        // `scan` gives names such as `work/api`, which must not hide a folder of that name.
        if let Some(row) = self.registry.row_named(&text).filter(|_| !(is_path && path.exists())) {
            self.selection.looked_in.push(self.registry.projects[row].path.clone());
            self.add_row(row);
            return Ok(());
        }
        if !is_path && (text.is_empty() || !path.is_dir()) {
            return self.registry.position(&text).map(drop).map_err(|error| {
                let hint = paths::hint_for_missing(&path, &error.hint);
                error.with_hint(hint)
            });
        }
        let is_registered = self.registry.row_at(&path).is_some();
        if !is_registered && self.add_folder_of_repositories(&path, true)? {
            return Ok(());
        }
        let is_own = is_registered || declares_a_project(&path);
        let root = git::enclosing_root(&path).filter(|_| !is_own && path.is_dir() && self.is_tracked(&path));
        self.add_folder(root.unwrap_or(&path).to_owned(), text);
        Ok(())
    }

    /// A dotfiles repository in the home folder is not what a path beneath it means.
    fn is_tracked(&self, path: &Path) -> bool {
        let git = git::Git::new(self.settings, self.cancel);
        git.is_ok_and(|git| ProjectFiles::open(&git, path).is_ok_and(|folder| folder.repo().is_some()))
    }

    /// Gives whether `path` is a folder of repositories, and so has been searched.
    fn add_folder_of_repositories(&mut self, path: &Path, is_named: bool) -> Result<bool> {
        if !self.request.searches_folders || path.read_dir().is_err() || git::is_repository(path) {
            return Ok(false);
        }
        if git::enclosing_root(path).is_some() && self.is_tracked(path) {
            return Ok(false);
        }
        let found = discover(path, self.depth(), self.cancel)?;
        if !found.has_inner_repository() {
            return Ok(false);
        }
        // A project without git may have a clone inside it, and its own files must not drop out of the answer.
        if declares_a_project(path) || (is_named && self.request.is_exhaustive && !found.loose.is_empty()) {
            self.add(Project::at(path.to_owned()), paths::text(path));
        }
        self.add_found(path.to_owned(), found);
        Ok(true)
    }

    fn add_current(&mut self) -> Result<()> {
        let root = git::enclosing_root(self.start);
        let mut inside = self.start.ancestors().take_while(|above| root.is_none_or(|root| above.starts_with(root)));
        let registered = inside.find(|above| self.registry.row_at(above).is_some());
        // Only a dotfiles repository in the home folder gives way to a folder of repositories below it.
        let is_in_project = registered.or(root).is_some_and(|it| self.settings.home().ok() != Some(it));
        if !is_in_project && self.add_folder_of_repositories(self.start, false)? {
            return Ok(());
        }
        let path = registered.or(root).ok_or_else(|| {
            Error::new(
                Code::NoSelection,
                format!("{} is not inside a git repository", self.start.display()),
                "name a project or a path (`.` is this folder), search a folder with --root DIR, or use --all",
            )
        })?;
        self.add_folder(path.to_owned(), paths::text(path));
        Ok(())
    }

    fn add_folder(&mut self, path: PathBuf, longer_name: String) {
        self.selection.looked_in.push(path.clone());
        self.add(Project::at(path), longer_name);
    }

    fn add_all(&mut self) -> Result<()> {
        let rows = self.registry.projects.len();
        (0..rows).for_each(|row| self.add_row(row));
        if rows > 0 {
            self.selection.looked_in.push(Registry::file(self.settings)?);
        }
        let is_everywhere = self.request.is_exhaustive && self.request.all;
        if rows == 0 || is_everywhere {
            let folder = self.settings.get(&DEVELOPER_DIR)?;
            if folder.symlink_metadata().is_ok() || self.settings.lookup(&DEVELOPER_DIR.spec())?.1 != Origin::Default {
                self.add_root(&folder)?;
            }
        }
        if is_everywhere {
            for root in Root::all(self.settings)? {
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

    fn add_root(&mut self, written: &Path) -> Result<()> {
        let root = self.resolve(written);
        if written.as_os_str().is_empty() || !root.is_dir() {
            let message = format!("there is no folder to search at `{}`", written.display());
            let hint = paths::hint_for_missing(&root, "give the folder that holds your projects");
            return Err(Error::new(Code::MissingFolder, message, hint));
        }
        if !self.searched.contains(&root) {
            let found = discover(&root, self.depth(), self.cancel)?;
            self.add_found(root, found);
        }
        Ok(())
    }

    fn add_found(&mut self, root: PathBuf, found: Discovery) {
        for place in found.places {
            self.add_discovered(place.path, place.problem, Some(&place.relative));
        }
        if !found.too_deep.is_empty() {
            let folders: Vec<String> = found.too_deep.iter().map(|path| paths::text(path)).collect();
            let depth = count(self.depth(), "level");
            self.selection
                .warnings
                .push(format!("not searched, since they are over {depth} down (see --depth): {}", some_of(&folders)));
        }
        // An exhaustive search meets these again, and then they are errors.
        if !self.request.is_exhaustive {
            self.selection.warnings.extend(found.unreadable.iter().map(|error| format!("not searched: {error}")));
        }
        self.selection.loose.extend(found.loose);
        self.selection.looked_in.push(root.clone());
        self.searched.push(root);
    }

    /// `relative` is the way there from the folder that was searched.
    fn add_discovered(&mut self, path: PathBuf, problem: Option<Error>, relative: Option<&Path>) {
        let project = Project { is_only_discovered: true, problem, ..Project::at(path) };
        let relative = relative.map(paths::text).filter(|relative| !relative.is_empty());
        let longer_name = relative.unwrap_or_else(|| project.name.clone());
        self.add(project, longer_name);
    }

    /// Leaves out the projects that lack the tags. An exhaustive search then adds what lies inside the others.
    fn add_inner_repositories(&mut self) -> Result<()> {
        self.keep_tagged();
        if !self.request.is_exhaustive {
            return Ok(());
        }
        let projects = self.selection.projects.iter().filter(|project| project.problem.is_none());
        let mut tops: Vec<PathBuf> = projects.map(|project| project.path.clone()).collect();
        if self.request.tags.is_empty() {
            tops.extend(self.searched.clone());
        }
        self.search_whole(tops)
    }

    fn search_whole(&mut self, mut tops: Vec<PathBuf>) -> Result<()> {
        tops.sort();
        tops.dedup_by(|inner, outer| inner.starts_with(outer));
        for top in tops.iter().filter(|top| top.is_dir()) {
            let found = search::repositories_under(top, self.cancel)?;
            let repositories = found.repositories.into_iter().map(|path| (path, None));
            for (path, problem) in repositories.chain(found.unreadable.into_iter().map(|(path, it)| (path, Some(it)))) {
                let relative = path.strip_prefix(top.parent().unwrap_or(top)).map(Path::to_owned).ok();
                self.add_discovered(path, problem, relative.as_deref());
            }
        }
        Ok(())
    }

    fn add_rest_of_home(&mut self) -> Result<()> {
        let Ok(home) = self.settings.home() else { return Ok(()) };
        let covered: Vec<PathBuf> = self.searched.iter().chain(&self.chosen_paths).cloned().collect();
        let rest = search::rest_of_home(home, &covered);
        for path in &rest.repositories {
            self.add_discovered(path.clone(), None, path.strip_prefix(home).ok());
        }
        for (path, problem) in rest.unreadable {
            self.add_discovered(path, Some(problem), None);
        }
        self.selection.loose.extend(rest.loose);
        self.search_whole(rest.repositories.into_iter().filter(|path| !home.starts_with(path)).collect())
    }

    fn keep_tagged(&mut self) {
        let all = std::mem::take(&mut self.selection.projects).into_iter().enumerate();
        let mut longer_names = HashMap::new();
        for (at, project) in all {
            if self.request.allows(&project) {
                longer_names.extend(self.longer_names.remove(&at).map(|name| (self.selection.projects.len(), name)));
                self.selection.projects.push(project);
            } else {
                self.chosen_paths.remove(&project.path);
                if let Some(row) = self.registry.row_at(&project.path) {
                    self.chosen_rows.remove(&row);
                }
            }
        }
        self.longer_names = longer_names;
    }

    fn add(&mut self, project: Project, longer_name: String) {
        if self.chosen_paths.contains(&project.path) {
            return;
        }
        if let Some(row) = self.registry.row_at(&project.path) {
            return self.add_row(row);
        }
        self.chosen_paths.insert(project.path.clone());
        self.longer_names.insert(self.selection.projects.len(), longer_name);
        self.selection.projects.push(project);
    }

    fn add_row(&mut self, row: usize) {
        if self.chosen_rows.insert(row) {
            let project = self.registry.projects[row].clone();
            self.chosen_paths.insert(project.path.clone());
            self.selection.projects.push(project);
        }
    }

    fn finish(mut self) -> Selection {
        let projects = &mut self.selection.projects;
        rename_twins(projects, |at, _| self.longer_names.get(&at).cloned());
        for levels in [2, usize::MAX] {
            rename_twins(projects, |at, project| {
                let above = project.path.ancestors().nth(levels).unwrap_or(Path::new(""));
                self.longer_names.get(&at).and(project.path.strip_prefix(above).ok()).map(paths::text)
            });
        }
        let unchosen = self.registry.bad_rows().iter().filter(|row| !self.chosen_rows.contains(row));
        let problems = unchosen.filter_map(|row| self.registry.projects[*row].problem.as_ref());
        self.selection.warnings.extend(problems.map(|problem| problem.message.clone()));
        // With --tag, a slip in the key `tags` would leave its row out.
        let concerned = if self.request.tags.is_empty() { &self.selection.projects } else { &self.registry.projects };
        self.selection.warnings.extend(concerned.iter().flat_map(Project::warnings));
        self.selection.loose.retain(|path| !self.chosen_paths.contains(path));
        self.selection
    }
}

fn require_tag(tag: &str, registry: &Registry) -> Result<()> {
    let entries = || registry.projects.iter().filter_map(|project| project.entry.as_ref());
    let wanted = names::folded(tag.trim());
    if entries().flat_map(Entry::folded_tags).any(|known| known == wanted) {
        return Ok(());
    }
    let known: BTreeSet<&str> = entries().flat_map(|entry| &entry.tags).map(String::as_str).collect();
    Err(Error::unknown(Code::UnknownTag, "tag", tag, known, "add it to the `tags` of a row in the registry"))
}

fn rename_twins(projects: &mut [Project], new_name: impl Fn(usize, &Project) -> Option<String>) {
    let mut uses: HashMap<String, usize> = HashMap::new();
    projects.iter().for_each(|project| *uses.entry(project.name.clone()).or_default() += 1);
    for (at, project) in projects.iter_mut().enumerate().filter(|(_, project)| uses[&project.name] > 1) {
        if let Some(name) = new_name(at, project) {
            project.name = name;
        }
    }
}

fn declares_a_project(path: &Path) -> bool {
    let mut names = path.read_dir().into_iter().flatten().flatten().map(|child| child.file_name());
    names.any(|name| name == REPO_FILE || name.to_str().is_some_and(toolchain::marks_a_project))
}
