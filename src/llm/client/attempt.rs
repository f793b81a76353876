//! Makes one attempt at a call: reserves its worst-case cost, sends the request, and books what it cost.

use super::{Client, Completion};
use crate::{
    error::Result,
    llm::{
        EffortChoice, FinishReason, Interruption, ModelInfo, ModelReply, Request, Usage,
        endpoint::Endpoint,
        failure::{Charge, Failure},
        images,
        protocol::{self, Call, DecodedReply, Ending, ReplySink},
        providers::Quirk,
        request::TokenRange,
        spend::{CostRange, Reservation, TokenCounts, Usd},
    },
    sys::events::Event,
};

impl Client<'_> {
    /// Returns `Err` for chime's own errors, such as a spending cap, and `Ok(Err(_))` if the provider failed.
    pub(super) fn attempt(
        &mut self,
        endpoint: Endpoint,
        model: &str,
        request: Request,
        show_text: bool,
    ) -> Result<Result<Completion, Failure>> {
        self.control.cancel.check()?;
        let backend = self.backend;
        let info = self.models.info(backend, model);
        let fallbacks = self.state.fallbacks;
        let messages = images::fit(request.messages, info.vision != Some(false) && !fallbacks.omits_images);
        let request = Request { messages: &messages, ..request };

        let mut output = request.output_range(&info);
        if let Some(max_tokens) = fallbacks.max_tokens {
            output.most = max_tokens.clamp(output.least, output.most);
        }
        let (reservation, max_tokens) = self.reserve(model, &info, request, output)?;

        let protocol = backend.protocol(model);
        let effort = match request.effort {
            EffortChoice::Default(_) if fallbacks.omits_reasoning || backend.is_openai_stand_in() => {
                EffortChoice::Unset
            }
            effort => effort,
        };
        let conversation_id = self.budget.conversation_id().to_owned();
        let call = Call {
            backend,
            protocol,
            model,
            conversation_id: &conversation_id,
            sends_cache_key: !fallbacks.omits_cache_key,
            system: request.system,
            tools: request.tools,
            messages: request.messages,
            max_tokens,
            thinking: effort.resolve(&info, protocol, max_tokens),
            may_reason: info.can_reason() != Some(false) && !fallbacks.omits_reasoning,
            wants_thinking_text: self.is_watched && show_text && !fallbacks.omits_thinking_text,
        };

        let events = self.control.events;
        events.start_step("Thinking", None);
        let mut sink = ReplySink::new(show_text.then_some(events));
        let mut result = protocol::send(&call, endpoint, self.control, &mut sink);
        if messages.iter().all(|message| message.images().is_empty()) {
            result = result.map_err(Failure::without_images);
        }
        events.end_answer();

        let is_stopped = self.control.cancel.is_requested();
        let estimate = |ending| Charge::Counted(sink.estimate(&call, request, &info, ending));
        let charge = match &result {
            Ok(decoded) => decoded.reply.usage.map_or_else(|| estimate(Ending::Whole), Charge::Counted),
            Err(failure) => match failure.charge {
                Charge::Partial | Charge::IfStarted if backend.has_quirk(Quirk::FreeErrors) => Charge::Nothing,
                Charge::IfStarted if !sink.has_started() => Charge::Nothing,
                Charge::Partial | Charge::IfStarted => estimate(Ending::Failed),
                Charge::Unknown if is_stopped => estimate(Ending::Stopped),
                charge => charge,
            },
        };
        let billed_usd = result.as_ref().ok().and_then(|decoded| decoded.billed_usd);
        self.book(reservation, charge, billed_usd, model, &info)?;

        let origin = ModelReply { backend: backend.name.clone(), model: model.to_owned(), ..ModelReply::default() };
        if (is_stopped || result.is_err()) && show_text && !sink.text().trim().is_empty() {
            let interruption = Some(if is_stopped { Interruption::Stopped } else { Interruption::Failed });
            self.state.partial_reply =
                Some(ModelReply { text: sink.text().to_owned(), interruption, ..origin.clone() });
        }
        self.control.cancel.check()?;

        match result {
            Ok(DecodedReply { reply, finish_reason, .. }) => {
                self.state.partial_reply = None;
                self.warn_of_truncation(max_tokens, &reply, &finish_reason);
                let reply =
                    ModelReply { backend: origin.backend, model: origin.model, protocol: Some(protocol), ..reply };
                Ok(Ok(Completion { reply, finish_reason, max_tokens, is_limited_by_cap: max_tokens < output.most }))
            }
            Err(failure) => {
                if matches!(charge, Charge::Nothing) {
                    self.state.fallbacks.adapt(&failure, &call, request, output);
                }
                Ok(Err(failure))
            }
        }
    }

    /// Reserves the call's worst-case cost, and returns the largest output limit that the caps have room for.
    fn reserve(
        &mut self,
        model: &str,
        info: &ModelInfo,
        request: Request,
        output: TokenRange,
    ) -> Result<(Reservation, u64)> {
        // In the worst case, the whole prompt is written to the cache and the reply reaches the output limit.
        let prompt_tokens = request.max_prompt_tokens(&self.backend.name, model);
        let worst_case = |output_tokens| {
            let as_cache_write = Usage { cache_write_tokens: prompt_tokens, output_tokens, ..Usage::default() };
            let as_input = Usage { input_tokens: prompt_tokens, output_tokens, ..Usage::default() };
            info.price.cost(as_cache_write).max(info.price.cost(as_input))
        };
        let cost = CostRange { least: worst_case(output.least), most: worst_case(output.most) };
        let reservation = self.budget.reserve_up_to(&self.backend.name, model, cost, self.control.cancel)?;

        let extra_tokens = (output.most - output.least) as f64 * cost.fraction_covered_by(reservation.amount());
        Ok((reservation, output.least + extra_tokens as u64))
    }

    /// Replaces the reservation with what the attempt is charged. `billed_usd` is the provider's own figure, if any.
    fn book(
        &mut self,
        reservation: Reservation,
        charge: Charge,
        billed_usd: Option<f64>,
        model: &str,
        info: &ModelInfo,
    ) -> Result<()> {
        let usage = match charge {
            // An unsettled reservation stays charged at its worst case.
            Charge::Unknown | Charge::Partial | Charge::IfStarted => return Ok(()),
            Charge::Nothing => return self.budget.cancel(reservation),
            Charge::Counted(usage) => usage,
        };
        self.state.usage += usage;
        let tokens =
            TokenCounts { input: usage.prompt_tokens(), cached: usage.cache_read_tokens, output: usage.output_tokens };
        let cost = billed_usd.map_or_else(|| info.price.cost(usage), Usd::from_dollars);
        self.control.events.emit(&Event::Usage {
            model,
            input_tokens: tokens.input,
            output_tokens: tokens.output,
            cost_usd: cost.dollars(),
        });
        self.budget.settle(reservation, cost, tokens)
    }

    /// Warns if a server that truncates prompts silently seems to have run out of context.
    fn warn_of_truncation(&self, max_tokens: u64, reply: &ModelReply, stop: &FinishReason) {
        if !self.backend.has_quirk(Quirk::TruncatesSilently) {
            return;
        }
        let Some(usage) = reply.usage else { return };

        // A truncated prompt has almost exactly the size of the context window, usually a power of two from 2K to 128K.
        let fills_window = (11..=17).any(|power| (1_u64 << power).abs_diff(usage.prompt_tokens()) <= 8);
        let stopped_below_limit = *stop == FinishReason::Truncated && usage.output_tokens < max_tokens;
        if fills_window || stopped_below_limit {
            self.control.events.warn(
                "the server's context window looks full, and it drops what does not fit; start it with OLLAMA_CONTEXT_LENGTH=32768",
            );
        }
    }
}
