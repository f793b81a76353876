//! Decodes a Responses event stream into a reply.

use serde::Deserialize;
use serde_json::Value;

use crate::llm::{
    FinishReason, ModelReply, ToolCall, Usage,
    failure::{Charge, Failure, FailureKind},
    protocol::{
        ReplySink,
        stream::{DecodedReply, Decoder, ended_early, parse_event},
    },
};

/// The error codes that a retry may cure. Any other is about the request.
const TRANSIENT_CODES: &[&str] =
    &["server_error", "server_is_overloaded", "rate_limit_exceeded", "slow_down", "vector_store_timeout"];

#[derive(Deserialize)]
#[serde(tag = "type")]
enum Event {
    #[serde(rename = "response.output_item.added")]
    ItemAdded { item: Value },
    #[serde(rename = "response.output_item.done")]
    ItemDone { output_index: Option<u64>, item: Value },
    #[serde(rename = "response.output_text.delta")]
    Text { delta: String },
    #[serde(rename = "response.reasoning_summary_text.delta", alias = "response.reasoning_text.delta")]
    Thinking { delta: String },
    #[serde(rename = "response.function_call_arguments.delta", alias = "response.refusal.delta")]
    OtherOutput { delta: String },
    #[serde(rename = "response.completed")]
    Completed { response: Response },
    #[serde(rename = "response.incomplete")]
    Incomplete { response: Response },
    #[serde(rename = "response.failed")]
    Failed { response: Response },
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
struct Response {
    output: Option<Vec<Value>>,
    usage: Option<WireUsage>,
    incomplete_details: Option<IncompleteDetails>,
    #[serde(default)]
    error: Value,
}

#[derive(Deserialize)]
struct IncompleteDetails {
    reason: Option<String>,
}

#[derive(Deserialize)]
struct WireUsage {
    input_tokens: Option<u64>,
    output_tokens: Option<u64>,
    input_tokens_details: Option<InputDetails>,
}

#[derive(Default, Deserialize)]
struct InputDetails {
    cached_tokens: Option<u64>,
    cache_write_tokens: Option<u64>,
}

/// The fields that chime reads from an output item. The item itself is kept whole.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Item {
    Message {
        content: Vec<MessagePart>,
    },
    FunctionCall {
        call_id: Option<String>,
        name: String,
        arguments: Option<String>,
    },
    Reasoning {
        encrypted_content: Option<String>,
        content: Option<Vec<Value>>,
    },
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
struct MessagePart {
    text: Option<String>,
    refusal: Option<String>,
}

/// The state of a reply that is being streamed.
#[derive(Default)]
pub struct ReplyDecoder {
    /// The finished items, each with its place in the output.
    items: Vec<(Option<u64>, Value)>,
    /// The number of tool calls that have begun, whether or not they have finished.
    started_calls: usize,
    /// Whether any text of the current message item has been streamed.
    is_in_message: bool,
    finish_reason: Option<FinishReason>,
}

impl ReplyDecoder {
    fn add_text(&mut self, text: &str, sink: &mut ReplySink) {
        if text.is_empty() {
            return;
        }
        // A reply may have several messages, such as a commentary and then the final answer.
        if !self.is_in_message && !sink.text().is_empty() {
            sink.add_text("\n\n");
        }
        self.is_in_message = true;
        sink.add_text(text);
    }

    fn finish_item(&mut self, output_index: Option<u64>, item: Value, sink: &mut ReplySink) {
        sink.mark_progress();
        if let Ok(Item::Message { content }) = Item::deserialize(&item) {
            if !self.is_in_message {
                self.add_text(&content.into_iter().filter_map(|part| part.text).collect::<String>(), sink);
            }
            self.is_in_message = false;
        }
        self.items.push((output_index, item));
    }

