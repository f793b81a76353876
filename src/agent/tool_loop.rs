//! Runs the loop of one turn: calls the model, runs its tool calls, and sends the results back until it answers.
//!
//! The loop is the same for every provider.

use super::{
    ModelFlags, Next, ParentTurn, TurnPolicy,
    calls::CallRunner,
    compaction,
    session::{Content, Session},
    setup::LimitVariables,
};
use crate::{
    capability::Context,
    error::{Code, Error, Result},
    llm::{Client, Completion, FinishReason, Request, ToolCall},
    sys::words,
};

/// The percentage of the context window at which the history is replaced with a summary.
const COMPACT_AT_PERCENT: u64 = 80;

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
    /// The model flags that this turn passes on to its subagents.
    pub flags: ModelFlags,
    /// The model's most recent text that was not blank.
    pub last_text: String,
    pub call_runner: CallRunner,
    /// Whether the history has been summarised during this turn.
    pub has_compacted: bool,
}

impl ToolLoop<'_> {
    /// Appends the user's message to the session, and runs rounds until the model answers or a limit is reached.
    pub fn run(&mut self, message: &str, policy: &mut dyn TurnPolicy) -> Result<()> {
        let entry_before_message = self.session.leaf();
        self.session.append(Content::User { text: message.to_owned() })?;

        for round in 0..self.max_rounds {
            let Completion { reply, finish_reason: stop } = match self.call_model(message) {
                Ok(answer) => answer,
                Err(error) => {
                    // A message that is too expensive or too long would block every later one, so take it off the
                    // current branch.
                    if round == 0 && matches!(error.code, Code::SpendingCap | Code::ContextFull) {
                        self.session.move_to(entry_before_message)?;
                    }
                    return Err(error);
                }
            };
            let calls = reply.calls.clone();
            if !reply.text.trim().is_empty() {
                self.last_text.clone_from(&reply.text);
            }
            self.session.append(Content::Model(reply))?;

            match stop {
                FinishReason::Done if calls.is_empty() => {
                    let has_new_messages = self.append_pending_messages(policy)?;
                    if !has_new_messages {
                        let Some(text) = policy.before_finish(self.cx)? else { return Ok(()) };
                        self.session.append(Content::Aside { text })?;
                    }
                }
                FinishReason::Done | FinishReason::Paused => {
                    if let Some(answer) = self.run_calls(&calls, policy)? {
                        self.cx.events.answer_text(&answer);
                        self.cx.events.end_answer();
                        self.last_text = answer;
                        return Ok(());
                    }
                    self.append_pending_messages(policy)?;
                }
                FinishReason::Truncated => return Err(self.reply_cut_short_error()),
                FinishReason::Refused(reason) => {
                    let message = format!("the model declined to answer: {reason}");
                    return Err(Error::new(Code::ModelRefused, message, "put it another way"));
                }
            }
        }
        Err(self.round_limit_error())
    }

    /// Runs the tool calls of one reply. Returns the turn's answer if the policy ends the turn after them.
    fn run_calls(&mut self, calls: &[ToolCall], policy: &mut dyn TurnPolicy) -> Result<Option<String>> {
        let parent_turn = ParentTurn {
            session_id: self.session.id().to_owned(),
            flags: self.flags.clone(),
            budget: self.client.budget.share_with_subagents(),
            is_parallel: false,
        };
        let result = self.call_runner.run(calls, &parent_turn, self.session, self.cx);
        // The hook runs even after an error, because some of the calls may have run.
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

    /// Appends new notifications, and anything that the user has typed meanwhile. Returns whether there was any.
    fn append_pending_messages(&mut self, policy: &mut dyn TurnPolicy) -> Result<bool> {
        let notifications = policy.notifications(self.session.id(), self.cx);
        let mut lines: Vec<String> = notifications.iter().map(|notification| format!("[{notification}]")).collect();
        lines.extend(self.cx.prompt.take_typed_messages());

        let text = lines.join("\n");
        if text.is_empty() {
            return Ok(false);
        }
        self.session.append(Content::Aside { text })?;
        Ok(true)
    }

    /// Sends the history to the model, and returns its reply.
    ///
    /// A history that is too long is summarised, and signatures that the provider rejects as stale are dropped. Each
    /// of these fixes is tried once.
    fn call_model(&mut self, user_message: &str) -> Result<Completion> {
        let mut was_rejected_as_too_long = false;
        let mut has_tried_summary = false;
        let mut has_dropped_signatures = false;
        loop {
            let messages = self.session.messages();
            let request = Request { messages: &messages, ..self.request_template };
            let (price, _) = self.client.models.price(self.client.backend, &self.candidates[0]);
            let can_compact = !has_tried_summary && messages.len() > 1;
            // The estimate triggers one summary a turn. If the context still looks full after that, it is the user's
            // message that is long.
            let looks_full =
                !self.has_compacted && percent_of_context(request, price.context_window()) >= COMPACT_AT_PERCENT;
            if can_compact && (was_rejected_as_too_long || looks_full) {
                compaction::run(self.session, &mut self.client, &mut self.candidates, Some(user_message))?;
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

    fn reply_cut_short_error(&self) -> Error {
        let message = format!("the reply was cut short, with a limit of {} tokens", self.request_template.max_tokens);
        let hint = format!("raise --max-tokens or {}, or ask it to continue", self.limit_variables.max_tokens);
        Error::new(Code::ReplyCutShort, message, hint)
    }

    fn round_limit_error(&self) -> Error {
        let message = format!("the model was still calling tools after {}", words::count(self.max_rounds, "round"));
        let hint = format!("raise --max-rounds or {}, or ask it to continue", self.limit_variables.max_rounds);
        Error::new(Code::RoundLimit, message, hint)
    }
}

/// Estimates the percentage of a context window of `context_tokens` that the request fills.
pub fn percent_of_context(request: Request, context_tokens: u64) -> u64 {
    request.estimated_prompt_tokens().saturating_mul(100) / context_tokens.max(1)
}
