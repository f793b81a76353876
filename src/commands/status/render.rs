//! Prints the report of `chime status` as text, and decides its exit code.

use super::{
    report::{Coverage, ProjectStatus, Report},
    table::{branch_label, short_id, show_table, state_summary},
};
use crate::{
    capability::{Page, Render, Styled, Verdict},
    error::{Code, Error},
    fleet::rows::{self, Row},
    project::git::BranchDistance,
    sys::{
        clock::format_age,
        words::{abbreviated_list, count},
    },
};

/// The age in seconds from which the report says that the remotes should be asked again.
const STALE_SECONDS: i64 = 3600;
const MAX_SHOWN_PATHS: usize = 20;

impl Render for Report {
    fn verdict(&self) -> Verdict {
        // With --at-risk, only the projects that are at risk have rows.
        let unfetched: Vec<String> = self.failed_fetches().map(|(row, _)| row.label()).collect();
        let if_complete = match self.coverage {
            _ if !unfetched.is_empty() => {
                let message = format!("could not fetch {}", abbreviated_list(&unfetched));
                Verdict::Incomplete(Error::new(
                    Code::Incomplete,
                    message,
                    "`chime fetch NAME` says what to do about it",
                ))
            }
            Some(_) => rows::pass_or_fail(self.examined, self.projects.is_empty()),
            None => Verdict::Yes,
        };
        rows::verdict(&self.projects, if_complete)
    }

    fn text(&self, page: &mut Page) {
        let mut statuses: Vec<_> = rows::successful(&self.projects).collect();
        statuses.retain(|(_, status)| status.at_risk.as_ref().is_none_or(|risks| !risks.is_empty()));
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
        for (row, reason) in self.failed_fetches() {
            page.gap();
            page.item(row.label().strong() + "  " + "not fetched".bad() + "  ", reason);
        }
        let heading = "Not registered, and so not examined; `chime projects scan --save` adds them:";
        show_paths(page, heading, &self.unregistered);
        if self.examined == 0 {
            return;
        }

        let total = count(self.examined, "project");
        let unread = match self.projects.iter().filter(|row| row.error.is_some()).count() {
            0 => String::new(),
            error_count => format!(", {error_count} not read"),
        };
        if let Some(coverage) = &self.coverage {
            self.show_coverage(page, coverage, &format!("{total}: {} at risk{unread}", statuses.len()));
        } else if self.is_dirty_only {
            page.gap();
            let dirty_count = statuses.iter().filter(|(_, status)| status.is_dirty()).count();
            page.line(format!("{total}: {dirty_count} dirty{unread}").faint());
        } else if self.examined > 1 || (self.is_attention_only && self.projects.is_empty()) {
            let attention_count = statuses.iter().filter(|(_, status)| status.needs_attention).count();
            let verb = if attention_count == 1 { "needs" } else { "need" };
            page.gap();
            page.line(format!("{total}: {attention_count} {verb} attention{unread}").faint());
            if let Some(seconds) = self.oldest_fetch_seconds.filter(|seconds| *seconds >= STALE_SECONDS) {
                page.paragraph(&format!(
                    "Some remotes were last asked {}; add --fetch to ask now.",
                    format_age(seconds)
                ));
            }
        }
    }
}

impl Report {
    fn failed_fetches(&self) -> impl Iterator<Item = (&Row<ProjectStatus>, &str)> {
        rows::successful(&self.projects).filter_map(|(row, status)| Some((row, status.fetch_failure()?)))
    }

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
        .map(|git| git.remotes_asked_age_seconds.or(git.last_fetch_age_seconds).map_or("never".to_owned(), format_age));
    let main_repo = git.and_then(|git| git.worktree_of.as_ref()).map(|path| row.display_path(path, page));
    let distance = |other: &BranchDistance| format!("{}: {} ahead, {} behind", other.name, other.ahead, other.behind);
    let default_branch = git.and_then(|git| {
        git.default_branch
            .as_ref()
            .filter(|other| Some(&other.name) != git.upstream.as_ref() && Some(&other.name) != git.branch.as_ref())
    });

    page.fields([
        ("version", version),
        ("branch", branch),
        ("state", Some(state_summary(git).to_plain())),
        ("pushes to", git.and_then(|git| git.push_branch.as_ref()).map(distance)),
        ("default", default_branch.map(distance)),
        ("fork of", git.and_then(|git| git.fork_upstream.as_ref()).map(distance)),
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
