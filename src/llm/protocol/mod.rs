//! Speaks the providers' wire protocols.
//!
//! Each protocol has a folder, in which `request.rs` builds the request body and `response.rs` decodes the streamed
//! reply. `send` chooses the protocol, and `stream.rs` has the reading loop that they all share.

mod anthropic;
mod gemini;
mod openai;
mod stream;

use serde::Serialize;

pub use self::stream::DecodedReply;
use super::{
    Backend, FinishReason, Request,
    endpoint::Endpoint,
    failure::{Failure, FailureKind},
    providers::{Protocol, Quirk},
};
use crate::sys::{http, task_control::TaskControl};

/// Sends one request and reads the reply, passing its text to `on_text` as it arrives.
pub fn send(
    backend: &Backend,
    endpoint: &Endpoint,
    model: &str,
    request: Request,
    control: TaskControl,
    on_text: &mut dyn FnMut(&str),
) -> Result<DecodedReply, Failure> {
    let post = |path: &str, body: Vec<u8>| {
        http::send(&format!("{}{path}", endpoint.base_url), endpoint.headers.clone(), Some(body), control)
            .map_err(Failure::from_network)
    };
    let mut decoded = match backend.provider.protocol {
        Protocol::Anthropic => {
            let response = post("/messages", to_json(&anthropic::body(&backend.name, model, request)))?;
            stream::read(response, anthropic::ReplyDecoder::default(), control, on_text)?
        }
        Protocol::Gemini | Protocol::Vertex => {
            let response = post(&gemini::path(model), to_json(&gemini::body(&backend.name, model, request)))?;
            stream::read(response, gemini::ReplyDecoder::default(), control, on_text)?
        }
        Protocol::OpenAi => {
            let response = post("/chat/completions", to_json(&openai::body(backend, model, request)))?;
            stream::read(response, openai::ReplyDecoder::default(), control, on_text)?
        }
    };

    let reply = &mut decoded.reply;
    // Every prompt has some tokens, so a count of zero means that the server did not count.
    reply.usage = reply.usage.filter(|usage| usage.prompt_tokens() > 0);
    if !backend.has_quirk(Quirk::ReportsCost) {
        decoded.billed_usd = None;
    }

    match decoded.finish_reason {
        FinishReason::Done if reply.text.trim().is_empty() && reply.calls.is_empty() => {
            return Err(Failure::from_reply(FailureKind::UnusableReply, "the reply was empty", reply.usage));
        }
        FinishReason::Done | FinishReason::Paused => {}
        // A tool call may be half written, so none is run. The native blocks go too, because the provider would reject
        // a history that holds a call with no result.
        FinishReason::Truncated | FinishReason::Refused(_) => {
            reply.calls.clear();
            reply.native = None;
        }
    }
    Ok(decoded)
}

fn to_json(body: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(body).expect("a request has only text keys")
}
