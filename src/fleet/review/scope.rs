//! Measures the work in progress: which commits, files and lines it covers.

use std::{
    collections::{BTreeMap, HashSet},
    ffi::OsStr,
    os::unix::ffi::OsStrExt,
};

use bstr::{BString, ByteSlice};
use schemars::JsonSchema;
use serde::Serialize;

use super::roles::{self, FileRole};
use crate::{
    error::Result,
    fleet::stray_files,
    project::git::{Id, Repo},
    sys::text,
};

const MAX_READ_BYTES: u64 = 4 << 20;

/// The extent of the work in progress.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Scope {
    /// The current branch. Null when HEAD is detached.
    pub branch: Option<String>,
    /// The revision that the work is compared with. Null if there is no such branch.
    pub base: Option<String>,
    /// The number of commits beyond the base.
    pub commits: usize,
    pub staged: usize,
    pub unstaged: usize,
    pub untracked: usize,
    pub conflicted: usize,
    pub files_changed: usize,
    pub lines_added: usize,
    pub lines_removed: usize,
    /// The top-level folders that the work touches, those with the most changed files first. `.` is the root.
    pub areas: Vec<Area>,
    /// The changed files, sorted by path.
    #[serde(skip)]
    pub(super) files: Vec<ChangedFile>,
    /// The paths that do not belong in a commit. They are left out of `files`.
    #[serde(skip)]
    pub(super) stray_paths: Vec<BString>,
    #[serde(skip)]
    pub(super) default_branch: Option<String>,
    /// The commit that the work started from.
    #[serde(skip)]
    pub(super) start_commit: Option<Id>,
}

#[derive(Serialize, JsonSchema)]
pub struct Area {
    pub name: String,
    /// The number of changed files in the folder.
    pub files: usize,
}

pub struct ChangedFile {
    pub path: String,
    pub role: FileRole,
    pub changed_lines: usize,
    pub has_conflict_markers: bool,
    /// Whether this is a Rust file that contains tests.
    pub has_inline_tests: bool,
}

impl Scope {
    /// Measures the uncommitted changes and the commits beyond `base`, which defaults to the default branch.
    pub fn read(repo: &Repo, base: Option<&str>) -> Result<Self> {
        let changes = repo.changes()?;
        let default_branch = repo.default_branch()?.map(|branch| branch.name);
        let base = match (base, &default_branch) {
            _ if repo.is_bare() => None,
            (Some(named), _) => Some(repo.named_base(named)?),
            (None, Some(default)) => repo.default_base(default)?,
            (None, None) => None,
        };
        let head = repo.head().map(|head| head.id);
        let fork_point = base.as_ref().map(|base| base.fork_point);
        let start_commit = fork_point.or(head);

        // Each changed path has its added and removed lines, or `None` if it is untracked and git has no count for it.
        let committed = match (fork_point, head) {
            (Some(fork_point), Some(head)) => repo.changed_paths(fork_point, head)?,
            _ => Vec::new(),
        };
        let uncommitted = changes.tracked.iter().map(|change| &change.path).chain(&changes.conflicted).cloned();
        let mut line_counts: BTreeMap<BString, Option<(usize, usize)>> =
            committed.into_iter().chain(uncommitted).map(|path| (path, Some((0, 0)))).collect();
        if !line_counts.is_empty() {
            for (path, lines) in repo.line_counts(start_commit)?.into_iter().flatten() {
                line_counts.entry(path).and_modify(|count| *count = Some((lines.added, lines.removed)));
            }
        }
        line_counts.extend(repo.shown_untracked_files()?.into_iter().map(|path| (path, None)));

        let stray_paths = [stray_files::changed_secrets(repo)?, stray_files::untracked(repo)?].concat();
        let stray_set: HashSet<&[u8]> = stray_paths.iter().map(|path| path.as_bytes()).collect();
        line_counts.retain(|path, _| !stray_files::path_prefixes(path).any(|prefix| stray_set.contains(prefix)));

        let mut files = Vec::new();
        let mut lines_added = 0;
        let mut lines_removed = 0;
        for (path, count) in line_counts {
            let content = read_text(repo, &path);
            let (added, removed) = count.unwrap_or_else(|| (content.lines().count(), 0));
            lines_added += added;
            lines_removed += removed;

            let path = path.to_str_lossy().into_owned();
            files.push(ChangedFile {
                role: FileRole::from_path(&path),
                changed_lines: added + removed,
                has_conflict_markers: has_conflict_markers(&content),
                has_inline_tests: path.ends_with(".rs") && content.contains("#[test]"),
                path,
            });
        }

        let commits = match (head, fork_point) {
            (Some(head), Some(fork_point)) => repo.count_ahead(head, fork_point)?,
            _ => 0,
        };
        Ok(Self {
            branch: repo.branch().map(ToString::to_string),
            base: base.map(|base| base.name),
            commits,
            staged: changes.staged(),
            unstaged: changes.unstaged(),
            untracked: changes.untracked.len(),
            conflicted: changes.conflicted.len(),
            files_changed: files.len(),
            lines_added,
            lines_removed,
            areas: areas(&files),
            files,
            stray_paths,
            default_branch,
            start_commit,
        })
    }
}

/// Reads a file in the work tree. Returns an empty string if the file is missing, too large or binary.
fn read_text(repo: &Repo, path: &[u8]) -> String {
    let bytes = text::read_regular_file(&repo.root().join(OsStr::from_bytes(path)), MAX_READ_BYTES).unwrap_or_default();
    let content = text::decode(&bytes).text;
    if content.contains('\0') { String::new() } else { content.into_owned() }
}

fn areas(files: &[ChangedFile]) -> Vec<Area> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for file in files {
        *counts.entry(roles::area(&file.path)).or_default() += 1;
    }
    let mut areas: Vec<Area> = counts.into_iter().map(|(name, files)| Area { name: name.to_owned(), files }).collect();
    areas.sort_by_key(|area| std::cmp::Reverse(area.files));
    areas
}

/// Returns whether all three conflict markers appear, in order. A row of `=` alone may just underline a heading.
fn has_conflict_markers(content: &str) -> bool {
    let mut lines = content.lines();
    ["<<<<<<<", "=======", ">>>>>>>"].iter().all(|marker| {
        lines.any(|line| line.strip_prefix(marker).is_some_and(|rest| rest.is_empty() || rest.starts_with(' ')))
    })
}
