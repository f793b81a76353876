//! A private copy of a project with its uncommitted changes, and what was changed in it since.

use std::{
    fs::{self, Metadata},
    io,
    os::unix::fs::symlink,
    path::{Path, PathBuf},
    sync::Arc,
};

use rayon::prelude::*;

use super::{
    History, Name, Patch,
    scan::{Listing, Scanner},
    tree::{Content, Snapshot},
};
use crate::{
    config::{PathAccess, PathPolicy, SharedFolders},
    error::{Code, Error, Result},
    project::git,
    sys::{paths, store, task_control::TaskControl, text},
};

/// Ignored folders that a project's commands need, and that a copy therefore sees.
const DEPENDENCIES: [&str; 4] = ["node_modules", ".venv", "venv", "vendor"];

const WRITTEN: &str = "written";

pub fn holds_dependencies(folder: &Path) -> bool {
    DEPENDENCIES.iter().any(|known| folder.ends_with(known))
}

pub struct ProjectCopy {
    /// It has the project's own name, by which tools may know it.
    pub root: PathBuf,
    folder: PathBuf,
}

#[derive(serde::Serialize, serde::Deserialize)]
struct Base {
    picture: Snapshot,
    dependencies: Vec<Name>,
}

impl ProjectCopy {
    /// All that belongs to it is in `folder`.
    pub fn at(folder: PathBuf, project: &Path) -> Self {
        let folder = paths::resolve_symlinks(&folder);
        Self { root: folder.join("files").join(project.file_name().unwrap_or("project".as_ref())), folder }
    }

    /// It is written last, so a copy that lacks it is not whole.
    fn base_file(&self) -> PathBuf {
        self.folder.join("base-1")
    }

    /// A copy that cannot be read is an error, since a new one would replace its work.
    pub fn exists(&self) -> Result<bool> {
        paths::exists(&self.base_file())
    }

    pub fn remove(&self) {
        let _ = fs::remove_file(self.base_file());
        store::remove_tree(&self.folder);
    }

    /// For its recorder. Nothing in it is pruned, since the patch needs the files as they were at first.
    pub fn history(&self) -> Result<Arc<History>> {
        History::at(&self.root, self.folder.join("snapshots"), self.folder.join(WRITTEN)).map(Arc::new)
    }

    /// By the file tools, and so on purpose, even if git ignores it.
    pub fn written(&self) -> Result<Vec<Name>> {
        let list = text::read_bytes(&self.folder.join(WRITTEN), text::MAX_FILE_BYTES)?.unwrap_or_default();
        Ok(list.split(|byte| *byte == 0).filter(|name| !name.is_empty()).map(|name| Name(name.to_vec())).collect())
    }

    /// Of all that git does not ignore and a model may see.
    pub fn make(&self, original: &PathPolicy, work: TaskControl) -> Result<()> {
        self.remove();
        work.events.step("Copying the project", None);
        let (source, history) = (original.root.as_path(), self.history()?);
        let (repository, known) = (&history.repository(), &Snapshot::default());
        let tracked = Vec::from_iter(git::tracked_paths(source).into_iter().map(Name));
        let Listing { mut present, ignored } =
            Scanner { root: source, repository, known, is_for_undo: false, work }.list(&tracked)?;
        present.retain(|(name, _)| original.access(&source.join(name.path())) != PathAccess::Hidden);
        let is_repository = !original.git_folders.is_empty();
        if is_repository {
            git::clone::without_files(source, &self.root, work.cancel)?;
        }
        fs::create_dir_all(&self.root).map_err(|cause| Error::io("create", &self.root, &cause))?;
        present.par_iter().try_for_each(|(name, metadata)| {
            let (from, to) = (source.join(name.path()), self.root.join(name.path()));
            work.cancel.check()?;
            duplicate(&from, &to, metadata).map_err(|cause| Error::io("copy", &from, &cause))
        })?;
        if is_repository {
            git::clone::refresh(&self.root, work.cancel)?;
        }
        let is_dependency = |name: &&Name| {
            holds_dependencies(name.path()) && source.join(name.path()).symlink_metadata().is_ok_and(|it| it.is_dir())
        };
        let dependencies = Vec::from_iter(ignored.iter().filter(is_dependency).map(|name| name.path().to_owned()));
        dependencies.iter().for_each(|folder| self.make_room_for(folder, original.project()));
        self.save_base(&dependencies, present.iter().map(|(name, _)| name), work)
    }

