//! Reads a project's files, both those on disk and those that git tracks. Paths are relative to the project unless a
//! comment says otherwise.

use std::{
    borrow::Cow,
    cell::OnceCell,
    collections::{BTreeMap, VecDeque},
    ffi::OsStr,
    io,
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
};

use super::git::{self, Git, Repo, TrackedFile};
pub use super::path_kinds::{
    is_dependency_folder, is_generated, is_named_as_test, is_surely_test_data, is_test_code, is_test_data,
    is_third_party,
};
use crate::{
    error::{Code, Error, Result},
    sys::{env, paths, text},
};

/// The most untracked paths that are listed.
const MAX_UNTRACKED_PATHS: usize = 20_000;

/// Returns the path of `name` inside `dir`. An empty `dir` is the project itself.
pub fn join(dir: &str, name: &str) -> String {
    if dir.is_empty() { name.to_owned() } else { format!("{dir}/{name}") }
}

/// Splits a path into its folder, which may be empty, and its name.
pub fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

/// The names in one folder, each with whether it is a folder itself.
pub type Listing = BTreeMap<String, bool>;

/// A project that is open for reading.
pub struct ProjectFiles<'git> {
    git: &'git Git,
    path: PathBuf,
    repo: Option<Repo<'git>>,
    /// The project's path relative to the repository's root, with a final slash unless it is empty.
    prefix: Vec<u8>,
    /// The listing of the project's own folder.
    root_listing: Listing,
    untracked_paths: OnceCell<Vec<String>>,
}

impl<'git> ProjectFiles<'git> {
    /// Opens the project at `path`, which must have no symbolic links.
    ///
    /// A subfolder of a repository counts as under git if it has tracked files, or if new files in it could be added.
    pub fn open(git: &'git Git, path: &Path) -> Result<Self> {
        let mut files = Self::open_without_git(git, path)?;
        if let Some(root) = git::enclosing_root(path) {
            let repo = git.open(root)?;
            let relative = path.strip_prefix(root).unwrap_or(path).as_os_str().as_bytes();
            let prefix = if relative.is_empty() { Vec::new() } else { [relative, b"/"].concat() };
            // A dotfiles repository in the home folder does not put every project under git.
            let is_home = || env::home().is_some_and(|home| paths::canonical_or_same(&home) == root);
            let accepts_new_files =
                || !repo.is_bare() && !is_home() && !repo.ignores(&[&prefix[..], b"README"].concat());
            if prefix.is_empty() || repo.index()?.files(&prefix).next().is_some() || accepts_new_files() {
                files.repo = Some(repo);
                files.prefix = prefix;
            }
        }
        Ok(files)
    }

    /// Opens the folder as if it were in no repository, so that reading it never starts git.
    pub fn open_without_git(git: &'git Git, path: &Path) -> Result<Self> {
        let root_listing = list(path).map_err(|cause| folder_error(path, &cause))?;
        Ok(Self {
            git,
            path: path.to_owned(),
            repo: None,
            prefix: Vec::new(),
            root_listing,
            untracked_paths: OnceCell::new(),
        })
    }

    /// Opens a subfolder as a project of its own.
    pub fn open_subfolder(&self, dir: &str) -> Result<Self> {
        Self::open(self.git, &paths::canonical_or_same(&self.path.join(dir)))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Returns the project's repository, or `None` if the project is not under git.
    pub fn repo(&self) -> Option<&Repo<'git>> {
        self.repo.as_ref()
    }

    /// Returns whether the folder contains a repository, or might. Running `git init` in such a folder would hide those
    /// repositories from a search.
    pub fn may_contain_repository(&self) -> bool {
        if env::home().is_some_and(|home| paths::canonical_or_same(&home).starts_with(&self.path)) {
            return true;
        }
        let mut walk = ignore::WalkBuilder::new(&self.path).standard_filters(false).build();
        walk.any(|entry| match entry {
            Ok(entry) => entry.file_type().is_some_and(|kind| kind.is_dir()) && git::is_repository(entry.path()),
            Err(_) => true,
        })
    }

    /// Returns `..`, `../..` and so on, up to the root of the project's repository.
    pub fn ancestor_dirs(&self) -> impl Iterator<Item = String> {
        let levels = self.prefix.iter().filter(|byte| **byte == b'/').count();
        (1..=levels).map(|depth| vec![".."; depth].join("/"))
    }

    /// Returns the listing of the project's own folder.
    pub fn root_listing(&self) -> &Listing {
        &self.root_listing
    }

