//! Defines `Repo`, an open repository that caches its index and its status.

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
    ignore::IgnoreRules,
    index,
    layout::{self, Layout},
    program::GitProgram,
    store::{Head, Libgit2, Store},
};
use crate::{
    error::{Code, Result},
    sys::{env, paths},
};

/// An open repository. Queries go to libgit2 where possible, and otherwise to the git program.
pub struct Repo<'git> {
    git: &'git Git,
    pub(super) program: GitProgram,
    /// The libgit2 handle, or `None` if only the git program may read this repository.
    libgit2: Option<Libgit2>,
    pub(super) layout: Layout,
    pub(super) config: Config,
    pub(super) head: Head,
    is_bare: bool,
    index: OnceCell<Index>,
    changes: OnceCell<Changes>,
}

impl<'git> Repo<'git> {
    pub(super) fn open(git: &'git Git, root: &Path) -> Result<Self> {
        let program = GitProgram::new(root, &git.cancel);
        let opened = if git.use_fast_paths { Libgit2::open(root) } else { None };
        let global_config = git.global_config()?;
        let layout = Layout::of(root);
        if let Some((libgit2, local_config)) = opened
            && !global_config.is_conditional
        {
            return Self::from_parts(
                git,
                program,
                Some(libgit2),
                layout,
                global_config.with_local(local_config),
                false,
            );
        }

        // This runs before `git config`, since only this command fails if git does not trust the repository's owner.
        let is_bare = program.run(&["rev-parse", "--is-bare-repository"])?.starts_with(b"true");
        let config = Config::read(&program)?;
        // `git init --separate-git-dir` leaves a git folder that is not bare and does not record its work tree.
        let lacks_work_tree = layout.git_dir == root && config.get("core.worktree").is_none();
        Self::from_parts(git, program, None, layout, config, is_bare || lacks_work_tree)
    }

    /// Opens another git folder that belongs to this repository, with the given work tree or with none.
    pub(super) fn open_git_dir(&self, git_dir: &Path, work_tree: Option<&Path>) -> Result<Self> {
        let program = GitProgram::with_git_dir(git_dir, work_tree.unwrap_or(git_dir), &self.git.cancel);
        let config = Config::read(&program)?;
        Self::from_parts(self.git, program, None, Layout::of(git_dir), config, work_tree.is_none())
    }

    fn from_parts(
        git: &'git Git,
        program: GitProgram,
        libgit2: Option<Libgit2>,
        layout: Layout,
        config: Config,
        is_bare: bool,
    ) -> Result<Self> {
        let head = Head { branch: None, commit: None };
        let mut repo = Self {
            git,
            program,
            libgit2,
            layout,
            config,
            head,
            is_bare,
            index: OnceCell::new(),
            changes: OnceCell::new(),
        };
        repo.head = repo.with_store(|store| store.head())?;
        Ok(repo)
    }

    /// Runs a query with libgit2, and again with the git program if libgit2 is unavailable or fails.
    pub(super) fn with_store<T>(&self, query: impl Fn(&dyn Store) -> Result<T>) -> Result<T> {
        match self.libgit2.as_ref().map(|libgit2| query(libgit2)) {
            Some(Ok(answer)) => Ok(answer),
            _ => query(&self.program),
        }
    }

    pub fn root(&self) -> &Path {
        self.program.root()
    }

    /// Returns the git folder that all of the repository's work trees share.
    pub fn common_dir(&self) -> &Path {
        &self.layout.common_dir
    }

    /// Returns whether a boolean setting of git is on. `key` must be in lower case.
    pub fn is_enabled(&self, key: &str) -> bool {
        self.config.flag(key) == Some(true)
    }

    pub fn is_bare(&self) -> bool {
        self.is_bare
    }

    /// Returns the current branch, or `None` if `HEAD` is detached.
    pub fn branch(&self) -> Option<&BStr> {
        self.head.branch.as_ref().map(|name| name.as_bstr())
    }

    /// Returns the commit at `HEAD`, or `None` before the first commit.
    pub fn head(&self) -> Option<&Commit> {
        self.head.commit.as_ref()
    }

    /// Returns the paused operation, such as a rebase, if there is one.
    pub fn operation(&self) -> Option<Operation> {
        self.layout.operation(|name| matches!(self.program.rev_parse(name.as_bytes()), Ok(Some(_))))
    }

    /// Returns the number of stashes.
    pub fn stashes(&self) -> Result<usize> {
        self.with_store(|store| store.stashes())
    }

    pub fn is_linked_worktree(&self) -> bool {
        self.layout.main_repository().is_some()
    }

    pub fn linked_worktrees(&self) -> Vec<PathBuf> {
        self.layout.linked_worktrees()
    }

    /// Returns the index, which is read on first use.
    pub fn index(&self) -> Result<&Index> {
        get_or_try_init(&self.index, || {
            if self.is_bare {
                return Ok(Index::empty());
            }
            Index::read(&self.layout, &self.config, &self.program, self.git.use_fast_paths)
        })
    }

