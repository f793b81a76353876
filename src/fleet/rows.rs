//! Visits many projects in parallel, makes one report row for each, and derives the exit code from the rows.

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Context, Page, Styled, Verdict},
    error::{Code, Error, Result},
    project::{Project, files::ProjectFiles, git::Git},
    sys::{
        env, paths,
        words::{abbreviated_list, count},
    },
};

const NO_PROJECTS_HINT: &str = "register some with `chime projects scan DIR --save`, or give --root a folder that \
                                has some within three levels, or a greater --depth";

/// One project's part of a report. If the project cannot be read, the row has only its name, path and `error`.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "{T}Row")]
pub struct Row<T> {
    pub name: String,
    pub path: String,
    /// The peer that has the project, or null for this machine. Present only with --peer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub peer: Option<Machine>,
    #[serde(flatten)]
    pub data: Option<T>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Error>,
}

/// The name of a peer, or null for this machine.
#[derive(Clone, Serialize, JsonSchema)]
#[schemars(inline)]
pub struct Machine(pub Option<String>);

impl<T> Row<T> {
    pub fn new(project: &Project, result: Result<T>) -> Self {
        Self::named(project.name.clone(), paths::to_text(&project.path), result)
    }

    pub fn named(name: String, path: String, result: Result<T>) -> Self {
        match result {
            Ok(data) => Self { name, path, peer: None, data: Some(data), error: None },
            Err(error) => Self { name, path, peer: None, data: None, error: Some(error) },
        }
    }

    pub fn with_peer(self, peer: &str) -> Self {
        Self { peer: Some(Machine(Some(peer.to_owned()))), ..self }
    }

    /// Returns the name of the peer that has the project, or `None` for a local project.
    pub fn peer(&self) -> Option<&str> {
        self.peer.as_ref()?.0.as_deref()
    }

    /// Returns the name to display, which is `PEER:NAME` for a peer's project.
    pub fn label(&self) -> String {
        match self.peer() {
            // The row of a peer that is down has no path, and its name is already the peer's.
            Some(peer) if !self.path.is_empty() => format!("{peer}:{}", self.name),
            _ => self.name.clone(),
        }
    }

    /// Formats a path on the project's machine, which is `PEER:PATH` for a peer.
    pub fn display_path(&self, path: &str, page: &Page) -> String {
        match self.peer() {
            Some(peer) => format!("{peer}:{path}"),
            None => page.path(path),
        }
    }
}

/// Opens each project and calls `examine` on it, using all cores.
pub fn examine<T: Send>(
    projects: &[Project],
    cx: &Context,
    examine: impl Fn(&Project, &ProjectFiles) -> Result<T> + Sync,
) -> Result<Vec<Row<T>>> {
    examine_with(projects, default_jobs(), cx, examine)
}

/// Does the same as `examine`, on at most `jobs` threads.
pub fn examine_with<T: Send>(
    projects: &[Project],
    jobs: usize,
    cx: &Context,
    examine: impl Fn(&Project, &ProjectFiles) -> Result<T> + Sync,
) -> Result<Vec<Row<T>>> {
    let git = Git::new(cx.settings, cx.cancel)?;
    visit(projects, jobs, cx, |project| examine(project, &project.open(&git)?))
}

/// Returns one more than the number of cores, because a thread that waits for git leaves its core idle.
pub fn default_jobs() -> usize {
    env::cpu_count() + 1
}

/// Gives each row with an error the data that `failed` makes of it, for a report in which every row has a `result`.
pub fn fill_failed<T>(rows: &mut [Row<T>], failed: impl Fn(&Error) -> T) {
    for row in rows {
        if let Some(error) = &row.error {
            row.data = Some(failed(error));
        }
    }
}

