//! A project's files: those on disk and those that git tracks. Paths here start at the project.

use std::{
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

/// Folders that hold other people's code, or what a build made of it.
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
/// More folders that only tools write to. Unlike those above, discovery has no need to know them.
#[rustfmt::skip]
const CACHE_FOLDERS: &[&str] = &[
    ".next", ".nuxt", ".svelte-kit", ".turbo", ".parcel-cache", ".angular", ".cache", "coverage", "out", ".pnpm-store",
    ".pytest_cache", ".mypy_cache", ".ruff_cache", ".tox", "htmlcov", ".gradle", "obj", "_build", "deps", ".dart_tool",
    ".build", ".terraform", ".direnv",
];
const GENERATED_FILES: &[&str] = &[".DS_Store", ".pyc", ".o", ".class", ".tsbuildinfo", ".eslintcache"];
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

pub fn holds_dependencies(folder_name: &str) -> bool {
    DEPENDENCY_FOLDERS.contains(&folder_name)
}

/// Whether a tool makes this file or folder again when it is lost.
pub fn is_generated(path: &Path) -> bool {
    let name = paths::name(path);
    if !path.is_dir() {
        return GENERATED_FILES.iter().any(|ending| name.ends_with(ending));
    }
    holds_dependencies(&name)
        || CACHE_FOLDERS.contains(&name.as_str())
        || name.ends_with(".egg-info")
        || name.starts_with("cmake-build-")
        || (name == "bin" && path.with_file_name("obj").is_dir())
        || ["CACHEDIR.TAG", "pyvenv.cfg", "CMakeCache.txt"].iter().any(|marker| path.join(marker).exists())
}

/// Whether any word in `path` marks it as a test, a fixture or an example.
pub fn is_test_data(path: &str) -> bool {
    words::split(path).any(|word| TEST_DATA_WORDS.contains(&word.as_str()))
}

/// `name` inside `dir`, where an empty `dir` is the project itself.
pub fn join(dir: &str, name: &str) -> String {
    if dir.is_empty() { name.to_owned() } else { format!("{dir}/{name}") }
}

/// A path's folder, which may be empty, and its name.
pub fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

/// The names in one folder, and for each whether it is a folder itself.
pub type Listing = BTreeMap<String, bool>;

pub struct ProjectFiles<'git> {
    git: &'git Git,
    path: PathBuf,
    repo: Option<Repo<'git>>,
    /// The way from the repository's root to the project, with a final slash unless it is empty.
    prefix: Vec<u8>,
    top: Listing,
}

impl<'git> ProjectFiles<'git> {
    /// `path` must be free of symbolic links.
    pub fn open(git: &'git Git, path: &Path) -> Result<Self> {
        let top = list(path).map_err(|cause| unreadable(path, &cause))?;
        let mut folder = Self { git, path: path.to_owned(), repo: None, prefix: Vec::new(), top };
        if let Some(root) = git::enclosing_root(path) {
            let repo = git.open(root)?;
            let inner = path.strip_prefix(root).unwrap_or(path).as_os_str().as_bytes();
            let prefix = if inner.is_empty() { Vec::new() } else { [inner, b"/"].concat() };
            // A dotfiles repository in the home folder does not put every project under git.
            let is_home = || env::home().is_some_and(|home| paths::canonical_or_same(&home) == root);
            let is_new_part = || !repo.is_bare() && !is_home() && !repo.ignores(&[&prefix[..], b"README"].concat());
            if prefix.is_empty() || repo.index()?.files(&prefix).next().is_some() || is_new_part() {
                (folder.repo, folder.prefix) = (Some(repo), prefix);
            }
        }
        Ok(folder)
    }

    /// One of the project's folders, as a project of its own.
    pub fn inner(&self, dir: &str) -> Result<Self> {
        Self::open(self.git, &paths::canonical_or_same(&self.path.join(dir)))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn repo(&self) -> Option<&Repo<'git>> {
        self.repo.as_ref()
    }

