//! Decodes the event stream of Anthropic's Messages API into a reply.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::llm::{
    FinishReason, ModelReply, ToolCall, Usage,
    failure::{Failure, FailureKind},
    protocol::{
        ReplySink,
        stream::{DecodedReply, Decoder, ended_early, parse_event},
    },
};

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Event {
    MessageStart {
        message: InitialMessage,
    },
    ContentBlockStart {
        index: usize,
        content_block: Map<String, Value>,
    },
    ContentBlockDelta {
        index: usize,
        delta: Delta,
    },
    MessageDelta {
        delta: StopInfo,
        usage: Option<WireUsage>,
    },
    MessageStop,
    Ping,
    Error {
        error: Value,
    },
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
struct InitialMessage {
    usage: Option<WireUsage>,
}

#[derive(Deserialize)]
#[serde(tag = "type")]
enum Delta {
    #[serde(rename = "text_delta")]
    Text { text: String },
    #[serde(rename = "thinking_delta")]
    Thinking { thinking: String },
    #[serde(rename = "signature_delta")]
    Signature { signature: String },
    #[serde(rename = "input_json_delta")]
    Input { partial_json: String },
    #[serde(other)]
    Other,
}

#[derive(Default, Deserialize)]
struct StopInfo {
    stop_reason: Option<String>,
    stop_details: Option<StopDetails>,
}

#[derive(Deserialize)]
struct StopDetails {
    category: Option<String>,
    explanation: Option<String>,
}

/// Token counts. Each is a running total that replaces the previous one.
#[derive(Deserialize)]
struct WireUsage {
    input_tokens: Option<u64>,
    output_tokens: Option<u64>,
    cache_read_input_tokens: Option<u64>,
    cache_creation_input_tokens: Option<u64>,
}

/// A content block that is still being streamed.
struct PartialBlock {
    /// All of the block's fields, including unknown ones, because the block is sent back in later requests.
    fields: Map<String, Value>,
    /// The JSON text of a tool call's input, as far as it has arrived.
    input_json: String,
}

impl PartialBlock {
    /// Returns a string field, or an empty string if it is missing.
    fn field(&self, name: &str) -> &str {
        self.fields.get(name).and_then(Value::as_str).unwrap_or_default()
    }

    /// Returns whether the model is still thinking. The signature comes at the end of the block.
    fn is_unfinished_thinking(&self) -> bool {
        self.field("type") == "thinking" && self.field("signature").is_empty()
    }

    fn append_to_field(&mut self, name: &str, more: &str) {
        if let Some(Value::String(text)) = self.fields.get_mut(name) {
            text.push_str(more);
        } else {
            self.fields.insert(name.to_owned(), more.into());
        }
    }

    fn apply(&mut self, delta: Delta, sink: &mut ReplySink) {
        match delta {
            Delta::Text { text } => {
                sink.add_text(&text);
                self.append_to_field("text", &text);
            }
            Delta::Thinking { thinking } => {
                sink.add_thinking(&thinking);
                self.append_to_field("thinking", &thinking);
            }
            Delta::Signature { signature } => {
                sink.mark_progress();
                self.fields.insert("signature".to_owned(), signature.into());
            }
            Delta::Input { partial_json } => {
                sink.add_call_arguments(&partial_json);
                self.input_json.push_str(&partial_json);
            }
            Delta::Other => sink.mark_progress(),
        }
    }

    /// Converts a `tool_use` block to a tool call. If no input was streamed, the block's initial input is used.
    fn to_tool_call(&self) -> ToolCall {
        let arguments = if self.input_json.is_empty() {
            self.fields.get("input").map(Value::to_string).unwrap_or_default()
        } else {
            self.input_json.clone()
        };
        ToolCall { id: Some(self.field("id").to_owned()), name: self.field("name").to_owned(), arguments }
    }
}

/// The state of a reply that is being streamed.
#[derive(Default)]
pub struct ReplyDecoder {
    /// The content blocks, by their index in the message.
    blocks: BTreeMap<usize, PartialBlock>,
    stop_info: StopInfo,
    is_complete: bool,
}

fn update_usage(counts: Option<WireUsage>, sink: &mut ReplySink) {
    let Some(counts) = counts else { return };
    let earlier = sink.usage.unwrap_or_default();
    sink.usage = Some(Usage {
        input_tokens: counts.input_tokens.unwrap_or(earlier.input_tokens),
        output_tokens: counts.output_tokens.unwrap_or(earlier.output_tokens),
        cache_read_tokens: counts.cache_read_input_tokens.unwrap_or(earlier.cache_read_tokens),
        cache_write_tokens: counts.cache_creation_input_tokens.unwrap_or(earlier.cache_write_tokens),
    });
}

impl Decoder for ReplyDecoder {
    fn handle_event(&mut self, data: &str, sink: &mut ReplySink) -> Result<bool, Failure> {
        match parse_event(data)? {
            Event::MessageStart { message } => update_usage(message.usage, sink),
            Event::ContentBlockStart { index, content_block } => {
                let block = PartialBlock { fields: content_block, input_json: String::new() };
                sink.mark_progress();
                sink.add_text(block.field("text"));
                self.blocks.insert(index, block);
            }
            Event::ContentBlockDelta { index, delta } => {
                let Some(block) = self.blocks.get_mut(&index) else {
                    return Err(Failure::interrupted("a block went on that had not begun"));
                };
                block.apply(delta, sink);
            }
            Event::MessageDelta { delta, usage } => {
                update_usage(usage, sink);
                self.stop_info = delta;
            }
            Event::MessageStop => self.is_complete = true,
            Event::Error { error } => return Err(Failure::from_error_json(&error, None)),
            Event::Ping if self.blocks.values().next_back().is_some_and(PartialBlock::is_unfinished_thinking) => {
                sink.mark_silent_thinking();
            }
            Event::Ping | Event::Other => {}
        }
        Ok(self.is_complete)
    }

    fn finish(self: Box<Self>, usage: Option<Usage>) -> Result<DecodedReply, Failure> {
        if !self.is_complete {
            return Err(ended_early());
        }

        let mut reply = ModelReply::default();
        let mut native_blocks = Vec::new();
        for mut block in self.blocks.into_values() {
            match block.field("type") {
                // The API would reject a blank text block if it were sent back.
                "text" if block.field("text").trim().is_empty() => continue,
                "tool_use" => {
                    let call = block.to_tool_call();
                    block.fields.insert("input".to_owned(), call.parsed_arguments().unwrap_or_default().into());
                    reply.calls.push(call);
                }
                _ => {}
            }
            native_blocks.push(Value::from(block.fields));
        }
        reply.native = Some(Value::from(native_blocks).into());

        let stop = match self.stop_info.stop_reason.as_deref() {
            Some("max_tokens" | "model_context_window_exceeded") => FinishReason::Truncated,
            Some("pause_turn") if reply.calls.is_empty() => FinishReason::Paused,
            Some("refusal") => FinishReason::Refused(describe_refusal(self.stop_info.stop_details)),
            Some(reason @ "schema_enforcement_failed") => {
                return Err(Failure::from_reply(FailureKind::UnusableReply, reason, usage));
            }
            _ => FinishReason::Done,
        };
        Ok(DecodedReply { reply, finish_reason: stop, billed_usd: None })
    }
}

fn describe_refusal(details: Option<StopDetails>) -> String {
    let mut parts = vec!["refusal".to_owned()];
    if let Some(details) = details {
        parts.extend(details.category);
        parts.extend(details.explanation);
    }
    parts.join(": ")
}
