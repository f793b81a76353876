//! Finds the projects under a folder.

use std::{
    collections::{HashSet, VecDeque},
    io,
    path::{Path, PathBuf},
};

use super::{files, git, search, toolchain};
use crate::{
    error::{Error, Result},
    sys::cancel::Cancel,
};

pub const DEFAULT_DEPTH: usize = 3;

pub struct Place {
    /// Free of symbolic links.
    pub path: PathBuf,
    /// The way there from the root.
    pub relative: PathBuf,
    pub problem: Option<Error>,
}

#[derive(Default)]
pub struct Discovery {
    pub places: Vec<Place>,
    /// What lies outside every project, each given by its topmost folder or file.
    pub loose: Vec<PathBuf>,
    /// The folders outside every project that lie one level past the depth.
    pub too_deep: Vec<PathBuf>,
    /// Hidden folders and parts of projects that cannot be read, and so may hold a repository.
    pub unreadable: Vec<Error>,
}

impl Discovery {
    /// Whether it found a repository other than the root.
    pub fn has_inner_repository(&self) -> bool {
        self.places.iter().any(|place| !place.relative.as_os_str().is_empty() && git::is_repository(&place.path))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Interest {
    AnyProject,
    /// In a hidden folder or a project without git, a manifest marks no project of its own.
    Repositories,
    /// A dependency folder counts only if it is a repository itself.
    OnlyItself,
}

struct Visit {
    path: PathBuf,
    relative: PathBuf,
    interest: Interest,
    /// It lies in a project that has no git.
    is_in_project: bool,
}

/// `root` must be free of symbolic links. Breadth first, so a folder is met by its shortest way.
pub fn discover(root: &Path, max_depth: usize, cancel: &Cancel) -> Result<Discovery> {
    let mut places = Vec::new();
    let mut too_deep = Vec::new();
    let mut unreadable = Vec::new();
    let mut seen = HashSet::from([root.to_owned()]);
    let mut queue = VecDeque::from([Visit {
        path: root.to_owned(),
        relative: PathBuf::new(),
        interest: Interest::AnyProject,
        is_in_project: false,
    }]);
    let mut outside = Vec::new();
    let mut root_has_manifest = false;
    while let Some(Visit { path, relative, mut interest, mut is_in_project }) = queue.pop_front() {
        cancel.check()?;
        let depth = relative.components().count();
        if git::is_repository(&path) {
            places.push(Place { path: path.clone(), relative: relative.clone(), problem: None });
            // A workspace may be a small repository of its own, with the clones inside it.
            if depth > 0 || git::folders(&path).is_empty() {
                continue;
            }
            (interest, is_in_project) = (Interest::Repositories, true);
        }
        if interest == Interest::OnlyItself {
            continue;
        }
        let children = match children(&path) {
            Ok(children) => children,
            Err(cause) if depth == 0 => return Err(Error::io("read", &path, &cause)),
            Err(cause) if interest != Interest::AnyProject => {
                unreadable.push(Error::io("read", &path, &cause));
                continue;
            }
            Err(cause) => {
                places.push(Place { problem: Some(Error::io("read", &path, &cause)), path, relative });
                continue;
            }
        };
        let has_manifest =
            children.iter().any(|child| child.folder.is_none() && toolchain::marks_a_project(&child.text()));
        if has_manifest && depth == 0 {
            root_has_manifest = true;
        } else if has_manifest && interest == Interest::AnyProject {
            places.push(Place { path: path.clone(), relative: relative.clone(), problem: None });
            (interest, is_in_project) = (Interest::Repositories, true);
        }
        for child in children.into_iter().filter(|child| child.name != ".git") {
            let (name, relative) = (child.text(), relative.join(&child.name));
            let own_interest = match &name {
                name if files::holds_dependencies(name) => Interest::OnlyItself,
                name if name.starts_with('.') => Interest::Repositories,
                _ => Interest::AnyProject,
            };
            let is_new = child.folder.as_ref().is_none_or(|target| !seen.contains(target));
            let is_hidden_file = child.folder.is_none() && name.starts_with('.');
            if is_new && !is_hidden_file && !is_in_project {
                outside.push(relative.clone());
            }
            let Some(path) = child.folder.filter(|target| !seen.contains(target)) else { continue };
            let interest = interest.max(own_interest);
            // An unlimited discovery is followed by `search`, which finds every repository but no project without git.
            let is_covered = max_depth == usize::MAX
                && depth >= DEFAULT_DEPTH
                && (child.is_link || interest != Interest::AnyProject);
            if depth < max_depth && !is_covered && !search::is_system_folder(&path) {
                seen.insert(path.clone());
                queue.push_back(Visit { path, relative, interest, is_in_project });
            } else if depth >= max_depth && interest == Interest::AnyProject {
                too_deep.push(path);
            }
        }
    }
    // A stray `package.json` in `~/Developer` does not make one project of all that is there.
    if root_has_manifest && !places.iter().any(|place| git::is_repository(&place.path)) {
        let whole = Place { path: root.to_owned(), relative: PathBuf::new(), problem: None };
        return Ok(Discovery { places: vec![whole], unreadable, ..Discovery::default() });
    }
    let parts = search::parts_of_others(root, places.iter().map(|place| place.path.as_path()));
    places.retain(|place| !parts.contains(&place.path));
    add_inner_worktrees(&mut places);
    places.sort_by(|a, b| a.relative.cmp(&b.relative));
    let loose = topmost_loose(&outside, &places).map(|relative| root.join(relative)).collect();
    too_deep.retain(|path| !seen.contains(path));
    Ok(Discovery { places, loose, too_deep, unreadable })
}

/// The search does not enter a repository, but the repository knows where its worktrees are.
fn add_inner_worktrees(places: &mut Vec<Place>) {
    let mut known: HashSet<PathBuf> = places.iter().map(|place| place.path.clone()).collect();
    let mut inner = Vec::new();
    for place in places.iter() {
        for path in git::worktrees_inside(&place.path).into_iter().filter(|path| known.insert(path.clone())) {
            let relative = place.relative.join(path.strip_prefix(&place.path).unwrap_or(&path));
            inner.push(Place { path, relative, problem: None });
        }
    }
    places.extend(inner);
}

/// Those of `outside` that lead to no project, though the folder above them does.
fn topmost_loose<'a>(outside: &'a [PathBuf], places: &'a [Place]) -> impl Iterator<Item = &'a PathBuf> {
    let mut on_the_way: HashSet<&Path> = places.iter().flat_map(|place| place.relative.ancestors()).collect();
    on_the_way.insert(Path::new(""));
    outside.iter().filter(move |path| {
        !on_the_way.contains(path.as_path()) && path.parent().is_some_and(|above| on_the_way.contains(above))
    })
}

struct Child {
    name: std::ffi::OsString,
    /// Where it really is, if it is a folder or a link to one.
    folder: Option<PathBuf>,
    is_link: bool,
}

impl Child {
    fn text(&self) -> String {
        self.name.to_string_lossy().into_owned()
    }
}

/// Real folders come before links, so that a project is named after its own folder.
fn children(path: &Path) -> io::Result<Vec<Child>> {
    let mut children = Vec::new();
    for child in path.read_dir()? {
        let child = child?;
        let kind = child.file_type()?;
        let folder = match kind.is_symlink() {
            // A link to a folder above would lead the search out of its root.
            true => child.path().canonicalize().ok().filter(|target| target.is_dir() && !path.starts_with(target)),
            false => kind.is_dir().then(|| child.path()),
        };
        children.push(Child { name: child.file_name(), folder, is_link: kind.is_symlink() });
    }
    children.sort_by(|a, b| (a.is_link, &a.name).cmp(&(b.is_link, &b.name)));
    Ok(children)
}
