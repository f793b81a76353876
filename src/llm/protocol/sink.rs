//! Receives the pieces of a reply as a decoder finds them. It shows them, gathers the answer, and keeps the counts from
//! which a reply that never ends is charged.

use std::time::{Duration, Instant};

use super::{
    Call,
    think_tags::{Separated, ThinkTagFilter},
};
use crate::{
    llm::{Request, Usage, effort::Thinking, request::TYPICAL_BYTES_PER_TOKEN},
    sys::events::{Event, Events},
};

/// The least that is allowed for reasoning which the provider did not show.
const MIN_UNSEEN_TOKENS: u64 = 1024;
/// The rate at which a model is taken to reason while it shows nothing.
const UNSEEN_TOKENS_PER_SECOND: u64 = 100;

pub struct ReplySink<'a> {
    /// Where the reply is shown, if it is.
    events: Option<&'a dyn Events>,
    filter: ThinkTagFilter,
    text: String,
    /// The provider's latest token counts.
    pub(super) usage: Option<Usage>,
    /// The size of all the text, thinking and tool arguments so far.
    output_bytes: u64,
    started: Instant,
    /// When the latest part of the reply arrived. A keep-alive is not part of the reply.
    last_progress: Option<Instant>,
    time_to_first_text: Option<Duration>,
}

impl<'a> ReplySink<'a> {
    pub fn new(events: Option<&'a dyn Events>) -> Self {
        Self {
            events,
            filter: ThinkTagFilter::default(),
            text: String::new(),
            usage: None,
            output_bytes: 0,
            started: Instant::now(),
            last_progress: None,
            time_to_first_text: None,
        }
    }

    /// Returns the answer so far, without any thinking.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn last_progress(&self) -> Option<Instant> {
        self.last_progress
    }

    pub(super) fn add_text(&mut self, piece: &str) {
        self.count_output(piece);
        let separated = self.filter.feed(piece);
        self.show(&separated);
    }

    pub(super) fn add_thinking(&mut self, piece: &str) {
        self.count_output(piece);
        self.show(&Separated { thinking: piece.to_owned(), answer: String::new() });
    }

    /// Counts output that is not shown, such as a piece of a tool call's arguments.
    pub(super) fn count_output(&mut self, piece: &str) {
        if !piece.is_empty() {
            self.output_bytes += piece.len() as u64;
            self.mark_progress();
        }
    }

    /// Records that the model is still working, which restarts the timeout.
    pub(super) fn mark_progress(&mut self) {
        self.last_progress = Some(Instant::now());
    }

    /// Passes on any text that was held back in case it began a think tag.
    pub(super) fn finish(&mut self) {
        let separated = self.filter.finish();
        self.show(&separated);
    }

    fn show(&mut self, Separated { thinking, answer }: &Separated) {
        if !answer.is_empty() {
            self.time_to_first_text.get_or_insert(self.started.elapsed());
            self.text += answer;
        }
        let Some(events) = self.events else { return };
        if !thinking.is_empty() {
            events.emit(&Event::Thinking(thinking));
        }
        events.answer_text(answer);
    }

    /// Estimates the usage of a reply that the user stopped, or else that ended in the provider's own error.
    pub fn estimate(&self, call: &Call, request: Request, is_stopped: bool) -> Usage {
        let counted = self.usage.filter(|usage| usage.prompt_tokens() > 0);
        let usage = counted.unwrap_or_else(|| request.estimated_prompt_usage(&call.backend.name, call.model));

        // An error that comes before any output means that the model never started.
        let has_started = is_stopped || self.last_progress.is_some();
        let may_have_reasoned = has_started && call.may_reason && call.thinking != Some(Thinking::Off);
        let silent_seconds = self.time_to_first_text.unwrap_or(self.started.elapsed()).as_secs();
        let unseen_tokens =
            if may_have_reasoned { MIN_UNSEEN_TOKENS.max(silent_seconds * UNSEEN_TOKENS_PER_SECOND) } else { 0 };

        let seen_tokens = self.output_bytes.div_ceil(TYPICAL_BYTES_PER_TOKEN);
        let output_tokens = (seen_tokens + unseen_tokens).min(call.max_tokens).max(usage.output_tokens);
        Usage { output_tokens, ..usage }
    }
}
