//! Turns names, paths, `--all`, `--root` and `--tag` into a list of projects.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    path::{Path, PathBuf},
};

use super::{Project, REPO_FILE, Registry, discover::discover};
use crate::{
    config::{DEVELOPER_DIR, Origin, Settings},
    error::{Code, Error, Result},
    folder::Folder,
    git,
    sys::{cancel::Cancel, paths},
    toolchain,
};

#[derive(Default)]
pub struct Request<'a> {
    pub names: &'a [PathBuf],
    pub all: bool,
    pub roots: &'a [PathBuf],
    pub tags: &'a [String],
    /// `all` covers the developer folder even where there is a registry.
    pub everywhere: bool,
}

#[derive(Default)]
pub struct Selection {
    pub projects: Vec<Project>,
    /// The registry, the searched folders and the named projects.
    pub looked_in: Vec<PathBuf>,
    /// What lies in a searched folder and belongs to no project.
    pub loose: Vec<PathBuf>,
    /// The registry's bad rows that are not among `projects`.
    pub bad_rows: Vec<Error>,
}

struct Selector<'a> {
    registry: Registry,
    rows_by_path: HashMap<PathBuf, usize>,
    chosen_rows: HashSet<usize>,
    chosen_paths: HashSet<PathBuf>,
    /// For an unregistered project's position, the name to use if its own is not unique.
    longer_names: HashMap<usize, String>,
    selection: Selection,
    start: &'a Path,
    settings: &'a Settings,
    cancel: &'a Cancel,
}

impl Request<'_> {
    pub fn select(&self, start: &Path, settings: &Settings, cancel: &Cancel) -> Result<Selection> {
        let mut selector = Selector::new(start, settings, cancel)?;
        selector.require_tags(self.tags)?;
        for name in self.names {
            selector.add_named(name)?;
        }
        let is_open = self.names.is_empty() && self.roots.is_empty();
        if self.all || (is_open && !self.tags.is_empty()) {
            selector.add_all(self.everywhere && self.all)?;
        } else if is_open {
            selector.add_current()?;
        }
        for root in self.roots {
            selector.add_root(root)?;
        }
        Ok(self.with_tags(selector.finish()))
    }

    /// From the registry alone, by a row's name or path. With no name, that is every row.
    pub fn select_registered(&self, settings: &Settings, cancel: &Cancel) -> Result<Selection> {
        let mut selector = Selector::new(Path::new("/"), settings, cancel)?;
        selector.require_tags(self.tags)?;
        for name in self.names {
            let row = selector.registry.registered(name)?;
            selector.selection.looked_in.push(selector.registry.projects[row].path.clone());
            selector.add_row(row);
        }
        if self.all || self.names.is_empty() {
            (0..selector.registry.projects.len()).for_each(|row| selector.add_row(row));
            selector.selection.looked_in.push(Registry::file(settings)?);
        }
        Ok(self.with_tags(selector.finish()))
    }

    fn with_tags(&self, mut selection: Selection) -> Selection {
        if !self.tags.is_empty() {
            // A bad row's tags are unknown, so it stays in sight.
            selection.projects.retain(|project| match &project.entry {
                Some(entry) => entry.tags.iter().any(|tag| self.tags.contains(tag)),
                None => project.problem.as_ref().is_some_and(|problem| problem.code == Code::BadRow),
            });
        }
        selection
    }
}

impl<'a> Selector<'a> {
    fn new(start: &'a Path, settings: &'a Settings, cancel: &'a Cancel) -> Result<Self> {
        let registry = Registry::read(settings)?;
        let rows = registry.projects.iter().enumerate().rev();
        Ok(Self {
            rows_by_path: rows.map(|(at, project)| (project.path.clone(), at)).collect(),
            registry,
            chosen_rows: HashSet::new(),
            chosen_paths: HashSet::new(),
            longer_names: HashMap::new(),
            selection: Selection::default(),
            start,
            settings,
            cancel,
        })
    }

