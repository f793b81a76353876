//! Converts a session's current branch to a transcript, for people and scripts to read.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    agent::session::{Session, SessionSummary},
    capability::{Page, Styled},
    llm::{Message, UserMessage},
    sys::words,
};

/// A session with the messages of its current branch.
#[derive(Serialize, JsonSchema)]
pub struct Transcript {
    #[serde(flatten)]
    pub summary: SessionSummary,
    pub messages: Vec<TranscriptMessage>,
}

/// One message of a transcript.
#[derive(Serialize, JsonSchema)]
#[serde(tag = "role", rename_all = "kebab-case", rename_all_fields = "camelCase")]
#[schemars(rename = "Said")]
pub enum TranscriptMessage {
    User {
        text: String,
        /// The names of the attached images.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        images: Vec<String>,
    },
    Assistant {
        text: String,
        backend: String,
        model: String,
        tool_calls: Vec<TranscriptCall>,
    },
}

/// A tool call with its result.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Called")]
pub struct TranscriptCall {
    pub name: String,
    /// The arguments, as the model wrote them.
    pub arguments: String,
    pub result: String,
    pub is_error: bool,
}

impl Transcript {
    pub fn from_session(session: &Session) -> Self {
        let messages = session.transcript().into_iter().map(to_transcript_message).collect();
        Self { summary: session.summary(), messages }
    }
}

fn to_transcript_message(message: Message) -> TranscriptMessage {
    match message {
        Message::User(UserMessage { text, images }) => {
            TranscriptMessage::User { text, images: images.into_iter().map(|image| image.name).collect() }
        }
        Message::Model(exchange) => {
            let reply = exchange.reply;
            let mut tool_calls = Vec::new();
            for (call, result) in reply.calls.into_iter().zip(exchange.results) {
                tool_calls.push(TranscriptCall {
                    name: call.name,
                    arguments: call.arguments,
                    result: result.content,
                    is_error: result.is_error,
                });
            }
            TranscriptMessage::Assistant { text: reply.text, backend: reply.backend, model: reply.model, tool_calls }
        }
    }
}

/// Prints the messages, with a short entry for each tool call.
pub fn show(page: &mut Page, messages: &[TranscriptMessage]) {
    for message in messages {
        match message {
            TranscriptMessage::User { text, images } => {
                page.gap();
                page.block("you    ".command(), text);
                for name in images {
                    page.item("image  ".faint(), name);
                }
            }
            TranscriptMessage::Assistant { text, tool_calls, .. } => {
                page.block("chime  ".good(), text);
                for call in tool_calls {
                    let label = if call.is_error { "failed ".bad() } else { "ran    ".faint() };
                    page.item(label, &words::ellipsize(&format!("{} {}", call.name, call.arguments), 200));
                }
            }
        }
    }
}