    fn end(&mut self, response: Response, finish_reason: FinishReason, sink: &mut ReplySink) {
        sink.usage = response.usage.map(WireUsage::into_usage);
        self.finish_reason = Some(finish_reason);

        // Azure may send a reasoning item's encrypted content only in this last event.
        for final_item in response.output.unwrap_or_default() {
            if final_item["encrypted_content"].is_string()
                && let Some((_, item)) = self.items.iter_mut().find(|(_, item)| item["id"] == final_item["id"])
                && item["encrypted_content"].as_str().is_none_or(str::is_empty)
                && let Some(fields) = item.as_object_mut()
            {
                fields.insert("encrypted_content".to_owned(), final_item["encrypted_content"].clone());
            }
        }
    }
}

impl WireUsage {
    fn into_usage(self) -> Usage {
        let details = self.input_tokens_details.unwrap_or_default();
        let prompt_tokens = self.input_tokens.unwrap_or(0);
        let output_tokens = self.output_tokens.unwrap_or(0);
        Usage::from_inclusive_counts(prompt_tokens, details.cached_tokens, details.cache_write_tokens, output_tokens)
    }
}

/// Classifies an error of this protocol, whose code is a word and not an HTTP status.
fn to_failure(error: &Value) -> Failure {
    let failure = Failure::from_error_json(error, None);
    let is_about_request = error["code"].as_str().is_some_and(|code| {
        let is_status = code.parse::<u16>().is_ok();
        !is_status && !TRANSIENT_CODES.contains(&code)
    });
    match failure.kind {
        FailureKind::Transient(_) if is_about_request => Failure::from_error_json(error, Some(400)),
        _ => failure,
    }
}

impl Decoder for ReplyDecoder {
    fn handle_event(&mut self, data: &str, sink: &mut ReplySink) -> Result<bool, Failure> {
        if data == "[DONE]" {
            return Ok(true);
        }
        // The protocol puts an error's fields in the event itself, and gateways put them under `error`.
        let event: Value = parse_event(data)?;
        if event["error"].is_object() {
            return Err(to_failure(&event["error"]));
        }
        if event["type"] == "error" {
            return Err(to_failure(&event));
        }

        let event = Event::deserialize(event)
            .map_err(|cause| Failure::interrupted(format!("an event cannot be read: {cause}")))?;
        match event {
            Event::ItemAdded { item } => {
                sink.mark_progress();
                self.started_calls += usize::from(item["type"] == "function_call");
            }
            Event::ItemDone { output_index, item } => self.finish_item(output_index, item, sink),
            Event::Text { delta } => self.add_text(&delta, sink),
            Event::Thinking { delta } => sink.add_thinking(&delta),
            Event::OtherOutput { delta } => sink.add_call_arguments(&delta),
            Event::Completed { response } => self.end(response, FinishReason::Done, sink),
            Event::Incomplete { mut response } => {
                let finish_reason = match response.incomplete_details.take().and_then(|details| details.reason) {
                    Some(reason) if reason == "content_filter" => FinishReason::Refused(reason),
                    _ => FinishReason::Truncated,
                };
                self.end(response, finish_reason, sink);
            }
            Event::Failed { response } => {
                let counted = response.usage.map(WireUsage::into_usage).filter(|usage| usage.prompt_tokens() > 0);
                let charge = counted.map_or(Charge::Partial, Charge::Counted);
                return Err(Failure { charge, ..to_failure(&response.error) });
            }
            Event::Other => {}
        }
        Ok(self.finish_reason.is_some())
    }

    fn finish(mut self: Box<Self>, usage: Option<Usage>) -> Result<DecodedReply, Failure> {
        let mut finish_reason = self.finish_reason.ok_or_else(ended_early)?;
        self.items.sort_by_key(|(output_index, _)| *output_index);
        let items: Vec<Value> = self.items.into_iter().map(|(_, item)| item).collect();

        let mut reply = ModelReply::default();
        let mut can_replay = true;
        for item in &items {
            match Item::deserialize(item) {
                Ok(Item::Message { content }) => {
                    if let Some(refusal) = content.into_iter().find_map(|part| part.refusal) {
                        finish_reason = FinishReason::Refused(refusal);
                    }
                }
                Ok(Item::FunctionCall { call_id, name, arguments }) => {
                    can_replay &= call_id.is_some();
                    reply.calls.push(ToolCall { id: call_id, name, arguments: arguments.unwrap_or_default() });
                }
                // The server has stored nothing, so it would reject a reasoning item that is only an id.
                Ok(Item::Reasoning { encrypted_content, content }) => {
                    can_replay &= encrypted_content.is_some() || content.is_some_and(|content| !content.is_empty());
                }
                Ok(Item::Other) | Err(_) => {}
            }
        }

        if finish_reason == FinishReason::Done && reply.calls.len() < self.started_calls {
            return Err(Failure::from_reply(FailureKind::UnusableReply, "a tool call was never finished", usage));
        }
        // If the last message never finished, the items lack its text.
        reply.native = (can_replay && !self.is_in_message).then(|| Value::from(items).into());
        Ok(DecodedReply { reply, finish_reason, billed_usd: None })
    }
}
