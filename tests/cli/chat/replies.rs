//! Builds streamed replies in the wire format of each model API. `vendor_sdks.rs` has the vendors' own SDKs parse them.

use serde_json::{Value, json};

use super::dialects::Dialect;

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
        Dialect::Responses => responses_events(number, text, calls, is_cut_short),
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
    let message = json!({
        "id": format!("msg_{number}"),
        "type": "message",
        "role": "assistant",
        "model": "fake",
        "content": [],
        "usage": usage,
    });
    let mut events = vec![json!({"type": "message_start", "message": message}), json!({"type": "ping"})];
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
            part["thoughtSignature"] = json!(format!("sig{number:05}"));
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
        deltas.push(json!({"tool_calls": [{"index": index, "id": id, "type": "function", "function": {"name": name, "arguments": ""}}]}));
        for piece in halves(arguments) {
            deltas.push(json!({"tool_calls": [{"index": index, "function": {"arguments": piece}}]}));
        }
    }

    let mut events: Vec<Value> = deltas
        .into_iter()
        .map(|delta| json!({"choices": [{"index": 0, "delta": delta, "finish_reason": null}]}))
        .collect();
    let reason = if is_cut_short { "length" } else { "stop" };
    let usage = json!({
        "prompt_tokens": 1500,
        "completion_tokens": 100,
        "total_tokens": 1600,
        "prompt_tokens_details": {"cached_tokens": 500},
    });
    events.push(json!({"choices": [{"index": 0, "delta": {}, "finish_reason": reason}]}));
    events.push(json!({"choices": [], "usage": usage}));
    for event in &mut events {
        event["id"] = json!(format!("chatcmpl-{number}"));
        event["object"] = json!("chat.completion.chunk");
        event["created"] = json!(0);
        event["model"] = json!("fake");
    }
    events.push(json!("[DONE]"));
    events
}

/// Returns the reasoning item of reply `number`, which must come back unchanged.
pub fn reasoning_item(number: &str) -> Value {
    let summary = json!([{"type": "summary_text", "text": "Let me see"}]);
    json!({"type": "reasoning", "id": format!("rs_{number}"), "summary": summary, "encrypted_content": format!("sig{number}")})
}

/// One item of a Responses reply: how it starts, the events that fill it in, and how it ends.
struct StreamedItem {
    added: Value,
    deltas: Vec<Value>,
    done: Value,
}

fn responses_items(number: usize, text: &str, calls: &[(String, String)]) -> Vec<StreamedItem> {
    let mut items = vec![StreamedItem {
        added: json!({"type": "reasoning", "id": format!("rs_{number}"), "summary": [], "encrypted_content": "part"}),
        deltas: vec![
            json!({"type": "response.reasoning_summary_text.delta", "summary_index": 0, "delta": "Let me see"}),
        ],
        done: reasoning_item(&number.to_string()),
    }];

    if !text.is_empty() {
        let part = |text: &str| json!({"type": "output_text", "text": text, "annotations": []});
        let message = |status: &str, content: Value| {
            let id = format!("msg_{number}");
            json!({"type": "message", "id": id, "role": "assistant", "phase": "final_answer", "status": status, "content": content})
        };
        let mut deltas = vec![json!({"type": "response.content_part.added", "content_index": 0, "part": part("")})];
        for piece in halves(text) {
            deltas.push(
                json!({"type": "response.output_text.delta", "content_index": 0, "delta": piece, "logprobs": []}),
            );
        }
        let done = message("completed", json!([part(text)]));
        items.push(StreamedItem { added: message("in_progress", json!([])), deltas, done });
    }

    for (index, (name, arguments)) in calls.iter().enumerate() {
        let call = |status: &str, arguments: &str| {
            json!({
                "type": "function_call",
                "id": format!("fc_{number}_{index}"),
                "call_id": format!("call_{number}_{index}"),
                "name": name,
                "arguments": arguments,
                "status": status,
            })
        };
        let deltas =
            halves(arguments).map(|piece| json!({"type": "response.function_call_arguments.delta", "delta": piece}));
        items.push(StreamedItem {
            added: call("in_progress", ""),
            deltas: deltas.into(),
            done: call("completed", arguments),
        });
    }
    items
}

fn responses_events(number: usize, text: &str, calls: &[(String, String)], is_cut_short: bool) -> Vec<Value> {
    let mut response = json!({
        "id": format!("resp_{number}"),
        "object": "response",
        "created_at": 0,
        "model": "fake",
        "output": [],
        "tools": [],
        "tool_choice": "auto",
        "parallel_tool_calls": true,
    });
    let mut events = vec![json!({"type": "response.created", "response": response})];
    let mut output = Vec::new();
    for (index, StreamedItem { added, deltas, done }) in responses_items(number, text, calls).into_iter().enumerate() {
        events.push(json!({"type": "response.output_item.added", "output_index": index, "item": added}));
        for mut delta in deltas {
            delta["output_index"] = json!(index);
            delta["item_id"] = done["id"].clone();
            events.push(delta);
        }
        events.push(json!({"type": "response.output_item.done", "output_index": index, "item": done}));
        output.push(done);
    }

    response["output"] = output.into();
    response["usage"] = json!({
        "input_tokens": 1500,
        "input_tokens_details": {"cached_tokens": 500, "cache_write_tokens": 0},
        "output_tokens": 100,
        "output_tokens_details": {"reasoning_tokens": 40},
        "total_tokens": 1600,
    });
    if is_cut_short {
        response["incomplete_details"] = json!({"reason": "max_output_tokens"});
    }
    let last_type = if is_cut_short { "response.incomplete" } else { "response.completed" };
    events.push(json!({"type": last_type, "response": response}));
    for (sequence_number, event) in events.iter_mut().enumerate() {
        event["sequence_number"] = json!(sequence_number);
    }
    events
}

/// Formats a stream of server-sent events. A string such as `[DONE]` is sent without quotes.
pub fn stream(events: &[Value]) -> String {
    events
        .iter()
        .map(|event| match event {
            Value::String(text) => format!("data: {text}\r\n\r\n"),
            _ if let Some(name) = event["type"].as_str() => format!("event: {name}\r\ndata: {event}\r\n\r\n"),
            _ => format!("data: {event}\r\n\r\n"),
        })
        .collect()
}
