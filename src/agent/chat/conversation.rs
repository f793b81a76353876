//! Holds the state of an interactive conversation, and sends its messages to the model.

use crate::{
    agent::{Agent, DefaultPolicy, TurnReport, coder::Coder},
    capability::{Context, Outcome},
    error::Result,
    llm::spend::Usd,
};

pub(super) struct Conversation<'a> {
    pub agent: Agent,
    pub coder: Option<Coder<'a>>,
    /// Since the chat was opened.
    pub spent: Usd,
    /// The one that answered last, or would.
    pub model: String,
}

impl Conversation<'_> {
    pub fn note_model(&mut self, cx: &Context) -> Result<()> {
        self.model = self.agent.setup.unrouted_candidates(cx.settings)?.remove(0);
        Ok(())
    }

    pub fn status(&self, cx: &Context) -> String {
        let place =
            self.coder.as_ref().map(|coder| coder.status(self.agent.session.id(), cx) + " · ").unwrap_or_default();
        format!("{place}{} · {} · {}% of context", self.model, self.spent, self.agent.context_percent(&self.model))
    }

    pub fn say(&mut self, typed: &str, cx: &Context) -> Outcome {
        let mut note = |turn: &TurnReport| (self.spent, self.model) = (self.spent + turn.cost_usd, turn.model.clone());
        match &mut self.coder {
            Some(coder) => {
                Outcome::of(coder.turn(&mut self.agent, typed, None, cx).inspect(|report| note(&report.turn)))
            }
            None => Outcome::of(self.agent.turn(typed, None, &mut DefaultPolicy, cx).inspect(note)),
        }
    }
}
