//! `chime show-plan`: shows the model's plan to the user, who can accept it or ask for changes.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    agent::coder::plans::Plans,
    capability::{Answer, Capability, Context, Effect, Mode, Page, Render, SubagentRule, ToolPolicy},
    error::{Code, Error, Result},
    sys::text::escape_invisible,
    workspace::command,
};

/// In plan mode, show the user a plan; if they accept it, the mode becomes build
///
/// Show it again if it changes, since their consent is to this text.
#[derive(clap::Args)]
#[command(hide = true)]
pub struct ShowPlan {
    /// The whole plan, in Markdown
    #[arg(allow_hyphen_values = true)]
    plan: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    accepted: bool,
    /// The changes that the user asked for.
    feedback: Option<String>,
    /// The mode after this call, or null outside a session.
    mode: Option<Mode>,
    #[serde(skip)]
    plan: String,
}

impl Capability for ShowPlan {
    const NAME: &'static str = "show-plan";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::up_front().coding_only().subagents(SubagentRule::Never);
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Outside a session, only print the plan", "chime show-plan '1. Add a test'")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let mut report = Report { accepted: false, feedback: None, mode: None, plan: self.plan.trim().to_owned() };
        if report.plan.is_empty() {
            return Err(Error::new(Code::Usage, "the plan is empty", "give its text"));
        }

        let Some(rights) = cx.rights else { return Ok(report) };
        let plans = cx.state.get::<Plans>();
        let mut state = plans.state();
        // The user's consent covers only the text that they accepted, so a different plan returns to plan mode.
        if state.accepted_plan.as_ref().is_some_and(|accepted| *accepted != report.plan) {
            state.accepted_plan = None;
            command::switch_mode(Mode::Plan, rights, cx);
        }

        if rights.mode() != Mode::Plan {
            cx.prompt.show_on_stderr(&|page| report.text(page));
            report.accepted = state.accepted_plan.is_some();
        } else if state.is_conversation && cx.prompt.is_interactive() {
            cx.prompt.show_on_stderr(&|page| report.text(page));
            let answer = cx.prompt.confirm("Build this plan?", "[y/N, or say what to change]", cx.cancel);
            cx.cancel.check()?;
            match answer.unwrap_or(Answer::No) {
                Answer::Yes | Answer::YesToPrefix => {
                    report.accepted = true;
                    state.accepted_plan = Some(report.plan.clone());
                    rights.grants().mode = Mode::Build;
                }
                Answer::No => report.feedback = Some("Not this plan. Stop, and ask what to change.".to_owned()),
                Answer::Words(words) => report.feedback = Some(words),
            }
        } else {
            state.final_answer = Some(report.plan.clone());
        }
        Ok(Report { mode: Some(rights.mode()), ..report })
    }
}

impl Render for Report {
    fn model_text(&self) -> Option<String> {
        Some(match (&self.feedback, self.accepted, self.mode) {
            (Some(feedback), ..) => format!("The mode is still plan. The person says: {feedback}"),
            (None, true, _) => "The person has accepted the plan. The mode is build.".to_owned(),
            (None, false, Some(Mode::Plan)) => "The plan is shown. The mode is still plan.".to_owned(),
            (None, false, _) => "The plan is shown. Outside plan mode it needs no consent, so go on.".to_owned(),
        })
    }

    fn text(&self, page: &mut Page) {
        page.block("  ", &escape_invisible(&self.plan));
    }
}
