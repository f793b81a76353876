//! `chime tasks show`: shows one task with its attempts and its latest result.

use schemars::JsonSchema;
use serde::Serialize;

use super::ListedTask;
use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy},
    commands::review,
    error::Result,
    unattended::tasks::{
        attempt::{Attempt, State},
        result::{Outcome, TaskResult},
    },
};

/// Show a task with all its attempts and its latest result
#[derive(clap::Args)]
pub struct Show {
    /// The task's id, or a unique prefix of it
    id: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    #[serde(flatten)]
    task: ListedTask,
    /// Every attempt, oldest first, including cleared ones.
    attempts: Vec<Attempt>,
    /// The task's latest result.
    result: Option<TaskResult>,
}

impl Capability for Show {
    const NAME: &'static str = "tasks show";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("See why a task is parked", "chime tasks show t-3fa8c1")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let (task_list, history) = super::read(cx)?;
        let task = task_list.find(&self.id)?;
        let attempts = history.all_attempts(&task.id)?;
        let result = history.last_result(&task.id)?;
        Ok(Report { task: ListedTask::new(task, &history)?, attempts, result })
    }
}

impl Report {
    /// Returns what the user should do. A result's own hint is out of date once the task is ticked or cleared.
    fn next_step(&self) -> Option<String> {
        let task = &self.task;
        if let Some(problem) = &task.problem {
            return Some(problem.hint.clone());
        }
        let result = self.result.as_ref()?;
        match task.state {
            State::Done => None,
            State::Parked => Some(format!("fix the cause or reword it, then `chime escalations clear {}`", task.id)),
            _ if result.outcome == Outcome::Parked => Some("the next `chime run` tries it again".to_owned()),
            _ => result.reason.as_ref().map(|reason| reason.hint.clone()),
        }
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        let task = &self.task;
        let result = self.result.as_ref();
        page.block(task.id.strong() + "  " + task.styled_state() + "  ", &task.draft.text);

        let reason = task.problem.as_ref().or(result.and_then(|result| result.reason.as_ref()));
        page.fields([
            ("project", Some(page.path(task.draft.target()))),
            ("tier", task.draft.tier.map(|tier| tier.to_string())),
            ("source", task.draft.source.clone().map(String::from)),
            ("outcome", result.map(|result| format!("{}, in cycle {}", result.outcome, result.cycle))),
            ("warnings", result.map(|result| result.warnings.join("\n")).filter(|warnings| !warnings.is_empty())),
            ("board", result.and_then(|result| result.proposal.clone())),
            ("decision", result.and_then(TaskResult::decision_state).map(|state| state.to_string())),
            ("note", result.and_then(|result| result.note.as_ref()).map(|note| page.path(note))),
            ("clone", result.and_then(|result| result.clone.as_ref()).map(|clone| page.path(clone))),
            ("denied", result.map(|result| result.denied.join("\n")).filter(|denied| !denied.is_empty())),
            ("why", reason.map(|reason| reason.message.clone())),
            ("next", self.next_step()),
        ]);
        if let Some(result) = result.filter(|result| result.entry.is_some()) {
            page.styled_item("  ".plain(), review::tests_line(result));
        }
        if let Some(command) = result.and_then(TaskResult::review_command) {
            page.line("  $ ".faint() + command.command());
        }

        for (attempt, number) in self.attempts.iter().zip(1..) {
            let label = format!("{number}  {}  ", attempt.tier).plain();
            let outcome = attempt.failure.map_or("succeeded".good(), |failure| failure.to_string().bad());
            let session = attempt.session.as_ref().map(|id| format!("  session {id}")).unwrap_or_default();
            page.gap();
            page.line(label + outcome + format!("  {}{session}", attempt.cost_usd).faint());
            page.block("   ", attempt.detail.as_deref().unwrap_or_default());
        }
    }
}
