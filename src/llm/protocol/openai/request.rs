//! Builds the body of a Chat Completions request.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::native::{NativeData, Reasoning};
use crate::llm::{Backend, Exchange, Message, Request, protocol::anthropic::CacheControl, providers::Quirk};

/// Name prefixes of the models that reject tools on this endpoint unless reasoning is switched off.
const MODELS_WITHOUT_TOOL_REASONING: &[&str] = &["gpt-5.6", "gpt-6-sol", "gpt-6-luna", "gpt-6.1-terra"];

#[derive(Serialize)]
pub struct Body<'a> {
    model: &'a str,
    stream: bool,
    stream_options: StreamOptions,
    #[serde(flatten)]
    limit: OutputLimit,
    #[serde(skip_serializing_if = "Option::is_none")]
    reasoning_effort: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cache_control: Option<CacheControl>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tools: Vec<Tool<'a>>,
    messages: Vec<WireMessage<'a>>,
}

#[derive(Serialize)]
struct StreamOptions {
    include_usage: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum OutputLimit {
    MaxTokens(u64),
    MaxCompletionTokens(u64),
}

#[derive(Serialize)]
#[serde(tag = "type", content = "function", rename_all = "snake_case")]
enum Tool<'a> {
    Function { name: &'a str, description: &'a str, parameters: &'a Value },
}

#[derive(Serialize)]
#[serde(tag = "role", rename_all = "snake_case")]
enum WireMessage<'a> {
    System {
        content: &'a str,
    },
    User {
        content: String,
    },
    Assistant {
        content: &'a str,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        tool_calls: Vec<WireToolCall<'a>>,
        #[serde(flatten)]
        reasoning: Reasoning,
    },
    Tool {
        tool_call_id: String,
        content: &'a str,
    },
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "function")]
struct WireToolCall<'a> {
    id: String,
    function: WireFunction<'a>,
    #[serde(skip_serializing_if = "Value::is_null")]
    extra_content: Value,
}

#[derive(Serialize)]
struct WireFunction<'a> {
    name: &'a str,
    arguments: &'a str,
}

/// Builds the request body, with the history translated for `backend`.
pub fn body<'a>(backend: &Backend, model: &'a str, request: Request<'a>) -> Body<'a> {
    let mut messages = Vec::new();
    if !request.system.is_empty() {
        messages.push(WireMessage::System { content: request.system });
    }
    for (position, message) in request.messages.iter().enumerate() {
        match message {
            Message::User(text) => push_user_message(&mut messages, text, backend),
            Message::Model(exchange) => push_exchange(&mut messages, exchange, backend, position),
        }
    }

    let tools: Vec<Tool> = request
        .tools
        .iter()
        .map(|tool| Tool::Function { name: &tool.name, description: &tool.description, parameters: &tool.schema })
        .collect();
    let limit = if backend.has_quirk(Quirk::MaxCompletionTokens) {
        OutputLimit::MaxCompletionTokens(request.max_tokens)
    } else {
        OutputLimit::MaxTokens(request.max_tokens)
    };
    let has_tools = !tools.is_empty();
    let must_disable_reasoning =
        has_tools && MODELS_WITHOUT_TOOL_REASONING.iter().any(|prefix| model.starts_with(prefix));
    let should_cache = has_tools && backend.has_quirk(Quirk::CacheControl) && model.starts_with("anthropic/");
    Body {
        model,
        stream: true,
        stream_options: StreamOptions { include_usage: true },
        limit,
        reasoning_effort: must_disable_reasoning.then_some("none"),
        cache_control: should_cache.then_some(CacheControl::Ephemeral),
        tools,
        messages,
    }
}

fn push_user_message(messages: &mut Vec<WireMessage>, text: &str, backend: &Backend) {
    // Many chat templates reject two user messages in a row, so they are joined.
    if let Some(WireMessage::User { content }) = messages.last_mut() {
        content.push_str("\n\n");
        content.push_str(text);
        return;
    }

    // Mistral rejects a user message straight after a tool result, so an assistant message goes between them.
    if matches!(messages.last(), Some(WireMessage::Tool { .. })) {
        let reasoning_content = backend.has_quirk(Quirk::ReasoningContent).then(String::new);
        let reasoning = Reasoning { reasoning_content, ..Reasoning::default() };
        messages.push(WireMessage::Assistant { content: "(The turn ended here.)", tool_calls: Vec::new(), reasoning });
    }
    messages.push(WireMessage::User { content: text.to_owned() });
}

/// Appends an assistant message for the reply, unless it is empty, and then one tool message for each result.
fn push_exchange<'a>(messages: &mut Vec<WireMessage<'a>>, exchange: &'a Exchange, backend: &Backend, position: usize) {
    let reply = &exchange.reply;
    let native = reply.native_for(&backend.name).and_then(|native| NativeData::deserialize(native).ok());
    let NativeData { mut reasoning, extra_contents } = native.unwrap_or_default();
    if backend.has_quirk(Quirk::ReasoningContent) {
        reasoning.reasoning_content.get_or_insert_default();
    }

    let mut extra_contents = extra_contents.into_iter();
    let mut tool_calls = Vec::new();
    for (id, call, _) in exchange.calls_with_ids(&backend.name, position) {
        // Empty or malformed arguments are sent as `{}`, so that the server always gets a JSON object.
        let has_arguments = call.parsed_arguments().is_ok_and(|arguments| !arguments.is_empty());
        let arguments = if has_arguments { call.arguments.as_str() } else { "{}" };
        tool_calls.push(WireToolCall {
            id,
            function: WireFunction { name: &call.name, arguments },
            extra_content: extra_contents.next().unwrap_or_default(),
        });
    }
    if !tool_calls.is_empty() || !reply.text.is_empty() {
        messages.push(WireMessage::Assistant { content: &reply.text, tool_calls, reasoning });
    }

    for (tool_call_id, _, result) in exchange.calls_with_ids(&backend.name, position) {
        messages.push(WireMessage::Tool { tool_call_id, content: &result.content });
    }
}
