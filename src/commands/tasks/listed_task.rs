//! Defines how a task appears in reports, as JSON and as text.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Line, Page, Render, Styled},
    error::{Error, Result},
    llm::spend::Usd,
    unattended::tasks::{
        History, Task, TaskDraft,
        attempt::{Failure, State},
    },
};

/// A task on the list, with a summary of its attempts.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Task")]
pub struct ListedTask {
    pub id: String,
    #[serde(flatten)]
    pub draft: TaskDraft,
    pub state: State,
    /// The number of times that a model's work has failed since the task last succeeded or was cleared.
    pub failures: usize,
    /// The failure of the latest attempt, whatever its cause.
    pub last_failure: Option<Failure>,
    /// The cost of the attempts since the task last succeeded or was cleared.
    pub cost_usd: Usd,
    /// The task's line number in INBOX.md.
    pub line: usize,
    /// The error that stops any cycle from working on the task, if there is one.
    pub problem: Option<Error>,
}

impl ListedTask {
    pub fn new(task: &Task, history: &History) -> Result<Self> {
        let attempt_history = history.attempt_history(&task.id)?;
        Ok(Self {
            id: task.id.clone(),
            draft: task.draft.clone(),
            state: if task.is_done { State::Done } else { attempt_history.state() },
            failures: attempt_history.failures().count(),
            last_failure: attempt_history.attempts.last().and_then(|attempt| attempt.failure),
            cost_usd: attempt_history.cost(),
            line: task.line,
            problem: if task.is_done { None } else { task.problem() },
        })
    }

    pub fn all<'a>(tasks: impl IntoIterator<Item = &'a Task>, history: &History) -> Result<Vec<Self>> {
        tasks.into_iter().map(|task| Self::new(task, history)).collect()
    }

    pub fn styled_state(&self) -> Line {
        let word = self.state.to_string();
        match self.state {
            State::Open => word.plain(),
            State::Hot => word.warn(),
            State::Parked => word.bad(),
            State::Done => word.faint(),
        }
    }
}

impl Render for ListedTask {
    fn text(&self, page: &mut Page) {
        page.item(self.id.strong() + "  " + self.styled_state() + "  ", &self.draft.title());
    }
}

pub fn show_table(page: &mut Page, tasks: &[ListedTask]) {
    let cells = |task: &ListedTask| {
        [task.id.strong(), task.styled_state(), page.path(task.draft.target()).plain(), task.draft.title().plain()]
    };
    let rows: Vec<_> = tasks.iter().map(cells).collect();
    page.table(["ID", "STATE", "PROJECT", "TASK"], rows);
}
