use schemars::JsonSchema;
use serde::Serialize;

use super::Listed;
use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy},
    error::Result,
    unattended::tasks::{attempt::Attempt, result::TaskResult},
};

/// Show a task with all its attempts, and what came of it
#[derive(clap::Args)]
pub struct Show {
    /// The task's id, or its start
    id: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    #[serde(flatten)]
    task: Listed,
    /// The oldest first, cleared ones too.
    attempts: Vec<Attempt>,
    /// The latest.
    result: Option<TaskResult>,
}

impl Capability for Show {
    const NAME: &'static str = "tasks show";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("Why is it parked?", "chime tasks show t-3fa8c1")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let (inbox, history) = super::read(cx)?;
        let task = inbox.find(&self.id)?;
        let (attempts, result) = (history.attempts_at(&task.id)?, history.last_result(&task.id)?);
        Ok(Report { task: Listed::of(task, &history)?, attempts, result })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        let (task, result) = (&self.task, self.result.as_ref());
        page.block(task.id.strong() + "  " + task.tinted_state() + "  ", &task.wish.text);
        let reason = task.problem.as_ref().or(result.and_then(|it| it.reason.as_ref()));
        page.fields([
            ("project", Some(page.path(task.wish.place()))),
            ("tier", task.wish.tier.map(|tier| tier.to_string())),
            ("source", task.wish.source.clone().map(String::from)),
            ("outcome", result.map(|it| format!("{}, in cycle {}", it.outcome, it.cycle))),
            ("warnings", result.map(|it| it.warnings.join("\n")).filter(|warnings| !warnings.is_empty())),
            ("board", result.and_then(|it| it.proposal.clone())),
            ("note", result.and_then(|it| it.note.as_ref()).map(|note| page.path(note))),
            ("clone", result.and_then(|it| it.clone.as_ref()).map(|clone| page.path(clone))),
            ("denied", result.map(|it| it.denied.join("\n")).filter(|denied| !denied.is_empty())),
            ("why", reason.map(|reason| reason.message.clone())),
            ("next", reason.map(|reason| reason.hint.clone())),
        ]);
        result.and_then(TaskResult::apply_command).iter().for_each(|it| page.line("  $ ".faint() + it.command()));
        for (attempt, number) in self.attempts.iter().zip(1..) {
            let outcome = attempt.failure.map_or("succeeded".good(), |failure| failure.to_string().bad());
            let session = attempt.session.as_ref().map(|id| format!("  session {id}")).unwrap_or_default();
            page.gap();
            page.line(
                format!("{number}  {}  ", attempt.tier).plain()
                    + outcome
                    + format!("  {}{session}", attempt.cost_usd).faint(),
            );
            page.block("   ", attempt.detail.as_deref().unwrap_or_default());
        }
    }
}
