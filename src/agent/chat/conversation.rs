//! Holds the state of an interactive conversation, and sends its messages to the model.

use super::status;
use crate::{
    agent::{Agent, DefaultPolicy, TurnInput, TurnReport, coder::Coder},
    capability::{Context, Outcome},
    error::Result,
    llm::{
        Tier,
        spend::{SpendLog, Usd},
    },
    sys::image::Image,
};

/// The state that lasts from one prompt to the next.
pub struct Conversation<'a> {
    pub agent: Agent,
    /// The coding agent's state in `chime code`, and `None` in `chime chat`.
    pub coder: Option<Coder<'a>>,
    /// The images from `--attach`, until they go with the first message.
    pub images: Vec<Image>,
    /// What a model without a `coder` is to be told with the next message.
    pub notifications: Vec<String>,
    /// The amount that the session has cost.
    pub spent: Usd,
    /// The model that answered last, or the default model if none has answered with the current setup.
    pub model: String,
}

impl<'a> Conversation<'a> {
    pub fn new(mut agent: Agent, coder: Option<Coder<'a>>, images: Vec<Image>, cx: &Context) -> Result<Self> {
        agent.asks_at_limits = cx.prompt.is_interactive();
        let mut conversation =
            Self { agent, coder, images, notifications: Vec::new(), spent: Usd::default(), model: String::new() };
        conversation.load_session_state(cx)?;
        Ok(conversation)
    }

    /// Sets what follows from the agent's session: its cost so far, its instructions and its model.
    pub fn load_session_state(&mut self, cx: &Context) -> Result<()> {
        let session = &self.agent.session;
        let log = if session.leaf().is_some() { SpendLog::open_if_exists(cx.settings)? } else { None };
        self.spent = log.map(|log| log.spent_by_session(session.id())).transpose()?.unwrap_or_default();
        if let Some(coder) = &self.coder {
            coder.give_instructions(&mut self.agent, cx);
        }
        self.reset_model(cx)
    }

    /// Makes the status show the model that an ordinary message would go to.
    pub fn reset_model(&mut self, cx: &Context) -> Result<()> {
        let Agent { setup, session, .. } = &self.agent;
        let reached_tier = session.highest_tier().filter(|_| self.coder.is_some());
        let tier = setup.flags.tier.unwrap_or(reached_tier.unwrap_or(Tier::Balanced).max(Tier::Balanced));
        self.model = setup.candidates(tier, cx.settings)?.remove(0);
        Ok(())
    }

    pub fn show_status(&self, cx: &Context) {
        status::show(&self.agent, &self.model, self.spent, cx);
    }

    /// Queues a note that goes to the model with the next message.
    pub fn notify(&mut self, note: String) {
        self.coder.as_mut().map_or(&mut self.notifications, |coder| &mut coder.notifications).push(note);
    }

    /// Runs one turn on the user's message.
    pub fn send(&mut self, mut input: TurnInput, cx: &Context) -> Outcome {
        input.images.extend(self.images.clone());
        input.appended.extend(self.notifications.iter().map(|note| format!("[{note}]")));
        let last_entry = self.agent.session.last_message();
        let outcome = match &mut self.coder {
            Some(coder) => {
                let result = coder.turn(&mut self.agent, input, cx);
                if let Ok(report) = &result {
                    self.record_turn(&report.turn);
                }
                Outcome::of(result)
            }
            None => {
                let result = self.agent.run_turn(&input, &mut DefaultPolicy, cx);
                if let Ok(report) = &result {
                    self.record_turn(report);
                }
                Outcome::of(result)
            }
        };

        if self.agent.session.last_message() != last_entry {
            self.images.clear();
            self.notifications.clear();
        } else if !self.images.is_empty() {
            cx.events.inform("the images stay attached to your next message; /new drops them");
        }
        outcome
    }

    fn record_turn(&mut self, turn: &TurnReport) {
        self.spent = self.spent + turn.cost_usd;
        self.model.clone_from(&turn.model);
    }
}
