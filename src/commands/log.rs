//! `chime log`: lists the user's recent commits in all projects, by day.

use std::{cmp::Reverse, collections::HashSet};

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy, Verdict},
    error::{Code, Error, Result},
    fleet::{
        rows::{self, Row},
        selection::{JobsArg, ProjectArgs},
    },
    project::{files::ProjectFiles, git::LogEntry},
    sys::{clock::Time, names::fold_case, words::count},
};

/// List your recent commits on all local branches, by day
#[derive(clap::Args)]
pub struct Log {
    /// A time ago, such as 7d, or a date
    #[arg(long, value_name = "TIME", default_value = "7d")]
    since: String,

    /// Part of a name or address; `me` is your git identity, and `all` is anyone
    #[arg(long, value_name = "TEXT", default_value = "me")]
    author: String,

    #[command(flatten)]
    jobs: JobsArg,

    #[command(flatten)]
    project_args: ProjectArgs,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    /// The commits, newest first, without merges. One that several projects have is listed for the first.
    commits: Vec<Commit>,
    since: Time,
    projects: Vec<Row<ProjectLog>>,
    #[serde(skip)]
    shows_authors: bool,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct ProjectLog {
    commit_count: usize,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "LoggedCommit")]
struct Commit {
    project: String,
    id: String,
    subject: String,
    /// A local branch that has the commit.
    branch: String,
    author: String,
    email: String,
    authored_at: Time,
}

impl Capability for Log {
    const NAME: &'static str = "log";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const PEOPLE_ONLY: &'static [&'static str] = &["jobs"];
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("See what you did last week", "chime log --all"),
        ("See what anyone did since yesterday", "chime log --all --since 1d --author all"),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let since = Time::now()?.parse_since(&self.since)?;
        let selected = self.project_args.select(cx)?;
        let logs =
            rows::examine_with(&selected, self.jobs.or(rows::default_jobs()), cx, |_, files| self.read(files, since))?;

        let mut seen = HashSet::new();
        let (mut commits, mut projects) = (Vec::new(), Vec::new());
        for Row { name, path, data, error, .. } in logs {
            let entries = data.unwrap_or_default();
            let result = error.map_or(Ok(ProjectLog { commit_count: entries.len() }), Err);
            for LogEntry { id, branch, authored_at, author, email, subject, .. } in entries {
                if seen.insert(id.clone()) {
                    commits.push(Commit { project: name.clone(), id, subject, branch, author, email, authored_at });
                }
            }
            projects.push(Row::named(name, path, result));
        }
        commits.sort_by_key(|commit| Reverse(commit.authored_at));
        Ok(Report { commits, since, projects, shows_authors: self.author != "me" })
    }
}

impl Log {
    fn read(&self, files: &ProjectFiles, since: Time) -> Result<Vec<LogEntry>> {
        let Some(repo) = files.repo() else { return Ok(Vec::new()) };
        let mut entries = repo.recent_commits(since, &files.repo_path(""))?;
        let fields = |entry: &LogEntry| [&entry.author, &entry.email, &entry.written_email].map(fold_case);
        match self.author.as_str() {
            "all" => {}
            "me" => {
                let identities: Vec<String> = repo.user_identities().iter().map(fold_case).collect();
                if identities.is_empty() {
                    let hint = "run `git config --global user.email ADDRESS`, or give --author";
                    return Err(Error::new(Code::BadSetting, "git does not know who you are", hint));
                }
                entries.retain(|entry| fields(entry).iter().any(|field| identities.contains(field)));
            }
            text => {
                let wanted = fold_case(text.trim());
                let matches =
                    |[name, email, written]: [String; 3]| format!("{name} <{email}> <{written}>").contains(&wanted);
                entries.retain(|entry| matches(fields(entry)));
            }
        }
        Ok(entries)
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        rows::verdict(&self.projects, Verdict::Yes)
    }

    fn text(&self, page: &mut Page) {
        if self.projects.is_empty() {
            return rows::show_no_projects(page);
        }
        let day_of = |commit: &Commit| commit.authored_at.format_local("%A %F");
        let width = self.commits.iter().map(|commit| commit.project.strong().width()).max().unwrap_or(0);
        for day in self.commits.chunk_by(|left, right| day_of(left) == day_of(right)) {
            page.gap();
            page.line(day_of(&day[0]).strong());
            let mut by_project: Vec<&Commit> = day.iter().collect();
            by_project.sort_by_key(|commit| &commit.project);
            for commit in by_project {
                let author = if self.shows_authors { format!(" ({})", commit.author) } else { String::new() };
                let label = "  ".plain() + commit.project.plain().padded(width) + "  " + commit.id[..7].faint() + "  ";
                page.item(label, &format!("{}{author}", commit.subject));
            }
        }
        rows::show_errors(page, &self.projects);

        let (commits, projects) = (count(self.commits.len(), "commit"), rows::successful(&self.projects).count());
        let whose = if self.shows_authors { "" } else { " of yours" };
        page.gap();
        page.line(
            format!("{commits}{whose} since {}, in {}", self.since.format_local("%F %R"), count(projects, "project"))
                .faint(),
        );
    }
}