    /// Whether a repository lies below it, or may. Starting one here would hide those from a search.
    pub fn holds_repository(&self) -> bool {
        let is_home = env::home().is_some_and(|home| paths::canonical_or_same(&home).starts_with(&self.path));
        let mut walk = ignore::WalkBuilder::new(&self.path).standard_filters(false).build();
        is_home
            || walk.any(|entry| {
                entry.map_or(true, |it| {
                    it.file_type().is_some_and(|kind| kind.is_dir()) && git::is_repository(it.path())
                })
            })
    }

    /// The folders above the project, up to the root of its repository.
    pub fn outer_dirs(&self) -> impl Iterator<Item = String> {
        (1..=self.prefix.iter().filter(|byte| **byte == b'/').count()).map(|depth| vec![".."; depth].join("/"))
    }

    pub fn top(&self) -> &Listing {
        &self.top
    }

    /// What is on disk in `dir`. One that cannot be read is empty.
    pub fn list(&self, dir: &str) -> std::borrow::Cow<'_, Listing> {
        match dir {
            "" => std::borrow::Cow::Borrowed(&self.top),
            _ if !self.may_hold(dir) => std::borrow::Cow::Owned(Listing::new()),
            _ => std::borrow::Cow::Owned(list(&self.path.join(dir)).unwrap_or_default()),
        }
    }

    /// Spares a system call for the many names that are asked about and are not there.
    fn may_hold(&self, path: &str) -> bool {
        let first = path.split('/').next().unwrap_or(path);
        matches!(first, "" | "." | "..") || self.top.contains_key(first)
    }

    pub fn is_on_disk(&self, path: &str) -> bool {
        self.may_hold(path) && (!path.contains('/') || self.path.join(path).symlink_metadata().is_ok())
    }

    /// The text of a file on disk, unless it is missing, unreadable or over 16 MiB.
    pub fn read(&self, path: &str) -> Option<String> {
        let bytes = text::read_regular(&self.path.join(self.may_hold(path).then_some(path)?), text::MAX_FILE_BYTES);
        Some(text::decode(&bytes.ok()?).text.into_owned())
    }

    /// The tracked files whose paths start with `start`, with that cut off.
    pub fn tracked(&self, start: impl AsRef<[u8]>) -> Result<impl Iterator<Item = TrackedFile<'_>>> {
        let index = self.repo.as_ref().map(Repo::index).transpose()?;
        Ok(index.map(|index| index.files(&self.in_repo(start))).into_iter().flatten())
    }

    /// An index that cannot be read tracks nothing; `tracked` reports why.
    pub fn is_tracked(&self, path: impl AsRef<[u8]>) -> bool {
        let index = self.repo.as_ref().and_then(|repo| repo.index().ok());
        index.is_some_and(|index| index.file(&self.in_repo(path)).is_some())
    }

    /// On disk or tracked: a sparse checkout leaves tracked files out.
    pub fn has(&self, path: &str) -> bool {
        self.is_on_disk(path) || self.is_tracked(path)
    }

    pub fn ignores(&self, path: &str) -> bool {
        self.repo.as_ref().is_some_and(|repo| repo.ignores(&self.in_repo(path)))
    }

    /// The path from the repository's root.
    pub fn in_repo(&self, path: impl AsRef<[u8]>) -> Vec<u8> {
        let (mut base, mut path) = (self.prefix.as_slice(), path.as_ref());
        while let Some(rest) = path.strip_prefix(b"../") {
            let above = Path::new(OsStr::from_bytes(base)).parent().map_or(0, |above| above.as_os_str().len());
            (base, path) = (&base[..if above == 0 { 0 } else { above + 1 }], rest);
        }
        [base, path].concat()
    }
}

fn list(path: &Path) -> io::Result<Listing> {
    let child = |child: io::Result<std::fs::DirEntry>| {
        let child = child?;
        Ok((child.file_name().to_string_lossy().into_owned(), child.file_type()?.is_dir()))
    };
    path.read_dir()?.map(child).collect()
}

/// Fails as `Folder::open` would if there is no folder to read at `path`.
pub fn require(path: &Path) -> Result<()> {
    path.read_dir().map(drop).map_err(|cause| unreadable(path, &cause))
}

fn unreadable(path: &Path, cause: &io::Error) -> Error {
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
