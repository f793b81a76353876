//! One open repository, which remembers what it has read.

use std::{
    cell::OnceCell,
    ffi::OsStr,
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
};

use bstr::{BStr, BString, ByteSlice};

use super::{
    Changes, Commit, Git, Id, Index, Operation, clean,
    config::Config,
    ignore::Rules,
    layout::{self, Layout},
    program::Program,
    store::{Head, Library, Store},
};
use crate::{
    error::{Code, Result},
    sys::{env, paths},
};

pub struct Repo<'git> {
    git: &'git Git,
    pub(super) program: Program,
    library: Option<Library>,
    pub(super) layout: Layout,
    pub(super) config: Config,
    pub(super) head: Head,
    is_bare: bool,
    index: OnceCell<Index>,
    changes: OnceCell<Changes>,
}

impl<'git> Repo<'git> {
    pub(super) fn open(git: &'git Git, root: &Path) -> Result<Self> {
        let program = Program::new(root, &git.cancel);
        let opened = git.short_cuts.then(|| Library::open(root)).flatten();
        let personal = git.personal()?;
        let layout = Layout::of(root);
        let (library, config, is_bare) = match opened.filter(|_| !personal.is_conditional) {
            Some((library, own)) => (Some(library), personal.around(own), false),
            None => {
                // This comes first: unlike `git config`, it fails where git does not trust the owner.
                let is_bare = program.run(&["rev-parse", "--is-bare-repository"])?.starts_with(b"true");
                let config = Config::ask(&program)?;
                // `git init --separate-git-dir` leaves a git folder that is not bare, and does not know its work tree.
                let lacks_work_tree = layout.git_dir == root && config.get("core.worktree").is_none();
                (None, config, is_bare || lacks_work_tree)
            }
        };
        Self::from_parts(git, program, library, layout, config, is_bare)
    }

    /// Opens a git folder that belongs to this repository, with this work tree or with none.
    pub(super) fn open_git_dir(&self, git_dir: &Path, work_tree: Option<&Path>) -> Result<Self> {
        let program = Program::with_git_dir(git_dir, work_tree.unwrap_or(git_dir), &self.git.cancel);
        let config = Config::ask(&program)?;
        Self::from_parts(self.git, program, None, Layout::of(git_dir), config, work_tree.is_none())
    }

    fn from_parts(
        git: &'git Git,
        program: Program,
        library: Option<Library>,
        layout: Layout,
        config: Config,
        is_bare: bool,
    ) -> Result<Self> {
        let head = Head { branch: None, commit: None };
        let mut repo = Self {
            git,
            program,
            library,
            layout,
            config,
            head,
            is_bare,
            index: OnceCell::new(),
            changes: OnceCell::new(),
        };
        repo.head = repo.ask(|store| store.head())?;
        Ok(repo)
    }

    /// Puts a question to libgit2, and to git if libgit2 cannot answer.
    pub(super) fn ask<T>(&self, question: impl Fn(&dyn Store) -> Result<T>) -> Result<T> {
        match self.library.as_ref().map(|library| question(library)) {
            Some(Ok(answer)) => Ok(answer),
            _ => question(&self.program),
        }
    }

    pub fn root(&self) -> &Path {
        self.program.root()
    }

    pub fn is_bare(&self) -> bool {
        self.is_bare
    }

    /// `None` when `HEAD` is detached.
    pub fn branch(&self) -> Option<&BStr> {
        self.head.branch.as_ref().map(|name| name.as_bstr())
    }

    /// `None` before the first commit.
    pub fn head(&self) -> Option<&Commit> {
        self.head.commit.as_ref()
    }

    pub fn operation(&self) -> Option<Operation> {
        self.layout.operation(|name| matches!(self.program.rev_parse(name.as_bytes()), Ok(Some(_))))
    }

    pub fn stashes(&self) -> Result<usize> {
        self.ask(|store| store.stashes())
    }

    pub fn is_linked_worktree(&self) -> bool {
        self.layout.main_repository().is_some()
    }

    pub fn linked_worktrees(&self) -> Vec<PathBuf> {
        self.layout.linked_worktrees()
    }

    pub fn index(&self) -> Result<&Index> {
        remembered(&self.index, || match self.is_bare {
            true => Ok(Index::empty()),
            false => Index::read(&self.layout, &self.config, &self.program, self.git.short_cuts),
        })
    }

