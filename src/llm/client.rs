//! Makes one call: through the spending gate, with retries, and down a tier's list if a model is gone.

use std::time::Duration;

use super::{
    Backend, Models, Request, Stop, Turn, Usage,
    backend::Endpoint,
    failure::{Charge, Failure, Kind, LONGEST_WAIT},
    protocol::{self, Reply},
    providers::{Protocol, Quirk},
    spend::{Budget, Tokens, Usd},
};
use crate::{
    config::Settings,
    error::Result,
    sys::{events::Event, task_control::TaskControl},
};

pub struct Answer {
    pub turn: Turn,
    pub stop: Stop,
}

pub struct Client<'a> {
    pub backend: &'a Backend,
    pub models: &'a mut Models,
    pub budget: &'a mut Budget,
    pub settings: &'a Settings,
    /// Its timeout is how long the provider may be silent.
    pub work: TaskControl<'a>,
    /// Of every attempt so far.
    pub usage: Usage,
}

impl Client<'_> {
    /// `candidates` is not empty, and loses the models that turn out to be gone.
    pub fn ask(&mut self, candidates: &mut Vec<String>, request: Request, is_shown: bool) -> Result<Answer> {
        let mut gone = Vec::new();
        loop {
            let failure = match self.with_retries(&candidates[0], request, is_shown)? {
                Ok(answer) if gone.is_empty() => return Ok(answer),
                // Only now is it known that the fault was the model's, and not the address's.
                Ok(answer) => {
                    return self.models.remember_gone(&self.backend.name, &gone, self.work.cancel).map(|()| answer);
                }
                Err(failure) => failure,
            };
            let [model, successor, ..] = &candidates[..] else {
                return Err(failure.explain(self.backend, &candidates[0]));
            };
            if failure.kind != Kind::NoSuchModel {
                return Err(failure.explain(self.backend, model));
            }
            self.work.events.inform(&format!("{} does not have {model}; using {successor}", self.backend.name));
            gone.push(candidates.remove(0));
        }
    }

    /// The outer error is chime's own, such as a cap, and the inner the provider's.
    fn with_retries(&mut self, model: &str, request: Request, is_shown: bool) -> Result<Result<Answer, Failure>> {
        let (retries, first_wait) = match self.backend.provider.protocol {
            Protocol::Gemini | Protocol::Vertex => (4, Duration::from_secs(1)),
            Protocol::Anthropic | Protocol::OpenAi => (2, Duration::from_millis(500)),
        };
        let mut kinds = Vec::new();
        loop {
            let endpoint = self.backend.endpoint(self.settings, self.work)?;
            let mut failure = match self.attempt(&endpoint, model, request, is_shown)? {
                Ok(answer) => return Ok(Ok(answer)),
                Err(failure) => failure,
            };
            if let Some(secret) = endpoint.secret.filter(|secret| secret.len() > 3) {
                failure.message = failure.message.replace(&secret, "***");
            }
            let (is_new, backoff) = (!kinds.contains(&failure.kind), first_wait * (1 << kinds.len()));
            let wait = match failure.kind {
                _ if kinds.len() >= retries => None,
                Kind::Passing(asked) => Some(asked.unwrap_or(backoff)).filter(|wait| *wait <= LONGEST_WAIT),
                Kind::Unreachable if !self.backend.is_free() && kinds.len() < 2 => Some(backoff),
                Kind::Useless if is_new => Some(Duration::ZERO),
                Kind::Credential if is_new && self.backend.forget_token() => Some(Duration::ZERO),
                _ => None,
            };
            let Some(wait) = wait else { return Ok(Err(failure)) };
            self.work.events.emit(&Event::Retrying { reason: &failure.message, wait });
            kinds.push(failure.kind);
            self.work.cancel.sleep(wait)?;
        }
    }

    fn attempt(
        &mut self,
        endpoint: &Endpoint,
        model: &str,
        request: Request,
        is_shown: bool,
    ) -> Result<Result<Answer, Failure>> {
        self.work.cancel.check()?;
        let (backend, events) = (self.backend, self.work.events);
        let (price, _) = self.models.price(backend, model);
        let cache_write_tokens = request.most_prompt_tokens(&backend.name, model);
        let worst = price.of(Usage { cache_write_tokens, output_tokens: request.max_tokens, ..Usage::default() });
        let reservation = self.budget.reserve(&backend.name, model, worst, self.work.cancel)?;
        events.step("Thinking", None);
        let mut show = |text: &str| {
            if is_shown {
                events.answer(text);
            }
        };
        let result = protocol::exchange(backend, endpoint, model, request, self.work, &mut show);
        events.end_answer();
        let (charge, billed) = match &result {
            Ok(reply) => {
                (reply.turn.usage.map_or(Charge::Unknown, Charge::For), reply.billed_usd.map(Usd::from_dollars))
            }
            Err(failure) => (failure.charge, None),
        };
        match charge {
            Charge::Unknown => {}
            Charge::Nothing => self.budget.cancel(reservation)?,
            Charge::For(usage) => {
                self.usage += usage;
                let tokens = Tokens { input: usage.prompt_tokens(), output: usage.output_tokens };
                let cost = billed.unwrap_or_else(|| price.of(usage));
                events.emit(&Event::Usage {
                    model,
                    input_tokens: tokens.input,
                    output_tokens: tokens.output,
                    cost_usd: cost.dollars(),
                });
                self.budget.settle(reservation, cost, tokens)?;
            }
        }
        self.work.cancel.check()?;
        Ok(result.map(|Reply { turn, stop, .. }| {
            self.warn_of_truncation(request, &turn, &stop);
            Answer { turn: Turn { backend: backend.name.clone(), model: model.to_owned(), ..turn }, stop }
        }))
    }

    fn warn_of_truncation(&self, request: Request, turn: &Turn, stop: &Stop) {
        let Some(usage) = turn.usage.filter(|_| self.backend.has(Quirk::TruncatesSilently)) else { return };
        let is_at_a_window = (11..=17).any(|power| (1_u64 << power).abs_diff(usage.prompt_tokens()) <= 8);
        if is_at_a_window || *stop == Stop::CutShort && usage.output_tokens < request.max_tokens {
            self.work.events.warn(
                "the server's context window looks full, and it drops what does not fit; start it with OLLAMA_CONTEXT_LENGTH=32768",
            );
        }
    }
}
