//! Provider-neutral types for a conversation: requests, replies, tool calls and token usage.
//!
//! Sessions store the types that derive `Serialize`, so their field names are part of the session format.

use std::ops::AddAssign;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// An allowance for the text that a provider adds to a prompt, such as its own instructions for tools.
const HIDDEN_PROMPT_TOKENS: u64 = 1000;
/// An allowance for the id and markup around each tool result.
const RESULT_OVERHEAD_BYTES: usize = 64;
const TYPICAL_BYTES_PER_TOKEN: u64 = 3;

/// A tool as it is described to a model.
pub struct ToolDefinition {
    pub name: String,
    pub description: String,
    /// The JSON Schema of the tool's arguments.
    pub schema: Value,
}

/// A model's request to run a tool.
#[derive(Clone, Serialize, Deserialize)]
pub struct ToolCall {
    /// The id that the provider assigned to the call, if any.
    pub id: Option<String>,
    pub name: String,
    /// The arguments as JSON text, which may be malformed because a model wrote it.
    pub arguments: String,
}

impl ToolCall {
    /// Parses the arguments. Empty text and `null` both mean that there are none.
    pub fn parsed_arguments(&self) -> serde_json::Result<Map<String, Value>> {
        match self.arguments.trim() {
            "" | "null" => Ok(Map::new()),
            text => serde_json::from_str(text),
        }
    }
}

/// The outcome of a tool call, as it is sent back to the model.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ToolResult {
    pub content: String,
    pub is_error: bool,
}

/// Token counts for one or more calls to a model.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Usage {
    /// Prompt tokens, excluding those read from or written to the cache.
    pub input_tokens: u64,
    /// Output tokens, including reasoning.
    pub output_tokens: u64,
    pub cache_read_tokens: u64,
    pub cache_write_tokens: u64,
}

impl Usage {
    /// Returns the size of the whole prompt, including cached tokens.
    pub fn prompt_tokens(self) -> u64 {
        self.input_tokens.saturating_add(self.cache_read_tokens).saturating_add(self.cache_write_tokens)
    }

    pub fn total_tokens(self) -> u64 {
        self.prompt_tokens().saturating_add(self.output_tokens)
    }
}

impl AddAssign for Usage {
    fn add_assign(&mut self, more: Self) {
        self.input_tokens = self.input_tokens.saturating_add(more.input_tokens);
        self.output_tokens = self.output_tokens.saturating_add(more.output_tokens);
        self.cache_read_tokens = self.cache_read_tokens.saturating_add(more.cache_read_tokens);
        self.cache_write_tokens = self.cache_write_tokens.saturating_add(more.cache_write_tokens);
    }
}

/// One reply from a model.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct ModelReply {
    pub backend: String,
    pub model: String,
    pub text: String,
    pub calls: Vec<ToolCall>,
    /// Signatures and reasoning in the backend's own format. They are sent back only to the same backend.
    pub native: Option<Value>,
    pub usage: Option<Usage>,
}

impl ModelReply {
    /// Returns the backend-specific data if `backend` produced this reply.
    pub fn native_for(&self, backend: &str) -> Option<&Value> {
        if self.backend == backend { self.native.as_ref() } else { None }
    }
}

/// A model's reply together with one result for each of its tool calls, in the same order.
#[derive(Clone)]
pub struct Exchange {
    pub reply: ModelReply,
    pub results: Vec<ToolResult>,
}

impl Exchange {
    /// Returns each tool call with its result and the id to send to `backend`.
    ///
    /// An id from another backend may be too long or not unique, so it is replaced. The new id is built from
    /// `position`, the index of this exchange in the history.
    pub(super) fn calls_with_ids(
        &self,
        backend: &str,
        position: usize,
    ) -> impl Iterator<Item = (String, &ToolCall, &ToolResult)> {
        let is_same_backend = self.reply.backend == backend;
        self.reply.calls.iter().zip(&self.results).enumerate().map(move |(index, (call, result))| {
            let id = match &call.id {
                Some(id) if is_same_backend => id.clone(),
                // Mistral accepts only ids of exactly nine letters and digits.
                _ => format!("c{position:05}{index:03}"),
            };
            (id, call, result)
        })
    }
}

/// One entry in a conversation's history.
#[derive(Clone)]
#[expect(clippy::large_enum_variant, reason = "most messages are the large kind")]
pub enum Message {
    User(String),
    Model(Exchange),
}

impl Message {
    fn size_in_bytes(&self) -> usize {
        match self {
            Self::User(text) => text.len(),
            Self::Model(exchange) => {
                let reply = &exchange.reply;
                let call_bytes: usize = reply.calls.iter().map(|call| call.name.len() + call.arguments.len()).sum();
                let native_bytes = reply.native.as_ref().map_or(0, |native| native.to_string().len());
                reply.text.len() + call_bytes + native_bytes + results_bytes(&exchange.results)
            }
        }
    }
}

fn results_bytes(results: &[ToolResult]) -> usize {
    results.iter().map(|result| result.content.len() + RESULT_OVERHEAD_BYTES).sum()
}

/// The input to one model call.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// The system prompt.
    pub system: &'a str,
    pub tools: &'a [ToolDefinition],
    pub messages: &'a [Message],
    /// The limit on output tokens.
    pub max_tokens: u64,
}

/// A prompt's size, split into the part that a provider has already counted and the rest.
struct PromptSize {
    counted_tokens: u64,
    uncounted_bytes: u64,
}

impl Request<'_> {
    /// Measures the prompt. The token count comes from the latest reply that has one and that `trusts_count` accepts.
    fn prompt_size(&self, trusts_count: impl Fn(&ModelReply) -> bool) -> PromptSize {
        let mut bytes = 0;
        for message in self.messages.iter().rev() {
            if let Message::Model(exchange) = message
                && let Some(usage) = exchange.reply.usage
                && trusts_count(&exchange.reply)
            {
                let uncounted_bytes = (bytes + results_bytes(&exchange.results)) as u64;
                return PromptSize { counted_tokens: usage.total_tokens(), uncounted_bytes };
            }
            bytes += message.size_in_bytes();
        }

        let tool_bytes: usize =
            self.tools.iter().map(|tool| tool.description.len() + tool.schema.to_string().len()).sum();
        PromptSize { counted_tokens: 0, uncounted_bytes: (bytes + tool_bytes + self.system.len()) as u64 }
    }

    /// Returns an upper bound on the prompt's tokens, given that no tokeniser produces more than one token per byte.
    /// Only counts from the same backend and model are trusted, because tokenisers differ.
    pub(super) fn max_prompt_tokens(&self, backend: &str, model: &str) -> u64 {
        let size = self.prompt_size(|reply| reply.backend == backend && reply.model == model);
        size.counted_tokens.saturating_add(size.uncounted_bytes + HIDDEN_PROMPT_TOKENS)
    }

    /// Estimates the prompt's tokens, to judge how full the context window is.
    pub fn estimated_prompt_tokens(&self) -> u64 {
        let size = self.prompt_size(|_| true);
        size.counted_tokens.saturating_add(size.uncounted_bytes / TYPICAL_BYTES_PER_TOKEN)
    }
}

/// The reason why a reply ended. Only a reply that is `Done` has tool calls.
#[derive(Clone, PartialEq)]
pub enum FinishReason {
    Done,
    /// The model wants to be called again with no new input.
    Paused,
    /// The reply reached the output limit or the end of the context window.
    Truncated,
    /// The model or a content filter refused to answer, for the given reason.
    Refused(String),
}
