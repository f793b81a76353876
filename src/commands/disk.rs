//! `chime disk`: lists each project's build and dependency folders, and removes those that can be made again.

use std::{cmp::Reverse, time::Duration};

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy, Verdict},
    error::{Code, Error, Result},
    fleet::{
        disk::{OutputFolder, Search, clean},
        rows::{self, Row},
        selection::{JobsArg, ProjectArgs},
    },
    project::{Registry, files::ProjectFiles},
    sys::{
        clock::{Time, format_age, format_short_age, parse_age},
        paths, size,
        words::{abbreviated_list, count},
    },
};

/// The most folders that are listed, unless they are about to be removed.
const MAX_SHOWN_FOLDERS: usize = 40;

/// List the build and dependency folders by their size on disk
#[derive(clap::Args)]
pub struct Disk {
    /// Only folders in which nothing has changed for this long, such as 90d or 6mo
    #[arg(long, value_name = "TIME", value_parser = parse_age)]
    older: Option<Duration>,

    /// Plan to remove the folders that git ignores and that the toolchain makes again
    #[arg(long)]
    clean: bool,

    /// Carry out the plan of --clean
    #[arg(long, requires = "clean")]
    confirm: bool,

    /// Show the plan of --clean, even with --confirm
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
    projects: Vec<Row<ProjectDisk>>,
    dry_run: bool,
    #[serde(skip)]
    is_cleaning: bool,
    #[serde(skip)]
    older: Option<Duration>,
    #[serde(skip)]
    is_confirmed: bool,
}

#[derive(Serialize, JsonSchema)]
struct ProjectDisk {
    /// The size of all of `folders`.
    bytes: u64,
    /// The folders, largest first.
    folders: Vec<Folder>,
    /// The folders that could not be searched.
    unreadable: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Folder {
    path: String,
    /// The space that it takes on disk, as `du` counts it.
    bytes: u64,
    /// The time of the newest change to anything in it.
    modified_at: Time,
    age_seconds: i64,
    /// Whether --clean removes it.
    removable: bool,
    /// Why it is not removable.
    reason: Option<String>,
    removed: bool,
    /// Why it could not be removed.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<Error>,
}

impl Capability for Disk {
    const NAME: &'static str = "disk";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const PEOPLE_ONLY: &'static [&'static str] = &["clean", "confirm", "dry_run", "jobs"];
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("See what takes the space", "chime disk --all"),
        ("Remove what has not been built for three months", "chime disk --all --older 90d --clean --confirm"),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let selected = self.project_args.select(cx)?;
        let registry = Registry::read(cx.settings)?;
        let search = Search {
            chosen: selected.iter().map(|project| project.path.as_path()).collect(),
            holding_projects: selected
                .iter()
                .chain(&registry.projects)
                .flat_map(|project| project.path.ancestors())
                .collect(),
            cancel: cx.cancel,
        };
        let jobs = self.jobs.or(rows::default_jobs());
        let projects = rows::examine_with(&selected, jobs, cx, |_, files| self.examine(files, &search))?;
        Ok(Report {
            projects,
            dry_run: self.dry_run,
            is_cleaning: self.clean,
            older: self.older,
            is_confirmed: self.confirm,
        })
    }
}

impl Disk {
    fn examine(&self, files: &ProjectFiles, search: &Search) -> Result<ProjectDisk> {
        let now = Time::now()?;
        let mut unreadable = Vec::new();
        let mut found = search.find(files, &mut unreadable)?;
        if let Some(older) = self.older {
            found.retain(|folder| now.seconds_since(folder.modified_at).unsigned_abs() >= older.as_secs());
        }

        let describe = |folder: OutputFolder| {
            let removable = folder.reason_to_keep.is_none();
            let repo_to_clean = files.repo().filter(|_| removable && self.confirm && !self.dry_run);
            let removal = repo_to_clean.map(|repo| clean::remove(repo, &folder));
            Folder {
                path: paths::to_text(&folder.path),
                bytes: folder.bytes,
                modified_at: folder.modified_at,
                age_seconds: now.seconds_since(folder.modified_at),
                removable,
                reason: folder.reason_to_keep,
                removed: matches!(removal, Some(Ok(()))),
                error: removal.and_then(Result::err),
            }
        };
        let folders: Vec<Folder> = found.into_iter().map(describe).collect();
        let unreadable = unreadable.iter().map(|path| paths::to_text(path)).collect();
        Ok(ProjectDisk { bytes: folders.iter().map(|folder| folder.bytes).sum(), folders, unreadable })
    }
}

impl Report {
    fn folders(&self) -> impl Iterator<Item = (&Row<ProjectDisk>, &Folder)> {
        rows::successful(&self.projects)
            .flat_map(|(row, project)| project.folders.iter().map(move |folder| (row, folder)))
    }

