//! Makes one call to a chat model. The client reserves the cost, retries transient failures, and falls back to the
//! tier's next model if the provider does not have the first.

use std::time::Duration;

use super::{
    Backend, FinishReason, ModelCatalog, ModelReply, Request, Usage,
    endpoint::Endpoint,
    failure::{Charge, Failure, FailureKind, MAX_RETRY_WAIT},
    protocol::{self, DecodedReply},
    providers::{Protocol, Quirk},
    spend::{Budget, TokenCounts, Usd},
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
}

/// A caller of one backend's models, which charges every call to one budget.
pub struct Client<'a> {
    pub backend: &'a Backend,
    pub models: &'a mut ModelCatalog,
    pub budget: &'a mut Budget,
    pub settings: &'a Settings,
    /// Cancellation and events. The timeout is how long the provider may go without sending more of its reply.
    pub control: TaskControl<'a>,
    /// The total usage of every attempt so far, including failed ones.
    pub usage: Usage,
}

impl Client<'_> {
    /// Sends `request` to the first of `candidates` that the provider has, and removes those that it does not have.
    ///
    /// `candidates` must not be empty, and never becomes empty. If `show_text` is set, the reply's text is streamed to
    /// the user as it arrives.
    pub fn complete(&mut self, candidates: &mut Vec<String>, request: Request, show_text: bool) -> Result<Completion> {
        let mut missing_models = Vec::new();
        loop {
            let failure = match self.call_with_retries(&candidates[0], request, show_text)? {
                Ok(answer) => {
                    // A wrong base URL also yields "not found". Only a success proves that the models were missing.
                    if !missing_models.is_empty() {
                        self.models.remember_gone(&self.backend.name, &missing_models, self.control.cancel)?;
                    }
                    return Ok(answer);
                }
                Err(failure) => failure,
            };

            if failure.kind != FailureKind::NoSuchModel || candidates.len() == 1 {
                return Err(failure.to_error(self.backend, &candidates[0]));
            }
            let missing = candidates.remove(0);
            self.control
                .events
                .inform(&format!("{} does not have {missing}; using {}", self.backend.name, candidates[0]));
            missing_models.push(missing);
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
        let mut earlier_failures = Vec::new();
        loop {
            let endpoint = self.backend.endpoint(self.settings, self.control)?;
            let mut failure = match self.attempt(&endpoint, model, request, show_text)? {
                Ok(answer) => return Ok(Ok(answer)),
                Err(failure) => failure,
            };
            if let Some(secret) = &endpoint.secret {
                failure.redact(secret);
            }

            let Some(wait) = self.prepare_retry(failure.kind, &earlier_failures) else { return Ok(Err(failure)) };
            self.control.events.emit(&Event::Retrying { reason: &failure.message, wait });
            earlier_failures.push(failure.kind);
            self.control.cancel.sleep(wait)?;
        }
    }

    /// Returns how long to wait before retrying, or `None` to give up. If a cached access token was rejected, this also
    /// discards it, so that the retry fetches a new one.
    fn prepare_retry(&self, kind: FailureKind, earlier_failures: &[FailureKind]) -> Option<Duration> {
        let (max_retries, first_wait) = match self.backend.provider.protocol {
            Protocol::Gemini | Protocol::Vertex => (4, Duration::from_secs(1)),
            Protocol::Anthropic | Protocol::OpenAi => (2, Duration::from_millis(500)),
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

    /// Makes one attempt: reserves its worst-case cost, sends the request, and then settles the reservation.
    fn attempt(
        &mut self,
        endpoint: &Endpoint,
        model: &str,
        request: Request,
        show_text: bool,
    ) -> Result<Result<Completion, Failure>> {
        self.control.cancel.check()?;
        let backend = self.backend;
        let events = self.control.events;

        // In the worst case, the whole prompt is written to the cache and the reply reaches the output limit.
        let (price, _) = self.models.price(backend, model);
        let worst_case_usage = Usage {
            cache_write_tokens: request.max_prompt_tokens(&backend.name, model),
            output_tokens: request.max_tokens,
            ..Usage::default()
        };
        let reservation =
            self.budget.reserve(&backend.name, model, price.cost(worst_case_usage), self.control.cancel)?;

        events.start_step("Thinking", None);
        let mut on_text = |text: &str| {
            if show_text {
                events.answer_text(text);
            }
        };
        let result = protocol::send(backend, endpoint, model, request, self.control, &mut on_text);
        events.end_answer();

        let charge = match &result {
            Ok(decoded) => decoded.reply.usage.map_or(Charge::Unknown, Charge::Counted),
            Err(failure) => failure.charge,
        };
        match charge {
            // An unsettled reservation stays charged at its worst case.
            Charge::Unknown => {}
            Charge::Nothing => self.budget.cancel(reservation)?,
            Charge::Counted(usage) => {
                self.usage += usage;
                let tokens = TokenCounts { input: usage.prompt_tokens(), output: usage.output_tokens };
                let cost = match &result {
                    Ok(DecodedReply { billed_usd: Some(billed), .. }) => Usd::from_dollars(*billed),
                    _ => price.cost(usage),
                };
                events.emit(&Event::Usage {
                    model,
                    input_tokens: tokens.input,
                    output_tokens: tokens.output,
                    cost_usd: cost.dollars(),
                });
                self.budget.settle(reservation, cost, tokens)?;
            }
        }

        self.control.cancel.check()?;
        let DecodedReply { mut reply, finish_reason: stop, .. } = match result {
            Ok(decoded) => decoded,
            Err(failure) => return Ok(Err(failure)),
        };
        self.warn_of_truncation(request, &reply, &stop);
        reply.backend = backend.name.clone();
        reply.model = model.to_owned();
        Ok(Ok(Completion { reply, finish_reason: stop }))
    }

    /// Warns if a server that truncates prompts silently seems to have run out of context.
    fn warn_of_truncation(&self, request: Request, reply: &ModelReply, stop: &FinishReason) {
        if !self.backend.has_quirk(Quirk::TruncatesSilently) {
            return;
        }
        let Some(usage) = reply.usage else { return };

        // A truncated prompt has almost exactly the size of the context window, usually a power of two from 2K to 128K.
        let fills_window = (11..=17).any(|power| (1_u64 << power).abs_diff(usage.prompt_tokens()) <= 8);
        let stopped_below_limit = *stop == FinishReason::Truncated && usage.output_tokens < request.max_tokens;
        if fills_window || stopped_below_limit {
            self.control.events.warn(
                "the server's context window looks full, and it drops what does not fit; start it with OLLAMA_CONTEXT_LENGTH=32768",
            );
        }
    }
}
