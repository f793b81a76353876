//! `chime projects clone`: clones the registered projects whose folders are missing.

use std::{collections::HashSet, path::PathBuf, time::Duration};

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy, Verdict},
    error::Result,
    fleet::{
        rows::{self, Row},
        selection::{self, JobsArg},
        update::clone::{CloneOutcome, CloneResult, Cloner, target_folder},
    },
    project::{Project, Registry, SelectionRequest},
    sys::{clock::parse_duration, words::count},
};

const DEFAULT_JOBS: usize = 8;

/// Clone the registered projects that are missing, each remote under its name
///
/// Copy ~/.chime/projects.json to a new machine, and run this there. Nothing is overwritten, a worktree is not cloned,
/// and git never prompts. Exits 3 if any clone fails.
#[derive(clap::Args)]
pub struct CloneProjects {
    /// Registry names, or patterns such as 'api-*' [default: all]
    names: Vec<PathBuf>,

    /// Clone every registered project, which is the default
    #[arg(long)]
    all: bool,

    /// Only projects with this tag; repeatable
    #[arg(long)]
    tag: Vec<String>,

    /// Give up on a project after this long
    #[arg(long, value_name = "TIME", value_parser = parse_duration, default_value = "1h")]
    timeout: Duration,

    /// Show what would be cloned
    #[arg(long)]
    dry_run: bool,

    #[command(flatten)]
    jobs: JobsArg,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    projects: Vec<Row<CloneOutcome>>,
    dry_run: bool,
}

impl Capability for CloneProjects {
    const NAME: &'static str = "projects clone";
    const EFFECT: Effect = Effect::Edit;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Set up a new laptop", "chime projects clone"), ("Clone one group", "chime projects clone --tag work")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let mut pending = self.select(cx)?;
        let cloner = Cloner::new(self.timeout, self.dry_run, cx.cancel);
        let mut projects = Vec::new();
        // A project inside another waits for that one, whose folder would otherwise exist and so not be cloned.
        while !pending.is_empty() {
            let targets: HashSet<PathBuf> = pending.iter().map(target_folder).collect();
            let is_outermost =
                |project: &Project| !target_folder(project).ancestors().skip(1).any(|folder| targets.contains(folder));
            let outermost: Vec<Project>;
            (outermost, pending) = pending.into_iter().partition(is_outermost);
            projects.extend(rows::visit(&outermost, self.jobs.or(DEFAULT_JOBS), cx, |project| {
                cloner.clone_project(project)
            })?);
        }
        rows::fill_failed(&mut projects, |error| CloneOutcome::new(CloneResult::Failed, &error.message));
        Ok(Report { projects, dry_run: self.dry_run })
    }
}

impl CloneProjects {
    fn select(&self, cx: &Context) -> Result<Vec<Project>> {
        // With an empty registry, `--all` would search the disk instead.
        if self.names.is_empty() && Registry::read(cx.settings)?.projects.is_empty() {
            return Ok(Vec::new());
        }
        let request = SelectionRequest {
            names: &self.names,
            allows_patterns: true,
            all: self.all || self.names.is_empty(),
            tags: &self.tag,
            ..SelectionRequest::default()
        };
        Ok(selection::select(&request, cx)?.projects)
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        if self.projects.is_empty() {
            return rows::nothing_to_check(
                "the registry is empty",
                "copy ~/.chime/projects.json from your other machine",
            );
        }
        rows::job_verdict(&self.projects)
    }

    fn text(&self, page: &mut Page) {
        if self.projects.is_empty() {
            return;
        }
        let with_result = |result| rows::successful(&self.projects).filter(move |(_, clone)| clone.result == result);
        let cells = with_result(CloneResult::Cloned).chain(with_result(CloneResult::Skipped)).map(|(row, clone)| {
            let result = clone.result.to_string();
            let result = if clone.result == CloneResult::Cloned { result.good() } else { result.warn() };
            [row.name.strong(), result, clone.reason.clone().unwrap_or_else(|| page.path(&row.path)).plain()]
        });
        let cells: Vec<_> = cells.collect();
        page.table(["PROJECT", "RESULT", ""], cells);
        rows::show_errors(page, &self.projects);

        let [cloned, unchanged] =
            [CloneResult::Cloned, CloneResult::Unchanged].map(|result| with_result(result).count());
        page.gap();
        page.line(
            format!("{}: {cloned} cloned, {unchanged} already there", count(self.projects.len(), "project")).faint(),
        );
    }
}
