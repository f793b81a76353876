//! A conversation, in terms that no provider owns.

use std::ops::AddAssign;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// What a provider adds to a prompt of its own accord, such as its instructions for tools.
const HIDDEN_PROMPT_TOKENS: u64 = 1000;

pub struct Tool {
    pub name: String,
    pub description: String,
    pub schema: Value,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Call {
    /// The provider's own, if it gave one.
    pub id: Option<String>,
    pub name: String,
    /// JSON text, which a model may have got wrong.
    pub arguments: String,
}

impl Call {
    pub fn parsed_arguments(&self) -> serde_json::Result<Map<String, Value>> {
        match self.arguments.trim() {
            "" | "null" => Ok(Map::new()),
            text => serde_json::from_str(text),
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ToolResult {
    pub content: String,
    pub is_error: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Usage {
    /// Without those read from the cache or written to it.
    pub input_tokens: u64,
    /// With reasoning.
    pub output_tokens: u64,
    pub cache_read_tokens: u64,
    pub cache_write_tokens: u64,
}

impl Usage {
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

/// One reply of a model.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Turn {
    pub backend: String,
    pub model: String,
    pub text: String,
    pub calls: Vec<Call>,
    /// Signatures and reasoning as the backend sent them. Only it gets them back.
    pub native: Option<Value>,
    pub usage: Option<Usage>,
}

impl Turn {
    pub fn native_for(&self, backend: &str) -> Option<&Value> {
        self.native.as_ref().filter(|_| self.backend == backend)
    }
}

/// A reply with one result for each of its calls, in their order.
#[derive(Clone)]
pub struct Exchange {
    pub turn: Turn,
    pub results: Vec<ToolResult>,
}

impl Exchange {
    /// Each call with its id for `backend`. Another's id may be too long, or not unique, so it gets a new one.
    pub(super) fn calls(&self, backend: &str, position: usize) -> impl Iterator<Item = (String, &Call, &ToolResult)> {
        let is_own = self.turn.backend == backend;
        self.turn.calls.iter().zip(&self.results).enumerate().map(move |(at, (call, result))| {
            let id = call.id.clone().filter(|_| is_own);
            // Mistral takes nine letters and digits, and nothing else.
            (id.unwrap_or_else(|| format!("c{position:05}{at:03}")), call, result)
        })
    }
}

#[derive(Clone)]
#[expect(clippy::large_enum_variant, reason = "most messages are the large kind")]
pub enum Message {
    User(String),
    Model(Exchange),
}

impl Message {
    fn bytes(&self) -> usize {
        match self {
            Self::User(text) => text.len(),
            Self::Model(Exchange { turn, results }) => {
                let calls: usize = turn.calls.iter().map(|call| call.name.len() + call.arguments.len()).sum();
                let native = turn.native.as_ref().map_or(0, |native| native.to_string().len());
                turn.text.len() + calls + native + results_bytes(results)
            }
        }
    }
}

fn results_bytes(results: &[ToolResult]) -> usize {
    results.iter().map(|result| result.content.len() + 64).sum()
}

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub system: &'a str,
    pub tools: &'a [Tool],
    pub messages: &'a [Message],
    pub max_tokens: u64,
}

impl Request<'_> {
    /// The tokens that a provider has counted, and the bytes that none has.
    fn size(&self, counts: impl Fn(&Turn) -> bool) -> (u64, u64) {
        let mut bytes = 0;
        for message in self.messages.iter().rev() {
            if let Message::Model(Exchange { turn, results }) = message
                && let Some(usage) = turn.usage.filter(|_| counts(turn))
            {
                return (usage.total_tokens(), (bytes + results_bytes(results)) as u64);
            }
            bytes += message.bytes();
        }
        let tools: usize = self.tools.iter().map(|tool| tool.description.len() + tool.schema.to_string().len()).sum();
        (0, (bytes + tools + self.system.len()) as u64)
    }

    /// No tokeniser makes more than one token of a byte.
    pub(super) fn most_prompt_tokens(&self, backend: &str, model: &str) -> u64 {
        let (tokens, bytes) = self.size(|turn| turn.backend == backend && turn.model == model);
        tokens.saturating_add(bytes + HIDDEN_PROMPT_TOKENS)
    }

    pub fn likely_prompt_tokens(&self) -> u64 {
        let (tokens, bytes) = self.size(|_| true);
        tokens.saturating_add(bytes / 3)
    }
}

/// Why a reply ended. Only one that is `Done` has calls.
#[derive(Clone, PartialEq)]
pub enum Stop {
    Done,
    /// The model wants to be called again with no new input.
    Paused,
    CutShort,
    Refused(String),
}
