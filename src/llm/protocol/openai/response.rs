//! Decodes a Chat Completions event stream into a reply, allowing for the ways in which servers differ.

use serde::Deserialize;
use serde_json::{Map, Value};

use super::native::{NativeData, Reasoning};
use crate::llm::{
    FinishReason, ModelReply, ToolCall, Usage,
    failure::Failure,
    protocol::stream::{DecodedReply, Decoder, ended_early, parse_event},
};

#[derive(Deserialize)]
struct Chunk {
    choices: Option<Vec<Choice>>,
    usage: Option<WireUsage>,
    error: Option<Value>,
}

#[derive(Default, Deserialize)]
struct Choice {
    delta: Option<Delta>,
    finish_reason: Option<String>,
    usage: Option<WireUsage>,
    error: Option<Value>,
}

#[derive(Deserialize)]
struct Delta {
    content: Option<Content>,
    refusal: Option<String>,
    tool_calls: Option<Vec<CallDelta>>,
    #[serde(flatten)]
    reasoning: Reasoning,
}

/// A piece of the reply's text. Most servers send a string, but Mistral's reasoning models send a list of parts.
#[derive(Deserialize)]
#[serde(untagged)]
enum Content {
    Text(String),
    Parts(Vec<Part>),
}

#[derive(Deserialize)]
struct Part {
    text: Option<String>,
}

#[derive(Deserialize)]
struct CallDelta {
    index: Option<u64>,
    id: Option<String>,
    function: Option<FunctionDelta>,
    extra_content: Option<Value>,
}

#[derive(Default, Deserialize)]
struct FunctionDelta {
    name: Option<String>,
    /// A fragment of the arguments as JSON text. Some servers send the whole object instead.
    arguments: Option<Value>,
}

#[derive(Deserialize)]
struct WireUsage {
    prompt_tokens: Option<u64>,
    completion_tokens: Option<u64>,
    total_tokens: Option<u64>,
    prompt_tokens_details: Option<PromptDetails>,
    prompt_cache_hit_tokens: Option<u64>,
    cost: Option<Value>,
    /// Whether the user gave OpenRouter their own key for the model. If so, `cost` is only OpenRouter's fee.
    is_byok: Option<bool>,
}

#[derive(Deserialize)]
struct PromptDetails {
    cached_tokens: Option<u64>,
}

/// The state of a reply that is being streamed.
#[derive(Default)]
pub struct ReplyDecoder {
    reply: ModelReply,
    /// The `index` that the server gave each of the reply's tool calls.
    call_indexes: Vec<Option<u64>>,
    native: NativeData,
    refusal: String,
    billed_usd: Option<f64>,
    finish_reason: Option<String>,
    is_complete: bool,
}

impl ReplyDecoder {
    fn apply_delta(&mut self, delta: Delta, on_text: &mut dyn FnMut(&str)) {
        let text = match delta.content {
            Some(Content::Text(text)) => text,
            Some(Content::Parts(parts)) => parts.into_iter().filter_map(|part| part.text).collect(),
            None => String::new(),
        };
        on_text(&text);
        self.reply.text += &text;

        if let Some(refusal) = delta.refusal {
            self.refusal += &refusal;
        }
        self.native.reasoning.append(delta.reasoning);
        for call_delta in delta.tool_calls.unwrap_or_default() {
            self.apply_call_delta(call_delta);
        }
    }

    /// Adds a fragment to the tool call that it continues, or starts a new call with it.
    ///
    /// Some servers omit the index or the id, or give every call the index 0. A fragment that has a name and arguments
    /// therefore also starts a new call if the matching call's arguments are already a complete object.
    fn apply_call_delta(&mut self, delta: CallDelta) {
        let id = delta.id.filter(|id| !id.is_empty());
        let function = delta.function.unwrap_or_default();
        let name = function.name.filter(|name| !name.is_empty());
        let arguments = match function.arguments {
            Some(Value::String(text)) => text,
            Some(value) => value.to_string(),
            None => String::new(),
        };

        let could_start_call = name.is_some() && !arguments.is_empty();
        let position = match self.find_call(delta.index, id.as_deref()) {
            Some(position) if could_start_call && is_json_object(&self.reply.calls[position].arguments) => {
                self.start_call(delta.index, id)
            }
            Some(position) => position,
            None => self.start_call(delta.index, id),
        };

        let call = &mut self.reply.calls[position];
        if let Some(name) = name {
            call.name = name;
        }
        call.arguments += &arguments;
        if let Some(extra_content) = delta.extra_content {
            self.native.extra_contents[position] = extra_content;
        }
    }