    /// Lists what is on disk in `dir`. A folder that cannot be read is listed as empty.
    pub fn list(&self, dir: &str) -> Cow<'_, Listing> {
        match dir {
            "" => Cow::Borrowed(&self.root_listing),
            _ if !self.may_exist(dir) => Cow::Owned(Listing::new()),
            _ => Cow::Owned(list(&self.path.join(dir)).unwrap_or_default()),
        }
    }

    /// Returns false if the project's listing shows that `path` is absent. This saves a system call for each of the
    /// many names that callers look for and do not find.
    fn may_exist(&self, path: &str) -> bool {
        let first = path.split('/').next().unwrap_or(path);
        matches!(first, "" | "." | "..") || self.root_listing.contains_key(first)
    }

    pub fn is_on_disk(&self, path: &str) -> bool {
        self.may_exist(path) && (!path.contains('/') || self.path.join(path).symlink_metadata().is_ok())
    }

    /// Reads the text of a file on disk. Returns `None` if the file is missing, unreadable or over 16 MiB.
    pub fn read(&self, path: &str) -> Option<String> {
        if !self.may_exist(path) {
            return None;
        }
        let bytes = text::read_regular_file(&self.path.join(path), text::MAX_FILE_BYTES).ok()?;
        Some(text::decode(&bytes).text.into_owned())
    }

    /// Returns the tracked files whose paths begin with `start`, with that prefix removed.
    pub fn tracked(&self, start: impl AsRef<[u8]>) -> Result<impl Iterator<Item = TrackedFile<'_>>> {
        let index = self.repo.as_ref().map(Repo::index).transpose()?;
        Ok(index.map(|index| index.files(&self.repo_path(start))).into_iter().flatten())
    }

    /// Returns the paths of the project's files that are tracked, or untracked and not ignored. A path that is not
    /// UTF-8 is left out.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        let tracked = self.tracked("").into_iter().flatten().filter_map(|file| str::from_utf8(file.path).ok());
        tracked.chain(self.untracked_paths().iter().map(String::as_str))
    }

    pub fn untracked_paths(&self) -> &[String] {
        self.untracked_paths.get_or_init(|| self.list_untracked())
    }

    /// Lists the untracked files, apart from those in hidden folders, dependency folders and other repositories.
    fn list_untracked(&self) -> Vec<String> {
        let mut found = Vec::new();
        let mut folders = VecDeque::new();
        match self.repo.as_ref().filter(|repo| !repo.hides_untracked()).map(Repo::changes) {
            Some(Ok(changes)) => {
                for path in &changes.untracked {
                    // The project may itself lie inside an untracked folder.
                    let whole_project = (path.ends_with(b"/") && self.prefix.starts_with(path)).then_some(&b"/"[..]);
                    let Some(path) = whole_project.or(path.strip_prefix(&self.prefix[..])) else { continue };
                    match String::from_utf8_lossy(path).into_owned() {
                        path if path.ends_with('/') => folders.push_back(path.trim_end_matches('/').to_owned()),
                        path => found.push(path),
                    }
                }
            }
            None if self.repo.is_none() => folders.push_back(String::new()),
            _ => {}
        }

        while let Some(dir) = folders.pop_front()
            && found.len() + folders.len() < MAX_UNTRACKED_PATHS
        {
            let name = split(&dir).1;
            if name.starts_with('.') || is_dependency_folder(name) || self.ignores(&join(&dir, "README")) {
                continue;
            }
            let listing = self.list(&dir);
            if !dir.is_empty() && listing.contains_key(".git") {
                continue;
            }
            for (name, is_dir) in listing.iter() {
                if *is_dir { folders.push_back(join(&dir, name)) } else { found.push(join(&dir, name)) }
            }
        }
        found
    }

    /// Returns whether git tracks `path`. Returns false if the index cannot be read; listing the tracked files reports
    /// that error.
    pub fn is_tracked(&self, path: impl AsRef<[u8]>) -> bool {
        let index = self.repo.as_ref().and_then(|repo| repo.index().ok());
        index.is_some_and(|index| index.file(&self.repo_path(path)).is_some())
    }

    /// Returns whether `path` is on disk or tracked. A sparse checkout has tracked files that are not on disk.
    pub fn has(&self, path: &str) -> bool {
        self.is_on_disk(path) || self.is_tracked(path)
    }

    /// Returns whether git ignores a file at `path`.
    pub fn ignores(&self, path: &str) -> bool {
        self.repo.as_ref().is_some_and(|repo| repo.ignores(&self.repo_path(path)))
    }

    /// Returns `path` relative to the repository's root, with any leading `../` resolved.
    pub fn repo_path(&self, path: impl AsRef<[u8]>) -> Vec<u8> {
        let mut base = self.prefix.as_slice();
        let mut path = path.as_ref();
        while let Some(rest) = path.strip_prefix(b"../") {
            let parent_length =
                Path::new(OsStr::from_bytes(base)).parent().map_or(0, |parent| parent.as_os_str().len());
            base = if parent_length == 0 { &[] } else { &base[..=parent_length] };
            path = rest;
        }
        [base, path].concat()
    }
}

fn list(path: &Path) -> io::Result<Listing> {
    let name_and_kind = |child: io::Result<std::fs::DirEntry>| {
        let child = child?;
        Ok((child.file_name().to_string_lossy().into_owned(), child.file_type()?.is_dir()))
    };
    path.read_dir()?.map(name_and_kind).collect()
}

/// Fails as `ProjectFiles::open` would if there is no readable folder at `path`, which is a path on disk.
pub fn require_folder(path: &Path) -> Result<()> {
    path.read_dir().map(drop).map_err(|cause| folder_error(path, &cause))
}

fn folder_error(path: &Path, cause: &io::Error) -> Error {
    match cause.kind() {
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Error::new(
            Code::MissingProject,
            format!("there is no folder at {}", path.display()),
            paths::hint_for_missing(
                path,
                "correct the path; for a registered project, `chime projects scan --save` finds a folder that has moved, \
             `chime projects clone` clones it again, and `chime projects prune` forgets it",
            ),
        ),
        _ => Error::io("read", path, cause),
    }
}
