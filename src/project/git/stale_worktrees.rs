//! Finds the work that a repository keeps outside its own work tree: in git folders whose work trees are gone, in an
//! autostash, or in a work tree elsewhere.

use std::{
    ffi::OsStr,
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
};

use super::{
    Repo,
    layout::{self, Layout},
};
use crate::{
    error::{Code, Error, Result},
    sys::{env, paths, shell::quote},
};

/// The files in which a paused rebase or merge records its `--autostash`. No reference under `refs/` holds it.
const AUTOSTASH_FILES: [&str; 3] = ["rebase-merge/autostash", "rebase-apply/autostash", "MERGE_AUTOSTASH"];

impl Repo<'_> {
    /// Opens the git folders of submodules that were removed or deinitialised.
    pub fn absent_submodules(&self) -> Result<Vec<Self>> {
        let present: Vec<PathBuf> =
            self.submodules()?.iter().map(|path| Layout::of(&self.root().join(path)).git_dir).collect();
        let mut absent = Vec::new();
        // A submodule's name may contain slashes, which become nested folders.
        let mut pending = vec![self.layout.git_dir.join("modules")];
        while let Some(folder) = pending.pop() {
            for git_dir in folders_in(&folder)?.into_iter().filter(|path| !present.contains(path)) {
                if layout::is_repository(&git_dir) {
                    absent.push(self.open_git_dir(&git_dir, None)?);
                } else {
                    pending.push(git_dir);
                }
            }
        }
        Ok(absent)
    }

    /// Opens the git folders of linked worktrees whose own folders are missing. Fails if one cannot be read.
    pub fn absent_worktrees(&self) -> Result<Vec<Self>> {
        let mut absent = Vec::new();
        for git_dir in folders_in(&self.layout.common_dir.join("worktrees"))? {
            let is_present =
                layout::read_path_file(&git_dir.join("gitdir"), b"").map(|dot_git| paths::exists(&dot_git));
            if paths::exists(&git_dir.join("HEAD"))? && is_present.transpose()? != Some(true) {
                absent.push(self.open_git_dir(&git_dir, None)?);
            }
        }
        Ok(absent)
    }

    /// Returns the folders of submodules that are not checked out but hold files. `git status` does not show those
    /// files.
    pub fn nonempty_uninitialised_submodules(&self) -> Result<Vec<String>> {
        let mut filled = Vec::new();
        for gitlink in self.index()?.files(b"").filter(|file| file.is_submodule()) {
            let folder = self.root().join(OsStr::from_bytes(gitlink.path));
            if folder.is_dir() && !layout::is_repository(&folder) && !paths::sorted_children(&folder)?.is_empty() {
                filled.push(gitlink.path.to_string());
            }
        }
        Ok(filled)
    }

    /// Returns whether a paused rebase or merge holds stashed changes.
    pub fn has_autostash(&self) -> bool {
        AUTOSTASH_FILES.iter().any(|name| self.layout.git_dir.join(name).exists())
    }

    /// Returns whether the index differs from `HEAD`. This also works for a git folder without a work tree.
    pub fn has_staged_changes(&self) -> Result<bool> {
        if !self.layout.git_dir.join("index").exists() {
            return Ok(false);
        }
        let base = self.head().map_or_else(|| super::Id::empty_tree(self.config.hash_kind()), |head| head.id);
        Ok(self.program.query(&["diff-index", "--cached", "--quiet", &base.to_string(), "--"])?.is_none())
    }

    /// Reopens the repository with its external work tree, such as the home folder for a dotfiles repository. Returns
    /// `None` if it has no such work tree, and fails if it has one that cannot be found.
    pub fn with_external_work_tree(&self) -> Result<Option<Self>> {
        let git_dir = &self.layout.git_dir;
        if let Some(declared) = self.config.get("core.worktree")
            && !self.is_linked_worktree()
        {
            let tree = paths::canonical_or_same(&git_dir.join(OsStr::from_bytes(declared)));
            if tree == self.root() {
                return Ok(None);
            }
            return self.open_git_dir(git_dir, Some(&tree)).map(Some);
        }
        if !self.is_bare() || !git_dir.join("index").exists() {
            return Ok(None);
        }

        // A shell alias passes the work tree with each command, so the index is the only clue to where it is. The
        // candidate that holds the most tracked files wins.
        let candidates =
            [env::home().map(|home| paths::canonical_or_same(&home)), git_dir.parent().map(Path::to_owned)];
        let mut best = None;
        let mut most_present = 0;
        for tree in candidates.into_iter().flatten() {
            let repo = self.open_git_dir(git_dir, Some(&tree))?;
            let index = repo.index()?;
            if index.files(b"").next().is_none() {
                return Ok(None);
            }
            let present = index
                .files(b"")
                .filter(|file| tree.join(OsStr::from_bytes(file.path)).symlink_metadata().is_ok())
                .count();
            if present > most_present {
                most_present = present;
                best = Some(repo);
            }
        }

        if best.is_none() {
            let message = format!("{} has been used with a work tree, which chime cannot find", git_dir.display());
            let hint = format!("name it with `git -C {} config core.worktree DIR`", quote(git_dir));
            return Err(Error::new(Code::GitFailed, message, hint));
        }
        Ok(best)
    }
}

fn folders_in(folder: &Path) -> Result<Vec<PathBuf>> {
    Ok(paths::sorted_children(folder)?.into_iter().filter(|child| !child.is_file() && !child.is_symlink()).collect())
}