    /// Returns the position of the latest call with this index and id. A missing index or id matches any call.
    fn find_call(&self, index: Option<u64>, id: Option<&str>) -> Option<usize> {
        self.reply.calls.iter().zip(&self.call_indexes).rposition(|(call, call_index)| {
            let index_matches = index.is_none() || *call_index == index;
            let id_matches = id.is_none() || call.id.as_deref() == id;
            index_matches && id_matches
        })
    }

    /// Adds an empty call and returns its position. An id that an earlier call already has is dropped.
    fn start_call(&mut self, index: Option<u64>, id: Option<String>) -> usize {
        let calls = &mut self.reply.calls;
        let unique_id = id.filter(|id| calls.iter().all(|call| call.id.as_ref() != Some(id)));
        calls.push(ToolCall { id: unique_id, name: String::new(), arguments: String::new() });
        self.call_indexes.push(index);
        self.native.extra_contents.push(Value::Null);
        calls.len() - 1
    }

    fn update_usage(&mut self, counts: WireUsage) {
        let prompt_tokens = counts.prompt_tokens.unwrap_or(0);
        let cached_in_details = counts.prompt_tokens_details.and_then(|details| details.cached_tokens);
        let cached_tokens = cached_in_details.or(counts.prompt_cache_hit_tokens).unwrap_or(0).min(prompt_tokens);
        // Some servers count reasoning tokens only in the total.
        let implied_output_tokens = counts.total_tokens.unwrap_or(0).saturating_sub(prompt_tokens);
        self.reply.usage = Some(Usage {
            input_tokens: prompt_tokens - cached_tokens,
            output_tokens: counts.completion_tokens.unwrap_or(0).max(implied_output_tokens),
            cache_read_tokens: cached_tokens,
            cache_write_tokens: 0,
        });

        self.billed_usd = match counts.cost.and_then(|cost| cost.as_f64()) {
            Some(cost) if cost > 0.0 && counts.is_byok != Some(true) => Some(cost),
            _ => None,
        };
    }
}

fn is_json_object(text: &str) -> bool {
    serde_json::from_str::<Map<String, Value>>(text).is_ok()
}

impl Decoder for ReplyDecoder {
    fn handle_event(&mut self, data: &str, on_text: &mut dyn FnMut(&str)) -> Result<bool, Failure> {
        if data == "[DONE]" {
            self.is_complete = true;
            return Ok(true);
        }
        let chunk: Chunk = parse_event(data)?;
        let choice = chunk.choices.unwrap_or_default().into_iter().next().unwrap_or_default();

        // Servers put the error and the usage either on the chunk or on its choice.
        if let Some(error) = chunk.error.or(choice.error) {
            return Err(Failure::from_error_json(&error, None));
        }
        if let Some(counts) = chunk.usage.or(choice.usage) {
            self.update_usage(counts);
        }

        if let Some(reason) = choice.finish_reason
            && !reason.is_empty()
        {
            self.finish_reason = Some(reason);
        }
        if let Some(delta) = choice.delta {
            self.apply_delta(delta, on_text);
        }
        Ok(false)
    }

    fn finish(mut self) -> Result<DecodedReply, Failure> {
        if !self.is_complete {
            return Err(ended_early());
        }
        let stop = match self.finish_reason.as_deref() {
            _ if !self.refusal.is_empty() => FinishReason::Refused(self.refusal),
            Some("length") => FinishReason::Truncated,
            Some(reason @ "content_filter") => FinishReason::Refused(reason.to_owned()),
            Some(reason @ ("error" | "insufficient_system_resource")) => {
                return Err(Failure::interrupted(format!("the reply ended with {reason}")));
            }
            _ => FinishReason::Done,
        };
        self.reply.native = serde_json::to_value(&self.native).ok();
        Ok(DecodedReply { reply: self.reply, finish_reason: stop, billed_usd: self.billed_usd })
    }
}