/// Returns the verdict of a command that does a job in each project. It is incomplete if any failed, or none was
/// chosen.
pub fn job_verdict<T>(rows: &[Row<T>]) -> Verdict {
    match verdict(rows, pass_or_fail(rows.len(), true)) {
        Verdict::Incomplete(error) if !rows.is_empty() => {
            let failed: Vec<String> = rows.iter().filter(|row| row.error.is_some()).map(Row::label).collect();
            let message = format!("{} failed: {}", count(failed.len(), "project"), abbreviated_list(&failed));
            Verdict::Incomplete(Error { message, ..error })
        }
        verdict => verdict,
    }
}

/// Returns the verdict of a plan that was not carried out, because the user gave neither --confirm nor --dry-run.
pub fn needs_confirmation() -> Verdict {
    let hint = "add --confirm to carry out this plan, or --dry-run to only show it";
    Verdict::Incomplete(Error::new(Code::NeedsConsent, "nothing was changed: that takes --confirm", hint))
}

/// Calls `visit` on each project, on at most `max_threads` threads, and reports progress.
///
/// The rows are in the order of `projects`. A project's error goes into its row and does not stop the others.
pub fn visit<T: Send>(
    projects: &[Project],
    max_threads: usize,
    cx: &Context,
    visit: impl Fn(&Project) -> Result<T> + Sync,
) -> Result<Vec<Row<T>>> {
    cx.events.start_items(projects.len());
    let make_row = |project: &Project| {
        let row = Row::new(project, cx.cancel.check().and_then(|()| visit(project)));
        cx.events.finish_item(&project.name);
        row
    };

    // A single project is visited on this thread, and so are several if no threads can be started.
    let pool = if projects.len() > 1 {
        rayon::ThreadPoolBuilder::new().num_threads(max_threads.min(projects.len())).build().ok()
    } else {
        None
    };
    let rows = match pool {
        Some(pool) => pool.install(|| projects.par_iter().with_max_len(1).map(make_row).collect()),
        None => projects.iter().map(make_row).collect(),
    };
    cx.cancel.check()?;
    Ok(rows)
}

/// Returns `if_complete`, unless a row has an error. In that case the report is incomplete, whatever the others say.
pub fn verdict<T>(rows: &[Row<T>], if_complete: Verdict) -> Verdict {
    let Some(worst) = Error::worst(rows.iter().filter_map(|row| row.error.as_ref())) else { return if_complete };
    let names: Vec<String> = rows.iter().filter(|row| row.error.is_some()).map(Row::label).collect();
    let message = format!("no answer for {}: {}", count(names.len(), "project"), abbreviated_list(&names));
    let code = if worst.code.exit_code() > Code::Incomplete.exit_code() { worst.code } else { Code::Incomplete };
    Verdict::Incomplete(Error::new(code, message, "the report gives each one's error, and what to do about it"))
}

/// Returns the verdict of a command that passes or fails. Such a command never passes if it examined no project.
pub fn pass_or_fail(project_count: usize, has_passed: bool) -> Verdict {
    if project_count == 0 {
        Verdict::Incomplete(Error::new(Code::NothingToCheck, "no project was selected", NO_PROJECTS_HINT))
    } else if has_passed {
        Verdict::Yes
    } else {
        Verdict::No
    }
}

pub fn nothing_to_check(reason: &str, hint: &str) -> Verdict {
    Verdict::Incomplete(Error::new(Code::NothingToCheck, format!("nothing to check: {reason}"), hint))
}

pub fn show_no_projects(page: &mut Page) {
    page.paragraph(&format!("no projects yet: {NO_PROJECTS_HINT}"));
}

pub fn show_errors<T>(page: &mut Page, rows: &[Row<T>]) {
    for row in rows {
        let Some(error) = &row.error else { continue };
        page.gap();
        page.line(row.label().strong() + "  " + "error".bad());
        page.item("  ", &error.message);
        page.line("  hint: ".faint() + &error.hint);
    }
}

/// Returns each row that has no error, together with its data.
pub fn successful<T>(rows: &[Row<T>]) -> impl Iterator<Item = (&Row<T>, &T)> {
    rows.iter().filter_map(|row| Some((row, row.data.as_ref().filter(|_| row.error.is_none())?)))
}
