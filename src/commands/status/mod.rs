//! `chime status`: shows the git state of each project, or the work that exists only on this machine.
//!
//! This file gathers the data, `report.rs` defines the JSON, and `render.rs` and `table.rs` print it as text.

mod render;
mod report;
mod sort;
mod table;

use std::{
    collections::{BTreeSet, HashMap},
    path::PathBuf,
};

use serde_json::json;

use self::{
    report::{Coverage, PeerTotals, ProjectStatus, Report},
    sort::SortKey,
};
use crate::{
    capability::{Caller, Capability, Context, Effect, ToolPolicy},
    error::Result,
    fleet::{
        peer_report::PeerReport,
        peers::PeerArgs,
        risk::{self, RiskScope},
        rows::{self, Row},
        selection::{JobsArg, ProjectArgs},
        update::{
            Update, UpdateResult,
            fetch::{DEFAULT_JOBS, Fetcher},
        },
    },
    project::{Project, SavedRoot, Selection, files::ProjectFiles, git::GitState, toolchain::Package},
    sys::{clock::Time, paths},
};

/// Show each project's version, branch, changes and distance from its remote
///
/// Ahead and behind are as of the last fetch.
#[derive(clap::Args)]
pub struct Status {
    /// List only projects with changes, stashes, commits to push or pull, a paused operation, or no git
    #[arg(long)]
    attention: bool,

    /// List only projects with uncommitted changes
    #[arg(long, conflicts_with = "at_risk")]
    dirty: bool,

    /// Order the projects by this
    #[arg(long, value_name = "KEY")]
    sort: Option<SortKey>,

    /// Run `chime fetch` first, for at most --timeout in each project
    #[arg(long)]
    fetch: bool,

    /// With --fetch, contact no remote
    #[arg(long, requires = "fetch")]
    dry_run: bool,

    /// List only projects with work that exists nowhere else; exit 1 if any
    ///
    /// Each chosen folder is searched in full, ignoring --depth. --all covers the registry, the scanned folders,
    /// ~/Developer and your dotfiles. Ignored files, such as .env, are listed but do not count.
    #[arg(long)]
    at_risk: bool,

    /// With --at-risk, count ignored files too
    #[arg(long, requires = "at_risk")]
    ignored: bool,

    #[command(flatten)]
    jobs: JobsArg,

    #[command(flatten)]
    project_args: ProjectArgs,

    #[command(flatten)]
    peers: PeerArgs,
}

impl Capability for Status {
    const NAME: &'static str = "status";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::up_front();
    const PEOPLE_ONLY: &'static [&'static str] = &["fetch", "dry_run", "jobs"];
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("Fetch, and list every project with the newest commit first", "chime status --all --fetch --sort commit"),
        ("List the projects under a folder that need attention", "chime status --root ~/src --attention"),
        ("Check whether this machine is safe to wipe", "chime status --all --at-risk"),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let selection = self.peers.select_local(&self.project_args, self.at_risk, cx)?;
        let request = self.project_args.request();
        let scope = RiskScope {
            folders: selection.looked_in.iter().map(PathBuf::as_path).collect(),
            projects: selection.projects.iter().map(|project| project.path.as_path()).collect(),
            is_whole_machine: request.all || (self.project_args.is_empty() && !self.peers.is_empty()),
            home: cx.settings.home().ok(),
            counts_ignored_files: self.ignored,
        };

        let fetches = if self.fetch { self.fetch_all(&selection.projects, cx)? } else { HashMap::new() };
        let now = Time::now()?;
        let examine_local = || {
            rows::examine_with(&selection.projects, self.jobs.or(rows::default_jobs()), cx, |project, files| {
                Ok(ProjectStatus {
                    fetch: fetches.get(&project.path).cloned(),
                    ..self.examine(project, files, &scope, now)?
                })
            })
        };
        let flags = json!({"attention": self.attention, "atRisk": self.at_risk, "ignored": self.ignored});
        let (mut projects, peer_reports) = self.peers.gather("status", flags, &self.project_args, cx, examine_local)?;

        // The coverage includes the ignored files of projects that the filter then drops.
        let mut coverage = self.at_risk.then(|| self.local_coverage(&selection, &projects));
        let states = rows::successful(&projects).filter_map(|(_, status)| status.git.as_ref());
        let oldest_fetch_seconds = states.filter_map(|git| git.remotes_asked_age_seconds).max();
        projects.retain(|row| self.should_list(row));

        let mut examined = selection.projects.len();
        for PeerReport { peer, projects: peer_rows, extra } in peer_reports {
            let totals: PeerTotals = extra.unwrap_or_default();
            // A peer that is down reports no count, but its error row counts as one project.
            examined += peer_rows.len().max(totals.examined as usize);
            projects.extend(peer_rows);
            if let (Some(coverage), Some(peer_coverage)) = (&mut coverage, totals.coverage) {
                coverage.add_peer(&peer, &peer_coverage);
            }
        }
        if self.dirty {
            projects.retain(|row| {
                row.data.as_ref().is_none_or(|status| status.is_dirty() || status.fetch_failure().is_some())
            });
        }
        if let Some(key) = self.sort {
            key.sort(&mut projects);
        }

        let mut unregistered = Vec::new();
        if request.all && request.tags.is_empty() && !self.at_risk && cx.caller != Caller::Remote {
            unregistered = SavedRoot::unregistered_repositories(cx.settings, cx.cancel, cx.events)?;
            unregistered.retain(|path| !scope.projects.contains(path.as_path()));
        }
        let is_home_unsearched =
            scope.home.is_some_and(|home| !home.ancestors().any(|ancestor| scope.folders.contains(ancestor)));
        Ok(Report {
            projects,
            examined,
            unregistered: path_texts(&unregistered),
            coverage,
            is_attention_only: self.attention,
            is_dirty_only: self.dirty,
            oldest_fetch_seconds: oldest_fetch_seconds.filter(|_| !self.fetch),
            skips_hidden_folders: request.all && is_home_unsearched,
        })
    }
}

