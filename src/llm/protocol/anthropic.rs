//! Anthropic's Messages API.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Decoder, Reply, ended_early, parse};
use crate::llm::{
    Call, Message, Request, Stop, Turn, Usage,
    failure::{Failure, Kind},
};

#[derive(Serialize)]
pub struct Body<'a> {
    model: &'a str,
    max_tokens: u64,
    stream: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    system: Vec<Marked<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tools: Vec<Tool<'a>>,
    messages: Vec<Sent<'a>>,
}

#[derive(Serialize)]
struct Tool<'a> {
    name: &'a str,
    description: &'a str,
    input_schema: &'a Value,
}

#[derive(Serialize)]
struct Sent<'a> {
    role: &'static str,
    content: Vec<Marked<'a>>,
}

#[derive(Serialize)]
struct Marked<'a> {
    #[serde(flatten)]
    block: Block<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cache_control: Option<CacheControl>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum CacheControl {
    Ephemeral,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Block<'a> {
    Text {
        text: &'a str,
    },
    ToolUse {
        id: String,
        name: &'a str,
        input: Map<String, Value>,
    },
    ToolResult {
        tool_use_id: String,
        content: &'a str,
        is_error: bool,
    },
    #[serde(untagged)]
    Native(&'a Value),
}

pub fn body<'a>(backend: &str, model: &'a str, request: Request<'a>) -> Body<'a> {
    let text = |text: &'a str| (!text.trim().is_empty()).then_some(Block::Text { text });
    let mut messages: Vec<Sent> = Vec::new();
    let mut add = |role, blocks: Vec<Block<'a>>| {
        let content: Vec<Marked> = blocks.into_iter().map(|block| Marked { block, cache_control: None }).collect();
        match messages.last_mut() {
            Some(last) if last.role == role => last.content.extend(content),
            _ if content.is_empty() => {}
            _ => messages.push(Sent { role, content }),
        }
    };
    for (position, message) in request.messages.iter().enumerate() {
        let exchange = match message {
            Message::Model(exchange) => exchange,
            Message::User(said) => {
                add("user", text(said).into_iter().collect());
                continue;
            }
        };
        let calls = || exchange.calls(backend, position);
        let uses = calls().map(|(id, call, _)| Block::ToolUse {
            id,
            name: &call.name,
            input: call.parsed_arguments().unwrap_or_default(),
        });
        add(
            "assistant",
            match exchange.turn.native_for(backend).and_then(Value::as_array) {
                Some(blocks) => blocks.iter().map(Block::Native).collect(),
                None => text(&exchange.turn.text).into_iter().chain(uses).collect(),
            },
        );
        let results = calls().map(|(tool_use_id, _, it)| Block::ToolResult {
            tool_use_id,
            content: &it.content,
            is_error: it.is_error,
        });
        add("user", results.collect());
    }
    // One mark serves every conversation, and one the next round of this. A call without tools has no next round.
    let mark = || (!request.tools.is_empty()).then_some(CacheControl::Ephemeral);
    if let Some(last) = messages.iter_mut().rfind(|sent| sent.role == "user").and_then(|sent| sent.content.last_mut()) {
        last.cache_control = mark();
    }
    Body {
        model,
        max_tokens: request.max_tokens,
        stream: true,
        system: text(request.system).map(|block| Marked { block, cache_control: mark() }).into_iter().collect(),
        tools: request
            .tools
            .iter()
            .map(|it| Tool { name: &it.name, description: &it.description, input_schema: &it.schema })
            .collect(),
        messages,
    }
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Event {
    MessageStart {
        message: Opening,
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
        delta: Ending,
        usage: Option<Counts>,
    },
    MessageStop,
    Error {
        error: Value,
    },
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
struct Opening {
    usage: Option<Counts>,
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
struct Ending {
    stop_reason: Option<String>,
    stop_details: Option<StopDetails>,
}

#[derive(Deserialize)]
struct StopDetails {
    category: Option<String>,
    explanation: Option<String>,
}

/// Each is a total so far, and not a part to add.
#[derive(Deserialize)]
struct Counts {
    input_tokens: Option<u64>,
    output_tokens: Option<u64>,
    cache_read_input_tokens: Option<u64>,
    cache_creation_input_tokens: Option<u64>,
}

#[derive(Default)]
pub struct Stream {
    /// Each block with all of its fields, known or not, and the JSON of its input so far.
    blocks: BTreeMap<usize, (Map<String, Value>, String)>,
    usage: Usage,
    ending: Ending,
    is_whole: bool,
}

impl Stream {
    fn count(&mut self, counts: Option<Counts>) {
        let (Some(counts), so_far) = (counts, self.usage) else { return };
        self.usage = Usage {
            input_tokens: counts.input_tokens.unwrap_or(so_far.input_tokens),
            output_tokens: counts.output_tokens.unwrap_or(so_far.output_tokens),
            cache_read_tokens: counts.cache_read_input_tokens.unwrap_or(so_far.cache_read_tokens),
            cache_write_tokens: counts.cache_creation_input_tokens.unwrap_or(so_far.cache_write_tokens),
        };
    }
}

fn append(block: &mut Map<String, Value>, field: &str, more: &str) {
    match block.get_mut(field) {
        Some(Value::String(text)) => text.push_str(more),
        _ => drop(block.insert(field.to_owned(), more.into())),
    }
}

impl Decoder for Stream {
    fn event(&mut self, data: &str, show: &mut dyn FnMut(&str)) -> Result<bool, Failure> {
        match parse(data)? {
            Event::MessageStart { message } => self.count(message.usage),
            Event::ContentBlockStart { index, content_block } => {
                show(content_block.get("text").and_then(Value::as_str).unwrap_or_default());
                self.blocks.insert(index, (content_block, String::new()));
            }
            Event::ContentBlockDelta { index, delta } => {
                let (block, input) =
                    self.blocks.get_mut(&index).ok_or_else(|| Failure::cut("a block went on that had not begun"))?;
                match delta {
                    Delta::Text { text } => {
                        show(&text);
                        append(block, "text", &text);
                    }
                    Delta::Thinking { thinking } => append(block, "thinking", &thinking),
                    Delta::Signature { signature } => drop(block.insert("signature".to_owned(), signature.into())),
                    Delta::Input { partial_json } => input.push_str(&partial_json),
                    Delta::Other => {}
                }
            }
            Event::MessageDelta { delta, usage } => {
                self.count(usage);
                self.ending = delta;
            }
            Event::MessageStop => self.is_whole = true,
            Event::Error { error } => return Err(Failure::of_error(&error, None)),
            Event::Other => {}
        }
        Ok(self.is_whole)
    }

    fn finish(self) -> Result<Reply, Failure> {
        if !self.is_whole {
            return Err(ended_early());
        }
        let (mut turn, mut native) = (Turn { usage: Some(self.usage), ..Turn::default() }, Vec::new());
        for (mut block, input) in self.blocks.into_values() {
            let field = |name: &str| block.get(name).and_then(Value::as_str).unwrap_or_default().to_owned();
            match field("type").as_str() {
                "text" if field("text").trim().is_empty() => continue,
                "text" => turn.text += &field("text"),
                "tool_use" => {
                    let whole = || block.get("input").map(Value::to_string).unwrap_or_default();
                    let call = Call {
                        id: Some(field("id")),
                        name: field("name"),
                        arguments: if input.is_empty() { whole() } else { input },
                    };
                    block.insert("input".to_owned(), call.parsed_arguments().unwrap_or_default().into());
                    turn.calls.push(call);
                }
                _ => {}
            }
            native.push(Value::from(block));
        }
        let stop = match self.ending.stop_reason.as_deref() {
            Some("max_tokens" | "model_context_window_exceeded") => Stop::CutShort,
            Some("pause_turn") if turn.calls.is_empty() => Stop::Paused,
            Some("refusal") => {
                let details =
                    self.ending.stop_details.into_iter().flat_map(|it| [it.category, it.explanation]).flatten();
                Stop::Refused(["refusal".to_owned()].into_iter().chain(details).collect::<Vec<_>>().join(": "))
            }
            Some(reason @ "schema_enforcement_failed") => {
                return Err(Failure::of_reply(Kind::Useless, reason, turn.usage));
            }
            _ => Stop::Done,
        };
        Ok(Reply { turn: Turn { native: Some(native.into()), ..turn }, stop, billed_usd: None })
    }
}
