//! Speaks the providers' wire protocols.
//!
//! Each protocol has a folder, in which `request.rs` builds the request body and `response.rs` decodes the streamed
//! reply. `send` chooses the protocol, `stream.rs` has the reading loop that they all share, and `sink.rs` receives the
//! pieces of the reply.

mod anthropic;
mod call;
mod gemini;
mod openai;
mod responses;
mod sink;
mod stream;
mod think_tags;

use serde::Serialize;

pub use self::{
    call::Call,
    openai::cannot_reason_with_tools,
    sink::{Ending, ReplySink},
    stream::DecodedReply,
};
use super::{
    FinishReason,
    endpoint::Endpoint,
    failure::{Failure, FailureKind},
    providers::{Protocol, Quirk},
};
use crate::sys::{http, task_control::TaskControl};

/// Sends one request and reads the reply, passing its pieces to `sink` as they arrive.
pub fn send(
    call: &Call,
    mut endpoint: Endpoint,
    control: TaskControl,
    sink: &mut ReplySink,
) -> Result<DecodedReply, Failure> {
    let backend = call.backend;
    if backend.has_quirk(Quirk::OpencodeSession) {
        endpoint.set_header("x-opencode-session", call.conversation_id);
    }
    let (path, body, mut decoder): (String, Vec<u8>, Box<dyn stream::Decoder>) = match call.protocol {
        Protocol::Anthropic => {
            ("/messages".to_owned(), to_json(&anthropic::body(call)), Box::new(anthropic::ReplyDecoder::default()))
        }
        Protocol::Gemini | Protocol::Vertex => {
            (gemini::path(call.model), to_json(&gemini::body(call)), Box::new(gemini::ReplyDecoder::default()))
        }
        Protocol::OpenAi => {
            ("/chat/completions".to_owned(), to_json(&openai::body(call)), Box::new(openai::ReplyDecoder::default()))
        }
        Protocol::Responses => {
            ("/responses".to_owned(), to_json(&responses::body(call)), Box::new(responses::ReplyDecoder::default()))
        }
    };

    let url = format!("{}{path}", endpoint.base_url);
    let mut response = http::request(http::Method::POST, &url, endpoint.headers, Some(body), control)
        .map_err(Failure::from_network)?;
    if !(200..300).contains(&response.status) {
        let body = response.read_body(control).unwrap_or_default();
        let mut failure = Failure::from_response(&response, &body);
        if response.status == 400 && body.is_empty() && backend.has_quirk(Quirk::EmptyOverflow) {
            failure.kind = FailureKind::ContextOverflow;
        }
        return Err(failure);
    }

    let result = stream::read(response, decoder.as_mut(), control, sink);
    sink.finish();
    result?;
    finish_reply(decoder.finish(sink.usage)?, call, sink)
}

/// Completes a decoded reply with its text and usage, and removes what cannot be trusted or used.
fn finish_reply(mut decoded: DecodedReply, call: &Call, sink: &ReplySink) -> Result<DecodedReply, Failure> {
    let reply = &mut decoded.reply;
    // Every prompt has some tokens, so a count of zero means that the server did not count.
    reply.usage = sink.usage.filter(|usage| usage.prompt_tokens() > 0);
    // The backends with default tiers serve the vendors' own models, whose templates leave no tag open.
    let may_leave_tag_open = call.backend.provider.tiers.is_empty() || call.backend.is_openai_stand_in();
    let text = if may_leave_tag_open { think_tags::after_lone_closing_tag(sink.text()) } else { sink.text() };
    reply.text = text.to_owned();
    if !call.backend.has_quirk(Quirk::ReportsCost) {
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
