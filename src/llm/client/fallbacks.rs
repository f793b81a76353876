//! Withdraws what chime added to a request by default, once a server has rejected it.
//!
//! The catalogue cannot know every model on every server. What the user asked for is never withdrawn.

use crate::llm::{
    EffortChoice, Message, Request,
    failure::{Failure, FailureKind},
    protocol::Call,
    request::TokenRange,
};

const OUTPUT_LIMIT_NAMES: &[&str] = &["max_tokens", "max_completion_tokens", "max_output_tokens", "maxoutputtokens"];
const THINKING_TEXT_NAMES: &[&str] = &["summar", "thinking.display", "includethoughts", "include_thoughts"];
const REASONING_NAMES: &[&str] = &["reasoning", "thinking", "effort", "output_config", "encrypted content"];

/// The defaults that have been withdrawn for the rest of the turn.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Fallbacks {
    /// A lower output limit than the default.
    pub max_tokens: Option<u64>,
    /// Whether that limit was lowered to make room for one prompt, and so says nothing about the next.
    is_limit_for_one_prompt: bool,
    pub omits_cache_key: bool,
    pub omits_thinking_text: bool,
    pub omits_reasoning: bool,
    /// Whether the images in the history are replaced with notes.
    pub omits_images: bool,
}

impl Fallbacks {
    /// Restores the output limit if it was lowered only for the previous prompt.
    pub fn start_prompt(&mut self) {
        if std::mem::take(&mut self.is_limit_for_one_prompt) {
            self.max_tokens = None;
        }
    }

    /// Withdraws one default of `call`, if the server's rejection names it.
    pub fn adapt(&mut self, failure: &Failure, call: &Call, request: Request, output: TokenRange) {
        let message = failure.message.to_lowercase();
        let mentions = |names: &[&str]| names.iter().any(|name| message.contains(name));
        let blames_limit = mentions(OUTPUT_LIMIT_NAMES) || message.contains(&call.max_tokens.to_string());
        let can_lower_limit = call.max_tokens > output.least;
        // Groq counts the limit against a small quota of tokens a minute, and answers 413 without naming it.
        let exceeds_quota = failure.kind == FailureKind::ContextOverflow && mentions(&["tokens per minute"]);
        let is_effort_chosen = matches!(request.effort, EffortChoice::Chosen(_));
        let has_new_image = matches!(request.messages.last(), Some(Message::User(new)) if !new.images.is_empty());

        match failure.kind {
            FailureKind::Permanent | FailureKind::ContextOverflow | FailureKind::Credential
                if can_lower_limit && (blames_limit || exceeds_quota) =>
            {
                self.max_tokens = Some(output.least.max(call.max_tokens / 2));
                self.is_limit_for_one_prompt |= failure.kind == FailureKind::ContextOverflow;
            }
            FailureKind::Permanent if call.sends_cache_key && mentions(&["prompt_cache_key"]) => {
                self.omits_cache_key = true;
            }
            FailureKind::Permanent if call.wants_thinking_text && mentions(THINKING_TEXT_NAMES) => {
                self.omits_thinking_text = true;
            }
            FailureKind::Permanent
                if call.sends_reasoning_fields() && !is_effort_chosen && mentions(REASONING_NAMES) =>
            {
                self.omits_reasoning = true;
            }
            FailureKind::ImageRejected if !has_new_image => self.omits_images = true,
            _ => {}
        }
    }
}
