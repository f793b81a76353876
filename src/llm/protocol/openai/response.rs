//! Decodes a Chat Completions event stream into a reply, allowing for the ways in which servers differ.

use serde::Deserialize;
use serde_json::{Map, Value};

use super::native::{NativeData, Reasoning};
use crate::llm::{
    FinishReason, ModelReply, ToolCall, Usage,
    failure::{Charge, Failure},
    protocol::{
        ReplySink,
        stream::{DecodedReply, Decoder, ended_early, parse_event},
    },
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

impl Content {
    fn text(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Parts(parts) => parts.iter().filter_map(|part| part.text.as_deref()).collect(),
        }
    }

    fn thinking(&self) -> String {
        let Self::Parts(parts) = self else { return String::new() };
        parts.iter().filter_map(|part| part.thinking.as_ref()).map(Self::text).collect()
    }
}

#[derive(Deserialize)]
struct Part {
    text: Option<String>,
    thinking: Option<Content>,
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

#[derive(Default, Deserialize)]
struct PromptDetails {
    cached_tokens: Option<u64>,
    cache_write_tokens: Option<u64>,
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
    fn apply_delta(&mut self, delta: Delta, sink: &mut ReplySink) {
        // A server that fills both fields puts the same text in each.
        let Reasoning { reasoning_content, reasoning, reasoning_details } = &delta.reasoning;
        sink.add_thinking(reasoning_content.as_deref().or(reasoning.as_deref()).unwrap_or_default());
        if reasoning_details.as_ref().is_some_and(|details| !details.is_empty()) {
            sink.mark_progress();
        }
        if let Some(content) = &delta.content {
            sink.add_thinking(&content.thinking());
            sink.add_text(&content.text());
        }

        if let Some(refusal) = delta.refusal {
            sink.count_output(&refusal);
            self.refusal += &refusal;
        }
        self.native.reasoning.append(delta.reasoning);
        for call_delta in delta.tool_calls.unwrap_or_default() {
            self.apply_call_delta(call_delta, sink);
        }
    }

    /// Adds a fragment to the tool call that it continues, or starts a new call with it.
    ///
    /// Some servers omit the index or the id, or give every call the index 0. A fragment that has a name and arguments
    /// therefore also starts a new call if the matching call's arguments are already a complete object.
    fn apply_call_delta(&mut self, delta: CallDelta, sink: &mut ReplySink) {
        let id = delta.id.filter(|id| !id.is_empty());
        let function = delta.function.unwrap_or_default();
        let name = function.name.filter(|name| !name.is_empty());
        let arguments = match function.arguments {
            Some(Value::String(text)) => text,
            Some(value) => value.to_string(),
            None => String::new(),
        };

        sink.count_output(name.as_deref().unwrap_or_default());
        sink.add_call_arguments(&arguments);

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

    fn update_usage(&mut self, counts: WireUsage, sink: &mut ReplySink) {
        let prompt_tokens = counts.prompt_tokens.unwrap_or(0);
        let details = counts.prompt_tokens_details.unwrap_or_default();
        // Some servers count reasoning tokens only in the total.
        let implied_output_tokens = counts.total_tokens.unwrap_or(0).saturating_sub(prompt_tokens);
        sink.usage = Some(Usage::from_inclusive_counts(
            prompt_tokens,
            details.cached_tokens.or(counts.prompt_cache_hit_tokens),
            details.cache_write_tokens,
            counts.completion_tokens.unwrap_or(0).max(implied_output_tokens),
        ));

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
    fn handle_event(&mut self, data: &str, sink: &mut ReplySink) -> Result<bool, Failure> {
        if data == "[DONE]" {
            self.is_complete = true;
            return Ok(true);
        }
        let chunk: Chunk = parse_event(data)?;
        let choice = chunk.choices.unwrap_or_default().into_iter().next().unwrap_or_default();

        // Servers put the error and the usage either on the chunk or on its choice.
        if let Some(counts) = chunk.usage.or(choice.usage) {
            self.update_usage(counts, sink);
        }
        if let Some(error) = chunk.error.or(choice.error) {
            return Err(Failure::from_error_json(&error, None));
        }

        if let Some(reason) = choice.finish_reason
            && !reason.is_empty()
        {
            self.finish_reason = Some(reason);
        }
        if let Some(delta) = choice.delta {
            self.apply_delta(delta, sink);
        }
        Ok(false)
    }

    fn finish(mut self: Box<Self>, _: Option<Usage>) -> Result<DecodedReply, Failure> {
        if !self.is_complete {
            return Err(ended_early());
        }
        let stop = match self.finish_reason.as_deref() {
            _ if !self.refusal.is_empty() => FinishReason::Refused(self.refusal),
            Some("length") => FinishReason::Truncated,
            Some(reason @ "content_filter") => FinishReason::Refused(reason.to_owned()),
            Some(reason @ ("error" | "insufficient_system_resource")) => {
                let failure = Failure::interrupted(format!("the reply ended with {reason}"));
                return Err(Failure { charge: Charge::Partial, ..failure });
            }
            _ => FinishReason::Done,
        };
        self.reply.native = serde_json::to_value(&self.native).ok().map(Into::into);
        Ok(DecodedReply { reply: self.reply, finish_reason: stop, billed_usd: self.billed_usd })
    }
}
