//! Builds the body of a Chat Completions request.

use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;

use super::native::{NativeData, Reasoning};
use crate::{
    llm::{
        Backend, EffortLevel, Exchange, Message,
        protocol::{Call, anthropic::CacheControl},
        providers::Quirk,
    },
    sys::image::Image,
};

/// Name prefixes of the models that reject tools on this endpoint unless reasoning is switched off.
const MODELS_WITHOUT_TOOL_REASONING: &[&str] = &["gpt-5.6", "gpt-6-sol", "gpt-6-luna", "gpt-6.1-terra"];

#[derive(Serialize)]
pub struct Body<'a> {
    model: &'a str,
    stream: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    stream_options: Option<StreamOptions>,
    #[serde(flatten)]
    limit: OutputLimit,
    #[serde(skip_serializing_if = "Option::is_none")]
    reasoning_effort: Option<EffortLevel>,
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
        content: UserContent,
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

/// A user's message. It is sent as a plain string unless it has images, because some servers accept nothing else.
struct UserContent {
    text: String,
    image_urls: Vec<String>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum ContentPart<'a> {
    Text { text: &'a str },
    ImageUrl { image_url: ImageUrl<'a> },
}

#[derive(Serialize)]
struct ImageUrl<'a> {
    url: &'a str,
}

impl Serialize for UserContent {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.image_urls.is_empty() {
            return serializer.serialize_str(&self.text);
        }
        let images = self.image_urls.iter().map(|url| ContentPart::ImageUrl { image_url: ImageUrl { url } });
        serializer.collect_seq([ContentPart::Text { text: &self.text }].into_iter().chain(images))
    }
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

/// Builds the request body, with the history translated for the call's backend.
pub fn body<'a>(call: &Call<'a>) -> Body<'a> {
    let backend = call.backend;
    let mut messages = Vec::new();
    if !call.system.is_empty() {
        messages.push(WireMessage::System { content: call.system });
    }
    for (position, message) in call.messages.iter().enumerate() {
        let images = message.images();
        match message {
            Message::User(user) => push_user_message(&mut messages, &user.text, &images, backend),
            Message::Model(exchange) => {
                push_exchange(&mut messages, exchange, call, position);
                // A tool's result can hold only text, so its images follow in a message of their own.
                if !images.is_empty() {
                    push_user_message(
                        &mut messages,
                        "[These are the images that the tools returned.]",
                        &images,
                        backend,
                    );
                }
            }
        }
    }

    let tools: Vec<Tool> = call
        .tools
        .iter()
        .map(|tool| Tool::Function { name: &tool.name, description: &tool.description, parameters: &tool.schema })
        .collect();
    let limit = if backend.has_quirk(Quirk::MaxCompletionTokens) {
        OutputLimit::MaxCompletionTokens(call.max_tokens)
    } else {
        OutputLimit::MaxTokens(call.max_tokens)
    };
    let should_cache =
        !tools.is_empty() && backend.has_quirk(Quirk::CacheControl) && call.model.starts_with("anthropic/");
    Body {
        model: call.model,
        stream: true,
        stream_options: (!backend.has_quirk(Quirk::NoStreamOptions)).then_some(StreamOptions { include_usage: true }),
        limit,
        reasoning_effort: reasoning_effort(call),
        cache_control: should_cache.then_some(CacheControl::Ephemeral),
        tools,
        messages,
    }
}

/// Returns whether `model` accepts tools on this protocol only with its reasoning switched off.
pub fn cannot_reason_with_tools(model: &str) -> bool {
    MODELS_WITHOUT_TOOL_REASONING.iter().any(|prefix| model.starts_with(prefix))
}

fn reasoning_effort(call: &Call) -> Option<EffortLevel> {
    if !call.tools.is_empty() && cannot_reason_with_tools(call.model) {
        return Some(EffortLevel::None);
    }
    match call.thinking?.level() {
        // The Astra models take `max` only on Responses.
        EffortLevel::Max if call.model.contains("-astra") => Some(EffortLevel::XHigh),
        level => Some(level),
    }
}

fn push_user_message(messages: &mut Vec<WireMessage>, text: &str, images: &[&Image], backend: &Backend) {
    let image_urls = images.iter().map(|image| image.data_url());
    // Many chat templates reject two user messages in a row, so they are joined.
    if let Some(WireMessage::User { content }) = messages.last_mut() {
        content.text.push_str("\n\n");
        content.text.push_str(text);
        content.image_urls.extend(image_urls);
        return;
    }

    // Mistral rejects a user message straight after a tool result, so an assistant message goes between them.
    if matches!(messages.last(), Some(WireMessage::Tool { .. })) {
        let reasoning_content = backend.has_quirk(Quirk::ReasoningContent).then(String::new);
        let reasoning = Reasoning { reasoning_content, ..Reasoning::default() };
        let content = if images.is_empty() { "(The turn ended here.)" } else { "(I have the results.)" };
        messages.push(WireMessage::Assistant { content, tool_calls: Vec::new(), reasoning });
    }
    messages
        .push(WireMessage::User { content: UserContent { text: text.to_owned(), image_urls: image_urls.collect() } });
}

/// Appends an assistant message for the reply, unless it is empty, and then one tool message for each result.
fn push_exchange<'a>(messages: &mut Vec<WireMessage<'a>>, exchange: &'a Exchange, call: &Call, position: usize) {
    let reply = &exchange.reply;
    let native = call.native_of(reply).and_then(|native| NativeData::deserialize(native).ok());
    let NativeData { mut reasoning, extra_contents } = native.unwrap_or_default();
    if call.backend.has_quirk(Quirk::ReasoningContent) {
        reasoning.reasoning_content.get_or_insert_default();
    }

    let mut extra_contents = extra_contents.into_iter();
    let mut tool_calls = Vec::new();
    for (id, tool_call, _) in call.calls_with_ids(exchange, position) {
        tool_calls.push(WireToolCall {
            id,
            function: WireFunction { name: &tool_call.name, arguments: tool_call.valid_arguments() },
            extra_content: extra_contents.next().unwrap_or_default(),
        });
    }
    if !tool_calls.is_empty() || !reply.text.is_empty() {
        messages.push(WireMessage::Assistant { content: &reply.text, tool_calls, reasoning });
    }

    for (tool_call_id, _, result) in call.calls_with_ids(exchange, position) {
        messages.push(WireMessage::Tool { tool_call_id, content: &result.content });
    }
}
