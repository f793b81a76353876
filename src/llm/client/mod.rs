//! Makes one call to a chat model. The client retries transient failures, and falls back to the tier's next model if
//! the provider does not offer the first.
//!
//! `attempt.rs` reserves, sends and books one request. `fallbacks.rs` withdraws chime's own defaults when a server
//! rejects them.

mod attempt;
mod fallbacks;

use std::time::Duration;

use self::fallbacks::Fallbacks;
use super::{
    Backend, FinishReason, ModelCatalog, ModelReply, Request, Usage,
    failure::{Failure, FailureKind, MAX_RETRY_WAIT, region_hint},
    providers::Protocol,
    spend::Budget,
};
use crate::{
    config::Settings,
    error::Result,
    sys::{events::Event, task_control::TaskControl},
};

/// A model's reply and the reason why it ended.
pub struct Completion {
    pub reply: ModelReply,
    pub finish_reason: FinishReason,
    /// The output limit that was sent.
    pub max_tokens: u64,
    /// Whether a spending cap made that limit lower than it would have been.
    pub is_limited_by_cap: bool,
}

/// A caller of one backend's models, which charges every call to one budget.
pub struct Client<'a> {
    pub backend: &'a Backend,
    pub models: &'a mut ModelCatalog,
    pub budget: &'a mut Budget,
    pub settings: &'a Settings,
    /// Cancellation and events. The timeout is how long the provider may go without sending more of its reply.
    pub control: TaskControl<'a>,
    /// Whether a user is watching, so that the provider should be asked for the text of the model's thinking.
    pub is_watched: bool,
    pub state: ClientState,
}

/// What a client has gathered from its calls so far.
#[derive(Default)]
pub struct ClientState {
    /// The total usage of every attempt, including failed ones.
    pub usage: Usage,
    /// The latest text of a call that was stopped or failed after the model had begun to answer.
    pub partial_reply: Option<ModelReply>,
    fallbacks: Fallbacks,
}

impl Client<'_> {
    /// Sends `request` to the first of `candidates` that the provider offers, and removes those that it does not.
    ///
    /// `candidates` must not be empty, and never becomes empty. If `show_text` is set, the reply's text is streamed to
    /// the user as it arrives.
    pub fn complete(&mut self, candidates: &mut Vec<String>, request: Request, show_text: bool) -> Result<Completion> {
        self.state.partial_reply = None;
        self.state.fallbacks.start_prompt();
        let mut missing_models = Vec::new();
        loop {
            let failure = match self.call_with_retries(&candidates[0], request, show_text)? {
                Ok(answer) => {
                    // A wrong base URL also yields "not found". Only a success proves that the models were missing.
                    if !missing_models.is_empty() {
                        self.models.remember_gone(self.backend, &missing_models, self.control.cancel)?;
                        if let Some(hint) = region_hint(self.backend) {
                            self.control.events.inform(&hint);
                        }
                    }
                    return Ok(answer);
                }
                Err(failure) => failure,
            };

            let problem = match failure.kind {
                FailureKind::NoSuchModel if candidates.len() > 1 => "does not have",
                FailureKind::NoQuota if candidates.len() > 1 => "gives this key no quota for",
                _ => return Err(failure.to_error(self.backend, &candidates[0])),
            };
            let skipped = candidates.remove(0);
            self.control.events.inform(&format!("{} {problem} {skipped}; using {}", self.backend.name, candidates[0]));
            // A model with no quota is not remembered, because turning billing on brings it back.
            if failure.kind == FailureKind::NoSuchModel {
                missing_models.push(skipped);
            }
        }
    }

    /// Calls one model, retrying where that may help. Returns `Err` for chime's own errors, such as a spending cap,
    /// and `Ok(Err(_))` if the provider failed.
    fn call_with_retries(
        &mut self,
        model: &str,
        request: Request,
        show_text: bool,
    ) -> Result<Result<Completion, Failure>> {
        let protocol = self.backend.protocol(model);
        let mut earlier_failures = Vec::new();
        loop {
            let endpoint = self.backend.endpoint(protocol, self.settings, self.control)?;
            let secrets = endpoint.secrets.clone();
            let fallbacks_before = self.state.fallbacks;
            let mut failure = match self.attempt(endpoint, model, request, show_text)? {
                Ok(answer) => return Ok(Ok(answer)),
                Err(failure) => failure,
            };
            if self.state.fallbacks != fallbacks_before {
                if let Some(tokens) =
                    self.state.fallbacks.max_tokens.filter(|tokens| Some(*tokens) != fallbacks_before.max_tokens)
                {
                    self.control.events.inform(&format!("{model} refused the output limit; trying {tokens} tokens"));
                }
                continue;
            }
            for secret in &secrets {
                failure.redact(secret);
            }

            let Some(wait) = self.prepare_retry(protocol, failure.kind, &earlier_failures) else {
                return Ok(Err(failure));
            };
            self.control.events.emit(&Event::Retrying { reason: &failure.message, wait });
            earlier_failures.push(failure.kind);
            self.control.cancel.sleep(wait)?;
        }
    }

    /// Returns how long to wait before retrying, or `None` to give up. If a cached access token was rejected, this also
    /// discards it, so that the retry fetches a new one.
    fn prepare_retry(
        &self,
        protocol: Protocol,
        kind: FailureKind,
        earlier_failures: &[FailureKind],
    ) -> Option<Duration> {
        let (max_retries, first_wait) = match protocol {
            Protocol::Gemini | Protocol::Vertex => (4, Duration::from_secs(1)),
            Protocol::Anthropic | Protocol::OpenAi | Protocol::Responses => (2, Duration::from_millis(500)),
        };
        let retries = earlier_failures.len();
        if retries >= max_retries {
            return None;
        }

        let backoff = first_wait * (1 << retries);
        let is_first_of_kind = !earlier_failures.contains(&kind);
        match kind {
            FailureKind::Transient(requested_wait) => {
                let wait = requested_wait.unwrap_or(backoff);
                (wait <= MAX_RETRY_WAIT).then_some(wait)
            }
            FailureKind::Unreachable if !self.backend.is_free() && retries < 2 => Some(backoff),
            FailureKind::UnusableReply if is_first_of_kind => Some(Duration::ZERO),
            FailureKind::Credential if is_first_of_kind && self.backend.discard_token() => Some(Duration::ZERO),
            _ => None,
        }
    }
}