    fn require_tags(&self, tags: &[String]) -> Result<()> {
        let entries = self.registry.projects.iter().filter_map(|project| project.entry.as_ref());
        let known: BTreeSet<&str> = entries.flat_map(|entry| &entry.tags).map(String::as_str).collect();
        let Some(tag) = tags.iter().find(|tag| !known.contains(tag.as_str())) else {
            return Ok(());
        };
        Err(Error::unknown(Code::UnknownTag, "tag", tag, known, "add it to the `tags` of a row in the registry"))
    }

    fn resolve(&self, written: &Path) -> PathBuf {
        paths::real(&paths::resolve(written, self.start, self.settings.home().ok()))
    }

    fn add_named(&mut self, written: &Path) -> Result<()> {
        let text = paths::text(written);
        let path = self.resolve(written);
        let is_path = matches!(text.as_str(), "." | ".." | "~") || text.contains('/');
        match self.registry.position(&text) {
            // `scan` gives names such as `work/api`, which must not hide a folder of that name.
            Ok(row) if !(is_path && path.exists()) => {
                self.selection.looked_in.push(self.registry.projects[row].path.clone());
                self.add_row(row);
            }
            Err(unknown) if !is_path && (text.is_empty() || !path.is_dir()) => return Err(unknown),
            _ => {
                let is_own = self.rows_by_path.contains_key(&path) || declares_a_project(&path);
                let root = git::enclosing_root(&path).filter(|_| !is_own && path.is_dir() && self.is_tracked(&path));
                self.add_folder(root.unwrap_or(&path).to_owned(), text);
            }
        }
        Ok(())
    }

    /// A dotfiles repository in the home folder is not what a path beneath it means.
    fn is_tracked(&self, path: &Path) -> bool {
        let git = git::Git::new(self.settings, self.cancel);
        git.is_ok_and(|git| Folder::open(&git, path).is_ok_and(|folder| folder.repo().is_some()))
    }

    fn add_current(&mut self) -> Result<()> {
        let root = git::enclosing_root(self.start);
        let mut inside = self.start.ancestors().take_while(|above| root.is_none_or(|root| above.starts_with(root)));
        let registered = inside.find(|above| self.rows_by_path.contains_key(*above));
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

    fn add_all(&mut self, everywhere: bool) -> Result<()> {
        let rows = self.registry.projects.len();
        (0..rows).for_each(|row| self.add_row(row));
        if rows > 0 {
            self.selection.looked_in.push(Registry::file(self.settings)?);
        }
        if rows == 0 || everywhere {
            let folder = self.settings.path(&DEVELOPER_DIR)?;
            if folder.is_dir() || self.settings.lookup(&DEVELOPER_DIR)?.1 != Origin::Default {
                self.add_root(&folder)?;
            }
        }
        Ok(())
    }

    fn add_root(&mut self, written: &Path) -> Result<()> {
        let root = self.resolve(written);
        if written.as_os_str().is_empty() || !root.is_dir() {
            let message = format!("there is no folder to search at `{}`", written.display());
            return Err(Error::new(Code::MissingFolder, message, "give the folder that holds your projects"));
        }
        self.search(root)
    }

    fn search(&mut self, root: PathBuf) -> Result<()> {
        let found = discover(&root, self.cancel)?;
        for place in found.places {
            let project = Project { is_only_discovered: true, problem: place.problem, ..Project::at(place.path) };
            let relative = Some(paths::text(&place.relative)).filter(|relative| !relative.is_empty());
            let longer_name = relative.unwrap_or_else(|| project.name.clone());
            self.add(project, longer_name);
        }
        self.selection.loose.extend(found.loose);
        self.selection.looked_in.push(root);
        Ok(())
    }

    fn add(&mut self, project: Project, longer_name: String) {
        if self.chosen_paths.contains(&project.path) {
            return;
        }
        if let Some(&row) = self.rows_by_path.get(&project.path) {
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
        let unchosen =
            self.registry.projects.into_iter().enumerate().filter(|(row, _)| !self.chosen_rows.contains(row));
        self.selection.bad_rows = unchosen.filter_map(|(_, project)| project.problem).collect();
        self.selection.loose.retain(|path| !self.chosen_paths.contains(path));
        self.selection
    }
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
