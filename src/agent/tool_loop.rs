//! Runs the loop of one turn: calls the model, runs its tool calls, and sends the results back until it answers.
//!
//! The loop is the same for every provider.

use std::time::Instant;

use super::{
    ModelFlags, Next, ParentTurn, Round, TurnPolicy,
    calls::CallRunner,
    compaction::{self, Reason},
    extensions::hooks::Hooks,
    go_on, instructions, mentions,
    session::{Content, Session},
    setup::LimitVariables,
};
use crate::{
    capability::{Answer, Context},
    config::Cap,
    error::{Code, Error, Result},
    llm::{Client, Completion, FinishReason, ModelReply, Request, Tier, ToolCall, UserMessage},
    sys::{clock, words},
    workspace::sandbox::BackgroundCommands,
};

/// The percentage of the context window at which the history is replaced with a summary.
pub const COMPACT_AT_PERCENT: u64 = 80;

/// The state of a turn while it runs.
pub struct ToolLoop<'a> {
    pub cx: &'a Context<'a>,
    pub client: Client<'a>,
    pub session: &'a mut Session,
    /// The models to try, in order. The client removes any that the provider does not have.
    pub candidates: Vec<String>,
    /// The request that each round sends, without its messages.
    pub request_template: Request<'a>,
    pub max_rounds: usize,
    pub limit_variables: LimitVariables,
    /// Whether to ask the user whether to go on, at the round limit and at the turn's own cap.
    pub asks_at_limits: bool,
    /// The model flags that this turn passes on to its subagents.
    pub flags: ModelFlags,
    /// The model's most recent text that was not blank.
    pub last_text: String,
    pub call_runner: CallRunner,
    pub hooks: &'a Hooks,
    /// The number of times that a `Stop` hook has sent the model back to work in this turn.
    pub stop_refusals: usize,
    /// Whether the history has been summarised during this turn.
    pub has_compacted: bool,
    pub rounds: Vec<Round>,
}

