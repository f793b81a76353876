//! `chime ask-parent`: the tool with which a subagent asks its parent a question.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    agent::delegation::{DelegationState, Ending},
    capability::{Capability, Context, Effect, Page, PanelRule, Render, SubagentRule, ToolPolicy},
    error::{Code, Error, Result},
    sys::text::{escape_invisible, escape_unprintable},
};

/// As a subagent, ask your parent one question and wait for the answer
///
/// Use this for a choice that only your parent can make. Do not use it to ask for consent.
#[derive(clap::Args)]
#[command(hide = true)]
pub struct AskParent {
    /// The question, with the choices that you see
    #[arg(allow_hyphen_values = true)]
    question: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    /// The answer, or null if it will arrive as the next message.
    answer: Option<String>,
}

impl Capability for AskParent {
    const NAME: &'static str = "ask-parent";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy =
        ToolPolicy::on_demand().coding_only().subagents(SubagentRule::Exclusive).panel(PanelRule::Never);
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Ask a question (this fails outside a job)", "chime ask-parent 'Keep the old flag?'")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let delegation = cx.state.get::<DelegationState>();
        let question = self.question.trim();
        if delegation.position().depth == 0 {
            return Err(Error::new(Code::Usage, "only a subagent has a parent", "start one with `chime agents run`"));
        }
        if question.is_empty() {
            return Err(Error::new(Code::Usage, "the question is empty", "give its text"));
        }

        let lines: Vec<String> =
            escape_invisible(question).lines().map(|line| escape_unprintable(line).into_owned()).collect();
        let answer = cx.prompt.ask(&format!("It asks: {}\nYour answer: ", lines.join("\n")), false, cx.cancel);
        cx.cancel.check()?;
        let answer = answer.filter(|answer| !answer.is_empty());

        // Without an answer from the terminal, the turn ends and the job waits for its parent's reply.
        if answer.is_none() {
            let ending = &mut delegation.position().ending;
            *ending = Some(Ending::Question(match ending.take() {
                Some(Ending::Question(earlier)) => format!("{earlier}\n{question}"),
                _ => question.to_owned(),
            }));
        }
        Ok(Report { answer })
    }
}

impl Render for Report {
    fn model_text(&self) -> Option<String> {
        Some(self.answer.clone().unwrap_or("[The question is sent. Its answer is your next message.]".to_owned()))
    }

    fn text(&self, page: &mut Page) {
        if let Some(answer) = &self.answer {
            page.paragraph(answer);
        }
    }
}
