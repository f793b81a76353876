//! How far the work in progress reaches.

use std::{
    collections::{BTreeMap, HashSet},
    ffi::OsStr,
    os::unix::ffi::OsStrExt,
};

use bstr::{BString, ByteSlice};
use schemars::JsonSchema;
use serde::Serialize;

use super::roles::{self, Role};
use crate::{
    error::Result,
    fleet::stray_files,
    project::git::{Id, Repo},
    sys::text,
};

const MAX_READ_BYTES: u64 = 4 << 20;

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Scope {
    /// Null when HEAD is detached.
    pub branch: Option<String>,
    /// What the work is compared with; null if there is no such branch.
    pub base: Option<String>,
    /// The commits beyond the base.
    pub commits: usize,
    pub staged: usize,
    pub unstaged: usize,
    pub untracked: usize,
    pub conflicted: usize,
    pub files_changed: usize,
    pub lines_added: usize,
    pub lines_removed: usize,
    /// The top folders that are touched, busiest first. `.` is the root.
    pub areas: Vec<Area>,
    #[serde(skip)]
    pub(super) files: Vec<File>,
    /// What does not belong in a commit, and is not among `files`.
    #[serde(skip)]
    pub(super) strays: Vec<BString>,
    #[serde(skip)]
    pub(super) default_branch: Option<String>,
    /// The commit that the work started from.
    #[serde(skip)]
    pub(super) since: Option<Id>,
}

#[derive(Serialize, JsonSchema)]
pub struct Area {
    pub name: String,
    pub files: usize,
}

pub struct File {
    pub path: String,
    pub role: Role,
    pub changed_lines: usize,
    pub has_conflict_markers: bool,
    /// It has tests of its own inside, as Rust files do.
    pub has_tests: bool,
}

impl Scope {
    pub fn read(repo: &Repo, base: Option<&str>) -> Result<Self> {
        let changes = repo.changes()?;
        let default_branch = repo.default_branch()?;
        let base = match (base, &default_branch) {
            _ if repo.is_bare() => None,
            (Some(named), _) => Some(repo.named_base(named)?),
            (None, Some(default)) => repo.default_base(default)?,
            (None, None) => None,
        };
        let head = repo.head().map(|head| head.id);
        let fork_point = base.as_ref().map(|base| base.fork_point);
        let since = fork_point.or(head);

        let committed =
            fork_point.zip(head).map(|(from, to)| repo.changed_paths(from, to)).transpose()?.unwrap_or_default();
        let uncommitted = changes.tracked.iter().map(|change| &change.path).chain(&changes.conflicted).cloned();
        let mut counts: BTreeMap<BString, Option<(usize, usize)>> =
            committed.into_iter().chain(uncommitted).map(|path| (path, Some((0, 0)))).collect();
        let counted = if counts.is_empty() { None } else { repo.line_counts(since)? };
        for (path, lines) in counted.into_iter().flatten() {
            counts.entry(path).and_modify(|count| *count = Some((lines.added, lines.removed)));
        }
        counts.extend(repo.shown_untracked_files()?.into_iter().map(|path| (path, None)));

        let strays = [stray_files::changed_secrets(repo)?, stray_files::untracked(repo)?].concat();
        let stray_paths: HashSet<&[u8]> = strays.iter().map(|path| path.as_bytes()).collect();
        counts.retain(|path, _| {
            !path.find_iter("/").chain([path.len()]).any(|end| stray_paths.contains(&path[..end].as_bytes()))
        });

        let (mut files, mut lines_added, mut lines_removed) = (Vec::new(), 0, 0);
        for (path, count) in counts {
            let content =
                text::read_regular(&repo.root().join(OsStr::from_bytes(&path)), MAX_READ_BYTES).unwrap_or_default();
            let content = Some(text::decode(&content).text).filter(|text| !text.contains('\0')).unwrap_or_default();
            let (added, removed) = count.unwrap_or_else(|| (content.lines().count(), 0));
            (lines_added, lines_removed) = (lines_added + added, lines_removed + removed);
            let path = path.to_str_lossy().into_owned();
            files.push(File {
                role: Role::of(&path),
                changed_lines: added + removed,
                has_conflict_markers: has_conflict_markers(&content),
                has_tests: path.ends_with(".rs") && content.contains("#[test]"),
                path,
            });
        }
        Ok(Self {
            branch: repo.branch().map(ToString::to_string),
            base: base.map(|base| base.name),
            commits: head.zip(fork_point).map_or(Ok(0), |(head, fork_point)| repo.count_beyond(head, fork_point))?,
            staged: changes.staged(),
            unstaged: changes.unstaged(),
            untracked: changes.untracked.len(),
            conflicted: changes.conflicted.len(),
            files_changed: files.len(),
            lines_added,
            lines_removed,
            areas: areas(&files),
            files,
            strays,
            default_branch,
            since,
        })
    }
}

fn areas(files: &[File]) -> Vec<Area> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    files.iter().for_each(|file| *counts.entry(roles::area(&file.path)).or_default() += 1);
    let mut areas: Vec<Area> = counts.into_iter().map(|(name, files)| Area { name: name.to_owned(), files }).collect();
    areas.sort_by_key(|area| std::cmp::Reverse(area.files));
    areas
}

/// All three, in order: a row of `=` alone underlines a heading.
fn has_conflict_markers(content: &str) -> bool {
    let mut lines = content.lines();
    ["<<<<<<<", "=======", ">>>>>>>"].iter().all(|marker| {
        lines.any(|line| line.strip_prefix(marker).is_some_and(|rest| rest.is_empty() || rest.starts_with(' ')))
    })
}
