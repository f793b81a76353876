use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    agent::delegation::{DelegationState, Ending},
    capability::{Capability, Context, Effect, Page, PanelRule, Render, SubagentRule, ToolPolicy},
    error::{Code, Error, Result},
    sys::text::{printable, with_hidden_shown},
};

/// As a subagent, ask your parent one question and wait for the answer
///
/// It is for a choice that only they can make. Consent is not asked for here.
#[derive(clap::Args)]
#[command(hide = true)]
pub struct AskParent {
    /// The question, with the choices that you see
    #[arg(allow_hyphen_values = true)]
    question: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    /// Null if it will come as the next message.
    answer: Option<String>,
}

impl Capability for AskParent {
    const NAME: &'static str = "ask-parent";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy =
        ToolPolicy::on_demand().coding_only().subagents(SubagentRule::Exclusive).panel(PanelRule::Never);
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Outside a job there is nobody to ask", "chime ask-parent 'Keep the old flag?'")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let (family, question) = (cx.state.get::<DelegationState>(), self.question.trim());
        if family.position().depth == 0 {
            return Err(Error::new(Code::Usage, "only a subagent has a parent", "start one with `chime agents run`"));
        }
        if question.is_empty() {
            return Err(Error::new(Code::Usage, "the question is empty", "give its text"));
        }
        let lines = Vec::from_iter(with_hidden_shown(question).lines().map(|line| printable(line).into_owned()));
        let answer = cx.prompt.ask(&format!("It asks: {}\nYour answer: ", lines.join("\n")), false, cx.cancel);
        let answer = cx.cancel.check().map(|()| answer.filter(|answer| !answer.is_empty()))?;
        if answer.is_none() {
            let ending = &mut family.position().ending;
            *ending = Some(Ending::Question(match ending.take() {
                Some(Ending::Question(earlier)) => format!("{earlier}\n{question}"),
                _ => question.to_owned(),
            }));
        }
        Ok(Report { answer })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        self.answer.iter().for_each(|answer| page.paragraph(answer));
    }
}
