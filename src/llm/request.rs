//! The input to a model call, and estimates of its size in tokens.

use super::{EffortChoice, Message, ModelInfo, ModelReply, ToolDefinition, ToolResult, Usage, images};

/// An allowance for the text that a provider adds to a prompt, such as its own instructions for tools.
const HIDDEN_PROMPT_TOKENS: u64 = 1000;
/// An allowance for the id and markup around each tool result.
const RESULT_OVERHEAD_BYTES: usize = 64;
pub(super) const TYPICAL_BYTES_PER_TOKEN: u64 = 3;
/// The least to which a flexible output limit is lowered. Less would rarely hold both reasoning and an answer.
pub(super) const MIN_OUTPUT_TOKENS: u64 = 2048;

/// The input to one model call.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// The system prompt.
    pub system: &'a str,
    pub tools: &'a [ToolDefinition],
    pub messages: &'a [Message],
    pub output_limit: OutputLimit,
    pub effort: EffortChoice,
}

/// The limit on a reply's tokens, including its reasoning.
#[derive(Clone, Copy)]
pub enum OutputLimit {
    /// A limit that the user set, which is sent as it is.
    Exactly(u64),
    /// A default limit, which is lowered to fit the model, its context and the spending caps.
    UpTo(u64),
}

/// The output limits between which the spending caps may choose.
#[derive(Clone, Copy)]
pub(super) struct TokenRange {
    pub least: u64,
    pub most: u64,
}

/// A prompt's size, split into the part that a provider has already counted and the rest.
#[derive(Default)]
struct PromptSize {
    /// The usage of the latest reply, whose prompt and output are the start of this prompt.
    counted: Usage,
    /// Whether that reply's prompt is probably still in the provider's cache.
    is_cached: bool,
    uncounted_bytes: u64,
    uncounted_image_tokens: u64,
}

impl PromptSize {
    fn tokens(&self, bytes_per_token: u64) -> u64 {
        self.counted.total_tokens().saturating_add(self.uncounted_bytes / bytes_per_token + self.uncounted_image_tokens)
    }
}

impl Request<'_> {
    /// Measures the prompt. The token count comes from the latest reply that has one and that `trusts_count` accepts.
    fn prompt_size(&self, trusts_count: impl Fn(&ModelReply) -> bool) -> PromptSize {
        let mut size = PromptSize::default();
        for message in self.messages.iter().rev() {
            size.uncounted_image_tokens += message.images().into_iter().map(images::max_tokens).sum::<u64>();
            if let Message::Model(exchange) = message
                && let Some(usage) = exchange.reply.usage
                && trusts_count(&exchange.reply)
            {
                size.uncounted_bytes += results_bytes(&exchange.results) as u64;
                let is_cached = usage.prompt_tokens() > usage.input_tokens && !exchange.reply.has_left_cache;
                return PromptSize { counted: usage, is_cached, ..size };
            }
            size.uncounted_bytes += text_bytes(message) as u64;
        }

        let tool_bytes: usize =
            self.tools.iter().map(|tool| tool.description.len() + tool.schema.to_string().len()).sum();
        size.uncounted_bytes += (tool_bytes + self.system.len()) as u64;
        size
    }

    /// Measures the prompt with only the counts of the same backend and model, because tokenisers differ.
    fn prompt_size_for(&self, backend: &str, model: &str) -> PromptSize {
        self.prompt_size(|reply| reply.backend == backend && reply.model == model)
    }

    /// Returns an upper bound on the prompt's tokens, given that no tokeniser produces more than one token per byte.
    pub(super) fn max_prompt_tokens(&self, backend: &str, model: &str) -> u64 {
        self.prompt_size_for(backend, model).tokens(1).saturating_add(HIDDEN_PROMPT_TOKENS)
    }

    /// Estimates the prompt's tokens, to judge how full the context window is.
    pub fn estimated_prompt_tokens(&self) -> u64 {
        self.prompt_size(|_| true).tokens(TYPICAL_BYTES_PER_TOKEN)
    }

    /// Estimates the prompt's usage, for a reply that ended before the provider had counted it. If the last call was
    /// recent and used the cache, its prompt is taken to be read from it.
    pub(super) fn estimated_prompt_usage(&self, backend: &str, model: &str) -> Usage {
        let size = self.prompt_size_for(backend, model);
        let cache_read_tokens = if size.is_cached { size.counted.prompt_tokens() } else { 0 };
        let input_tokens = size.tokens(TYPICAL_BYTES_PER_TOKEN) - cache_read_tokens;
        Usage { input_tokens, cache_read_tokens, ..Usage::default() }
    }

    /// Returns the output limits that suit `model` and the room that is left in its context.
    pub(super) fn output_range(&self, model: &ModelInfo) -> TokenRange {
        let wanted = match self.output_limit {
            OutputLimit::Exactly(tokens) => return TokenRange { least: tokens, most: tokens },
            OutputLimit::UpTo(tokens) => tokens.min(model.max_output_tokens.unwrap_or(tokens)),
        };
        let least = wanted.min(MIN_OUTPUT_TOKENS);
        let room = match model.price.context_tokens {
            Some(context) => context.saturating_sub(self.estimated_prompt_tokens()),
            None => wanted,
        };
        TokenRange { least, most: room.clamp(least, wanted) }
    }
}

fn text_bytes(message: &Message) -> usize {
    match message {
        Message::User(message) => message.text.len(),
        Message::Model(exchange) => {
            let reply = &exchange.reply;
            let call_bytes: usize = reply.calls.iter().map(|call| call.name.len() + call.arguments.len()).sum();
            let native_bytes = reply.native.as_ref().map_or(0, |native| native.to_string().len());
            reply.text.len() + call_bytes + native_bytes + results_bytes(&exchange.results)
        }
    }
}

fn results_bytes(results: &[ToolResult]) -> usize {
    results.iter().map(|result| result.content.len() + RESULT_OVERHEAD_BYTES).sum()
}
