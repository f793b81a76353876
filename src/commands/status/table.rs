//! Prints the table of `chime status`, and describes a repository's state in a few words.

use std::{collections::HashMap, path::Path};

use super::report::ProjectStatus;
use crate::{
    capability::{Line, Page, Styled},
    fleet::rows::Row,
    project::git::GitState,
    sys::{
        clock::format_short_age,
        paths,
        words::{abbreviated_list, count, ellipsize},
    },
};

/// The width to which a branch's name is cut on a terminal, so that one long name does not crowd out other columns.
const MAX_BRANCH_CHARS: usize = 22;

/// Prints one line for each project. A linked worktree comes right after its main repository, if that is listed.
pub fn show_table(page: &mut Page, mut rows: Vec<(&Row<ProjectStatus>, &ProjectStatus)>) {
    let positions: HashMap<(Option<&str>, &str), usize> =
        rows.iter().enumerate().map(|(position, (row, _))| ((row.peer(), row.path.as_str()), position)).collect();
    let main_repo_position = |row: &Row<ProjectStatus>| {
        let main_repo = row.data.as_ref()?.git.as_ref()?.worktree_of.as_deref()?;
        positions.get(&(row.peer(), main_repo)).copied()
    };
    rows.sort_by_key(|(row, _)| {
        let own_position = positions[&(row.peer(), row.path.as_str())];
        let main_position = main_repo_position(row);
        (main_position.unwrap_or(own_position), main_position.is_some())
    });

    let max_branch_chars = if page.is_terminal() { MAX_BRANCH_CHARS } else { usize::MAX };
    let common_folder = common_folder(&rows);
    let age_cell = |seconds: Option<i64>| seconds.map(format_short_age).unwrap_or_default().faint();
    let cells = rows.iter().map(|(row, status)| {
        let git = status.git.as_ref();
        let last_commit = git.and_then(|git| git.last_commit.as_ref());
        let folder = Path::new(&row.path).parent().and_then(|parent| parent.strip_prefix(common_folder).ok());
        [
            if main_repo_position(row).is_some() { "└ ".faint() + row.label() } else { row.label().strong() },
            status.tags.join(",").faint(),
            folder.filter(|_| row.peer().is_none()).map(paths::to_text).unwrap_or_default().faint(),
            status.version.as_deref().unwrap_or_default().plain(),
            ellipsize(&git.map(branch_label).unwrap_or_default(), max_branch_chars).plain(),
            state_summary(git),
            age_cell(last_commit.map(|commit| commit.age_seconds)),
            age_cell(git.and_then(|git| git.remotes_asked_age_seconds.or(git.last_fetch_age_seconds))),
        ]
    });
    let headers = ["PROJECT", "TAGS", "FOLDER", "VERSION", "BRANCH", "STATE", "COMMIT", "FETCH"];
    page.table_with_optional(headers, &["VERSION", "FETCH", "FOLDER", "COMMIT", "TAGS"], cells);
}

/// Returns the deepest folder that holds all of this machine's projects.
fn common_folder<'a>(rows: &[(&'a Row<ProjectStatus>, &ProjectStatus)]) -> &'a Path {
    let parents =
        rows.iter().filter(|(row, _)| row.peer().is_none()).filter_map(|(row, _)| Path::new(&row.path).parent());
    let shared =
        parents.reduce(|shared, next| shared.ancestors().find(|folder| next.starts_with(folder)).unwrap_or(shared));
    shared.unwrap_or(Path::new(""))
}

/// Abbreviates a commit id. An id from a peer may be any text, so this must not assume seven ASCII digits.
pub fn short_id(id: &str) -> &str {
    id.get(..7).unwrap_or(id)
}

pub fn branch_label(git: &GitState) -> String {
    match &git.branch {
        Some(branch) => branch.clone(),
        None => format!("detached {}", git.head.as_deref().map_or("?", short_id)),
    }
}

/// Describes a repository in a few words, such as "1 untracked, 2 ahead". It is "clean" only if nothing needs
/// attention.
pub fn state_summary(git: Option<&GitState>) -> Line {
    let Some(git) = git else { return "not under git".bad() };
    if git.bare {
        return "bare".faint();
    }

    let mut parts = Vec::new();
    if let Some(operation) = git.operation {
        parts.push(format!("{operation} in progress").bad());
    }
    if git.dirty {
        parts.push(git.changes_summary().warn());
    } else if !git.needs_attention() {
        parts.push("clean".good());
    }
    if git.squashed {
        parts.push("merged".good());
    }
    if git.head.is_none() {
        parts.push("no commits yet".faint());
    }
    if let ahead @ 1.. = git.commits_to_push() {
        parts.push(format!("{ahead} ahead").warn());
    }
    if let Some(behind @ 1..) = git.behind {
        parts.push(format!("{behind} behind").warn());
    }
    if git.upstream_gone {
        parts.push("upstream gone".warn());
    }
    for other in git.default_branch.iter().chain(&git.fork_upstream) {
        if other.behind > 0 && Some(&other.name) != git.upstream.as_ref() {
            parts.push(format!("{} behind {}", other.behind, other.name).faint());
        }
    }

    if git.remotes.is_empty() {
        parts.push("no remote".warn());
    } else {
        if git.upstream.is_none() && git.branch.is_some() {
            parts.push("no upstream".faint());
        }
        let unpushed = other_unpushed_branches(git);
        if !unpushed.is_empty() {
            parts.push(format!("unpushed {}", abbreviated_list(&unpushed)).warn());
        }
    }

    if git.stashes > 0 {
        parts.push(count(git.stashes, "stash").warn());
    }
    Line::join(parts, ", ")
}

/// Returns the branches with unpushed commits, except the current one if "N ahead" already counts its commits.
fn other_unpushed_branches(git: &GitState) -> Vec<&str> {
    let is_counted_as_ahead = |branch: &Option<String>| *branch == git.branch && git.ahead.is_some();
    let others = git.unpushed.iter().filter(|unpushed| !is_counted_as_ahead(&unpushed.branch));
    others.map(|unpushed| unpushed.branch.as_deref().unwrap_or("HEAD")).collect()
}
