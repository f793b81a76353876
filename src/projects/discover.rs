//! Finds the projects under a folder.

use std::{
    collections::{HashSet, VecDeque},
    io,
    path::{Path, PathBuf},
};

use crate::{
    error::{Error, Result},
    folder, git,
    sys::cancel::Cancel,
    toolchain,
};

const DEPTH: usize = 3;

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
pub fn discover(root: &Path, cancel: &Cancel) -> Result<Discovery> {
    let mut places = Vec::new();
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
            places.push(Place { path, relative, problem: None });
            continue;
        }
        if interest == Interest::OnlyItself {
            continue;
        }
        let children = match children(&path) {
            Ok(children) => children,
            Err(cause) if depth == 0 => return Err(Error::io("read", &path, &cause)),
            Err(_) if interest != Interest::AnyProject => continue,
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
        for child in children {
            let (name, relative) = (child.text(), relative.join(&child.name));
            let own_interest = match &name {
                name if folder::holds_dependencies(name) => Interest::OnlyItself,
                name if name.starts_with('.') => Interest::Repositories,
                _ => Interest::AnyProject,
            };
            let is_new = child.folder.as_ref().is_none_or(|target| !seen.contains(target));
            let is_hidden_file = child.folder.is_none() && name.starts_with('.');
            if is_new && !is_hidden_file && !is_in_project {
                outside.push(relative.clone());
            }
            if let Some(path) = child.folder.filter(|target| depth < DEPTH && seen.insert(target.clone())) {
                queue.push_back(Visit { path, relative, interest: interest.max(own_interest), is_in_project });
            }
        }
    }
    // A stray `package.json` in `~/Developer` does not make one project of all that is there.
    if root_has_manifest && !places.iter().any(|place| git::is_repository(&place.path)) {
        let whole = Place { path: root.to_owned(), relative: PathBuf::new(), problem: None };
        return Ok(Discovery { places: vec![whole], loose: Vec::new() });
    }
    places.sort_by(|a, b| a.relative.cmp(&b.relative));
    let loose = topmost_loose(&outside, &places).map(|relative| root.join(relative)).collect();
    Ok(Discovery { places, loose })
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
        children.push((kind.is_symlink(), Child { name: child.file_name(), folder }));
    }
    children.sort_by(|a, b| (a.0, &a.1.name).cmp(&(b.0, &b.1.name)));
    Ok(children.into_iter().map(|(_, child)| child).collect())
}
