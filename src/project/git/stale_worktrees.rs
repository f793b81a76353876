//! What a repository keeps besides its own work tree: git folders whose work trees are gone, and a work tree elsewhere.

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

/// Where a paused rebase or merge keeps what `--autostash` put aside. No reference under `refs/` holds it.
const AUTOSTASHES: [&str; 3] = ["rebase-merge/autostash", "rebase-apply/autostash", "MERGE_AUTOSTASH"];

impl Repo<'_> {
    /// The git folders of submodules that were removed or deinitialised.
    pub fn absent_submodules(&self) -> Result<Vec<Self>> {
        let present: Vec<PathBuf> =
            self.submodules()?.iter().map(|path| Layout::of(&self.root().join(path)).git_dir).collect();
        let mut absent = Vec::new();
        // A submodule's name may have slashes, which become folders.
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

    /// The git folders of linked worktrees whose folders are missing. One that cannot be read is an error.
    pub fn absent_worktrees(&self) -> Result<Vec<Self>> {
        let mut absent = Vec::new();
        for git_dir in folders_in(&self.layout.common_dir.join("worktrees"))? {
            let is_present = layout::pointer(&git_dir.join("gitdir"), b"").map(|dot_git| paths::exists(&dot_git));
            if paths::exists(&git_dir.join("HEAD"))? && is_present.transpose()? != Some(true) {
                absent.push(self.open_git_dir(&git_dir, None)?);
            }
        }
        Ok(absent)
    }

    /// The folders of submodules that are not checked out and still hold files, which `git status` does not show.
    pub fn filled_submodule_folders(&self) -> Result<Vec<String>> {
        let mut filled = Vec::new();
        for link in self.index()?.files(b"").filter(|file| file.is_submodule()) {
            let folder = self.root().join(OsStr::from_bytes(link.path));
            if folder.is_dir() && !layout::is_repository(&folder) && !paths::list(&folder)?.is_empty() {
                filled.push(link.path.to_string());
            }
        }
        Ok(filled)
    }

    pub fn has_autostash(&self) -> bool {
        AUTOSTASHES.iter().any(|name| self.layout.git_dir.join(name).exists())
    }

    /// For a git folder without a work tree: whether its index holds a change.
    pub fn has_staged_changes(&self) -> Result<bool> {
        if !self.layout.git_dir.join("index").exists() {
            return Ok(false);
        }
        let base = self.head().map_or_else(|| super::Id::empty_tree(self.config.hash_kind()), |head| head.id);
        Ok(self.program.query(&["diff-index", "--cached", "--quiet", &base.to_string(), "--"])?.is_none())
    }

    /// The repository with the work tree that it has elsewhere, as dotfiles do in the home folder.
    pub fn with_outside_work_tree(&self) -> Result<Option<Self>> {
        let git_dir = &self.layout.git_dir;
        let declared = self.config.get("core.worktree").filter(|_| !self.is_linked_worktree());
        if let Some(tree) = declared.map(|tree| paths::canonical_or_same(&git_dir.join(OsStr::from_bytes(tree)))) {
            return (tree != self.root()).then(|| self.open_git_dir(git_dir, Some(&tree))).transpose();
        }
        if !self.is_bare() || !git_dir.join("index").exists() {
            return Ok(None);
        }
        // An alias gives the work tree with each command, so the index is the only sign of where it is.
        let mut best = None;
        for tree in [env::home().map(|home| paths::canonical_or_same(&home)), git_dir.parent().map(Path::to_owned)]
            .into_iter()
            .flatten()
        {
            let repo = self.open_git_dir(git_dir, Some(&tree))?;
            let files = || repo.index().map(|index| index.files(b""));
            if files()?.next().is_none() {
                return Ok(None);
            }
            let there =
                files()?.filter(|file| tree.join(OsStr::from_bytes(file.path)).symlink_metadata().is_ok()).count();
            if there > best.as_ref().map_or(0, |(most, _)| *most) {
                best = Some((there, repo));
            }
        }
        let unknown = || {
            let message = format!("{} has been used with a work tree, which chime cannot find", git_dir.display());
            Error::new(
                Code::GitFailed,
                message,
                format!("name it with `git -C {} config core.worktree DIR`", quote(git_dir)),
            )
        };
        best.map(|(_, repo)| Some(repo)).ok_or_else(unknown)
    }
}

fn folders_in(folder: &Path) -> Result<Vec<PathBuf>> {
    Ok(paths::list(folder)?.into_iter().filter(|child| !child.is_file() && !child.is_symlink()).collect())
}
