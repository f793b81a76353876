//! Builds the body of a Responses request.

use serde::Serialize;
use serde_json::Value;

use crate::{
    llm::{EffortLevel, Exchange, Message, effort::Thinking, protocol::Call},
    sys::image::Image,
};

/// The smallest output limit that the API accepts.
const MIN_OUTPUT_TOKENS: u64 = 16;

#[derive(Serialize)]
pub struct Body<'a> {
    model: &'a str,
    stream: bool,
    /// Unless this is false, OpenAI keeps the conversation for 30 days.
    store: bool,
    max_output_tokens: u64,
    #[serde(skip_serializing_if = "str::is_empty")]
    instructions: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    prompt_cache_key: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reasoning: Option<Reasoning>,
    #[serde(skip_serializing_if = "Option::is_none")]
    include: Option<[&'static str; 1]>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tools: Vec<Tool<'a>>,
    input: Vec<Item<'a>>,
}

#[derive(Serialize)]
struct Reasoning {
    effort: EffortLevel,
    #[serde(skip_serializing_if = "Option::is_none")]
    summary: Option<&'static str>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "function")]
struct Tool<'a> {
    name: &'a str,
    description: &'a str,
    parameters: &'a Value,
    /// In strict mode, which is the API's default, every argument would be required.
    strict: bool,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Item<'a> {
    /// A call has no `id` here, because the server would look for the reasoning item that came with it.
    FunctionCall {
        call_id: String,
        name: &'a str,
        arguments: &'a str,
    },
    FunctionCallOutput {
        call_id: String,
        output: Content<'a>,
    },
    #[serde(untagged)]
    Message {
        role: &'static str,
        content: Content<'a>,
    },
    /// An item of an earlier reply, sent back with all its fields.
    #[serde(untagged)]
    Native(&'a Value),
}

#[derive(Serialize)]
#[serde(untagged)]
enum Content<'a> {
    Text(&'a str),
    Parts(Vec<Part<'a>>),
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Part<'a> {
    InputText { text: &'a str },
    InputImage { image_url: String, detail: &'static str },
}

/// Builds the request body, with the history translated for the call's backend and model.
pub fn body<'a>(call: &Call<'a>) -> Body<'a> {
    let mut input = Vec::new();
    for (position, message) in call.messages.iter().enumerate() {
        match message {
            Message::User(user) => input.push(Item::Message { role: "user", content: parts(&user.text, &user.images) }),
            Message::Model(exchange) => push_exchange(&mut input, exchange, call, position),
        }
    }

    let tools = call
        .tools
        .iter()
        .map(|tool| Tool { name: &tool.name, description: &tool.description, parameters: &tool.schema, strict: false })
        .collect();
    let reasoning = call.thinking.map(|thinking| Reasoning {
        effort: thinking.level(),
        summary: (call.wants_thinking_text && thinking != Thinking::Off).then_some("auto"),
    });
    Body {
        model: call.model,
        stream: true,
        store: false,
        max_output_tokens: call.max_tokens.max(MIN_OUTPUT_TOKENS),
        instructions: call.system,
        prompt_cache_key: call.sends_cache_key.then_some(call.conversation_id),
        reasoning,
        include: call.may_reason.then_some(["reasoning.encrypted_content"]),
        tools,
        input,
    }
}

fn parts<'a>(text: &'a str, images: &[Image]) -> Content<'a> {
    let images = images.iter().map(|image| Part::InputImage { image_url: image.data_url(), detail: "auto" });
    Content::Parts([Part::InputText { text }].into_iter().chain(images).collect())
}

/// Appends a reply and its results. Only the model that wrote the reply can read its reasoning, so any other gets items
/// that are rebuilt from the text and the calls.
fn push_exchange<'a>(input: &mut Vec<Item<'a>>, exchange: &'a Exchange, call: &Call, position: usize) {
    let reply = &exchange.reply;
    match call.native_of(reply).and_then(Value::as_array) {
        Some(items) if reply.model == call.model => input.extend(items.iter().map(Item::Native)),
        _ => {
            if !reply.text.is_empty() {
                input.push(Item::Message { role: "assistant", content: Content::Text(&reply.text) });
            }
            for (call_id, tool_call, _) in call.calls_with_ids(exchange, position) {
                input.push(Item::FunctionCall {
                    call_id,
                    name: &tool_call.name,
                    arguments: tool_call.valid_arguments(),
                });
            }
        }
    }

    for (call_id, _, result) in call.calls_with_ids(exchange, position) {
        let output = if result.images.is_empty() {
            Content::Text(&result.content)
        } else {
            parts(&result.content, &result.images)
        };
        input.push(Item::FunctionCallOutput { call_id, output });
    }
}