    /// Describes the folders that `is_counted` accepts, as in "1.2 GiB in 3 folders". Returns `None` if there is none.
    fn total(&self, is_counted: fn(&Folder) -> bool) -> Option<String> {
        let sizes: Vec<u64> =
            self.folders().filter(|(_, folder)| is_counted(folder)).map(|(_, folder)| folder.bytes).collect();
        (!sizes.is_empty()).then(|| format!("{} in {}", size::format(sizes.iter().sum()), count(sizes.len(), "folder")))
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        let failures = self.folders().filter(|(_, folder)| folder.error.is_some()).count();
        if failures > 0 {
            let message = format!("{} could not be removed", count(failures, "folder"));
            return Verdict::Incomplete(Error::new(Code::Incomplete, message, "the report gives each one's error"));
        }
        let awaits_consent = self.is_cleaning && !self.is_confirmed && !self.dry_run;
        if awaits_consent && self.folders().any(|(_, folder)| folder.removable) {
            return rows::needs_confirmation();
        }
        let unreadable: Vec<&String> =
            rows::successful(&self.projects).flat_map(|(_, project)| &project.unreadable).collect();
        if unreadable.is_empty() {
            return rows::verdict(&self.projects, Verdict::Yes);
        }
        let message = format!("could not search {}", abbreviated_list(&unreadable));
        rows::verdict(
            &self.projects,
            Verdict::Incomplete(Error::new(Code::Incomplete, message, "check the permissions")),
        )
    }

    fn text(&self, page: &mut Page) {
        if self.projects.is_empty() {
            return rows::show_no_projects(page);
        }
        let mut folders: Vec<_> = self.folders().collect();
        folders.sort_by_key(|(_, folder)| Reverse(folder.bytes));
        let shown_count = if self.is_cleaning { folders.len() } else { MAX_SHOWN_FOLDERS };
        let cells = folders.iter().take(shown_count).map(|(row, folder)| {
            let note = match (&folder.error, &folder.reason) {
                (Some(error), _) => error.message.bad(),
                (None, Some(reason)) => format!("kept: {reason}").warn(),
                (None, None) if folder.removed => "removed".good(),
                (None, None) => "".plain(),
            };
            [
                format!("{:>9}", size::format(folder.bytes)).plain(),
                row.name.strong(),
                folder.path.strip_prefix(&row.path).unwrap_or(&folder.path).trim_start_matches('/').plain(),
                format_short_age(folder.age_seconds).faint(),
                note,
            ]
        });
        let has_notes = folders.iter().any(|(_, folder)| folder.removed || !folder.removable || folder.error.is_some());
        page.table(["     SIZE", "PROJECT", "FOLDER", "AGE", if has_notes { "NOTE" } else { "" }], cells);
        if folders.len() > shown_count {
            page.line(format!("and {} smaller ones, which --json lists", folders.len() - shown_count).faint());
        }
        rows::show_errors(page, &self.projects);

        page.gap();
        if let Some(older) = self.older {
            let age = format_age(older.as_secs() as i64);
            page.line(format!("Only folders whose last change was {age} or earlier count.").faint());
        }
        page.paragraph(&match (self.total(|_| true), self.total(|folder| folder.removable)) {
            _ if let Some(removed) = self.total(|folder| folder.removed) => format!("Removed {removed}."),
            (Some(all), Some(removable)) => format!("{all}. --clean --confirm would remove {removable}."),
            (Some(all), None) => format!("{all}, of which none can be removed."),
            (None, _) => {
                format!("Found nothing to list in {}.", count(rows::successful(&self.projects).count(), "project"))
            }
        });
    }
}
