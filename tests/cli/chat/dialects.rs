//! Reads requests and builds streamed replies in the wire format, or dialect, of each model API.

use serde_json::{Value, json};

/// The API key of every provider in the fake.
pub const KEY: &str = "sk-test-key";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dialect {
    Anthropic,
    Gemini,
    OpenAi,
}

/// A request that the fake received.
#[derive(Clone)]
pub struct ReceivedRequest {
    pub path: String,
    /// The request line and the headers, in lower case, one to a line.
    pub head: String,
    pub body: Value,
    /// The size of the body.
    pub bytes: usize,
}

/// Returns the items of an array, or nothing if the value is not an array.
pub(super) fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Returns the text of a tool result, or `None` if this message or part is not a tool result.
fn tool_result(part: &Value) -> Option<&str> {
    if part["role"] == "tool" || part["type"] == "tool_result" {
        return part["content"].as_str();
    }
    let response = part["functionResponse"]["response"].as_object()?;
    response.values().next()?.as_str()
}

impl ReceivedRequest {
    pub fn dialect(&self) -> Dialect {
        match &self.path {
            path if path.ends_with("/messages") => Dialect::Anthropic,
            path if path.ends_with("/chat/completions") => Dialect::OpenAi,
            _ => Dialect::Gemini,
        }
    }

    /// Returns the model's name, which Gemini has in the path and the others have in the body.
    pub fn model(&self) -> &str {
        if let Some(model) = self.body["model"].as_str() {
            return model;
        }
        let last_segment = self.path.rsplit('/').next().unwrap();
        last_segment.split(':').next().unwrap()
    }

    fn messages(&self) -> &Value {
        self.body.get("messages").unwrap_or(&self.body["contents"])
    }

    /// Returns the conversation as JSON text.
    pub fn conversation(&self) -> String {
        self.messages().to_string()
    }

    /// Returns whether the model is called `lane`, or a string in the first user message starts with `lane`.
    pub fn is_in_lane(&self, lane: &str) -> bool {
        let Some(first) = items(self.messages()).iter().find(|message| message["role"] == "user") else {
            return false;
        };
        self.model() == lane || first.to_string().contains(&format!(":\"{lane}"))
    }

    /// Returns the tool results in the conversation, in order.
    pub fn results(&self) -> Vec<String> {
        let mut results = Vec::new();
        for message in items(self.messages()) {
            // A result is a whole message for OpenAI, a content block for Anthropic, and a part for Gemini.
            let candidates = [message].into_iter().chain(items(&message["content"])).chain(items(&message["parts"]));
            results.extend(candidates.filter_map(tool_result).map(str::to_owned));
        }
        results
    }
}

/// Splits text in two, so that the client has to join streamed pieces.
fn halves(text: &str) -> [&str; 2] {
    text.split_at(text.floor_char_boundary(text.len() / 2)).into()
}

/// Returns the events of reply `number`. Its usage is 1,000 new input tokens, 500 cached ones and 100 of output.
pub fn events(
    dialect: Dialect,
    number: usize,
    text: &str,
    calls: &[(String, String)],
    is_cut_short: bool,
) -> Vec<Value> {
    match dialect {
        Dialect::Anthropic => anthropic_events(number, text, calls, is_cut_short),
        Dialect::Gemini => gemini_events(number, text, calls, is_cut_short),
        Dialect::OpenAi => openai_events(number, text, calls, is_cut_short),
    }
}

