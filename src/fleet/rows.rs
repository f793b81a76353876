//! What the commands on many projects share: choosing them, visiting them, and one row for each.

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Context, Page, Styled, Verdict},
    error::{Code, Error, Result},
    project::{Project, files::ProjectFiles, git::Git},
    sys::{
        env, paths,
        words::{count, some_of},
    },
};

pub const NO_PROJECTS_HINT: &str = "register some with `chime projects scan DIR --save`, or give --root a folder that has some within three levels, or a greater --depth";

/// One project's part of a report. A project that cannot be read has `error`, and only its name and path.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "{T}Row")]
pub struct Row<T> {
    pub name: String,
    pub path: String,
    /// With --peer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub peer: Option<Machine>,
    #[serde(flatten)]
    pub found: Option<T>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Error>,
}

/// The peer that has the project, or null for this machine.
#[derive(Clone, Serialize, JsonSchema)]
#[schemars(inline)]
pub struct Machine(pub Option<String>);

impl<T> Row<T> {
    pub fn peer(&self) -> Option<&str> {
        self.peer.as_ref()?.0.as_deref()
    }

    /// Its name, after its peer's. The row of a peer that is down has only that.
    pub fn label(&self) -> String {
        self.peer()
            .filter(|_| !self.path.is_empty())
            .map_or_else(|| self.name.clone(), |peer| format!("{peer}:{}", self.name))
    }

    /// A path on its machine.
    pub fn place(&self, path: &str, page: &Page) -> String {
        self.peer().map_or_else(|| page.path(path), |peer| format!("{peer}:{path}"))
    }

    pub fn new(project: &Project, result: Result<T>) -> Self {
        Self::named(project.name.clone(), paths::text(&project.path), result)
    }

    pub fn named(name: String, path: String, result: Result<T>) -> Self {
        let (found, error) = result.map_or_else(|error| (None, Some(error)), |found| (Some(found), None));
        Self { name, path, peer: None, found, error }
    }

    pub fn on(self, peer: &str) -> Self {
        Self { peer: Some(Machine(Some(peer.to_owned()))), ..self }
    }
}

/// Opens each project and applies `examine`, on all cores.
pub fn examine<T: Send>(
    projects: &[Project],
    cx: &Context,
    examine: impl Fn(&Project, &ProjectFiles) -> Result<T> + Sync,
) -> Result<Vec<Row<T>>> {
    let git = Git::new(cx.settings, cx.cancel)?;
    // One more than the cores, as a thread that waits for git leaves its core idle.
    visit(projects, env::cores() + 1, cx, |project| examine(project, &project.open(&git)?))
}

pub fn visit<T: Send>(
    projects: &[Project],
    at_once: usize,
    cx: &Context,
    visit: impl Fn(&Project) -> Result<T> + Sync,
) -> Result<Vec<Row<T>>> {
    cx.events.start(projects.len());
    let row = |project: &Project| {
        let row = Row::new(project, cx.cancel.check().and_then(|()| visit(project)));
        cx.events.advance(&project.name);
        row
    };
    let pool =
        (projects.len() > 1).then(|| rayon::ThreadPoolBuilder::new().num_threads(at_once.min(projects.len())).build());
    let rows = match pool {
        Some(Ok(pool)) => pool.install(|| projects.par_iter().with_max_len(1).map(row).collect()),
        _ => projects.iter().map(row).collect(),
    };
    cx.cancel.check().map(|()| rows)
}

/// `answer`, unless a project could not be read: then it is not the whole answer.
pub fn verdict<T>(rows: &[Row<T>], answer: Verdict) -> Verdict {
    let Some(worst) = Error::worst(rows.iter().filter_map(|row| row.error.as_ref())) else { return answer };
    let names: Vec<String> = rows.iter().filter(|row| row.error.is_some()).map(Row::label).collect();
    let message = format!("no answer for {}: {}", count(names.len(), "project"), some_of(&names));
    let code = if worst.code.exit_code() > Code::Incomplete.exit_code() { worst.code } else { Code::Incomplete };
    Verdict::Incomplete(Error::new(code, message, "the report gives each one's error, and what to do about it"))
}

/// A gate's answer, which is never yes when it had nothing to look at.
pub fn gate(examined: usize, passes: bool) -> Verdict {
    match (examined, passes) {
        (0, _) => nothing_to_check("no project was selected", NO_PROJECTS_HINT),
        (_, true) => Verdict::Yes,
        (_, false) => Verdict::No,
    }
}

pub fn nothing_to_check(why: &str, hint: &str) -> Verdict {
    Verdict::Incomplete(Error::new(Code::NothingToCheck, format!("nothing to check: {why}"), hint))
}

pub fn show_none(page: &mut Page) {
    page.paragraph(&format!("no projects yet: {NO_PROJECTS_HINT}"));
}

pub fn show_errors<T>(page: &mut Page, rows: &[Row<T>]) {
    for (row, error) in rows.iter().filter_map(|row| Some((row, row.error.as_ref()?))) {
        page.gap();
        page.line(row.label().strong() + "  " + "error".bad());
        page.item("  ", &error.message);
        page.line("  hint: ".faint() + &error.hint);
    }
}

/// The rows without an error.
pub fn found<T>(rows: &[Row<T>]) -> impl Iterator<Item = (&Row<T>, &T)> {
    rows.iter().filter_map(|row| Some((row, row.found.as_ref()?)))
}
