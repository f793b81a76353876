//! Holds the state of an interactive conversation, and sends its messages to the model.

use crate::{
    agent::{Agent, DefaultPolicy, TurnInput, TurnReport, coder::Coder},
    capability::{Context, Outcome},
    error::Result,
    llm::{EffortChoice, Tier, spend::Usd},
    sys::image::Image,
};

/// The state that lasts from one prompt to the next.
pub struct Conversation<'a> {
    pub agent: Agent,
    /// The coding agent's state in `chime code`, and `None` in `chime chat`.
    pub coder: Option<Coder<'a>>,
    /// The images from `--attach`, until they go with the first message.
    pub images: Vec<Image>,
    /// The amount spent since this process opened the conversation.
    pub spent: Usd,
    /// The model that answered last, or the default model if none has answered with the current setup.
    model: String,
}

impl<'a> Conversation<'a> {
    pub fn new(mut agent: Agent, coder: Option<Coder<'a>>, images: Vec<Image>, cx: &Context) -> Result<Self> {
        agent.asks_at_limits = cx.prompt.is_interactive();
        let mut conversation = Self { agent, coder, images, spent: Usd::default(), model: String::new() };
        conversation.reset_model(cx)?;
        Ok(conversation)
    }

    /// Makes the status line show the model that an ordinary message would go to.
    pub fn reset_model(&mut self, cx: &Context) -> Result<()> {
        let Agent { setup, session, .. } = &self.agent;
        let reached_tier = session.highest_tier().filter(|_| self.coder.is_some());
        let tier = setup.flags.tier.unwrap_or(reached_tier.unwrap_or(Tier::Balanced).max(Tier::Balanced));
        self.model = setup.candidates(tier, cx.settings)?.remove(0);
        Ok(())
    }

    /// Returns the status that is shown with the prompt.
    pub fn status_line(&self, cx: &Context) -> String {
        let coder_status = match &self.coder {
            Some(coder) => coder.status(self.agent.session.id(), cx) + " · ",
            None => String::new(),
        };
        let context_percent = self.agent.context_percent(&self.model);
        let effort = match self.agent.setup.effort {
            EffortChoice::Chosen(effort) => format!(" · effort {effort}"),
            EffortChoice::Default(_) | EffortChoice::Unset => String::new(),
        };
        format!("{coder_status}{}{effort} · {} · {context_percent}% of context", self.model, self.spent)
    }

    /// Runs one turn on the user's message.
    pub fn send(&mut self, input: TurnInput, cx: &Context) -> Outcome {
        let input = TurnInput { images: self.images.clone(), ..input };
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
