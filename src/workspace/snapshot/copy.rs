//! Creates a private copy of a project, including its uncommitted changes, and finds what was changed in the copy.

use std::{
    fs::{self, Metadata},
    io,
    os::unix::fs::symlink,
    path::{Path, PathBuf},
    sync::Arc,
};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    history::History,
    patch::Patch,
    path_state::RelativePath,
    scan::{self, Listing, Scanner},
    tree::Snapshot,
};
use crate::{
    config::{PathAccess, PathPolicy, SharedFolders},
    error::{Code, Error, Result},
    project::git,
    sys::{paths, store, task_control::TaskControl, text},
};

/// The names of ignored folders that a project's commands need. A copy shares these with the original.
const DEPENDENCY_FOLDERS: [&str; 4] = ["node_modules", ".venv", "venv", "vendor"];

/// The file that lists the paths which the file tools have written, each followed by a NUL.
const WRITTEN_LIST: &str = "written";

/// Returns whether `folder` has the name of a dependency folder, such as `node_modules`.
pub fn is_dependency_folder_name(folder: &Path) -> bool {
    DEPENDENCY_FOLDERS.iter().any(|name| folder.ends_with(name))
}

/// A private copy of a project, in which an agent can work without touching the user's files.
pub struct ProjectCopy {
    /// The copy's root. It has the same name as the project's, because tools may identify a project by that name.
    pub root: PathBuf,
    /// The folder that holds the copy's files, its history and its base.
    folder: PathBuf,
}

/// The state from which a copy's patch starts. It is stored with postcard, so its fields must keep their order.
#[derive(Serialize, Deserialize)]
struct Base {
    snapshot: Snapshot,
    dependencies: Vec<RelativePath>,
}

/// How a copy gets one of the project's dependency folders.
#[derive(Clone, Copy)]
pub enum Sharing {
    /// The copy has an empty folder, on which the sandbox mounts the project's.
    Mount,
    /// The copy has a symbolic link, so whatever links back from the folder leads to the project's own code.
    Link,
}

impl Sharing {
    /// The way of this system. macOS cannot mount a folder.
    pub const NATIVE: Self = if cfg!(target_os = "macos") { Self::Link } else { Self::Mount };
}

impl ProjectCopy {
    /// Returns a handle for a copy of `project` that is stored entirely in `folder`. The copy need not exist yet.
    pub fn at(folder: PathBuf, project: &Path) -> Self {
        let folder = paths::resolve_symlinks(&folder);
        Self { root: folder.join("files").join(project.file_name().unwrap_or("project".as_ref())), folder }
    }

    /// Returns the path of the stored `Base`. That file is written last, so a copy without it is incomplete.
    fn base_file(&self) -> PathBuf {
        self.folder.join("base-1")
    }

    /// Returns whether a complete copy exists. Fails if that cannot be determined, because a new copy would overwrite
    /// the work in an existing one.
    pub fn exists(&self) -> Result<bool> {
        paths::exists(&self.base_file())
    }

    /// Deletes the copy. The base goes first, so that a partly deleted copy does not count as complete.
    pub fn remove(&self) {
        let _ = fs::remove_file(self.base_file());
        store::remove_tree(&self.folder);
    }

    /// Opens the copy's history, for a recorder. It is never pruned, because the patch needs the original contents.
    pub fn history(&self) -> Result<Arc<History>> {
        History::open_for_copy(&self.root, self.folder.join("snapshots"), self.folder.join(WRITTEN_LIST)).map(Arc::new)
    }

    /// Returns the paths that the file tools have written. These were changed on purpose, even if git ignores them.
    pub fn written_paths(&self) -> Result<Vec<RelativePath>> {
        let list = text::read_bytes(&self.folder.join(WRITTEN_LIST), text::MAX_FILE_BYTES)?.unwrap_or_default();
        let paths = list.split(|byte| *byte == 0).filter(|path| !path.is_empty());
        Ok(paths.map(|path| RelativePath(path.to_vec())).collect())
    }