    /// Returns what `git status` would list, which is read on first use.
    pub fn changes(&self) -> Result<&Changes> {
        get_or_try_init(&self.changes, || {
            if self.is_bare || (self.libgit2.is_some() && clean::is_provably_clean(self)) {
                return Ok(Changes::default());
            }
            Changes::read(&self.program)
        })
    }

    /// Lists every untracked file, including those in folders that `changes` lists as one path. A nested repository is
    /// one path with a final slash.
    pub fn untracked_files(&self) -> Result<Vec<BString>> {
        let listed: Vec<BString> = self.changes()?.untracked.clone();
        if !listed.iter().any(|path| path.ends_with(b"/")) {
            return Ok(listed);
        }
        let listing = index::list_files(&self.program, &self.config, &["--others", "--exclude-standard"])?;
        Ok(listing.split_str("\0").filter(|path| !path.is_empty()).map(BString::from).collect())
    }

    /// Returns whether chime must not suggest adding untracked files. That is so if `git status` is set not to show
    /// them, or if the work tree is outside the git folder or holds the whole home folder, as with dotfiles.
    pub fn hides_untracked(&self) -> bool {
        let is_home = || env::home().is_some_and(|home| paths::canonical_or_same(&home).starts_with(self.root()));
        self.config.flag("status.showuntrackedfiles") == Some(false)
            || self.config.get("core.worktree").is_some_and(|_| self.layout.git_dir == self.root())
            || is_home()
    }

    /// Lists the untracked files that chime's suggestions may mention.
    pub fn shown_untracked_files(&self) -> Result<Vec<BString>> {
        if self.hides_untracked() { Ok(Vec::new()) } else { self.untracked_files() }
    }

    /// Returns whether git ignores a file at `path`. The file need not exist.
    pub fn ignores(&self, path: &[u8]) -> bool {
        IgnoreRules::of(self).is_some_and(|rules| rules.ignores_file(path))
    }

    /// Opens the repository again, to see what has changed since.
    pub fn reopen(&self) -> Result<Self> {
        self.git.open(self.root())
    }

    /// Opens another repository, such as a submodule or a linked worktree. A relative `path` starts at this root.
    pub fn open_related(&self, path: impl AsRef<Path>) -> Result<Self> {
        self.git.open(&self.root().join(path))
    }

    /// Returns the paths of the submodules that are checked out.
    pub fn submodules(&self) -> Result<Vec<&Path>> {
        let gitlinks = self.index()?.files(b"").filter(|file| file.is_submodule());
        let mut paths: Vec<&Path> = gitlinks.map(|file| Path::new(OsStr::from_bytes(file.path))).collect();
        paths.dedup();
        paths.retain(|path| layout::is_repository(&self.root().join(path)));
        Ok(paths)
    }

    /// Lists the files that differ from the index, but that `assume-unchanged` or `skip-worktree` hides from git.
    pub fn hidden_edits(&self) -> Result<Vec<BString>> {
        let on_disk =
            |path: &BStr| self.root().join(OsStr::from_bytes(path)).symlink_metadata().is_ok_and(|file| file.is_file());
        let hidden: Vec<_> = self.index()?.files(b"").filter(|file| file.is_hidden() && on_disk(file.path)).collect();

        let mut edited = Vec::new();
        for batch in hidden.chunks(200) {
            let paths = batch.iter().map(|file| OsStr::from_bytes(file.path));
            let args: Vec<&OsStr> = ["hash-object", "--"].map(OsStr::new).into_iter().chain(paths).collect();
            for (file, hex) in batch.iter().zip(self.program.run(&args)?.lines()) {
                if self.program.parse_id(hex)? != file.id() {
                    edited.push(file.path.to_owned());
                }
            }
        }
        Ok(edited)
    }

    /// Returns the size of each blob, or `None` for a blob that a partial clone lacks.
    pub fn blob_sizes(&self, blobs: &[Id]) -> Result<Vec<Option<u64>>> {
        if blobs.is_empty() {
            return Ok(Vec::new());
        }
        match self.with_store(|store| store.sizes(blobs)) {
            // Git aborts the whole batch at the first blob that it would have to fetch.
            Err(error) if error.code == Code::GitFailed && self.is_partial_clone() => Ok(vec![None; blobs.len()]),
            sizes => sizes,
        }
    }

    /// Reads a blob. Returns `None` if it is larger than `limit` bytes, or a partial clone lacks it.
    pub fn blob(&self, id: Id, limit: u64) -> Result<Option<Vec<u8>>> {
        match self.blob_sizes(&[id])?[..] {
            [Some(size)] if size <= limit => self.with_store(|store| store.blob(id)).map(Some),
            _ => Ok(None),
        }
    }

    pub fn is_partial_clone(&self) -> bool {
        self.config
            .entries
            .iter()
            .any(|entry| entry.key.ends_with(b".promisor") || entry.key == "extensions.partialclone")
    }
}

fn get_or_try_init<T>(cell: &OnceCell<T>, read: impl FnOnce() -> Result<T>) -> Result<&T> {
    if let Some(value) = cell.get() {
        return Ok(value);
    }
    let value = read()?;
    Ok(cell.get_or_init(|| value))
}