impl Status {
    /// Fetches each project, and returns the results by path.
    fn fetch_all(&self, projects: &[Project], cx: &Context) -> Result<HashMap<PathBuf, Update>> {
        let fetcher = Fetcher::new(self.peers.timeout(), self.dry_run, cx.cancel);
        let mut fetched =
            rows::examine_with(projects, self.jobs.or(DEFAULT_JOBS), cx, |_, files| fetcher.fetch(files.repo()))?;
        rows::fill_failed(&mut fetched, |error| Update::new(UpdateResult::Failed, &error.message));
        Ok(projects.iter().zip(fetched).filter_map(|(project, row)| Some((project.path.clone(), row.data?))).collect())
    }

    fn examine(&self, project: &Project, files: &ProjectFiles, scope: &RiskScope, now: Time) -> Result<ProjectStatus> {
        let git = files.repo().map(|repo| GitState::read(repo, now)).transpose()?;
        let version = project.version(files, &Package::find_top(files))?;
        let (version, version_source) = version.map(|version| (version.number, version.source)).unzip();
        let needs_attention = git.as_ref().is_none_or(GitState::needs_attention);
        let tags = project.entry.as_ref().map(|entry| entry.tags.clone()).unwrap_or_default();
        let mut status =
            ProjectStatus { version, version_source, tags, git, needs_attention, ..ProjectStatus::default() };

        if self.at_risk {
            let assessment = risk::assess(files, scope)?;
            status.at_risk = Some(assessment.risks);
            status.ignored_files = assessment.ignored_files;
        }
        Ok(status)
    }

    /// Returns whether a row passes `--at-risk` or `--attention`. A row with an error or a failed fetch always does.
    fn should_list(&self, row: &Row<ProjectStatus>) -> bool {
        let Some(status) = row.data.as_ref().filter(|status| status.fetch_failure().is_none()) else { return true };
        match &status.at_risk {
            Some(risks) => !risks.is_empty(),
            None => status.needs_attention || !self.attention,
        }
    }

    fn local_coverage(&self, selection: &Selection, projects: &[Row<ProjectStatus>]) -> Coverage {
        let ignored_files: BTreeSet<String> = rows::successful(projects)
            .flat_map(|(_, status)| &status.ignored_files)
            .map(|path| paths::to_text(path))
            .collect();
        Coverage {
            looked_in: path_texts(&selection.looked_in),
            not_examined: path_texts(&selection.loose),
            ignored_files_examined: self.ignored,
            ignored_files: ignored_files.into_iter().collect(),
        }
    }
}

fn path_texts(paths: &[PathBuf]) -> Vec<String> {
    paths.iter().map(|path| paths::to_text(path)).collect()
}
