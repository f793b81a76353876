//! `chime branches`: lists each project's local branches, and deletes the merged ones.

use std::{collections::HashSet, path::PathBuf};

use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy, Verdict},
    error::{Code, Error, Result},
    fleet::{
        rows::{self, Row},
        selection::{JobsArg, ProjectArgs},
        update::prune,
    },
    project::git::{BranchState, DefaultBranch, LocalBranch, Repo},
    sys::{
        clock::{Time, format_short_age},
        memo::Memo,
        words::count,
    },
};

/// List the local branches with their state, age and distance from the default branch
///
/// A branch is default, merged, squashed (or rebased), gone, unpushed or open, as of the last fetch.
#[derive(clap::Args)]
pub struct Branches {
    /// Plan to delete the merged and squashed branches that are not in use
    #[arg(long)]
    prune: bool,

    /// Carry out the plan of --prune
    #[arg(long, requires = "prune")]
    confirm: bool,

    /// Show the plan of --prune, even with --confirm
    #[arg(long)]
    dry_run: bool,

    #[command(flatten)]
    jobs: JobsArg,

    #[command(flatten)]
    project_args: ProjectArgs,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    projects: Vec<Row<ProjectBranches>>,
    dry_run: bool,
    #[serde(skip)]
    is_pruning: bool,
    #[serde(skip)]
    is_confirmed: bool,
}

#[derive(Clone, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct ProjectBranches {
    /// The branch that the others are compared with, such as `origin/main`; null if there is none.
    default_branch: Option<String>,
    /// The local branches. A folder that is not under git has none, and worktrees list those of their repository.
    branches: Vec<Branch>,
    #[serde(skip)]
    repository: PathBuf,
}

#[derive(Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Branch {
    name: String,
    /// The full id of its last commit.
    head: String,
    state: BranchState,
    committed_at: Time,
    age_seconds: i64,
    /// The number of commits that the default branch lacks; null without a default branch.
    ahead: Option<usize>,
    behind: Option<usize>,
    /// Whether any worktree has it checked out, or is rebasing or bisecting it.
    checked_out: bool,
    /// Whether --prune deletes it.
    prunable: bool,
    deleted: bool,
    /// The shell command that brings it back. Present only if it was deleted.
    #[serde(skip_serializing_if = "Option::is_none")]
    restore: Option<String>,
    /// Why it could not be deleted.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<Error>,
}

impl Capability for Branches {
    const NAME: &'static str = "branches";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const PEOPLE_ONLY: &'static [&'static str] = &["prune", "confirm", "dry_run", "jobs"];
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("List every project's branches", "chime branches --all"),
        ("Delete the merged ones", "chime branches --all --prune --confirm"),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let selected = self.project_args.select(cx)?;
        let by_repository = Memo::new();
        let restores = Mutex::new(Vec::new());
        let projects = rows::examine_with(&selected, self.jobs.or(rows::default_jobs()), cx, |_, files| {
            let Some(repo) = files.repo() else { return Ok(ProjectBranches::default()) };
            by_repository.get(repo.common_dir(), || self.examine(repo, &restores, cx))
        });
        // After Ctrl-C there is no report, and nothing else records where the deleted branches were.
        let projects = projects.inspect_err(|_| {
            for command in restores.lock().iter() {
                cx.events.warn(&format!("a branch may have been deleted; to bring it back: {command}"));
            }
        })?;
        Ok(Report { projects, dry_run: self.dry_run, is_pruning: self.prune, is_confirmed: self.confirm })
    }
}