impl ToolLoop<'_> {
    /// Appends the user's message to the session, and runs rounds until the model answers or a limit is reached.
    pub fn run(&mut self, message: &UserMessage, tier: Option<Tier>, policy: &mut dyn TurnPolicy) -> Result<()> {
        let entry_before_message = self.session.leaf();
        self.session.append(Content::User { text: message.text.clone(), images: message.images.clone(), tier })?;

        let mut round_limit = self.max_rounds;
        for round in 0.. {
            if round == round_limit {
                let answer = if self.asks_at_limits {
                    go_on::ask_for_more_rounds(round, self.max_rounds, self.cx)
                } else {
                    Answer::No
                };
                self.cx.cancel.check()?;
                match answer {
                    Answer::Yes | Answer::YesToPrefix => {}
                    Answer::No => return Err(self.round_limit_error(round)),
                    Answer::Words(text) => self.session.append(Content::Aside { text })?,
                }
                round_limit = round_limit.saturating_add(self.max_rounds);
            }

            let (started, spent_before) = (Instant::now(), self.client.budget.spent());
            let completion = match self.call_model(message) {
                Ok(completion) => completion,
                Err(error) => {
                    // A message that is too expensive, too long or has an unusable image would block every later one,
                    // so take it off the current branch.
                    if round == 0 && matches!(error.code, Code::SpendingCap | Code::ContextFull | Code::NoVision) {
                        self.session.move_to(entry_before_message)?;
                    } else if let Some(reply) = self.client.state.partial_reply.take() {
                        self.append_reply(reply)?;
                    }
                    return Err(error);
                }
            };
            self.rounds.push(Round {
                latency_ms: clock::millis(started.elapsed()),
                fan_out: completion.reply.calls.len(),
                cost_usd: self.client.budget.spent().saturating_sub(spent_before),
            });
            if self.finish_round(completion, policy)? {
                break;
            }
        }
        Ok(())
    }

    /// Saves a reply and acts on it. Returns whether the turn is over.
    fn finish_round(&mut self, completion: Completion, policy: &mut dyn TurnPolicy) -> Result<bool> {
        let Completion { reply, finish_reason, max_tokens, is_limited_by_cap } = completion;
        let calls = reply.calls.clone();
        self.append_reply(reply)?;

        match finish_reason {
            FinishReason::Done if calls.is_empty() => {
                let has_new_messages = self.append_pending_messages(policy)?;
                if !has_new_messages {
                    let Some(text) = self.reason_to_go_on(policy)? else { return Ok(true) };
                    self.session.append(Content::Aside { text })?;
                }
            }
            FinishReason::Done | FinishReason::Paused => {
                if let Some(answer) = self.run_calls(&calls, policy)? {
                    self.cx.events.answer_text(&answer);
                    self.cx.events.end_answer();
                    self.last_text = answer;
                    return Ok(true);
                }
                let endings = background_endings(self.cx);
                if !endings.is_empty() {
                    self.session.append(Content::Aside { text: format!("[{}]", endings.join("]\n[")) })?;
                }
                self.append_pending_messages(policy)?;
            }
            FinishReason::Truncated if is_limited_by_cap => {
                if !self.ask_to_raise_cap()? {
                    return Err(self.client.budget.short_reply_error(max_tokens));
                }
                self.session
                    .append(Content::Aside { text: "[Your reply was cut short. Go on from there.]".to_owned() })?;
            }
            FinishReason::Truncated => return Err(self.reply_cut_short_error(max_tokens)),
            FinishReason::Refused(reason) => {
                let message = format!("the model declined to answer: {reason}");
                return Err(Error::new(Code::ModelRefused, message, "put it another way"));
            }
        }
        Ok(false)
    }

    /// Asks the policy and then the `Stop` hooks whether the turn may end. Returns the message for the model if not.
    fn reason_to_go_on(&mut self, policy: &mut dyn TurnPolicy) -> Result<Option<String>> {
        if let Some(text) = policy.before_finish(self.cx)? {
            return Ok(Some(text));
        }
        let refusal = self.hooks.before_stop(self.stop_refusals, &self.last_text, self.session, self.cx)?;
        self.stop_refusals += usize::from(refusal.is_some());
        Ok(refusal)
    }

    fn append_reply(&mut self, reply: ModelReply) -> Result<()> {
        if !reply.text.trim().is_empty() {
            self.last_text.clone_from(&reply.text);
        }
        self.session.append(Content::Model(reply))
    }

    /// Offers to raise the turn's cap, for its later subagents too. Returns whether the user agreed.
    fn ask_to_raise_cap(&mut self) -> Result<bool> {
        let new_cap = if self.asks_at_limits { go_on::raise_turn_cap(self.client.budget, self.cx) } else { None };
        self.cx.cancel.check()?;
        if let Some(cap) = new_cap {
            self.flags.max_cost = Some(Cap(Some(cap.dollars())));
        }
        Ok(new_cap.is_some())
    }

    /// Runs the tool calls of one reply. Returns the turn's answer if the policy ends the turn after them.
    fn run_calls(&mut self, calls: &[ToolCall], policy: &mut dyn TurnPolicy) -> Result<Option<String>> {
        let parent_turn = ParentTurn {
            session_id: self.session.id().to_owned(),
            flags: self.flags.clone(),
            budget: self.client.budget.share_with_subagents(),
            is_parallel: false,
        };
        let result = self.call_runner.run(calls, &parent_turn, self.hooks, self.session, self.cx);
        // The policy runs even after an error, because some of the calls may have run.
        let next = policy.after_calls(self.cx);
        result?;

        match next {
            Next::Continue { has_changed_files } => {
                if has_changed_files {
                    self.call_runner.reset_repeats_except(calls, self.cx);
                }
                Ok(None)
            }
            Next::Answer(text) => Ok(Some(text)),
        }
    }

    /// Appends new notifications and instructions, and anything that the user has typed meanwhile. Returns whether
    /// there was any.
    fn append_pending_messages(&mut self, policy: &mut dyn TurnPolicy) -> Result<bool> {
        let notifications = policy.notifications(self.session.id(), self.cx);
        let mut lines: Vec<String> = notifications.iter().map(|notification| format!("[{notification}]")).collect();
        lines.extend(instructions::take_unsent(self.cx));
        for message in self.cx.prompt.take_typed_messages() {
            lines.push(message.text);
            match mentions::read(&message.mentions, self.cx) {
                Ok(attached) => {
                    lines.extend(attached.texts);
                    for image in attached.images {
                        self.cx
                            .events
                            .warn(&format!("{} was left out, as a picture can only start a turn", image.name));
                    }
                }
                Err(error) => self.cx.events.warn(&format!("{error}; {}", error.hint)),
            }
        }

        let text = lines.join("\n");
        if text.is_empty() {
            return Ok(false);
        }
        self.session.append(Content::Aside { text })?;
        Ok(true)
    }

    /// Gets the model's next reply. At the turn's cap, the user may raise it.
    fn call_model(&mut self, user_message: &UserMessage) -> Result<Completion> {
        loop {
            match self.send_history(user_message) {
                Err(error) if error.code == Code::SpendingCap && self.ask_to_raise_cap()? => {}
                result => return result,
            }
        }
    }

    /// Sends the history to the model, and returns its reply.
    ///
    /// A history that is too long is summarised, and signatures that the provider rejects as stale are dropped. Each
    /// of these fixes is tried once.
    fn send_history(&mut self, user_message: &UserMessage) -> Result<Completion> {
        let mut was_rejected_as_too_long = false;
        let mut has_tried_summary = false;
        let mut has_dropped_signatures = false;
        loop {
            let messages = self.session.messages();
            let request = Request { messages: &messages, ..self.request_template };
            let model = self.client.models.info(self.client.backend, &self.candidates[0]);
            let can_compact = !has_tried_summary && messages.len() > 1;
            // The estimate triggers one summary a turn. If the context still looks full after that, it is the user's
            // message that is long.
            let looks_full =
                !self.has_compacted && percent_of_context(request, model.context_window()) >= COMPACT_AT_PERCENT;
            if can_compact && (was_rejected_as_too_long || looks_full) {
                let reason = Reason::Full { user_message, was_rejected: was_rejected_as_too_long };
                compaction::run(self.session, &mut self.client, &mut self.candidates, reason, self.cx)?;
                has_tried_summary = true;
                self.has_compacted = true;
                continue;
            }

            match self.client.complete(&mut self.candidates, request, true) {
                Err(error) if error.code == Code::ContextFull && can_compact => was_rejected_as_too_long = true,
                Err(error) if error.code == Code::StaleSignature && !has_dropped_signatures => {
                    has_dropped_signatures = true;
                    self.session.append(Content::Unsigned)?;
                }
                answer => return answer,
            }
        }
    }

    fn reply_cut_short_error(&self, max_tokens: u64) -> Error {
        let message = format!("the reply was cut short, with a limit of {max_tokens} tokens");
        let hint = format!("raise --max-tokens or {}, or ask it to continue", self.limit_variables.max_tokens);
        Error::new(Code::ReplyCutShort, message, hint)
    }

    fn round_limit_error(&self, rounds: usize) -> Error {
        let message = format!("the model was still calling tools after {}", words::count(rounds, "round"));
        let hint = format!("raise --max-rounds or {}, or ask it to continue", self.limit_variables.max_rounds);
        Error::new(Code::RoundLimit, message, hint)
    }
}

/// Tells the user of each background command that has ended unnoticed, and returns the same for the model.
pub fn background_endings(cx: &Context) -> Vec<String> {
    let endings = cx.state.get::<BackgroundCommands>().take_endings();
    for ending in &endings {
        cx.events.inform(ending);
    }
    endings.iter().map(|ending| format!("Meanwhile, {ending}. shell_output has its last output.")).collect()
}

/// Estimates the percentage of a context window of `context_tokens` that the request fills.
fn percent_of_context(request: Request, context_tokens: u64) -> u64 {
    request.estimated_prompt_tokens().saturating_mul(100) / context_tokens.max(1)
}
