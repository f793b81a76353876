//! Reads a stream of server-sent events and feeds it to a protocol's decoder.

use std::time::Instant;

use bstr::ByteSlice;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::ReplySink;
use crate::{
    llm::{FinishReason, ModelReply, Usage, failure::Failure},
    sys::{http, jsonc, task_control::TaskControl},
};

/// How much of a body after its last event is kept, to look for an error in it.
const MAX_ERROR_BODY_BYTES: usize = 64 << 10;

/// A reply as a protocol decodes it. The reply's text, usage and origin are filled in afterwards.
pub struct DecodedReply {
    pub reply: ModelReply,
    pub finish_reason: FinishReason,
    /// The cost of the call in dollars, if the provider reported it.
    pub billed_usd: Option<f64>,
}

/// A state machine that assembles one protocol's events into a reply.
pub trait Decoder {
    /// Handles the data of one event. Returns whether the event ends the stream.
    ///
    /// Every part of the reply, and each token count, must go to `sink`. A reply that sends it nothing times out.
    fn handle_event(&mut self, data: &str, sink: &mut ReplySink) -> Result<bool, Failure>;

    /// Builds the reply once the stream has ended. Fails if the reply is incomplete or cannot be used, in which case
    /// the failure may be charged for `usage`.
    fn finish(self: Box<Self>, usage: Option<Usage>) -> Result<DecodedReply, Failure>;
}

/// Feeds all of `response` to `decoder`. The timeout in `control` limits each wait for more of the reply.
pub fn read(
    mut response: http::Response,
    decoder: &mut dyn Decoder,
    control: TaskControl,
    sink: &mut ReplySink,
) -> Result<(), Failure> {
    let mut parser = http::sse::Parser::default();
    // This holds the body since the chunk of the latest event.
    let mut tail = Vec::new();
    let mut has_events = false;
    let started = Instant::now();
    loop {
        // Providers and proxies send keep-alives while nothing happens, so only more of the reply restarts the timeout.
        let chunk = response
            .next_chunk(control.remaining_since(sink.last_progress().unwrap_or(started)))
            .map_err(|failure| Failure::interrupted(format!("the reply broke off: {}", failure.detail)))?;

        // Some servers leave out the empty line after the last event, so one is added at the end of the body.
        for data in parser.feed(chunk.as_deref().unwrap_or(b"\n\n")) {
            has_events = true;
            if chunk.is_some() {
                tail.clear();
            }
            if decoder.handle_event(&data, sink)? {
                return Ok(());
            }
        }

        match chunk {
            Some(chunk) if tail.len() < MAX_ERROR_BODY_BYTES => tail.extend(chunk),
            Some(_) => {}
            // Google ends a stream that fails with a bare JSON error in place of an event.
            None if has_events => {
                let start = tail.rfind("\n{").unwrap_or(0);
                return error_in(&tail[start..]).map_or(Ok(()), Err);
            }
            None if tail.is_empty() => return Ok(()),
            None => return Err(error_in(&tail).unwrap_or(Failure::interrupted("the response was not an event stream"))),
        }
    }
}

/// Returns the failure that `body` reports, if it is a JSON error.
fn error_in(body: &[u8]) -> Option<Failure> {
    let json: Value = serde_json::from_slice(body).ok()?;
    Some(Failure::from_error_json(json.get(0).unwrap_or(&json).get("error")?, None))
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
