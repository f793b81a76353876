//! Holds the state of an interactive conversation, and sends its messages to the model.

use crate::{
    agent::{Agent, DefaultPolicy, TurnReport, coder::Coder},
    capability::{Context, Outcome},
    error::Result,
    llm::spend::Usd,
};

/// The state that lasts from one prompt to the next.
pub struct Conversation<'a> {
    pub agent: Agent,
    /// The coding agent's state in `chime code`, and `None` in `chime chat`.
    pub coder: Option<Coder<'a>>,
    /// The amount spent since this process opened the conversation.
    pub spent: Usd,
    /// The model that answered last, or the default model if none has answered with the current setup.
    model: String,
}

impl<'a> Conversation<'a> {
    pub fn new(agent: Agent, coder: Option<Coder<'a>>, cx: &Context) -> Result<Self> {
        let mut conversation = Self { agent, coder, spent: Usd::default(), model: String::new() };
        conversation.reset_model(cx)?;
        Ok(conversation)
    }

    /// Makes the status line show the default model of the agent's current setup.
    pub fn reset_model(&mut self, cx: &Context) -> Result<()> {
        self.model = self.agent.setup.unrouted_candidates(cx.settings)?.remove(0);
        Ok(())
    }

    /// Returns the status that is shown with the prompt.
    pub fn status_line(&self, cx: &Context) -> String {
        let coder_status = match &self.coder {
            Some(coder) => coder.status(self.agent.session.id(), cx) + " · ",
            None => String::new(),
        };
        let context_percent = self.agent.context_percent(&self.model);
        format!("{coder_status}{} · {} · {context_percent}% of context", self.model, self.spent)
    }

    /// Runs one turn on the user's message.
    pub fn send(&mut self, message: &str, cx: &Context) -> Outcome {
        match &mut self.coder {
            Some(coder) => {
                let result = coder.turn(&mut self.agent, message, None, cx);
                if let Ok(report) = &result {
                    self.record_turn(&report.turn);
                }
                Outcome::of(result)
            }
            None => {
                let result = self.agent.run_turn(message, None, &mut DefaultPolicy, cx);
                if let Ok(report) = &result {
                    self.record_turn(report);
                }
                Outcome::of(result)
            }
        }
    }

    fn record_turn(&mut self, turn: &TurnReport) {
        self.spent = self.spent + turn.cost_usd;
        self.model.clone_from(&turn.model);
    }
}
