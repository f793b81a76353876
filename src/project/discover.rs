//! Finds the projects under a folder, with a breadth-first search that stops at each repository.

use std::{
    collections::{HashSet, VecDeque},
    io,
    path::{Path, PathBuf},
};

use super::{exhaustive_search, files, git, toolchain};
use crate::{
    error::{Error, Result},
    sys::cancel::Cancel,
};

/// The number of levels that a search descends by default.
pub const DEFAULT_DEPTH: usize = 3;

/// A project that a search found.
pub struct FoundProject {
    /// The project's folder, without symbolic links.
    pub path: PathBuf,
    /// The path by which the search reached the project, relative to the root.
    pub relative: PathBuf,
    pub problem: Option<Error>,
}

/// The result of a search.
#[derive(Default)]
pub struct Discovery {
    pub projects: Vec<FoundProject>,
    /// The files and folders outside every project. A folder stands for everything in it.
    pub loose: Vec<PathBuf>,
    /// The folders outside every project that are one level below the depth limit.
    pub too_deep: Vec<PathBuf>,
    /// The errors for unreadable folders that are hidden or inside a project. Each such folder may hold a repository.
    pub unreadable: Vec<Error>,
}

impl Discovery {
    /// Returns whether the search found a repository other than the root.
    pub fn has_nested_repository(&self) -> bool {
        self.projects
            .iter()
            .any(|project| !project.relative.as_os_str().is_empty() && git::is_repository(&project.path))
    }
}

/// What the search looks for in a folder, from widest to narrowest. A subfolder's scope is never wider than its
/// parent's.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum SearchScope {
    /// Repositories, and folders with a manifest.
    AnyProject,
    /// Only repositories. In a hidden folder or inside a project, a manifest does not mark a separate project.
    Repositories,
    /// Only the folder itself. A dependency folder counts only if it is a repository.
    OnlyItself,
}

/// A folder in the search queue.
struct Visit {
    path: PathBuf,
    relative: PathBuf,
    scope: SearchScope,
    /// Whether the folder is inside a project without git, or inside a root that is a repository.
    is_in_project: bool,
}

/// Finds the projects under `root`, which must have no symbolic links.
///
/// The search is breadth first, so it reaches each folder by its shortest path.
pub fn discover(root: &Path, max_depth: usize, cancel: &Cancel) -> Result<Discovery> {
    let mut projects = Vec::new();
    let mut too_deep = Vec::new();
    let mut unreadable = Vec::new();
    let mut seen = HashSet::from([root.to_owned()]);
    let mut queue = VecDeque::from([Visit {
        path: root.to_owned(),
        relative: PathBuf::new(),
        scope: SearchScope::AnyProject,
        is_in_project: false,
    }]);
    let mut outside = Vec::new();
    let mut root_has_manifest = false;

    while let Some(Visit { path, relative, mut scope, mut is_in_project }) = queue.pop_front() {
        cancel.check()?;
        let depth = relative.components().count();
        if git::is_repository(&path) {
            projects.push(FoundProject { path: path.clone(), relative: relative.clone(), problem: None });
            // The search enters a repository only if it is the root and has a work tree, since a workspace may be a
            // small repository with the clones inside it.
            if depth > 0 || git::git_dirs(&path).is_empty() {
                continue;
            }
            scope = SearchScope::Repositories;
            is_in_project = true;
        }
        if scope == SearchScope::OnlyItself {
            continue;
        }

        let children = match list_children(&path) {
            Ok(children) => children,
            Err(cause) if depth == 0 => return Err(Error::io("read", &path, &cause)),
            Err(cause) if scope != SearchScope::AnyProject => {
                unreadable.push(Error::io("read", &path, &cause));
                continue;
            }
            Err(cause) => {
                projects.push(FoundProject { problem: Some(Error::io("read", &path, &cause)), path, relative });
                continue;
            }
        };
        let has_manifest =
            children.iter().any(|child| child.folder.is_none() && toolchain::is_project_marker(&child.lossy_name()));
        if has_manifest && depth == 0 {
            root_has_manifest = true;
        } else if has_manifest && scope == SearchScope::AnyProject {
            projects.push(FoundProject { path: path.clone(), relative: relative.clone(), problem: None });
            scope = SearchScope::Repositories;
            is_in_project = true;
        }

        for child in children.into_iter().filter(|child| child.name != ".git") {
            let name = child.lossy_name();
            let relative = relative.join(&child.name);
            let child_scope = if files::is_dependency_folder(&name) {
                SearchScope::OnlyItself
            } else if name.starts_with('.') {
                SearchScope::Repositories
            } else {
                SearchScope::AnyProject
            };
            let is_new = child.folder.as_ref().is_none_or(|target| !seen.contains(target));
            let is_hidden_file = child.folder.is_none() && name.starts_with('.');
            if is_new && !is_hidden_file && !is_in_project {
                outside.push(relative.clone());
            }

            let Some(path) = child.folder.filter(|target| !seen.contains(target)) else { continue };
            let scope = scope.max(child_scope);
            // The exhaustive search follows an unlimited discovery. It finds every repository, but no project without
            // git, so below the default depth only real folders that may hold such a project are visited here.
            let is_left_to_exhaustive_search = max_depth == usize::MAX
                && depth >= DEFAULT_DEPTH
                && (child.is_link || scope != SearchScope::AnyProject);
            if depth < max_depth && !is_left_to_exhaustive_search && !exhaustive_search::is_system_folder(&path) {
                seen.insert(path.clone());
                queue.push_back(Visit { path, relative, scope, is_in_project });
            } else if depth >= max_depth && scope == SearchScope::AnyProject {
                too_deep.push(path);
            }
        }
    }

    // A manifest at the root makes the root one project only if no repository was found. Otherwise a stray
    // `package.json` in `~/Developer` would hide every project there.
    if root_has_manifest && !projects.iter().any(|project| git::is_repository(&project.path)) {
        let root_project = FoundProject { path: root.to_owned(), relative: PathBuf::new(), problem: None };
        return Ok(Discovery { projects: vec![root_project], unreadable, ..Discovery::default() });
    }

    let subordinates =
        exhaustive_search::subordinate_repositories(root, projects.iter().map(|project| project.path.as_path()));
    projects.retain(|project| !subordinates.contains(&project.path));
    add_nested_worktrees(&mut projects);
    projects.sort_by(|a, b| a.relative.cmp(&b.relative));
    let loose = topmost_loose(&outside, &projects).map(|relative| root.join(relative)).collect();
    too_deep.retain(|path| !seen.contains(path));
    Ok(Discovery { projects, loose, too_deep, unreadable })
}