    /// Creates the copy, replacing any earlier one. It gets every path that git does not ignore and a model may see.
    pub fn create(&self, original: &PathPolicy, control: TaskControl) -> Result<()> {
        self.remove();
        control.events.start_step("Copying the project", None);
        let source = original.root.as_path();
        let history = self.history()?;

        let tracked = scan::tracked_paths(source);
        let repository = &history.repository();
        let scanner = Scanner { root: source, repository, previous: &Snapshot::default(), is_for_undo: false, control };
        let Listing { mut present, ignored } = scanner.list(&tracked)?;
        present.retain(|(path, _)| original.access(&source.join(path.as_path())) != PathAccess::Hidden);

        let is_repository = !original.git_folders.is_empty();
        if is_repository {
            git::clone::without_checkout(source, &self.root, control.cancel)?;
        }
        fs::create_dir_all(&self.root).map_err(|cause| Error::io("create", &self.root, &cause))?;
        present.par_iter().try_for_each(|(path, metadata)| {
            control.cancel.check()?;
            let from = source.join(path.as_path());
            let to = self.root.join(path.as_path());
            copy_path(&from, &to, metadata).map_err(|cause| Error::io("copy", &from, &cause))
        })?;
        if is_repository {
            git::clone::refresh_index(&self.root, control.cancel)?;
        }

        let is_dependency_folder = |path: &&Path| {
            is_dependency_folder_name(path)
                && source.join(path).symlink_metadata().is_ok_and(|metadata| metadata.is_dir())
        };
        let dependencies: Vec<PathBuf> =
            ignored.iter().map(|path| path.as_path()).filter(is_dependency_folder).map(Path::to_owned).collect();
        for folder in &dependencies {
            self.prepare_shared_folder(folder, original.project(), Sharing::NATIVE);
        }
        self.save_base(&dependencies, present.iter().map(|(path, _)| path), control)
    }

    /// Prepares the copy to share one of the project's dependency folders. Errors are ignored, because a folder with
    /// tracked files already exists.
    pub fn prepare_shared_folder(&self, dependency_folder: &Path, project: &Path, sharing: Sharing) {
        let in_copy = self.root.join(dependency_folder);
        if in_copy.parent().is_some_and(|folder| paths::resolve_symlinks(folder) == folder) {
            let _ = match sharing {
                Sharing::Mount => fs::create_dir(in_copy),
                Sharing::Link => symlink(project.join(dependency_folder), in_copy),
            };
        }
    }

    /// Makes the copy's current files the start of its patch. This is for a copy that the caller has filled itself.
    pub fn set_base(&self, dependencies: &[PathBuf], control: TaskControl) -> Result<()> {
        self.save_base(dependencies, scan::tracked_paths(&self.root).iter(), control)
    }

    fn save_base<'a>(
        &self,
        dependencies: &[PathBuf],
        forced: impl Iterator<Item = &'a RelativePath>,
        control: TaskControl,
    ) -> Result<()> {
        let history = self.history()?;
        let repository = &history.repository();
        let previous = &Snapshot::default();
        let scanner = Scanner { root: &self.root, repository, previous, is_for_undo: false, control };
        let snapshot = scanner.scan_project(forced)?;
        history.cache_snapshot(&snapshot);

        let base =
            Base { snapshot, dependencies: dependencies.iter().map(|folder| RelativePath::of(folder)).collect() };
        let bytes = postcard::to_stdvec(&base).map_err(|cause| self.damaged_error().with_source(cause))?;
        store::write_private(&self.base_file(), &bytes)
    }

    fn read_base(&self) -> Result<Base> {
        let bytes = fs::read(self.base_file()).map_err(|cause| Error::io("read", &self.base_file(), &cause))?;
        postcard::from_bytes(&bytes).map_err(|cause| self.damaged_error().with_source(cause))
    }

    fn damaged_error(&self) -> Error {
        let hint = format!("take what you need from {} by hand", self.root.display());
        Error::new(Code::SnapshotFailed, format!("{} is damaged", self.base_file().display()), hint)
    }

    /// Returns the dependency folders that the copy shares with the user's `project`.
    pub fn shared_folders(&self, project: &Path) -> Result<SharedFolders> {
        let folders = self.read_base()?.dependencies.iter().map(|folder| folder.as_path().to_owned()).collect();
        Ok(SharedFolders { project: project.to_owned(), folders })
    }

    /// Returns everything that has changed in the copy since its base. A new file that git ignores is included only if
    /// it is in `forced`.
    pub fn patch(&self, forced: &[RelativePath], control: TaskControl) -> Result<Patch> {
        let base = self.read_base()?.snapshot;
        let repository = self.history()?.repository();
        let scanner =
            Scanner { root: &self.root, repository: &repository, previous: &base, is_for_undo: false, control };
        let current = scanner.scan_project(base.recorded_entries().map(|(path, _)| path).chain(forced))?;
        Ok(Patch::new(base.difference(&current), repository))
    }
}

/// Copies a file or a symbolic link, or creates a folder. Skips a file that has disappeared or cannot be read.
fn copy_path(from: &Path, to: &Path, metadata: &Metadata) -> io::Result<()> {
    fs::create_dir_all(if metadata.is_dir() { to } else { to.parent().unwrap_or(to) })?;
    let result = if metadata.is_symlink() {
        fs::read_link(from).and_then(|target| symlink(target, to))
    } else if metadata.is_file() {
        fs::copy(from, to).map(drop)
    } else {
        Ok(())
    };
    match result {
        Err(cause) if matches!(cause.kind(), io::ErrorKind::NotFound | io::ErrorKind::PermissionDenied) => Ok(()),
        result => result,
    }
}
