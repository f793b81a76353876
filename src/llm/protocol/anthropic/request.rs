//! Builds the body of a request to Anthropic's Messages API.

use serde::Serialize;
use serde_json::{Map, Value};

use crate::llm::{Exchange, Message, Request};

#[derive(Serialize)]
pub struct Body<'a> {
    model: &'a str,
    max_tokens: u64,
    stream: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    system: Vec<CacheableBlock<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tools: Vec<Tool<'a>>,
    messages: Vec<WireMessage<'a>>,
}

#[derive(Serialize)]
struct Tool<'a> {
    name: &'a str,
    description: &'a str,
    input_schema: &'a Value,
}

#[derive(Serialize)]
struct WireMessage<'a> {
    role: &'static str,
    content: Vec<CacheableBlock<'a>>,
}

#[derive(Serialize)]
struct CacheableBlock<'a> {
    #[serde(flatten)]
    block: Block<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cache_control: Option<CacheControl>,
}

/// A marker that asks the provider to cache the prompt.
#[derive(Clone, Copy, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum CacheControl {
    Ephemeral,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Block<'a> {
    Text {
        text: &'a str,
    },
    ToolUse {
        id: String,
        name: &'a str,
        input: Map<String, Value>,
    },
    ToolResult {
        tool_use_id: String,
        content: &'a str,
        is_error: bool,
    },
    /// A block from an earlier reply, sent back with all its fields.
    #[serde(untagged)]
    Native(&'a Value),
}

/// Builds the request body, with the history translated for `backend`.
pub fn body<'a>(backend: &str, model: &'a str, request: Request<'a>) -> Body<'a> {
    let mut messages = Vec::new();
    for (position, message) in request.messages.iter().enumerate() {
        match message {
            Message::User(text) => push_blocks(&mut messages, "user", text_block(text)),
            Message::Model(exchange) => {
                push_blocks(&mut messages, "assistant", assistant_blocks(exchange, backend, position));
                let results = exchange.calls_with_ids(backend, position).map(|(tool_use_id, _, result)| {
                    Block::ToolResult { tool_use_id, content: &result.content, is_error: result.is_error }
                });
                push_blocks(&mut messages, "user", results);
            }
        }
    }

    // The cache breakpoint on the system prompt serves every conversation. The breakpoint on the last user block serves
    // this conversation's next round. A request without tools has no next round, so it gets neither.
    let cache_control = if request.tools.is_empty() { None } else { Some(CacheControl::Ephemeral) };
    if let Some(last_user_message) = messages.iter_mut().rfind(|message| message.role == "user")
        && let Some(last_block) = last_user_message.content.last_mut()
    {
        last_block.cache_control = cache_control;
    }
    let system = text_block(request.system).map(|block| CacheableBlock { block, cache_control }).into_iter().collect();

    let tools = request
        .tools
        .iter()
        .map(|tool| Tool { name: &tool.name, description: &tool.description, input_schema: &tool.schema })
        .collect();
    Body { model, max_tokens: request.max_tokens, stream: true, system, tools, messages }
}

/// Returns a text block, or `None` for blank text, which the API rejects.
fn text_block(text: &str) -> Option<Block<'_>> {
    if text.trim().is_empty() { None } else { Some(Block::Text { text }) }
}

/// Returns a reply's original blocks if `backend` produced it, and otherwise rebuilds them from its text and calls.
fn assistant_blocks<'a>(exchange: &'a Exchange, backend: &str, position: usize) -> Vec<Block<'a>> {
    if let Some(native_blocks) = exchange.reply.native_for(backend).and_then(Value::as_array) {
        return native_blocks.iter().map(Block::Native).collect();
    }
    let tool_uses = exchange.calls_with_ids(backend, position).map(|(id, call, _)| Block::ToolUse {
        id,
        name: &call.name,
        input: call.parsed_arguments().unwrap_or_default(),
    });
    text_block(&exchange.reply.text).into_iter().chain(tool_uses).collect()
}

/// Appends `blocks` to the last message if it has the same role, or else as a new message. No message is left empty.
fn push_blocks<'a>(
    messages: &mut Vec<WireMessage<'a>>,
    role: &'static str,
    blocks: impl IntoIterator<Item = Block<'a>>,
) {
    let content: Vec<CacheableBlock> =
        blocks.into_iter().map(|block| CacheableBlock { block, cache_control: None }).collect();
    if content.is_empty() {
        return;
    }
    match messages.last_mut() {
        Some(last) if last.role == role => last.content.extend(content),
        _ => messages.push(WireMessage { role, content }),
    }
}
