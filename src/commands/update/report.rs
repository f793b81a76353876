//! Defines the report of `chime fetch` and `chime pull`, and prints it.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Page, Render, Styled, Verdict},
    error::{Error, Result},
    fleet::{
        rows::{self, Row},
        update::{Update, UpdateResult},
    },
    project::git::Repo,
    sys::words::count,
};

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub(super) projects: Vec<Row<ProjectUpdate>>,
    pub(super) dry_run: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct ProjectUpdate {
    #[serde(flatten)]
    update: Update,
    /// The current branch's upstream; null when it has none.
    upstream: Option<String>,
    /// The number of commits that only the upstream has now; null without an upstream to compare with.
    behind: Option<usize>,
    /// The error of a project that failed, which moves to its row.
    #[serde(skip)]
    pub(super) error: Option<Error>,
}

impl ProjectUpdate {
    /// Describes where the attempt to update `repo` has left it.
    pub fn after(attempt: Result<Update>, repo: Option<&Repo>) -> Result<Self> {
        let upstream = match repo {
            Some(repo) if attempt.as_ref().is_ok_and(|update| update.result == UpdateResult::Updated) => {
                repo.reopen()?.upstream()?
            }
            Some(repo) => repo.upstream()?,
            None => None,
        };
        let behind = upstream.as_ref().and_then(|upstream| upstream.distance).map(|distance| distance.behind);
        let upstream = upstream.map(|upstream| upstream.name);
        Ok(match attempt {
            Ok(update) => Self { update, upstream, behind, error: None },
            Err(error) => Self { upstream, behind, ..Self::failed(&error) },
        })
    }

    pub fn failed(error: &Error) -> Self {
        let update = Update::new(UpdateResult::Failed, &error.message);
        Self { update, upstream: None, behind: None, error: Some(error.clone()) }
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        rows::job_verdict(&self.projects)
    }

    fn text(&self, page: &mut Page) {
        if self.projects.is_empty() {
            return;
        }
        let changed =
            rows::successful(&self.projects).filter(|(_, data)| data.update.result != UpdateResult::Unchanged);
        let cells = changed.map(|(row, ProjectUpdate { update, .. })| {
            let result = update.result.to_string();
            let result = if update.result == UpdateResult::Updated { result.good() } else { result.warn() };
            [row.name.strong(), result, update.reason.as_deref().unwrap_or_default().plain()]
        });
        page.table(["PROJECT", "RESULT", ""], cells);
        rows::show_errors(page, &self.projects);

        let results = [UpdateResult::Updated, UpdateResult::Unchanged, UpdateResult::Skipped, UpdateResult::Failed];
        let totals = results.iter().filter_map(|result| {
            let all = self.projects.iter().filter_map(|row| row.data.as_ref());
            let total = all.filter(|data| data.update.result == *result).count();
            (total > 0).then(|| format!("{total} {result}"))
        });
        page.gap();
        let dry_run = if self.dry_run { "; a dry run, as of the last fetch" } else { "" };
        let totals = totals.collect::<Vec<_>>().join(", ");
        page.line(format!("{}: {totals}{dry_run}", count(self.projects.len(), "project")).faint());

        let behind = self.projects.iter().filter_map(|row| {
            let commits = row.data.as_ref()?.behind.filter(|behind| *behind > 0)?;
            Some(format!("{} ({commits})", row.name))
        });
        let behind: Vec<String> = behind.collect();
        if !behind.is_empty() {
            page.item("Behind: ".warn(), &behind.join(", "));
        }
    }
}
