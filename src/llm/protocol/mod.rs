//! The wire protocols. Each builds a request, and reads a stream of events into a reply.

mod anthropic;
mod gemini;
mod openai;

use std::time::Instant;

use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

use super::{
    Backend, Request, Stop, Turn,
    backend::Endpoint,
    failure::{Failure, Kind},
    providers::{Protocol, Quirk},
};
use crate::sys::{http, jsonc, task_control::TaskControl};

/// How much of a body that is no stream is kept, to look for an error in it.
const ERROR_BYTES: usize = 64 << 10;
/// Where the events of the three protocols carry the reply, as JSON pointers.
const CONTENT_PLACES: [&str; 4] = ["/delta", "/content_block", "/choices/0/delta", "/candidates/0/content"];

pub struct Reply {
    pub turn: Turn,
    pub stop: Stop,
    /// Where the provider says what it charged.
    pub billed_usd: Option<f64>,
}

trait Decoder {
    /// Gives whether the stream has reached its end marker.
    fn event(&mut self, data: &str, show: &mut dyn FnMut(&str)) -> Result<bool, Failure>;

    fn finish(self) -> Result<Reply, Failure>;
}

pub fn exchange(
    backend: &Backend,
    endpoint: &Endpoint,
    model: &str,
    request: Request,
    work: TaskControl,
    show: &mut dyn FnMut(&str),
) -> Result<Reply, Failure> {
    let post = |path: &str, body: Vec<u8>| {
        http::send(&format!("{}{path}", endpoint.base), endpoint.headers.clone(), Some(body), work)
            .map_err(Failure::of_network)
    };
    let mut reply = match backend.provider.protocol {
        Protocol::Anthropic => {
            let response = post("/messages", json(&anthropic::body(&backend.name, model, request)))?;
            read(response, anthropic::Stream::default(), work, show)
        }
        Protocol::Gemini | Protocol::Vertex => {
            let response = post(&gemini::path(model), json(&gemini::body(&backend.name, model, request)))?;
            read(response, gemini::Stream::default(), work, show)
        }
        Protocol::OpenAi => {
            let response = post("/chat/completions", json(&openai::body(backend, model, request)))?;
            read(response, openai::Stream::default(), work, show)
        }
    }?;
    reply.turn.usage = reply.turn.usage.filter(|usage| usage.prompt_tokens() > 0);
    reply.billed_usd = reply.billed_usd.filter(|_| backend.has(Quirk::ReportsCost));
    match reply.stop {
        Stop::Done if reply.turn.text.trim().is_empty() && reply.turn.calls.is_empty() => {
            return Err(Failure::of_reply(Kind::Useless, "the reply was empty", reply.turn.usage));
        }
        Stop::Done | Stop::Paused => {}
        // A call may be half written, and the provider would refuse its own blocks without a result for it.
        Stop::CutShort | Stop::Refused(_) => (reply.turn.calls, reply.turn.native) = (Vec::new(), None),
    }
    Ok(reply)
}

fn read(
    mut response: http::Response,
    mut decoder: impl Decoder,
    work: TaskControl,
    show: &mut dyn FnMut(&str),
) -> Result<Reply, Failure> {
    if !(200..300).contains(&response.status) {
        let body = response.whole_body(work).unwrap_or_default();
        return Err(Failure::of_status(&response, &body));
    }
    let (mut parser, mut head, mut has_events) = (http::sse::Parser::default(), Vec::new(), false);
    // Providers and proxies send keep-alives while nothing happens, so only more of the reply restarts the wait.
    let mut last_progress = Instant::now();
    loop {
        let piece = response
            .next_piece(work.since(last_progress))
            .map_err(|failure| Failure::cut(format!("the reply broke off: {}", failure.detail)))?;
        // Some servers leave out the empty line after the last event.
        for data in parser.feed(piece.as_deref().unwrap_or(b"\n\n")) {
            has_events = true;
            if decoder.event(&data, show)? {
                return decoder.finish();
            }
            if has_content(&data) {
                last_progress = Instant::now();
            }
        }
        match piece {
            Some(piece) if !has_events && head.len() < ERROR_BYTES => head.extend(piece),
            Some(_) => {}
            None if has_events || head.is_empty() => return decoder.finish(),
            None => return Err(not_a_stream(&head)),
        }
    }
}

/// Whether an event carries a part of the reply: text, reasoning or a call. A keep-alive has only names and counts.
fn has_content(event: &str) -> bool {
    fn is_filled(value: &Value) -> bool {
        match value {
            Value::String(text) => !text.is_empty(),
            Value::Array(items) => items.iter().any(is_filled),
            Value::Object(fields) => {
                fields.iter().any(|(key, value)| key != "type" && key != "role" && is_filled(value))
            }
            _ => false,
        }
    }
    let event: Value = parse(event).unwrap_or_default();
    CONTENT_PLACES.iter().filter_map(|place| event.pointer(place)).any(is_filled)
}

fn not_a_stream(body: &[u8]) -> Failure {
    let json: Value = serde_json::from_slice(body).unwrap_or_default();
    match json.get(0).unwrap_or(&json).get("error") {
        Some(error) => Failure::of_error(error, None),
        None => Failure::cut("HTTP 200 brought no stream of events"),
    }
}

fn json(body: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(body).expect("a request has only text keys")
}

fn parse<T: DeserializeOwned>(data: &str) -> Result<T, Failure> {
    serde_json::from_str(&jsonc::without_lone_surrogates(data))
        .map_err(|cause| Failure::cut(format!("an event cannot be read: {cause}")))
}

fn ended_early() -> Failure {
    Failure::cut("the reply ended before it was whole")
}
