//! `chime peers answer`: puts a peer's question to this machine's model.

use crate::{
    agent::{ModelFlags, ModelSetup},
    capability::{Action, Caller, Capability, Context, Effect, Page, Render, ToolPolicy},
    error::{Code, Error, Result},
    llm::{FinishReason, Message, Request},
    mcp::client::peer,
    unattended::trust::{Level, Trust},
};

const MAX_QUESTION_BYTES: usize = 512 << 10;
const INSTRUCTIONS: &str =
    "You answer one question from another machine. You have no tools, and know nothing of this one.";

/// Put one question to this machine's model, which has no tools and sees none of its files
///
/// A peer can call this only if it is served with `mcp serve --share-model`. The cost counts against `capPeerUsd`.
#[derive(clap::Args)]
pub struct Answer {
    /// The question
    #[arg(allow_hyphen_values = true)]
    text: String,
}

impl Capability for Answer {
    const NAME: &'static str = "peers answer";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::on_demand().shares_model().open_world();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Try what a peer would get", "chime peers answer 'Which model are you?'")];
    type Report = peer::Answer;

    fn run(self, cx: &Context) -> Result<peer::Answer> {
        if cx.caller == Caller::Model {
            cx.authorize(Action::ActAsUser, "spend from the cap for peers", "chime peers answer")?;
        }
        if self.text.trim().is_empty() || self.text.len() > MAX_QUESTION_BYTES {
            return Err(Error::new(Code::Usage, "the question is empty, or over 512 KiB", "ask a shorter one"));
        }
        // A client that is no chime would not heed this machine's report.
        let trust = Trust::read(cx.settings);
        if trust.level(None) == Level::T0 {
            return Err(Error::new(Code::TrustLocked, "this machine is locked, at T0", "see `chime trust`"));
        }

        let mut setup = ModelSetup::resolve(ModelFlags::default(), cx)?;
        let mut candidates = setup.unrouted_candidates(cx.settings)?;
        let mut budget = setup.peer_budget(cx.settings)?;
        let request = Request {
            system: INSTRUCTIONS,
            tools: &[],
            messages: &[Message::user(&self.text)],
            output_limit: setup.output_limit,
            effort: setup.effort,
        };
        let completion = setup.client(&mut budget, cx).complete(&mut candidates, request, false)?;
        if completion.finish_reason != FinishReason::Done {
            let code = if budget.cap_reached().is_some() { Code::SpendingCap } else { Code::ModelRefused };
            return Err(Error::new(
                code,
                "the model declined, or its answer was cut short",
                "ask for less, or raise `capPeerUsd`",
            ));
        }
        Ok(peer::Answer { text: completion.reply.text, model: completion.reply.model, cost_usd: budget.spent() })
    }
}

impl Render for peer::Answer {
    fn text(&self, page: &mut Page) {
        page.untrusted_text(&format!("{}\n", self.text.trim_end()));
    }
}
