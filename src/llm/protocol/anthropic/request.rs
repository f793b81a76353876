//! Builds the body of a request to Anthropic's Messages API.

use serde::Serialize;
use serde_json::{Map, Value};

use crate::{
    llm::{EffortLevel, Exchange, Message, ToolResult, effort::Thinking, protocol::Call},
    sys::image::Image,
};

/// The smallest reasoning budget that the API accepts.
const MIN_BUDGET_TOKENS: u64 = 1024;

#[derive(Serialize)]
pub struct Body<'a> {
    model: &'a str,
    max_tokens: u64,
    stream: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    thinking: Option<ThinkingConfig>,
    #[serde(skip_serializing_if = "Option::is_none")]
    output_config: Option<OutputConfig>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    system: Vec<CacheableBlock<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tools: Vec<Tool<'a>>,
    messages: Vec<WireMessage<'a>>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum ThinkingConfig {
    Disabled,
    Adaptive {
        #[serde(skip_serializing_if = "Option::is_none")]
        display: Option<&'static str>,
    },
    Enabled {
        budget_tokens: u64,
    },
}

#[derive(Serialize)]
struct OutputConfig {
    effort: EffortLevel,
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
    Image {
        source: ImageSource<'a>,
    },
    ToolUse {
        id: String,
        name: &'a str,
        input: Map<String, Value>,
    },
    ToolResult {
        tool_use_id: String,
        content: ResultContent<'a>,
        is_error: bool,
    },
    /// A block from an earlier reply, sent back with all its fields.
    #[serde(untagged)]
    Native(&'a Value),
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "base64")]
struct ImageSource<'a> {
    media_type: &'a str,
    data: &'a str,
}

#[derive(Serialize)]
#[serde(untagged)]
enum ResultContent<'a> {
    Text(&'a str),
    Blocks(Vec<Block<'a>>),
}

/// Builds the request body, with the history translated for the call's backend.
pub fn body<'a>(call: &Call<'a>) -> Body<'a> {
    let mut messages = Vec::new();
    for (position, message) in call.messages.iter().enumerate() {
        match message {
            Message::User(message) => {
                // Claude does better when the images come before the question about them.
                let blocks = message.images.iter().map(image_block).chain(text_block(&message.text));
                push_blocks(&mut messages, "user", blocks);
            }
            Message::Model(exchange) => {
                push_blocks(&mut messages, "assistant", assistant_blocks(exchange, call, position));
                let results = call.calls_with_ids(exchange, position).map(|(tool_use_id, _, result)| {
                    Block::ToolResult { tool_use_id, content: result_content(result), is_error: result.is_error }
                });
                push_blocks(&mut messages, "user", results);
            }
        }
    }

    // The cache breakpoint on the system prompt serves every conversation. The breakpoint on the last user block serves
    // this conversation's next round. A request without tools has no next round, so it gets neither.
    let cache_control = if call.tools.is_empty() { None } else { Some(CacheControl::Ephemeral) };
    if let Some(last_user_message) = messages.iter_mut().rfind(|message| message.role == "user")
        && let Some(last_block) = last_user_message.content.last_mut()
    {
        last_block.cache_control = cache_control;
    }
    let system = text_block(call.system).map(|block| CacheableBlock { block, cache_control }).into_iter().collect();

    let tools = call
        .tools
        .iter()
        .map(|tool| Tool { name: &tool.name, description: &tool.description, input_schema: &tool.schema })
        .collect();
    let output_config = match call.thinking {
        Some(Thinking::Level(level)) => Some(OutputConfig { effort: level.max(EffortLevel::Low) }),
        _ => None,
    };
    let thinking = call.thinking.map(|thinking| match thinking {
        Thinking::Level(_) => ThinkingConfig::Adaptive { display: call.wants_thinking_text.then_some("summarized") },
        Thinking::BudgetTokens(budget_tokens @ MIN_BUDGET_TOKENS..) => ThinkingConfig::Enabled { budget_tokens },
        Thinking::BudgetTokens(_) | Thinking::Off => ThinkingConfig::Disabled,
    });
    Body {
        model: call.model,
        max_tokens: call.max_tokens,
        stream: true,
        thinking,
        output_config,
        system,
        tools,
        messages,
    }
}

fn image_block(image: &Image) -> Block<'_> {
    Block::Image { source: ImageSource { media_type: &image.media_type, data: &image.data } }
}

fn result_content(result: &ToolResult) -> ResultContent<'_> {
    if result.images.is_empty() {
        return ResultContent::Text(&result.content);
    }
    ResultContent::Blocks(
        text_block(&result.content).into_iter().chain(result.images.iter().map(image_block)).collect(),
    )
}

/// Returns a text block, or `None` for blank text, which the API rejects.
fn text_block(text: &str) -> Option<Block<'_>> {
    if text.trim().is_empty() { None } else { Some(Block::Text { text }) }
}

/// Returns a reply's original blocks if they are valid here, and otherwise rebuilds them from its text and calls.
fn assistant_blocks<'a>(exchange: &'a Exchange, call: &Call, position: usize) -> Vec<Block<'a>> {
    if let Some(native_blocks) = call.native_of(&exchange.reply).and_then(Value::as_array) {
        return native_blocks.iter().map(Block::Native).collect();
    }
    let tool_uses = call.calls_with_ids(exchange, position).map(|(id, tool_call, _)| Block::ToolUse {
        id,
        name: &tool_call.name,
        input: tool_call.parsed_arguments().unwrap_or_default(),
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
