pub mod add;
pub mod done;
pub mod import_doctor;
pub mod import_handoff;
mod imported;
pub mod list;
pub mod remove;
pub mod show;

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Action, Context, Line, Page, Render, Styled},
    error::{Code, Error, Result},
    fleet::selection,
    llm::spend::Usd,
    project::{Project, Request},
    sys::{clock::Time, paths, random},
    unattended::{
        cycle,
        tasks::{
            History, Task, TaskDraft, TaskList,
            attempt::{Failure, State},
        },
    },
};

#[derive(Default, clap::Args)]
#[command(about = None, long_about = None)]
pub struct Place {
    /// The project to change: a registry name or a path [default: the repository around the current folder]
    #[arg(long, value_hint = clap::ValueHint::DirPath)]
    project: Option<PathBuf>,

    /// It changes no project, and ends in a wiki note
    #[arg(long, conflicts_with = "project")]
    research: bool,
}

impl Place {
    pub fn is_given(&self) -> bool {
        self.project.is_some() || self.research
    }

    pub fn wish(&self, text: &str, cx: &Context) -> Result<TaskDraft> {
        let wish = TaskDraft::new(text)?;
        if self.research {
            return Ok(TaskDraft { research: true, ..wish });
        }
        let original = cx.rights.map(|rights| rights.path_policy.project().to_owned());
        let names = Vec::from_iter(self.project.clone().or(original));
        let request = Request { names: &names, ..Request::default() };
        // A model in a clone means the person's project by `.`, and runs no git there.
        let start = cx.rights.map_or(cx.folder, |rights| rights.path_policy.project());
        let chosen = selection::select(&request, &Context { folder: start, rights: None, ..*cx });
        let chosen = chosen.map_err(|error| match error.code {
            Code::NoSelection => error.with_hint("give --project or --research"),
            _ => error,
        });
        let project = chosen?.projects.swap_remove(0);
        cycle::repository_of(&project, cx).map(|_| TaskDraft { project: Some(reference(&project)), ..wish })
    }
}

/// What finds it again from any folder.
fn reference(project: &Project) -> String {
    if project.entry.is_some() { project.name.clone() } else { paths::text(&project.path) }
}

pub fn read(cx: &Context) -> Result<(TaskList, History)> {
    cx.authorize(Action::Search, "read the task list", "chime tasks")?;
    Ok((TaskList::read(cx.settings)?, History::open(cx.settings)?))
}

/// `choose` sees the list as it is under its lock.
pub fn queue(cx: &Context, choose: impl FnOnce(&TaskList) -> Vec<TaskDraft>) -> Result<Vec<Task>> {
    let (salt, now) = (random::token()?, Time::now()?);
    let added = TaskList::change(cx.settings, cx.cancel, |inbox| inbox.add(&choose(inbox), &salt))?;
    cycle::remarks_on_gates(&added, cx).iter().for_each(|remark| cx.events.warn(remark));
    History::create(cx.settings)?.notice(&added, now).map(|()| added)
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Task")]
pub struct Listed {
    pub id: String,
    #[serde(flatten)]
    pub wish: TaskDraft,
    pub state: State,
    /// Of ability, since it was last cleared.
    pub failures: usize,
    /// Of any kind.
    pub last_failure: Option<Failure>,
    /// Since it was last cleared.
    pub cost_usd: Usd,
    /// In INBOX.md.
    pub line: usize,
    /// Why no cycle can take it up.
    pub problem: Option<Error>,
}

impl Listed {
    pub fn of(task: &Task, history: &History) -> Result<Self> {
        let standing = history.standing(&task.id)?;
        Ok(Self {
            id: task.id.clone(),
            wish: task.draft.clone(),
            state: if task.is_done { State::Done } else { standing.state() },
            failures: standing.failures().count(),
            last_failure: standing.attempts.last().and_then(|attempt| attempt.failure),
            cost_usd: standing.cost(),
            line: task.line,
            problem: task.problem().filter(|_| !task.is_done),
        })
    }

    pub fn all<'a>(tasks: impl IntoIterator<Item = &'a Task>, history: &History) -> Result<Vec<Self>> {
        tasks.into_iter().map(|task| Self::of(task, history)).collect()
    }

    pub fn tinted_state(&self) -> Line {
        let word = self.state.to_string();
        match self.state {
            State::Open => word.plain(),
            State::Hot => word.warn(),
            State::Parked => word.bad(),
            State::Done => word.faint(),
        }
    }
}

pub fn table(page: &mut Page, tasks: &[Listed]) {
    let cells =
        |it: &Listed| [it.id.strong(), it.tinted_state(), page.path(it.wish.place()).plain(), it.wish.title().plain()];
    let rows = Vec::from_iter(tasks.iter().map(cells));
    page.table(["ID", "STATE", "PROJECT", "TASK"], rows);
}

impl Render for Listed {
    fn text(&self, page: &mut Page) {
        page.item(self.id.strong() + "  " + self.tinted_state() + "  ", &self.wish.title());
    }
}
