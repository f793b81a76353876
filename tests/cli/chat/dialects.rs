//! What each API refuses, and how it streams a reply.

use std::collections::HashSet;

use serde_json::{Value, json};

pub const KEY: &str = "sk-test-key";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dialect {
    Anthropic,
    Gemini,
    OpenAi,
}

#[derive(Clone)]
pub struct Received {
    pub path: String,
    /// In lower case, one a line.
    pub head: String,
    pub body: Value,
    pub bytes: usize,
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn need(is_so: bool, rule: &str) -> Result<(), String> {
    if is_so { Ok(()) } else { Err(rule.to_owned()) }
}

fn is_name(value: &Value, most: usize) -> bool {
    value.as_str().is_some_and(|name| {
        (1..=most).contains(&name.len()) && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
    })
}

fn check_tool(name: &Value, schema: &Value) -> Result<(), String> {
    need(is_name(name, 64) && schema["type"] == "object", "a tool needs a name and an object's schema")?;
    need(
        ["anyOf", "oneOf", "allOf", "$schema"].iter().all(|key| schema.get(key).is_none()),
        "no combinator at a schema's root",
    )
}

impl Received {
    pub fn dialect(&self) -> Dialect {
        match &self.path {
            path if path.ends_with("/messages") => Dialect::Anthropic,
            path if path.ends_with("/chat/completions") => Dialect::OpenAi,
            _ => Dialect::Gemini,
        }
    }

    pub fn model(&self) -> &str {
        self.body["model"].as_str().unwrap_or_else(|| self.path.rsplit('/').next().unwrap().split(':').next().unwrap())
    }

    /// The conversation, as JSON text.
    pub fn said(&self) -> String {
        self.body.get("messages").unwrap_or(&self.body["contents"]).to_string()
    }

    pub fn is_in(&self, lane: &str) -> bool {
        let first = self.body.get("messages").unwrap_or(&self.body["contents"]).as_array();
        let first = first.and_then(|all| all.iter().find(|message| message["role"] == "user"));
        first.is_some_and(|first| self.model() == lane || first.to_string().contains(&format!(":\"{lane}")))
    }

    /// The tools' results, in order.
    pub fn results(&self) -> Vec<String> {
        let messages = list(self.body.get("messages").unwrap_or(&self.body["contents"]));
        let parts = messages
            .iter()
            .flat_map(|message| [message].into_iter().chain(list(&message["content"])).chain(list(&message["parts"])));
        let result = |part: &Value| match part["role"] == "tool" || part["type"] == "tool_result" {
            true => part["content"].as_str().map(str::to_owned),
            false => Some(part["functionResponse"]["response"].as_object()?.values().next()?.as_str()?.to_owned()),
        };
        parts.filter_map(result).collect()
    }

    /// With `are_signatures_due`, each call that the fake made must come back with its signature.
    pub fn check(&self, are_signatures_due: bool) -> Result<(), String> {
        need(
            ["temperature", "top_p", "tool_choice"].iter().all(|key| self.body.get(key).is_none()),
            "no sampling or forcing",
        )?;
        match self.dialect() {
            Dialect::Anthropic => self.check_anthropic(are_signatures_due),
            Dialect::Gemini => self.check_gemini(are_signatures_due),
            Dialect::OpenAi => self.check_openai(are_signatures_due),
        }
    }

    fn check_anthropic(&self, are_signatures_due: bool) -> Result<(), String> {
        need(
            self.path == "/v1/messages" && self.head.contains("anthropic-version: 2023-06-01"),
            "the path and the version",
        )?;
        need(
            self.head.contains(&format!("x-api-key: {KEY}")) != self.head.contains("authorization:"),
            "one credential",
        )?;
        need(self.body["max_tokens"].is_u64() && self.body["stream"] == true, "max_tokens and stream")?;
        need(self.body.to_string().matches("cache_control").count() <= 4, "at most four cache marks")?;
        list(&self.body["tools"]).iter().try_for_each(|tool| check_tool(&tool["name"], &tool["input_schema"]))?;
        let (messages, mut open, mut ids) = (list(&self.body["messages"]), Vec::new(), HashSet::new());
        need(
            messages[0]["role"] == "user" && messages[messages.len() - 1]["role"] == "user",
            "the person speaks first and last",
        )?;
        for blocks in messages.iter().map(|message| list(&message["content"])) {
            need(!blocks.is_empty() && blocks.iter().all(|block| block["text"] != ""), "nothing empty")?;
            let answered: Vec<&Value> = blocks.iter().map_while(|block| block.get("tool_use_id")).collect();
            need(
                answered == open && blocks[open.len()..].iter().all(|it| it["type"] != "tool_result"),
                "one result for each call, first",
            )?;
            let calls = || blocks.iter().filter(|block| block["type"] == "tool_use");
            need(
                calls().all(|call| {
                    is_name(&call["id"], 64) && ids.insert(call["id"].to_string()) && call["input"].is_object()
                }),
                "a call's id and input",
            )?;
            open = calls().map(|call| &call["id"]).collect();
            if let Some(number) = open
                .first()
                .and_then(|id| id.as_str()?.strip_prefix("toolu_")?.split('_').next())
                .filter(|_| are_signatures_due)
            {
                let signed = [
                    json!({"type": "thinking", "thinking": "", "signature": format!("sig{number}")}),
                    json!({"type": "redacted_thinking", "data": "xx"}),
                ];
                need(blocks.starts_with(&signed), "thinking blocks come back unchanged")?;
            }
        }
        Ok(())
    }

