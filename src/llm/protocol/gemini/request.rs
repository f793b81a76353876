//! Builds the path and body of a `streamGenerateContent` request.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::content::{Content, FunctionCall, FunctionResponse, FunctionResult, Part};
use crate::llm::{EffortLevel, Message, ModelReply, ToolResult, effort::Thinking, protocol::Call};

/// The signature to send with a call that another model made. Gemini 3 and later reject a call that has none.
const PLACEHOLDER_SIGNATURE: &str = "skip_thought_signature_validator";

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Body<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    system_instruction: Option<Content>,
    contents: Vec<Content>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tools: Option<[Tools<'a>; 1]>,
    generation_config: GenerationConfig,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct GenerationConfig {
    max_output_tokens: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    thinking_config: Option<ThinkingConfig>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ThinkingConfig {
    #[serde(flatten)]
    amount: ThinkingAmount,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    include_thoughts: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
enum ThinkingAmount {
    ThinkingBudget(u64),
    ThinkingLevel(String),
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Tools<'a> {
    function_declarations: Vec<FunctionDeclaration<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct FunctionDeclaration<'a> {
    name: &'a str,
    description: &'a str,
    parameters_json_schema: &'a Value,
}

/// Returns the request's path, relative to the endpoint's base URL.
pub fn path(model: &str) -> String {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'@');
    let model = utf8_percent_encode(model.trim_start_matches("models/"), RESERVED);
    format!("/models/{model}:streamGenerateContent?alt=sse")
}

/// Builds the request body, with the history translated for the call's backend and model.
pub fn body<'a>(call: &Call<'a>) -> Body<'a> {
    let mut contents = Vec::new();
    for message in call.messages {
        match message {
            Message::User(user) => {
                let parts = user.images.iter().map(Part::from_image).chain(Part::from_text(&user.text));
                push_parts(&mut contents, "user", parts.collect());
            }
            Message::Model(exchange) => {
                let reply_parts = reply_parts(&exchange.reply, call);
                // Gemini 2 takes no image inside a function's response, so the images follow in a message of their own.
                let has_images_inside = !is_gemini_2(call.model);
                let result_parts = result_parts(&reply_parts, &exchange.results, has_images_inside);
                push_parts(&mut contents, "model", reply_parts);
                push_parts(&mut contents, "user", result_parts);
                if !has_images_inside {
                    push_parts(&mut contents, "user", message.images().into_iter().map(Part::from_image).collect());
                }
            }
        }
    }

    let function_declarations: Vec<FunctionDeclaration> = call
        .tools
        .iter()
        .map(|tool| FunctionDeclaration {
            name: &tool.name,
            description: &tool.description,
            parameters_json_schema: &tool.schema,
        })
        .collect();
    let tools = if function_declarations.is_empty() { None } else { Some([Tools { function_declarations }]) };
    Body {
        system_instruction: Part::from_text(call.system).map(|part| Content { role: None, parts: vec![part] }),
        contents,
        tools,
        generation_config: GenerationConfig {
            max_output_tokens: call.max_tokens,
            thinking_config: thinking_config(call),
        },
    }
}

/// Appends `parts` to the last message if it has the same role, or else as a new message. Function responses must have
/// a message to themselves, so nothing is appended to them.
fn push_parts(contents: &mut Vec<Content>, role: &str, parts: Vec<Part>) {
    if parts.is_empty() {
        return;
    }
    match contents.last_mut() {
        Some(last) if last.role.as_deref() == Some(role) && last.parts[0].function_response.is_none() => {
            last.parts.extend(parts);
        }
        _ => contents.push(Content { role: Some(role.to_owned()), parts }),
    }
}

fn thinking_config(call: &Call) -> Option<ThinkingConfig> {
    let amount = match call.thinking.or_else(|| thinking_for_small_limit(call.model, call.max_tokens))? {
        Thinking::Off => ThinkingAmount::ThinkingBudget(0),
        Thinking::BudgetTokens(tokens) => ThinkingAmount::ThinkingBudget(tokens),
        // Google has no level called `max`.
        Thinking::Level(EffortLevel::Max) => ThinkingAmount::ThinkingLevel("HIGH".to_owned()),
        Thinking::Level(level) => ThinkingAmount::ThinkingLevel(level.to_string().to_uppercase()),
    };
    let is_off = matches!(amount, ThinkingAmount::ThinkingBudget(0));
    Some(ThinkingConfig { amount, include_thoughts: call.wants_thinking_text && !is_off })
}

/// Limits reasoning when the output limit is small, because the model might otherwise spend all of it on thinking.
fn thinking_for_small_limit(model: &str, max_tokens: u64) -> Option<Thinking> {
    if !(512..=8192).contains(&max_tokens) || model.contains("lite") {
        None
    } else if model.contains("gemini-2.5") {
        Some(Thinking::BudgetTokens(max_tokens / 2))
    } else if model.contains("gemini-3") || model.contains("gemini-4") {
        Some(Thinking::Level(EffortLevel::Low))
    } else {
        None
    }
}

/// Returns whether `model` is a Gemini 2 model. These need no signatures, and reject the call ids of later models.
fn is_gemini_2(model: &str) -> bool {
    model.contains("gemini-2")
}

/// Returns the parts with which to send an earlier reply again: the original parts where the model accepts them,
/// or else parts rebuilt from the reply's text and calls.
fn reply_parts(reply: &ModelReply, call: &Call) -> Vec<Part> {
    let model = call.model;
    let accepts_original = is_gemini_2(&reply.model) || !is_gemini_2(model);
    let original = match call.native_of(reply) {
        Some(native) if accepts_original => Vec::<Part>::deserialize(native).ok(),
        _ => None,
    };
    let is_from_same_model = original.is_some() && reply.model == model;
    let mut parts = original.unwrap_or_else(|| rebuild_parts(reply));

    if !is_from_same_model
        && !is_gemini_2(model)
        && let Some(first_call) = parts.iter_mut().find(|part| part.function_call.is_some())
    {
        first_call.thought_signature.get_or_insert_with(|| PLACEHOLDER_SIGNATURE.to_owned());
    }
    parts
}

fn rebuild_parts(reply: &ModelReply) -> Vec<Part> {
    let mut parts = Vec::new();
    parts.extend(Part::from_text(&reply.text));
    for call in &reply.calls {
        let arguments = call.parsed_arguments().unwrap_or_default();
        let function_call = FunctionCall { name: call.name.clone(), args: Some(arguments.into()), id: None };
        parts.push(Part { function_call: Some(function_call), ..Part::default() });
    }
    parts
}

/// Returns a function response for each call in `reply_parts`. A response has an id only if its call has one.
fn result_parts(reply_parts: &[Part], results: &[ToolResult], with_images: bool) -> Vec<Part> {
    let calls = reply_parts.iter().filter_map(|part| part.function_call.as_ref());
    let mut parts = Vec::new();
    for (call, result) in calls.zip(results) {
        let content = result.content.clone();
        let response = if result.is_error { FunctionResult::Error(content) } else { FunctionResult::Output(content) };
        let images = if with_images { result.images.iter().map(Part::from_image).collect() } else { Vec::new() };
        let function_response =
            FunctionResponse { name: call.name.clone(), id: call.id.clone(), response, parts: images };
        parts.push(Part { function_response: Some(function_response), ..Part::default() });
    }
    parts
}