/// Adds the linked worktrees inside each repository. The search does not enter repositories, so it reads their records
/// of worktrees instead.
fn add_nested_worktrees(projects: &mut Vec<FoundProject>) {
    let mut known: HashSet<PathBuf> = projects.iter().map(|project| project.path.clone()).collect();
    let mut worktrees = Vec::new();
    for project in projects.iter() {
        for path in git::worktrees_inside(&project.path).into_iter().filter(|path| known.insert(path.clone())) {
            let relative = project.relative.join(path.strip_prefix(&project.path).unwrap_or(&path));
            worktrees.push(FoundProject { path, relative, problem: None });
        }
    }
    projects.extend(worktrees);
}

/// Returns the paths of `outside` that lead to no project, although their parent does.
fn topmost_loose<'a>(outside: &'a [PathBuf], projects: &'a [FoundProject]) -> impl Iterator<Item = &'a PathBuf> {
    let mut project_ancestors: HashSet<&Path> =
        projects.iter().flat_map(|project| project.relative.ancestors()).collect();
    project_ancestors.insert(Path::new(""));
    outside.iter().filter(move |path| {
        !project_ancestors.contains(path.as_path())
            && path.parent().is_some_and(|parent| project_ancestors.contains(parent))
    })
}

/// An entry of a folder.
struct Child {
    name: std::ffi::OsString,
    /// The real path, if the entry is a folder or a link to one.
    folder: Option<PathBuf>,
    is_link: bool,
}

impl Child {
    fn lossy_name(&self) -> String {
        self.name.to_string_lossy().into_owned()
    }
}

/// Lists a folder by name, with links last so that a project is named after its real folder.
fn list_children(path: &Path) -> io::Result<Vec<Child>> {
    let mut children = Vec::new();
    for child in path.read_dir()? {
        let child = child?;
        let kind = child.file_type()?;
        let folder = if kind.is_symlink() {
            // A link to an ancestor would lead the search out of its root.
            child.path().canonicalize().ok().filter(|target| target.is_dir() && !path.starts_with(target))
        } else {
            kind.is_dir().then(|| child.path())
        };
        children.push(Child { name: child.file_name(), folder, is_link: kind.is_symlink() });
    }
    children.sort_by(|a, b| (a.is_link, &a.name).cmp(&(b.is_link, &b.name)));
    Ok(children)
}
