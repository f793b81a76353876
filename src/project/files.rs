//! Reads a project's files, both those on disk and those that git tracks. Paths are relative to the project unless a
//! comment says otherwise.

use std::{
    borrow::Cow,
    collections::BTreeMap,
    ffi::OsStr,
    io,
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
};

use super::git::{self, Git, Repo, TrackedFile};
use crate::{
    error::{Code, Error, Result},
    sys::{env, paths, text, words},
};

/// Folders that hold third-party code or build output.
const DEPENDENCY_FOLDERS: &[&str] = &[
    "node_modules",
    "bower_components",
    "vendor",
    "target",
    "dist",
    "build",
    "venv",
    ".venv",
    "__pycache__",
    "site-packages",
    "Pods",
    "DerivedData",
];
/// Other folders that only tools write to. Discovery does not treat these specially.
#[rustfmt::skip]
const CACHE_FOLDERS: &[&str] = &[
    ".next", ".nuxt", ".svelte-kit", ".turbo", ".parcel-cache", ".angular", ".cache", "coverage", "out", ".pnpm-store",
    ".pytest_cache", ".mypy_cache", ".ruff_cache", ".tox", "htmlcov", ".gradle", "obj", "_build", "deps", ".dart_tool",
    ".build", ".terraform", ".direnv",
];
/// The endings of the names of generated files.
const GENERATED_FILE_ENDINGS: &[&str] = &[".DS_Store", ".pyc", ".o", ".class", ".tsbuildinfo", ".eslintcache"];
const TEST_DATA_WORDS: &[&str] = &[
    "test",
    "tests",
    "testing",
    "testdata",
    "testsuite",
    "spec",
    "specs",
    "e2e",
    "fixture",
    "fixtures",
    "mock",
    "mocks",
    "example",
    "examples",
    "sample",
    "samples",
    "demo",
    "demos",
    "playground",
    "playgrounds",
];

/// Returns whether a folder with this name holds third-party code or build output.
pub fn is_dependency_folder(folder_name: &str) -> bool {
    DEPENDENCY_FOLDERS.contains(&folder_name)
}

/// Returns whether a tool would recreate this file or folder if it were lost. `path` is a path on disk.
pub fn is_generated(path: &Path) -> bool {
    let name = paths::file_name(path);
    if !path.is_dir() {
        return GENERATED_FILE_ENDINGS.iter().any(|ending| name.ends_with(ending));
    }
    is_dependency_folder(&name)
        || CACHE_FOLDERS.contains(&name.as_str())
        || name.ends_with(".egg-info")
        || name.starts_with("cmake-build-")
        || (name == "bin" && path.with_file_name("obj").is_dir())
        || ["CACHEDIR.TAG", "pyvenv.cfg", "CMakeCache.txt"].iter().any(|marker| path.join(marker).exists())
}

/// Returns whether any word in `path` marks it as a test, a fixture or an example.
pub fn is_test_data(path: &str) -> bool {
    words::split(path).any(|word| TEST_DATA_WORDS.contains(&word.as_str()))
}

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
}

impl<'git> ProjectFiles<'git> {
    /// Opens the project at `path`, which must have no symbolic links.
    ///
    /// A subfolder of a repository counts as under git if it has tracked files, or if new files in it could be added.
    pub fn open(git: &'git Git, path: &Path) -> Result<Self> {
        let top = list(path).map_err(|cause| folder_error(path, &cause))?;
        let mut files = Self { git, path: path.to_owned(), repo: None, prefix: Vec::new(), root_listing: top };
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
                "correct the path; `chime projects remove NAME` forgets a registered project",
            ),
        ),
        _ => Error::io("read", path, cause),
    }
}
