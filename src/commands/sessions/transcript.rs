//! A session's present branch, for people and scripts to read.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    agent::session::{Listing, Session},
    capability::{Page, Styled},
    llm::Message,
    sys::words,
};

#[derive(Serialize, JsonSchema)]
pub struct Transcript {
    #[serde(flatten)]
    pub listing: Listing,
    pub messages: Vec<Said>,
}

#[derive(Serialize, JsonSchema)]
#[serde(tag = "role", rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub enum Said {
    User { text: String },
    Assistant { text: String, backend: String, model: String, tool_calls: Vec<Called> },
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Called {
    pub name: String,
    /// As the model wrote them.
    pub arguments: String,
    pub result: String,
    pub is_error: bool,
}

impl Transcript {
    pub fn of(session: &Session) -> Self {
        let said = |message| match message {
            Message::User(text) => Said::User { text },
            Message::Model(exchange) => {
                let (turn, results) = (exchange.turn, exchange.results);
                let calls = turn.calls.into_iter().zip(results);
                let calls = calls.map(|(call, it)| Called {
                    name: call.name,
                    arguments: call.arguments,
                    result: it.content,
                    is_error: it.is_error,
                });
                Said::Assistant {
                    text: turn.text,
                    backend: turn.backend,
                    model: turn.model,
                    tool_calls: calls.collect(),
                }
            }
        };
        Self { listing: session.listing(), messages: session.transcript().into_iter().map(said).collect() }
    }
}

pub fn show(page: &mut Page, messages: &[Said]) {
    for said in messages {
        match said {
            Said::User { text } => {
                page.gap();
                page.block("you    ".command(), text);
            }
            Said::Assistant { text, tool_calls, .. } => {
                page.block("chime  ".good(), text);
                for call in tool_calls {
                    let label = if call.is_error { "failed ".bad() } else { "ran    ".faint() };
                    page.item(label, &words::shortened(&format!("{} {}", call.name, call.arguments), 200));
                }
            }
        }
    }
}