    /// Linux mounts the project's folder there, and a Mac can only link to it. One with tracked files is there already.
    pub fn make_room_for(&self, dependencies: &Path, project: &Path) {
        let (from, to) = (project.join(dependencies), self.root.join(dependencies));
        if to.parent().is_some_and(|folder| paths::resolve_symlinks(folder) == folder) {
            let _ = if cfg!(target_os = "macos") { symlink(from, to) } else { fs::create_dir(to) };
        }
    }

    /// For one that was filled some other way: its patch starts from here.
    pub fn mark_base(&self, dependencies: &[PathBuf], work: TaskControl) -> Result<()> {
        self.save_base(dependencies, Vec::from_iter(git::tracked_paths(&self.root).into_iter().map(Name)).iter(), work)
    }

    fn save_base<'a>(
        &self,
        dependencies: &[PathBuf],
        pinned: impl Iterator<Item = &'a Name>,
        work: TaskControl,
    ) -> Result<()> {
        let (history, known) = (self.history()?, &Snapshot::default());
        let picture = Scanner { root: &self.root, repository: &history.repository(), known, is_for_undo: false, work }
            .whole(pinned)?;
        history.save_picture(&picture);
        let base = Base { picture, dependencies: dependencies.iter().map(|folder| Name::of(folder)).collect() };
        store::write_private(&self.base_file(), &postcard::to_stdvec(&base).map_err(|_| self.damaged())?)
    }

    fn base(&self) -> Result<Base> {
        let bytes = fs::read(self.base_file()).map_err(|cause| Error::io("read", &self.base_file(), &cause))?;
        postcard::from_bytes(&bytes).map_err(|_| self.damaged())
    }

    fn damaged(&self) -> Error {
        let hint = format!("take what you need from {} by hand", self.root.display());
        Error::new(Code::SnapshotFailed, format!("{} is damaged", self.base_file().display()), hint)
    }

    /// What it has of the person's `project` without owning it.
    pub fn borrowed(&self, project: &Path) -> Result<SharedFolders> {
        let folders = self.base()?.dependencies.iter().map(|name| name.path().to_owned()).collect();
        Ok(SharedFolders { project: project.to_owned(), folders })
    }

    /// From how it was made to how it is. Of new files that git ignores it has only the `wanted`.
    pub fn patch(&self, wanted: &[Name], work: TaskControl) -> Result<Patch> {
        let (base, repository) = (self.base()?.picture, self.history()?.repository());
        let kept = base.entries.iter().filter(|(_, entry)| matches!(entry.content, Content::Kept(_)));
        let scanner = Scanner { root: &self.root, repository: &repository, known: &base, is_for_undo: false, work };
        let difference = base.difference(&scanner.whole(kept.map(|(name, _)| name).chain(wanted))?);
        Ok(Patch::new(difference, repository))
    }
}

/// A file that has gone meanwhile, or cannot be read, is left out.
fn duplicate(from: &Path, to: &Path, metadata: &Metadata) -> io::Result<()> {
    fs::create_dir_all(if metadata.is_dir() { to } else { to.parent().unwrap_or(to) })?;
    let copied = match metadata.file_type() {
        kind if kind.is_symlink() => fs::read_link(from).and_then(|target| symlink(target, to)),
        kind if kind.is_file() => fs::copy(from, to).map(drop),
        _ => Ok(()),
    };
    match copied {
        Err(cause) if matches!(cause.kind(), io::ErrorKind::NotFound | io::ErrorKind::PermissionDenied) => Ok(()),
        copied => copied,
    }
}