    fn check_gemini(&self, are_signatures_due: bool) -> Result<(), String> {
        need(self.path.ends_with(":streamGenerateContent?alt=sse"), "the path")?;
        let credential = if self.path.contains("/projects/") {
            "authorization: bearer token".to_owned()
        } else {
            format!("x-goog-api-key: {KEY}")
        };
        need(
            self.head.contains(&credential) && self.body["generationConfig"]["maxOutputTokens"].is_u64(),
            "the credential and the limit",
        )?;
        let declarations = list(&self.body["tools"][0]["functionDeclarations"]);
        declarations.iter().try_for_each(|tool| check_tool(&tool["name"], &tool["parametersJsonSchema"]))?;
        let mut open: Vec<(&Value, &Value)> = Vec::new();
        for parts in list(&self.body["contents"]).iter().map(|content| list(&content["parts"])) {
            let named = |field: &'static str| {
                parts
                    .iter()
                    .filter_map(move |part| part.get(field))
                    .map(|it| (&it["name"], &it["id"]))
                    .collect::<Vec<_>>()
            };
            need(
                !parts.is_empty()
                    && named("functionResponse") == open
                    && (open.is_empty() || parts.len() == open.len()),
                "one response for each call, alone",
            )?;
            need(
                parts.iter().filter_map(|part| part.get("functionResponse")).all(|it| it["response"].is_object()),
                "a response is an object",
            )?;
            open = named("functionCall");
            if let Some(first) = parts.iter().find(|part| part.get("functionCall").is_some()) {
                let own = first["functionCall"]["id"]
                    .as_str()
                    .and_then(|id| id.split('_').nth(1))
                    .map(|number| format!("sig{number}"));
                let wanted = own.or_else(|| {
                    self.model().starts_with("gemini-3").then(|| "skip_thought_signature_validator".to_owned())
                });
                need(
                    !are_signatures_due || first["thoughtSignature"] == json!(wanted),
                    "the first call keeps its signature",
                )?;
            }
        }
        need(open.is_empty(), "no call is left open")
    }

    fn check_openai(&self, are_signatures_due: bool) -> Result<(), String> {
        need(self.body["stream_options"]["include_usage"] == true, "usage is asked for")?;
        if self.model().starts_with("gpt-") {
            need(
                self.head.contains(&format!("authorization: bearer {KEY}")) && self.body.get("max_tokens").is_none(),
                "the key, and no max_tokens",
            )?;
            need(
                self.body.get("tools").is_none() || self.body["reasoning_effort"] == "none",
                "tools need reasoning off",
            )?;
        }
        list(&self.body["tools"])
            .iter()
            .try_for_each(|tool| check_tool(&tool["function"]["name"], &tool["function"]["parameters"]))?;
        need(
            !list(&self.body["messages"]).windows(2).any(|two| two[0]["role"] == "tool" && two[1]["role"] == "user"),
            "no user straight after a tool",
        )?;
        let mut open: Vec<&Value> = Vec::new();
        for message in list(&self.body["messages"]) {
            if message["role"] == "tool" {
                need(open.pop() == Some(&message["tool_call_id"]), "a result for no call")?;
                continue;
            }
            let calls = list(&message["tool_calls"]);
            need(
                open.is_empty() && (message["content"] != "" || !calls.is_empty()),
                "an open call, or an empty message",
            )?;
            let has_arguments =
                |call: &Value| serde_json::from_str::<Value>(call["function"]["arguments"].as_str().unwrap()).is_ok();
            need(
                calls.iter().all(|call| is_name(&call["id"], 40) && call["type"] == "function" && has_arguments(call)),
                "a call's shape",
            )?;
            open = calls.iter().rev().map(|call| &call["id"]).collect();
            let is_ours = open.first().is_some_and(|id| id.as_str().unwrap().starts_with("call_"));
            need(
                !(is_ours && are_signatures_due) || message["reasoning_content"] == "Let me see",
                "reasoning comes back",
            )?;
            let needs_field = message["role"] == "assistant" && self.model().starts_with("deepseek");
            need(!needs_field || message["reasoning_content"].is_string(), "DeepSeek needs the field")?;
        }
        need(open.is_empty(), "no call is left open")
    }
}

