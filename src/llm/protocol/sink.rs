//! Receives the pieces of a reply as a decoder finds them. It shows them, gathers the answer, and keeps the counts from
//! which a reply that never ends is charged.

use std::time::{Duration, Instant};

use super::{
    Call,
    think_tags::{Separated, ThinkTagFilter},
};
use crate::{
    llm::{ModelInfo, Request, Usage, effort::Thinking, request::TYPICAL_BYTES_PER_TOKEN},
    sys::events::{Event, Events},
};

/// The least that is allowed for reasoning which the provider did not show.
const MIN_UNSEEN_TOKENS: u64 = 1024;
/// The rate at which a model is taken to reason while it shows nothing.
const UNSEEN_TOKENS_PER_SECOND: u64 = 100;
/// The longest pause between two pieces of a reply that is not taken for unseen reasoning.
const MAX_ORDINARY_PAUSE: Duration = Duration::from_secs(1);
/// The time after which silent thinking is taken for a server that hangs.
const MAX_SILENT_THINKING: Duration = Duration::from_secs(30 * 60);

/// How a reply without a final token count came to its end.
#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    /// The model finished, but the server counts no tokens.
    Whole,
    Stopped,
    /// The provider sent an error of its own.
    Failed,
}

pub struct ReplySink<'a> {
    /// Where the reply is shown, if it is.
    events: Option<&'a dyn Events>,
    filter: ThinkTagFilter,
    text: String,
    /// The provider's latest token counts.
    pub(super) usage: Option<Usage>,
    /// The size of all the text, thinking and tool arguments so far.
    output_bytes: u64,
    /// When the latest part of the reply arrived. A keep-alive is not part of the reply.
    last_progress: Option<Instant>,
    /// When output was last counted, or else when the request started.
    last_output: Instant,
    /// The sum of the long pauses before `last_output`.
    silence: Duration,
}

impl<'a> ReplySink<'a> {
    pub fn new(events: Option<&'a dyn Events>) -> Self {
        Self {
            events,
            filter: ThinkTagFilter::default(),
            text: String::new(),
            usage: None,
            output_bytes: 0,
            last_progress: None,
            last_output: Instant::now(),
            silence: Duration::ZERO,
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

    pub(super) fn add_call_arguments(&mut self, piece: &str) {
        self.count_output(piece);
        if let Some(events) = self.events {
            events.emit(&Event::CallArguments(piece));
        }
    }

    /// Counts output, whether or not it is shown.
    pub(super) fn count_output(&mut self, piece: &str) {
        if !piece.is_empty() {
            self.output_bytes += piece.len() as u64;
            if let Some(events) = self.events {
                events.add_bytes(piece.len() as u64);
            }
            self.silence = self.silence_so_far();
            self.last_output = Instant::now();
            self.mark_progress();
        }
    }

    /// Records that the model is still working, which restarts the timeout.
    pub(super) fn mark_progress(&mut self) {
        self.last_progress = Some(Instant::now());
    }

    /// Restarts the timeout for a keep-alive that comes while the model thinks without showing it.
    pub(super) fn mark_silent_thinking(&mut self) {
        if self.last_output.elapsed() < MAX_SILENT_THINKING {
            self.mark_progress();
        }
    }

    /// Passes on any text that was held back in case it began a think tag.
    pub(super) fn finish(&mut self) {
        let separated = self.filter.finish();
        self.show(&separated);
    }

    fn show(&mut self, Separated { thinking, answer }: &Separated) {
        self.text += answer;
        let Some(events) = self.events else { return };
        if !thinking.is_empty() {
            events.emit(&Event::Thinking(thinking));
        }
        events.answer_text(answer);
    }

    /// Returns whether the provider has counted the prompt, or sent any part of the reply.
    pub fn has_started(&self) -> bool {
        self.usage.is_some() || self.last_progress.is_some()
    }

    fn silence_so_far(&self) -> Duration {
        let pause = self.last_output.elapsed();
        if pause > MAX_ORDINARY_PAUSE { self.silence + pause } else { self.silence }
    }

    /// Estimates the usage of a reply that has no final token count.
    pub fn estimate(&self, call: &Call, request: Request, model: &ModelInfo, ending: Ending) -> Usage {
        // Every call to a server that never counts is estimated, so there the caps need an upper bound.
        let (prompt, bytes_per_token) = if ending == Ending::Whole {
            let input_tokens = request.max_prompt_tokens(&call.backend.name, call.model);
            (Usage { input_tokens, ..Usage::default() }, 1)
        } else {
            let counted = self.usage.filter(|usage| usage.prompt_tokens() > 0);
            (
                counted.unwrap_or_else(|| request.estimated_prompt_usage(&call.backend.name, call.model)),
                TYPICAL_BYTES_PER_TOKEN,
            )
        };

        // An error that comes before any output means that the model never started.
        let has_run = ending != Ending::Failed || self.last_progress.is_some();
        let may_have_reasoned = has_run && model.can_reason() != Some(false) && call.thinking != Some(Thinking::Off);
        let unseen_tokens = if may_have_reasoned {
            MIN_UNSEEN_TOKENS.max(self.silence_so_far().as_secs() * UNSEEN_TOKENS_PER_SECOND)
        } else {
            0
        };

        let seen_tokens = self.output_bytes.div_ceil(bytes_per_token);
        let output_tokens = (seen_tokens + unseen_tokens).min(call.max_tokens).max(prompt.output_tokens);
        Usage { output_tokens, ..prompt }
    }
}
