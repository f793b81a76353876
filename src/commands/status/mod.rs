//! `chime status`: shows the git state of each project, or the work that exists only on this machine.
//!
//! This file gathers the data, `report.rs` defines the JSON, and `render.rs` prints it as text.

mod render;
mod report;

use std::{collections::BTreeSet, path::PathBuf};

use serde_json::json;

use self::report::{Coverage, PeerTotals, ProjectStatus, Report};
use crate::{
    capability::{Caller, Capability, Context, Effect, ToolPolicy},
    error::Result,
    fleet::{
        peer_report::PeerReport,
        peers::PeerArgs,
        risk::{self, RiskScope},
        rows::{self, Row},
        selection::ProjectArgs,
    },
    project::{Project, SavedRoot, Selection, files::ProjectFiles, git::GitState, toolchain::Package},
    sys::{clock::Time, paths},
};

/// Show each project's version, branch, changes and distance from its remote
///
/// Nothing is changed or fetched, so ahead and behind are as of the last fetch.
#[derive(clap::Args)]
pub struct Status {
    /// List only projects with changes, stashes, commits to push or pull, a paused operation, or no git
    #[arg(long)]
    attention: bool,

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
    project_args: ProjectArgs,

    #[command(flatten)]
    peers: PeerArgs,
}

impl Capability for Status {
    const NAME: &'static str = "status";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::up_front();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("List the projects under a folder that need attention", "chime status --root ~/src --attention"),
        ("Check whether this machine is safe to wipe", "chime status --all --at-risk"),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let now = Time::now()?;
        let selection = self.peers.select_local(&self.project_args, self.at_risk, cx)?;
        let request = self.project_args.request();
        let scope = RiskScope {
            folders: selection.looked_in.iter().map(PathBuf::as_path).collect(),
            projects: selection.projects.iter().map(|project| project.path.as_path()).collect(),
            is_whole_machine: request.all || (self.project_args.is_empty() && !self.peers.is_empty()),
            home: cx.settings.home().ok(),
            counts_ignored_files: self.ignored,
        };

        let examine_local =
            || rows::examine(&selection.projects, cx, |project, files| self.examine(project, files, &scope, now));
        let flags = json!({"attention": self.attention, "atRisk": self.at_risk, "ignored": self.ignored});
        let (mut projects, peer_reports) = self.peers.gather("status", flags, &self.project_args, cx, examine_local)?;

        // The coverage includes the ignored files of projects that the filter then drops.
        let mut coverage = self.at_risk.then(|| self.local_coverage(&selection, &projects));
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
            skips_hidden_folders: request.all && is_home_unsearched,
        })
    }
}

impl Status {
    fn examine(&self, project: &Project, files: &ProjectFiles, scope: &RiskScope, now: Time) -> Result<ProjectStatus> {
        let git = files.repo().map(|repo| GitState::read(repo, now)).transpose()?;
        let version = project.version(files, &Package::find_top(files))?;
        let (version, version_source) = version.map(|version| (version.number, version.source)).unzip();
        let needs_attention = git.as_ref().is_none_or(GitState::needs_attention);
        let mut status =
            ProjectStatus { version, version_source, git, needs_attention, at_risk: None, ignored_files: Vec::new() };

        if self.at_risk {
            let assessment = risk::assess(files, scope)?;
            status.at_risk = Some(assessment.risks);
            status.ignored_files = assessment.ignored_files;
        }
        Ok(status)
    }

    /// Returns whether a row passes `--at-risk` or `--attention`. A row with an error always does.
    fn should_list(&self, row: &Row<ProjectStatus>) -> bool {
        let Some(status) = &row.data else { return true };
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
