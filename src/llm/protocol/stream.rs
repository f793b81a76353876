//! Reads a stream of server-sent events and feeds it to a protocol's decoder.

use std::time::Instant;

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{
    llm::{FinishReason, ModelReply, failure::Failure},
    sys::{http, jsonc, task_control::TaskControl},
};

/// How much of a body that has no events is kept, to look for an error in it.
const MAX_ERROR_BODY_BYTES: usize = 64 << 10;
/// JSON pointers to the places where each protocol's events carry the reply. Only an event with content at one of
/// these places restarts the timeout, so a new protocol must add its own.
const CONTENT_POINTERS: [&str; 4] = ["/delta", "/content_block", "/choices/0/delta", "/candidates/0/content"];

/// A reply as a protocol decodes it. The client fills in the reply's backend and model.
pub struct DecodedReply {
    pub reply: ModelReply,
    pub finish_reason: FinishReason,
    /// The cost of the call in dollars, if the provider reported it.
    pub billed_usd: Option<f64>,
}

/// A state machine that assembles one protocol's events into a reply.
pub trait Decoder {
    /// Handles the data of one event, passing any new text to `on_text`. Returns whether the event ends the stream.
    fn handle_event(&mut self, data: &str, on_text: &mut dyn FnMut(&str)) -> Result<bool, Failure>;

    /// Builds the reply once the stream has ended. Fails if the reply is incomplete.
    fn finish(self) -> Result<DecodedReply, Failure>;
}

/// Reads `response` to its end and decodes it. The timeout in `control` limits each wait for more of the reply.
pub fn read(
    mut response: http::Response,
    mut decoder: impl Decoder,
    control: TaskControl,
    on_text: &mut dyn FnMut(&str),
) -> Result<DecodedReply, Failure> {
    if !(200..300).contains(&response.status) {
        let body = response.read_body(control).unwrap_or_default();
        return Err(Failure::from_response(&response, &body));
    }

    let mut parser = http::sse::Parser::default();
    let mut body_start = Vec::new();
    let mut has_events = false;
    // Providers and proxies send keep-alives while nothing happens, so only more of the reply restarts the timeout.
    let mut last_progress = Instant::now();
    loop {
        let chunk = response
            .next_chunk(control.remaining_since(last_progress))
            .map_err(|failure| Failure::interrupted(format!("the reply broke off: {}", failure.detail)))?;

        // Some servers leave out the empty line after the last event, so one is added at the end of the body.
        for data in parser.feed(chunk.as_deref().unwrap_or(b"\n\n")) {
            has_events = true;
            if decoder.handle_event(&data, on_text)? {
                return decoder.finish();
            }
            if has_content(&data) {
                last_progress = Instant::now();
            }
        }

        match chunk {
            Some(chunk) if !has_events && body_start.len() < MAX_ERROR_BODY_BYTES => body_start.extend(chunk),
            Some(_) => {}
            None if has_events || body_start.is_empty() => return decoder.finish(),
            None => return Err(not_a_stream(&body_start)),
        }
    }
}

/// Returns whether an event carries part of the reply: text, reasoning or a tool call. A keep-alive has only type
/// names, roles and counts.
fn has_content(data: &str) -> bool {
    let event: Value = parse_event(data).unwrap_or_default();
    CONTENT_POINTERS.iter().filter_map(|pointer| event.pointer(pointer)).any(contains_text)
}

fn contains_text(value: &Value) -> bool {
    match value {
        Value::String(text) => !text.is_empty(),
        Value::Array(items) => items.iter().any(contains_text),
        Value::Object(fields) => {
            fields.iter().any(|(key, value)| key != "type" && key != "role" && contains_text(value))
        }
        _ => false,
    }
}

/// Builds the failure for a successful response that had no events. Its body may be a JSON error.
fn not_a_stream(body: &[u8]) -> Failure {
    let json: Value = serde_json::from_slice(body).unwrap_or_default();
    match json.get(0).unwrap_or(&json).get("error") {
        Some(error) => Failure::from_error_json(error, None),
        None => Failure::interrupted("the response was not an event stream"),
    }
}

/// Parses an event's JSON, tolerating the lone surrogate escapes that serde_json would reject.
pub fn parse_event<T: DeserializeOwned>(data: &str) -> Result<T, Failure> {
    serde_json::from_str(&jsonc::without_lone_surrogates(data))
        .map_err(|cause| Failure::interrupted(format!("an event cannot be read: {cause}")))
}

/// Builds the failure for a stream that ended before the protocol's end marker.
pub fn ended_early() -> Failure {
    Failure::interrupted("the reply ended before it was whole")
}