impl Branches {
    fn examine(&self, repo: &Repo, restores: &Mutex<Vec<String>>, cx: &Context) -> Result<ProjectBranches> {
        let now = Time::now()?;
        let default_branch = repo.default_branch()?;
        let describe = |branch: &LocalBranch| {
            let prunable = prune::is_prunable(branch);
            let deletion = (prunable && self.confirm && !self.dry_run && !cx.cancel.is_requested()).then(|| {
                restores.lock().push(prune::restore_command(repo, branch));
                prune::delete(repo, branch, cx.cancel)
            });
            let deleted = matches!(deletion, Some(Ok(())));
            Branch {
                name: branch.name.to_string(),
                head: branch.tip.to_string(),
                state: branch.state,
                committed_at: branch.committed_at,
                age_seconds: now.seconds_since(branch.committed_at),
                ahead: branch.distance.map(|distance| distance.ahead),
                behind: branch.distance.map(|distance| distance.behind),
                checked_out: branch.is_checked_out,
                prunable,
                deleted,
                restore: deleted.then(|| prune::restore_command(repo, branch)),
                error: deletion.and_then(Result::err),
            }
        };
        Ok(ProjectBranches {
            branches: repo.local_branches(default_branch.as_ref())?.iter().map(describe).collect(),
            default_branch: default_branch.as_ref().map(DefaultBranch::label),
            repository: repo.common_dir().to_owned(),
        })
    }
}

impl Report {
    /// Returns each branch with its project's name. A repository's branches appear once, however many worktrees it has.
    fn branches(&self) -> impl Iterator<Item = (&str, &Branch)> {
        let mut seen = HashSet::new();
        let distinct = rows::successful(&self.projects).filter(move |(_, project)| seen.insert(&project.repository));
        distinct.flat_map(|(row, project)| project.branches.iter().map(|branch| (row.name.as_str(), branch)))
    }

    fn show_table(&self, page: &mut Page) {
        let cells =
            self.branches().filter(|(_, branch)| branch.prunable || !self.is_pruning).map(|(project, branch)| {
                let state = branch.state.to_string();
                let state = match branch.state {
                    BranchState::Default => state.faint(),
                    BranchState::Merged | BranchState::Squashed => state.good(),
                    BranchState::Gone | BranchState::Unpushed => state.warn(),
                    BranchState::Open => state.plain(),
                };
                let number =
                    |commits: Option<usize>| commits.map(|commits| commits.to_string()).unwrap_or_default().plain();
                [
                    if self.projects.len() > 1 { project.strong() } else { "".plain() },
                    branch.name.plain() + if branch.checked_out { " *" } else { "" },
                    state,
                    format_short_age(branch.age_seconds).faint(),
                    number(branch.ahead),
                    number(branch.behind),
                ]
            });
        let headers = ["PROJECT", "BRANCH", "STATE", "AGE", "AHEAD", "BEHIND"];
        let optional = if self.projects.len() > 1 { &["BEHIND", "AHEAD"][..] } else { &["PROJECT", "BEHIND", "AHEAD"] };
        page.table_with_optional(headers, optional, cells);
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        let failures = self.branches().filter(|(_, branch)| branch.error.is_some()).count();
        if failures > 0 {
            let message = format!("{} could not be deleted", count(failures, "branch"));
            return Verdict::Incomplete(Error::new(Code::Incomplete, message, "the report gives each one's error"));
        }
        let awaits_consent = self.is_pruning && !self.is_confirmed && !self.dry_run;
        if awaits_consent && self.branches().any(|(_, branch)| branch.prunable) {
            return rows::needs_confirmation();
        }
        rows::verdict(&self.projects, Verdict::Yes)
    }

    fn text(&self, page: &mut Page) {
        if self.projects.is_empty() {
            return rows::show_no_projects(page);
        }
        self.show_table(page);
        rows::show_errors(page, &self.projects);
        page.gap();
        for (project, branch) in self.branches() {
            if let Some(error) = &branch.error {
                page.item(format!("{project}: {} was kept: ", branch.name).bad(), &error.message);
            }
        }

        let restores: Vec<&String> = self.branches().filter_map(|(_, branch)| branch.restore.as_ref()).collect();
        let prunable = self.branches().filter(|(_, branch)| branch.prunable).count();
        if !restores.is_empty() {
            page.paragraph(&format!("Deleted {}. To bring one back:", count(restores.len(), "branch")));
            for command in restores {
                page.line("  $ ".faint() + command.command());
            }
        } else if prunable == 0 {
            page.paragraph("No branch can be pruned.");
        } else if !self.is_confirmed || self.dry_run {
            page.paragraph(&format!("--prune --confirm would delete {}.", count(prunable, "branch")));
        }
    }
}
