//! Decodes the event stream of a `streamGenerateContent` request into a reply.

use serde::Deserialize;
use serde_json::Value;

use super::content::{Content, Part};
use crate::llm::{
    FinishReason, ModelReply, ToolCall, Usage,
    failure::{Failure, FailureKind},
    protocol::{
        ReplySink,
        stream::{DecodedReply, Decoder, ended_early, parse_event},
    },
};

/// The finish reasons which mean that Google blocked the reply.
const BLOCKED_REASONS: &[&str] = &[
    "SAFETY",
    "RECITATION",
    "BLOCKLIST",
    "PROHIBITED_CONTENT",
    "SPII",
    "LANGUAGE",
    "MODEL_ARMOR",
    "ESCALATION",
    "PUP_LIMITED_DISABLED",
];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Chunk {
    candidates: Vec<Candidate>,
    usage_metadata: Option<UsageMetadata>,
    prompt_feedback: Option<PromptFeedback>,
    error: Option<Value>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Candidate {
    content: Content,
    finish_reason: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PromptFeedback {
    block_reason: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct UsageMetadata {
    prompt_token_count: u64,
    cached_content_token_count: u64,
    tool_use_prompt_token_count: u64,
    candidates_token_count: u64,
    thoughts_token_count: u64,
}

impl UsageMetadata {
    fn to_usage(&self) -> Usage {
        let uncached_tokens = self.prompt_token_count.saturating_sub(self.cached_content_token_count);
        Usage {
            input_tokens: uncached_tokens.saturating_add(self.tool_use_prompt_token_count),
            output_tokens: self.candidates_token_count.saturating_add(self.thoughts_token_count),
            cache_read_tokens: self.cached_content_token_count,
            cache_write_tokens: 0,
        }
    }
}

/// The state of a reply that is being streamed.
#[derive(Default)]
pub struct ReplyDecoder {
    /// The parts received so far, which are sent back in later requests.
    parts: Vec<Part>,
    reply: ModelReply,
    finish_reason: Option<String>,
    block_reason: Option<String>,
}

impl ReplyDecoder {
    fn add_part(&mut self, part: Part, sink: &mut ReplySink) {
        match &part.text {
            Some(text) if part.thought == Some(true) => sink.add_thinking(text),
            Some(text) => sink.add_text(text),
            None => sink.mark_progress(),
        }
        if let Some(call) = &part.function_call {
            let arguments = call.args.as_ref().map(Value::to_string).unwrap_or_default();
            sink.count_output(&arguments);
            self.reply.calls.push(ToolCall { id: call.id.clone(), name: call.name.clone(), arguments });
        }
        self.store_part(part);
    }

    /// Stores a part. Plain text is joined to any plain text just before it, and is dropped if it is empty.
    fn store_part(&mut self, part: Part) {
        if part.is_plain_text()
            && let Some(text) = &part.text
        {
            if text.is_empty() {
                return;
            }
            if let Some(last) = self.parts.last_mut()
                && last.is_plain_text()
                && let Some(last_text) = &mut last.text
            {
                last_text.push_str(text);
                return;
            }
        }
        self.parts.push(part);
    }
}

impl Decoder for ReplyDecoder {
    fn handle_event(&mut self, data: &str, sink: &mut ReplySink) -> Result<bool, Failure> {
        let chunk: Chunk = parse_event(data)?;
        if let Some(error) = &chunk.error {
            return Err(Failure::from_error_json(error, None));
        }

        if let Some(usage) = chunk.usage_metadata.map(|metadata| metadata.to_usage())
            && usage != Usage::default()
        {
            sink.usage = Some(usage);
        }
        if let Some(reason) = chunk.prompt_feedback.and_then(|feedback| feedback.block_reason) {
            self.block_reason = Some(reason);
        }
        if let Some(candidate) = chunk.candidates.into_iter().next() {
            for part in candidate.content.parts {
                self.add_part(part, sink);
            }
            if let Some(reason) = candidate.finish_reason {
                self.finish_reason = Some(reason);
            }
        }

        // Gemini has no end marker, so the stream is read until the body ends.
        Ok(false)
    }

    fn finish(mut self: Box<Self>, usage: Option<Usage>) -> Result<DecodedReply, Failure> {
        let stop = match (self.block_reason, self.finish_reason) {
            (Some(reason), _) => FinishReason::Refused(format!("the prompt was blocked: {reason}")),
            (None, Some(reason)) => interpret_finish_reason(&reason, usage)?,
            (None, None) => return Err(ended_early()),
        };
        self.reply.native = serde_json::to_value(&self.parts).ok().map(Into::into);
        Ok(DecodedReply { reply: self.reply, finish_reason: stop, billed_usd: None })
    }
}

/// Translates Gemini's finish reason. A reason that leaves no usable reply becomes a failure, charged for `usage`.
fn interpret_finish_reason(reason: &str, usage: Option<Usage>) -> Result<FinishReason, Failure> {
    let kind = match reason {
        "STOP" | "FUNCTION_CALL" => return Ok(FinishReason::Done),
        "MAX_TOKENS" | "CONTINUATION" => return Ok(FinishReason::Truncated),
        _ if BLOCKED_REASONS.contains(&reason) => return Ok(FinishReason::Refused(reason.to_owned())),
        "MALFORMED_FUNCTION_CALL" | "UNEXPECTED_TOOL_CALL" | "MALFORMED_RESPONSE" => FailureKind::UnusableReply,
        "MISSING_THOUGHT_SIGNATURE" => FailureKind::StaleSignature,
        _ => FailureKind::Permanent,
    };
    Err(Failure::from_reply(kind, format!("the reply ended with {reason}"), usage))
}
