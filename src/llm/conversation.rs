//! Provider-neutral types for a conversation: messages, replies, tool calls and token usage.
//!
//! Sessions store the types that derive `Serialize`, so their field names are part of the session format.

use std::{ops::AddAssign, sync::Arc};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::providers::Protocol;
use crate::sys::image::Image;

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

    /// Returns the arguments as the text of a JSON object. Empty or malformed ones become `{}`, which any server
    /// accepts.
    pub(super) fn valid_arguments(&self) -> &str {
        let has_arguments = self.parsed_arguments().is_ok_and(|arguments| !arguments.is_empty());
        if has_arguments { &self.arguments } else { "{}" }
    }
}

/// The outcome of a tool call, as it is sent back to the model.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ToolResult {
    pub content: String,
    pub is_error: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub images: Vec<Image>,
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
    /// Builds the usage from OpenAI's counts, in which `prompt_tokens` includes both kinds of cached token.
    pub(super) fn from_inclusive_counts(
        prompt_tokens: u64,
        cache_read_tokens: Option<u64>,
        cache_write_tokens: Option<u64>,
        output_tokens: u64,
    ) -> Self {
        let cache_read_tokens = cache_read_tokens.unwrap_or(0).min(prompt_tokens);
        let cache_write_tokens = cache_write_tokens.unwrap_or(0).min(prompt_tokens - cache_read_tokens);
        let input_tokens = prompt_tokens - cache_read_tokens - cache_write_tokens;
        Self { input_tokens, output_tokens, cache_read_tokens, cache_write_tokens }
    }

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
    /// The protocol that the reply came in. A session from an earlier release has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub protocol: Option<Protocol>,
    pub text: String,
    pub calls: Vec<ToolCall>,
    /// Signatures and reasoning in the protocol's own format. They are sent back only to the same backend.
    pub native: Option<Arc<Value>>,
    pub usage: Option<Usage>,
    /// Why the reply has only the start of its text, if it has.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub interruption: Option<Interruption>,
    /// Whether the reply is so old that the provider has probably dropped its prompt from the cache.
    #[serde(skip)]
    pub has_left_cache: bool,
}

/// What ended a reply before the model had finished it.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Interruption {
    Stopped,
    Failed,
}

/// A model's reply together with one result for each of its tool calls, in the same order.
#[derive(Clone)]
pub struct Exchange {
    pub reply: ModelReply,
    pub results: Vec<ToolResult>,
}

/// A message to the model, from the user or from chime.
#[derive(Clone)]
pub struct UserMessage {
    pub text: String,
    pub images: Vec<Image>,
}

/// One entry in a conversation's history.
#[derive(Clone)]
pub enum Message {
    User(UserMessage),
    Model(Exchange),
}

impl Message {
    /// Returns a user's message that has only text.
    pub fn user(text: impl Into<String>) -> Self {
        Self::User(UserMessage { text: text.into(), images: Vec::new() })
    }

    /// Returns the images that the user attached, or that the tools returned.
    pub fn images(&self) -> Vec<&Image> {
        match self {
            Self::User(message) => message.images.iter().collect(),
            Self::Model(exchange) => exchange.results.iter().flat_map(|result| &result.images).collect(),
        }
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
