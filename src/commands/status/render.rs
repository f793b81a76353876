//! Prints the report of `chime status` as text, and decides its exit code.

use std::collections::HashMap;

use super::report::{Coverage, ProjectStatus, Report};
use crate::{
    capability::{Line, Page, Render, Styled, Verdict},
    fleet::rows::{self, Row},
    project::git::GitState,
    sys::{
        clock::{format_age, format_short_age},
        words::{abbreviated_list, count},
    },
};

const MAX_SHOWN_PATHS: usize = 20;

impl Render for Report {
    fn verdict(&self) -> Verdict {
        // With --at-risk, only the projects that are at risk have rows.
        let if_complete = match self.coverage {
            Some(_) => rows::pass_or_fail(self.examined, self.projects.is_empty()),
            None => Verdict::Yes,
        };
        rows::verdict(&self.projects, if_complete)
    }

    fn text(&self, page: &mut Page) {
        let statuses: Vec<_> = rows::successful(&self.projects).collect();
        if self.examined == 0 {
            rows::show_no_projects(page);
        } else if self.coverage.is_some() {
            for (row, status) in &statuses {
                show_risks(page, row, status);
            }
        } else if self.examined == 1
            && let [(row, status)] = statuses.as_slice()
        {
            show_details(page, row, status);
        } else {
            show_table(page, statuses.clone());
        }

        rows::show_errors(page, &self.projects);
        let heading = "Not registered, and so not examined; `chime projects scan --save` adds them:";
        show_paths(page, heading, &self.unregistered);
        if self.examined == 0 {
            return;
        }

        let total = count(self.examined, "project");
        let unread = match self.projects.len() - statuses.len() {
            0 => String::new(),
            error_count => format!(", {error_count} not read"),
        };
        if let Some(coverage) = &self.coverage {
            self.show_coverage(page, coverage, &format!("{total}: {} at risk{unread}", statuses.len()));
        } else if self.examined > 1 || (self.is_attention_only && self.projects.is_empty()) {
            let attention_count = statuses.iter().filter(|(_, status)| status.needs_attention).count();
            let verb = if attention_count == 1 { "needs" } else { "need" };
            page.gap();
            page.line(format!("{total}: {attention_count} {verb} attention{unread}").faint());
        }
    }
}

impl Report {
    /// Ends an `--at-risk` report with what was left out, the `summary` line, and what was searched.
    fn show_coverage(&self, page: &mut Page, coverage: &Coverage, summary: &str) {
        show_paths(page, "In no project, and so not examined:", &coverage.not_examined);
        if !coverage.ignored_files_examined {
            let heading = "Ignored files, which no remote has; --ignored counts them as at risk:";
            show_paths(page, heading, &coverage.ignored_files);
        }

        page.gap();
        page.line(summary.strong());
        let searched: Vec<String> = coverage.looked_in.iter().map(|path| page.path(path)).collect();
        page.paragraph(&format!("Looked in {}.", searched.join(", ")));
        if self.skips_hidden_folders {
            page.paragraph("The hidden folders in your home folder were not searched whole; --root ~ does that.");
        }
    }
}

fn show_paths(page: &mut Page, heading: &str, paths: &[String]) {
    if paths.is_empty() {
        return;
    }
    page.gap();
    page.paragraph(heading);
    for path in paths.iter().take(MAX_SHOWN_PATHS) {
        page.line(format!("  {}", page.path(path)));
    }
    if paths.len() > MAX_SHOWN_PATHS {
        page.line(format!("  and {} more, which --json lists", paths.len() - MAX_SHOWN_PATHS).faint());
    }
}

/// Prints one line for each project. A linked worktree comes right after its main repository, if that is listed.
fn show_table(page: &mut Page, mut rows: Vec<(&Row<ProjectStatus>, &ProjectStatus)>) {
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

    let age_cell = |seconds: Option<i64>| seconds.map_or("-".to_owned(), format_short_age).faint();
    let cells = rows.iter().map(|(row, status)| {
        let git = status.git.as_ref();
        let last_commit = git.and_then(|git| git.last_commit.as_ref());
        [
            if main_repo_position(row).is_some() { "└ ".faint() + row.label() } else { row.label().strong() },
            status.version.as_deref().unwrap_or("-").plain(),
            git.map_or("-".to_owned(), branch_label).plain(),
            state_summary(git),
            age_cell(last_commit.map(|commit| commit.age_seconds)),
            age_cell(git.and_then(|git| git.last_fetch_age_seconds)),
        ]
    });
    page.table(["PROJECT", "VERSION", "BRANCH", "STATE", "COMMIT", "FETCH"], cells);
}

/// Prints a single project, one field to a line.
fn show_details(page: &mut Page, row: &Row<ProjectStatus>, status: &ProjectStatus) {
    page.line(row.label().strong() + "  " + row.display_path(&row.path, page).faint());

    let git = status.git.as_ref();
    let version = match (&status.version, &status.version_source) {
        (Some(number), Some(source)) => Some(format!("{number} ({source})")),
        _ => None,
    };
    let branch = git.map(|git| match &git.upstream {
        Some(upstream) => format!("{}, following {upstream}", branch_label(git)),
        None => branch_label(git),
    });
    let commit = git.and_then(|git| git.last_commit.as_ref()).map(|commit| {
        format!("{} {} ({}, {})", short_id(&commit.id), commit.subject, commit.author, format_age(commit.age_seconds))
    });
    let fetched = git
        .filter(|git| !git.remotes.is_empty())
        .map(|git| git.last_fetch_age_seconds.map_or("never".to_owned(), format_age));
    let main_repo = git.and_then(|git| git.worktree_of.as_ref()).map(|path| row.display_path(path, page));

    page.fields([
        ("version", version),
        ("branch", branch),
        ("state", Some(state_summary(git).into_plain())),
        ("commit", commit),
        ("fetched", fetched),
        ("worktree of", main_repo),
    ]);
}

fn show_risks(page: &mut Page, row: &Row<ProjectStatus>, status: &ProjectStatus) {
    page.line(row.label().strong() + "  " + row.display_path(&row.path, page).faint());
    for risk in status.at_risk.iter().flatten() {
        let location = match &risk.within {
            Some(path) => format!("in {}: ", row.display_path(path, page)),
            None => String::new(),
        };
        page.item("  - ".warn(), &format!("{location}{}", risk.detail));
    }
}

/// Abbreviates a commit id. An id from a peer may be any text, so this must not assume seven ASCII digits.
fn short_id(id: &str) -> &str {
    id.get(..7).unwrap_or(id)
}

fn branch_label(git: &GitState) -> String {
    match &git.branch {
        Some(branch) => branch.clone(),
        None => format!("detached {}", git.head.as_deref().map_or("?", short_id)),
    }
}

/// Describes a repository in a few words, such as "clean, 2 ahead".
fn state_summary(git: Option<&GitState>) -> Line {
    let Some(git) = git else { return "not under git".bad() };
    if git.bare {
        return "bare".faint();
    }

    let mut parts = Vec::new();
    if let Some(operation) = git.operation {
        parts.push(format!("{operation} in progress").bad());
    }
    parts.push(if git.dirty { git.changes_summary().warn() } else { "clean".good() });
    if git.head.is_none() {
        parts.push("no commits yet".faint());
    }
    if let Some(ahead @ 1..) = git.ahead {
        parts.push(format!("{ahead} ahead").warn());
    }
    if let Some(behind @ 1..) = git.behind {
        parts.push(format!("{behind} behind").warn());
    }
    if git.upstream_gone {
        parts.push("upstream gone".warn());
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
