//! Locates a repository's git folders, and reads the simple files in them without running git.

use std::{
    ffi::OsStr,
    os::unix::{ffi::OsStrExt, fs::MetadataExt},
    path::{Path, PathBuf},
};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Id;
use crate::sys::{clock::Time, paths, text, words::display_as_json};

/// A git operation that is paused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Operation {
    Merge,
    Rebase,
    Am,
    CherryPick,
    Revert,
    Bisect,
}
display_as_json!(Operation);

/// Returns whether `folder` is the root of a work tree or a bare repository, even a damaged one.
pub fn is_repository(folder: &Path) -> bool {
    has_dot_git(folder) || is_git_dir(folder)
}

fn has_dot_git(folder: &Path) -> bool {
    folder.join(".git").symlink_metadata().is_ok()
}

fn is_git_dir(folder: &Path) -> bool {
    folder.join("HEAD").is_file() && folder.join("objects").is_dir() && folder.join("refs").is_dir()
}

/// Returns the root of the nearest repository at or above `folder`.
pub fn enclosing_root(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|ancestor| !ancestor.ends_with(".git") && is_repository(ancestor))
}

/// Returns the repository that `root` belongs to, if `root` is a linked worktree.
pub fn main_repository(root: &Path) -> Option<PathBuf> {
    Layout::of(root).main_repository().map(Path::to_owned)
}

/// Returns the linked worktrees of the repository at `root` that are inside `root`.
pub fn worktrees_inside(root: &Path) -> Vec<PathBuf> {
    let mut worktrees = Layout::of(root).linked_worktrees();
    worktrees.retain(|path| path.starts_with(root) && path != root);
    worktrees
}

/// Returns the git folder of the work tree at `root`, followed by the folder that it shares with other work trees,
/// which may be the same. Returns nothing if `root` is not a work tree.
pub fn git_dirs(root: &Path) -> Vec<PathBuf> {
    let Layout { git_dir, common_dir } = Layout::of(root);
    [git_dir, common_dir]
        .iter()
        .filter(|folder| *folder != root)
        .map(|folder| paths::canonical_or_same(folder))
        .collect()
}

/// The locations of a work tree's git folders.
pub struct Layout {
    /// The folder for what belongs to this work tree: `HEAD`, the index, a paused merge.
    pub git_dir: PathBuf,
    /// The folder for what all of the repository's work trees share.
    pub common_dir: PathBuf,
}

impl Layout {
    pub fn of(root: &Path) -> Self {
        let dot_git = root.join(".git");
        let git_dir = if dot_git.is_dir() {
            dot_git
        } else {
            read_path_file(&dot_git, b"gitdir: ").unwrap_or_else(|| root.to_owned())
        };
        let common_dir = read_path_file(&git_dir.join("commondir"), b"").unwrap_or_else(|| git_dir.clone());
        Self { git_dir, common_dir }
    }

    /// Returns the repository that this work tree belongs to, if it is a linked worktree.
    pub fn main_repository(&self) -> Option<&Path> {
        if self.git_dir == self.common_dir {
            return None;
        }
        match self.common_dir.parent() {
            Some(work_tree) if self.common_dir.ends_with(".git") => Some(work_tree),
            _ => Some(&self.common_dir),
        }
    }

    /// Returns the linked worktrees that still exist, sorted by path.
    pub fn linked_worktrees(&self) -> Vec<PathBuf> {
        let records = self.common_dir.join("worktrees").read_dir().into_iter().flatten().flatten();
        let mut roots: Vec<PathBuf> = records
            .filter_map(|record| Some(read_path_file(&record.path().join("gitdir"), b"")?.parent()?.to_owned()))
            .filter(|root| has_dot_git(root))
            .collect();
        roots.sort();
        roots
    }

    /// Returns the paused operation, if there is one. `has_ref` looks up the markers that a reftable repository stores
    /// as references instead of files.
    pub fn operation(&self, has_ref: impl Fn(&str) -> bool) -> Option<Operation> {
        let has_file = |name: &str| self.git_dir.join(name).exists();
        let is_reftable = has_file("reftable");
        let has_marker = |name| if is_reftable { has_ref(name) } else { has_file(name) };
        Some(if has_file("rebase-apply") {
            if has_file("rebase-apply/applying") { Operation::Am } else { Operation::Rebase }
        } else if has_file("rebase-merge") {
            Operation::Rebase
        } else if has_file("MERGE_HEAD") {
            Operation::Merge
        } else if has_marker("CHERRY_PICK_HEAD") {
            Operation::CherryPick
        } else if has_marker("REVERT_HEAD") {
            Operation::Revert
        } else if let Ok(todo) = read_git_file(&self.git_dir.join("sequencer/todo")) {
            if todo.starts_with(b"revert") { Operation::Revert } else { Operation::CherryPick }
        } else if has_file("BISECT_LOG") {
            Operation::Bisect
        } else {
            return None;
        })
    }

    /// Returns the time of the last fetch. A failed fetch leaves `FETCH_HEAD` empty, and does not count.
    pub fn last_fetch(&self) -> Option<Time> {
        [&self.git_dir, &self.common_dir]
            .into_iter()
            .filter_map(|folder| folder.join("FETCH_HEAD").metadata().ok())
            .filter(|file| file.len() > 0)
            .map(|file| Time::from_unix(file.mtime()))
            .max()
    }

    /// Returns the time of the clone, or of the last change to the `HEAD` of `remote`.
    pub fn cloned_at(&self, remote: &[u8]) -> Option<Time> {
        let head = self.common_dir.join("refs/remotes").join(OsStr::from_bytes(remote)).join("HEAD");
        head.metadata().ok().map(|file| Time::from_unix(file.mtime()))
    }

    /// Returns the branches that any work tree is rebasing or bisecting. Its `HEAD` is detached meanwhile.
    pub fn branches_in_operation(&self) -> Vec<Vec<u8>> {
        let git_dirs = paths::readable_children(&self.common_dir.join("worktrees")).chain([self.common_dir.clone()]);
        let markers = ["rebase-merge/head-name", "rebase-apply/head-name", "BISECT_START"];
        let files = git_dirs.flat_map(|git_dir| markers.map(|marker| git_dir.join(marker)));
        let branch_in =
            |content: Vec<u8>| content.strip_prefix(b"refs/heads/").unwrap_or(&content).trim_ascii().to_vec();
        files.filter_map(|file| read_git_file(&file).ok()).map(branch_in).collect()
    }

    /// Returns the commits at which a shallow clone's history is cut off.
    pub fn shallow_boundary(&self) -> Vec<Id> {
        let lines = read_git_file(&self.common_dir.join("shallow")).unwrap_or_default();
        lines.split(|byte| *byte == b'\n').filter_map(|line| Id::from_hex(line).ok()).collect()
    }
}

pub(super) fn read_git_file(path: &Path) -> std::io::Result<Vec<u8>> {
    text::read_regular_file(path, text::MAX_FILE_BYTES)
}

/// Reads the path that a file such as `.git` or `commondir` holds after `prefix`, and makes it absolute.
pub(super) fn read_path_file(file: &Path, prefix: &[u8]) -> Option<PathBuf> {
    let content = read_git_file(file).ok()?;
    let target = OsStr::from_bytes(content.strip_prefix(prefix)?.trim_ascii_end());
    Some(paths::canonical_or_same(&file.parent()?.join(target)))
}