    /// What `git status` would list.
    pub fn changes(&self) -> Result<&Changes> {
        remembered(&self.changes, || {
            if self.is_bare || (self.library.is_some() && clean::is_proven(self)) {
                return Ok(Changes::default());
            }
            Changes::ask(&self.program)
        })
    }

    /// Every untracked file, where `changes` gives a whole folder as one. A nested repository ends in `/`.
    pub fn untracked_files(&self) -> Result<Vec<BString>> {
        let listed: Vec<BString> = self.changes()?.untracked.clone();
        if !listed.iter().any(|path| path.ends_with(b"/")) {
            return Ok(listed);
        }
        let listing = super::index::list_files(&self.program, &self.config, &["--others", "--exclude-standard"])?;
        Ok(listing.split_str("\0").filter(|path| !path.is_empty()).map(BString::from).collect())
    }

    /// Whether no advice may add an untracked file: `git status` was told not to show them, or they are a whole home.
    pub fn hides_untracked(&self) -> bool {
        let is_home = || env::home().is_some_and(|home| paths::canonical_or_same(&home).starts_with(self.root()));
        self.config.flag("status.showuntrackedfiles") == Some(false)
            || self.config.get("core.worktree").is_some_and(|_| self.layout.git_dir == self.root())
            || is_home()
    }

    /// The untracked files that advice may speak of.
    pub fn shown_untracked_files(&self) -> Result<Vec<BString>> {
        if self.hides_untracked() { Ok(Vec::new()) } else { self.untracked_files() }
    }

    /// Whether the ignore rules cover this file, which need not exist.
    pub fn ignores(&self, path: &[u8]) -> bool {
        Rules::of(self).is_some_and(|rules| rules.cover(path))
    }

    /// Another repository, such as a submodule or a linked worktree.
    pub fn open_related(&self, path: impl AsRef<Path>) -> Result<Self> {
        self.git.open(&self.root().join(path))
    }

    /// The submodules that are checked out.
    pub fn submodules(&self) -> Result<Vec<&Path>> {
        let links = self.index()?.files(b"").filter(|file| file.is_submodule());
        let mut paths: Vec<&Path> = links.map(|file| Path::new(OsStr::from_bytes(file.path))).collect();
        paths.dedup();
        paths.retain(|path| layout::is_repository(&self.root().join(path)));
        Ok(paths)
    }

    /// Files that differ from the index though `assume-unchanged` or `skip-worktree` hides it.
    pub fn hidden_edits(&self) -> Result<Vec<BString>> {
        let on_disk =
            |path: &BStr| self.root().join(OsStr::from_bytes(path)).symlink_metadata().is_ok_and(|file| file.is_file());
        let hidden: Vec<_> = self.index()?.files(b"").filter(|file| file.is_hidden() && on_disk(file.path)).collect();
        let mut edited = Vec::new();
        for batch in hidden.chunks(200) {
            let paths = batch.iter().map(|file| OsStr::from_bytes(file.path));
            let args: Vec<&OsStr> = ["hash-object", "--"].map(OsStr::new).into_iter().chain(paths).collect();
            for (file, hex) in batch.iter().zip(self.program.run(&args)?.lines()) {
                if self.program.id(hex)? != file.id() {
                    edited.push(file.path.to_owned());
                }
            }
        }
        Ok(edited)
    }

    /// The size of each blob, or `None` for one that is not on this machine.
    pub fn blob_sizes(&self, blobs: &[Id]) -> Result<Vec<Option<u64>>> {
        if blobs.is_empty() {
            return Ok(Vec::new());
        }
        match self.ask(|store| store.sizes(blobs)) {
            // Git ends the whole batch at the first blob that it would have to fetch.
            Err(error) if error.code == Code::GitFailed && self.is_partial() => Ok(vec![None; blobs.len()]),
            sizes => sizes,
        }
    }

    /// A blob's content, unless it is larger than `limit` or not on this machine.
    pub fn blob(&self, id: Id, limit: u64) -> Result<Option<Vec<u8>>> {
        match self.blob_sizes(&[id])?[..] {
            [Some(size)] if size <= limit => self.ask(|store| store.blob(id)).map(Some),
            _ => Ok(None),
        }
    }

    fn is_partial(&self) -> bool {
        self.config.0.iter().any(|entry| entry.key.ends_with(b".promisor") || entry.key == "extensions.partialclone")
    }
}

fn remembered<T>(cell: &OnceCell<T>, read: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(known) => Ok(known),
        None => read().map(|value| cell.get_or_init(|| value)),
    }
}