fn anthropic_events(number: usize, text: &str, calls: &[(String, String)], is_cut_short: bool) -> Vec<Value> {
    // Each entry is the start of a content block and the deltas that complete it.
    let mut blocks = vec![
        (
            json!({"type": "thinking", "thinking": "", "signature": ""}),
            vec![json!({"type": "signature_delta", "signature": format!("sig{number}")})],
        ),
        (json!({"type": "redacted_thinking", "data": "xx"}), vec![]),
        (
            json!({"type": "text", "text": ""}),
            halves(text).map(|text| json!({"type": "text_delta", "text": text})).into(),
        ),
    ];
    for (index, (name, arguments)) in calls.iter().enumerate() {
        let block = json!({"type": "tool_use", "id": format!("toolu_{number}_{index}"), "name": name, "input": {}});
        let deltas = halves(arguments).map(|piece| json!({"type": "input_json_delta", "partial_json": piece}));
        blocks.push((block, deltas.into()));
    }

    let usage = json!({
        "input_tokens": 1000,
        "cache_read_input_tokens": 500,
        "cache_creation_input_tokens": null,
        "output_tokens": 1,
    });
    let mut events = vec![json!({"type": "message_start", "message": {"usage": usage}}), json!({"type": "ping"})];
    for (index, (block, deltas)) in blocks.into_iter().enumerate() {
        events.push(json!({"type": "content_block_start", "index": index, "content_block": block}));
        for delta in deltas {
            events.push(json!({"type": "content_block_delta", "index": index, "delta": delta}));
        }
        events.push(json!({"type": "content_block_stop", "index": index}));
    }

    let reason = if is_cut_short {
        "max_tokens"
    } else if calls.is_empty() {
        "end_turn"
    } else {
        "tool_use"
    };
    let usage = json!({"input_tokens": null, "output_tokens": 100});
    events.push(json!({"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage}));
    events.push(json!({"type": "message_stop"}));
    events
}

fn gemini_events(number: usize, text: &str, calls: &[(String, String)], is_cut_short: bool) -> Vec<Value> {
    let mut parts = vec![json!({"text": "Let me see", "thought": true})];
    parts.extend(halves(text).map(|text| json!({"text": text})));
    for (index, (name, arguments)) in calls.iter().enumerate() {
        let arguments = serde_json::from_str::<Value>(arguments).unwrap_or(json!([]));
        let mut part = json!({"functionCall": {"name": name, "id": format!("fc_{number}_{index}"), "args": arguments}});
        if index == 0 {
            part["thoughtSignature"] = json!(format!("sig{number}"));
        }
        parts.push(part);
    }

    let mut events: Vec<Value> = parts
        .into_iter()
        .map(|part| json!({"candidates": [{"content": {"role": "model", "parts": [part]}}]}))
        .collect();
    let reason = if is_cut_short { "MAX_TOKENS" } else { "STOP" };
    let usage = json!({
        "promptTokenCount": 1500,
        "cachedContentTokenCount": 500,
        "candidatesTokenCount": 60,
        "thoughtsTokenCount": 40,
    });
    events.push(json!({"candidates": [{"finishReason": reason}], "usageMetadata": usage}));
    events
}

fn openai_events(number: usize, text: &str, calls: &[(String, String)], is_cut_short: bool) -> Vec<Value> {
    let mut deltas = vec![
        json!({"role": "assistant", "content": null, "reasoning_content": "Let me"}),
        json!({"reasoning_content": " see"}),
    ];
    deltas.extend(halves(text).map(|text| json!({"content": text})));
    for (index, (name, arguments)) in calls.iter().enumerate() {
        let id = format!("call_{number}_{index}");
        deltas.push(json!({"tool_calls": [{"index": index, "id": id, "function": {"name": name, "arguments": ""}}]}));
        for piece in halves(arguments) {
            deltas.push(json!({"tool_calls": [{"index": index, "function": {"arguments": piece}}]}));
        }
    }

    let mut events: Vec<Value> =
        deltas.into_iter().map(|delta| json!({"choices": [{"delta": delta, "finish_reason": null}]})).collect();
    let reason = if is_cut_short { "length" } else { "stop" };
    let usage =
        json!({"prompt_tokens": 1500, "completion_tokens": 100, "prompt_tokens_details": {"cached_tokens": 500}});
    events.push(json!({"choices": [{"delta": {}, "finish_reason": reason}]}));
    events.push(json!({"choices": [], "usage": usage}));
    events.push(json!("[DONE]"));
    events
}

/// Formats a stream of server-sent events. A string such as `[DONE]` is sent without quotes.
pub fn stream(events: &[Value]) -> String {
    events
        .iter()
        .map(|event| match event {
            Value::String(text) => format!("data: {text}\r\n\r\n"),
            _ => format!("data: {event}\r\n\r\n"),
        })
        .collect()
}
