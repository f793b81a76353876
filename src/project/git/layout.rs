//! Where a repository keeps its files, and what those files say without asking git.

use std::{
    ffi::OsStr,
    os::unix::{ffi::OsStrExt, fs::MetadataExt},
    path::{Path, PathBuf},
};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Id;
use crate::sys::{clock::Time, paths, text, words::display_as_json};

/// A git command that is paused.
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

/// Whether `folder` is a work tree's root or a bare repository, be it sound or damaged.
pub fn is_repository(folder: &Path) -> bool {
    has_dot_git(folder) || is_git_dir(folder)
}

fn has_dot_git(folder: &Path) -> bool {
    folder.join(".git").symlink_metadata().is_ok()
}

fn is_git_dir(folder: &Path) -> bool {
    folder.join("HEAD").is_file() && folder.join("objects").is_dir() && folder.join("refs").is_dir()
}

/// The root of the nearest repository at or above `folder`.
pub fn enclosing_root(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|above| !above.ends_with(".git") && is_repository(above))
}

/// If `root` is a linked worktree, the repository that it belongs to.
pub fn main_repository(root: &Path) -> Option<PathBuf> {
    Layout::of(root).main_repository().map(Path::to_owned)
}

/// The linked worktrees of the repository at `root` that lie inside it.
pub fn worktrees_inside(root: &Path) -> Vec<PathBuf> {
    let mut worktrees = Layout::of(root).linked_worktrees();
    worktrees.retain(|path| path.starts_with(root) && path != root);
    worktrees
}

/// The git folder of the work tree at `root`, and then the one that it shares. None if it is no work tree.
pub fn folders(root: &Path) -> Vec<PathBuf> {
    let Layout { git_dir, common_dir } = Layout::of(root);
    [git_dir, common_dir]
        .iter()
        .filter(|folder| *folder != root)
        .map(|folder| paths::canonical_or_same(folder))
        .collect()
}

pub struct Layout {
    /// Holds what belongs to this work tree: `HEAD`, the index, a paused merge.
    pub git_dir: PathBuf,
    /// Holds what all of a repository's work trees share.
    pub common_dir: PathBuf,
}

impl Layout {
    pub fn of(root: &Path) -> Self {
        let dot_git = root.join(".git");
        let git_dir =
            if dot_git.is_dir() { dot_git } else { pointer(&dot_git, b"gitdir: ").unwrap_or_else(|| root.to_owned()) };
        let common_dir = pointer(&git_dir.join("commondir"), b"").unwrap_or_else(|| git_dir.clone());
        Self { git_dir, common_dir }
    }

    /// For a linked worktree, the repository that it belongs to.
    pub fn main_repository(&self) -> Option<&Path> {
        let common = self.common_dir.as_path();
        let main = common.parent().filter(|_| common.ends_with(".git")).unwrap_or(common);
        (self.git_dir != self.common_dir).then_some(main)
    }

    /// The linked worktrees that still exist.
    pub fn linked_worktrees(&self) -> Vec<PathBuf> {
        let records = self.common_dir.join("worktrees").read_dir().into_iter().flatten().flatten();
        let mut roots: Vec<PathBuf> = records
            .filter_map(|record| Some(pointer(&record.path().join("gitdir"), b"")?.parent()?.to_owned()))
            .filter(|root| has_dot_git(root))
            .collect();
        roots.sort();
        roots
    }

    /// `has_ref` answers for the markers that a reftable keeps as references instead of files.
    pub fn operation(&self, has_ref: impl Fn(&str) -> bool) -> Option<Operation> {
        let has = |name: &str| self.git_dir.join(name).exists();
        let is_reftable = has("reftable");
        let marked = |name| if is_reftable { has_ref(name) } else { has(name) };
        Some(if has("rebase-apply") {
            if has("rebase-apply/applying") { Operation::Am } else { Operation::Rebase }
        } else if has("rebase-merge") {
            Operation::Rebase
        } else if has("MERGE_HEAD") {
            Operation::Merge
        } else if marked("CHERRY_PICK_HEAD") {
            Operation::CherryPick
        } else if marked("REVERT_HEAD") {
            Operation::Revert
        } else if let Ok(todo) = small_file(&self.git_dir.join("sequencer/todo")) {
            if todo.starts_with(b"revert") { Operation::Revert } else { Operation::CherryPick }
        } else if has("BISECT_LOG") {
            Operation::Bisect
        } else {
            return None;
        })
    }

    /// A fetch that fails leaves `FETCH_HEAD` empty, and does not count.
    pub fn last_fetch(&self) -> Option<Time> {
        [&self.git_dir, &self.common_dir]
            .into_iter()
            .filter_map(|folder| folder.join("FETCH_HEAD").metadata().ok())
            .filter(|file| file.len() > 0)
            .map(|file| Time::from_unix(file.mtime()))
            .max()
    }

    /// The commits at which a shallow clone's history is cut off.
    pub fn shallow_edge(&self) -> Vec<Id> {
        let lines = small_file(&self.common_dir.join("shallow")).unwrap_or_default();
        lines.split(|byte| *byte == b'\n').filter_map(|line| Id::from_hex(line).ok()).collect()
    }
}

pub(super) fn small_file(path: &Path) -> std::io::Result<Vec<u8>> {
    text::read_regular(path, text::MAX_FILE_BYTES)
}

/// The path that a file such as `.git` or `commondir` holds after `prefix`.
pub(super) fn pointer(file: &Path, prefix: &[u8]) -> Option<PathBuf> {
    let content = small_file(file).ok()?;
    let target = OsStr::from_bytes(content.strip_prefix(prefix)?.trim_ascii_end());
    Some(paths::canonical_or_same(&file.parent()?.join(target)))
}