fn halves(text: &str) -> [&str; 2] {
    text.split_at(text.floor_char_boundary(text.len() / 2)).into()
}

/// The events of reply `number`. It counts 1,000 new tokens, 500 from the cache and 100 of output.
pub fn events(
    dialect: Dialect,
    number: usize,
    text: &str,
    calls: &[(String, String)],
    is_cut_short: bool,
) -> Vec<Value> {
    let (signature, calls) = (format!("sig{number}"), || calls.iter().enumerate());
    let mut events = Vec::new();
    match dialect {
        Dialect::Anthropic => {
            let usage = json!({"input_tokens": 1000, "cache_read_input_tokens": 500, "cache_creation_input_tokens": null, "output_tokens": 1});
            events.extend([json!({"type": "message_start", "message": {"usage": usage}}), json!({"type": "ping"})]);
            let mut blocks = vec![
                (
                    json!({"type": "thinking", "thinking": "", "signature": ""}),
                    vec![json!({"type": "signature_delta", "signature": signature})],
                ),
                (json!({"type": "redacted_thinking", "data": "xx"}), vec![]),
                (
                    json!({"type": "text", "text": ""}),
                    halves(text).map(|text| json!({"type": "text_delta", "text": text})).into(),
                ),
            ];
            blocks.extend(calls().map(|(at, (name, arguments))| {
                let pieces = halves(arguments).map(|piece| json!({"type": "input_json_delta", "partial_json": piece}));
                (
                    json!({"type": "tool_use", "id": format!("toolu_{number}_{at}"), "name": name, "input": {}}),
                    pieces.into(),
                )
            }));
            for (index, (block, deltas)) in blocks.into_iter().enumerate() {
                events.push(json!({"type": "content_block_start", "index": index, "content_block": block}));
                events.extend(
                    deltas
                        .into_iter()
                        .map(|delta| json!({"type": "content_block_delta", "index": index, "delta": delta})),
                );
                events.push(json!({"type": "content_block_stop", "index": index}));
            }
            let reason = if is_cut_short { "max_tokens" } else { ["end_turn", "tool_use"][calls().count().min(1)] };
            events.push(json!({"type": "message_delta", "delta": {"stop_reason": reason}, "usage": {"input_tokens": null, "output_tokens": 100}}));
            events.push(json!({"type": "message_stop"}));
        }
        Dialect::Gemini => {
            let mut parts = vec![json!({"text": "Let me see", "thought": true})];
            parts.extend(halves(text).map(|text| json!({"text": text})));
            parts.extend(calls().map(|(at, (name, arguments))| {
                let call = json!({"name": name, "id": format!("fc_{number}_{at}"), "args": serde_json::from_str::<Value>(arguments).unwrap_or(json!([]))});
                if at == 0 { json!({"functionCall": call, "thoughtSignature": signature}) } else { json!({"functionCall": call}) }
            }));
            events.extend(
                parts.into_iter().map(|part| json!({"candidates": [{"content": {"role": "model", "parts": [part]}}]})),
            );
            let usage = json!({"promptTokenCount": 1500, "cachedContentTokenCount": 500, "candidatesTokenCount": 60, "thoughtsTokenCount": 40});
            events.push(json!({"candidates": [{"finishReason": if is_cut_short { "MAX_TOKENS" } else { "STOP" }}], "usageMetadata": usage}));
        }
        Dialect::OpenAi => {
            let mut deltas = vec![
                json!({"role": "assistant", "content": null, "reasoning_content": "Let me"}),
                json!({"reasoning_content": " see"}),
            ];
            deltas.extend(halves(text).map(|text| json!({"content": text})));
            for (index, (name, arguments)) in calls() {
                deltas.push(json!({"tool_calls": [{"index": index, "id": format!("call_{number}_{index}"), "function": {"name": name, "arguments": ""}}]}));
                deltas.extend(
                    halves(arguments)
                        .map(|piece| json!({"tool_calls": [{"index": index, "function": {"arguments": piece}}]})),
                );
            }
            events
                .extend(deltas.into_iter().map(|delta| json!({"choices": [{"delta": delta, "finish_reason": null}]})));
            events.push(
                json!({"choices": [{"delta": {}, "finish_reason": if is_cut_short { "length" } else { "stop" }}]}),
            );
            events.push(json!({"choices": [], "usage": {"prompt_tokens": 1500, "completion_tokens": 100, "prompt_tokens_details": {"cached_tokens": 500}}}));
            events.push(json!("[DONE]"));
        }
    }
    events
}

pub fn stream(events: &[Value]) -> String {
    events
        .iter()
        .map(|event| format!("data: {}\r\n\r\n", event.as_str().map_or_else(|| event.to_string(), str::to_owned)))
        .collect()
}
