//! Checks each request to the fake against the rules of its model API. An error names the rule that was broken.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::{
    dialects::{Dialect, KEY, ReceivedRequest, items},
    replies::reasoning_item,
};

fn require(condition: bool, rule: &str) -> Result<(), String> {
    if condition { Ok(()) } else { Err(rule.to_owned()) }
}

fn is_identifier(value: &Value, max_length: usize) -> bool {
    let Some(name) = value.as_str() else { return false };
    (1..=max_length).contains(&name.len()) && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
}

fn check_tool(name: &Value, schema: &Value) -> Result<(), String> {
    require(is_identifier(name, 64), "a tool needs a valid name")?;
    require(schema["type"] == "object", "a tool's schema must describe an object")?;
    for key in ["anyOf", "oneOf", "allOf", "$schema"] {
        require(schema.get(key).is_none(), &format!("a schema must not have `{key}` at its root"))?;
    }
    Ok(())
}

/// Returns the name and id of each Gemini function call or response, as chosen by `field`.
fn names_and_ids<'a>(parts: &'a [Value], field: &str) -> Vec<(&'a Value, &'a Value)> {
    parts.iter().filter_map(|part| part.get(field)).map(|function| (&function["name"], &function["id"])).collect()
}

/// Returns the number of the reply in which the fake made this Anthropic call, or `None` for another dialect's call.
fn anthropic_reply_number(call_id: &Value) -> Option<&str> {
    call_id.as_str()?.strip_prefix("toolu_")?.split('_').next()
}

impl ReceivedRequest {
    /// Checks the request. If `needs_signatures` is set, each call from the fake must come back with its signature.
    pub fn check(&self, needs_signatures: bool) -> Result<(), String> {
        for key in ["temperature", "top_p", "tool_choice"] {
            require(self.body.get(key).is_none(), &format!("`{key}` must not be set"))?;
        }
        match self.dialect() {
            Dialect::Anthropic => self.check_anthropic(needs_signatures),
            Dialect::Gemini => self.check_gemini(needs_signatures),
            Dialect::OpenAi => self.check_openai(needs_signatures),
            Dialect::Responses => self.check_responses(needs_signatures),
        }
    }

    fn check_anthropic(&self, needs_signatures: bool) -> Result<(), String> {
        require(self.path.trim_start_matches("/anthropic") == "/v1/messages", "the path must be /v1/messages")?;
        let version = self.header("anthropic-version");
        require(matches!(version, Some("2023-06-01" | "2026-10-21")), "the version header is required")?;
        if let Some(budget) = self.body["thinking"]["budget_tokens"].as_u64() {
            let limit = self.body["max_tokens"].as_u64().unwrap_or(0);
            require((1024..limit).contains(&budget), "a thinking budget must be from 1024 and below max_tokens")?;
        }
        let has_key = self.head.contains(&format!("x-api-key: {KEY}"));
        let has_token = self.head.contains("authorization:");
        require(has_key != has_token, "exactly one credential is required")?;
        require(self.body["max_tokens"].is_u64(), "max_tokens is required")?;
        require(self.body["stream"] == true, "stream must be true")?;
        let cache_marks = self.body.to_string().matches("cache_control").count();
        require(cache_marks <= 4, "at most four cache marks are allowed")?;
        for tool in items(&self.body["tools"]) {
            check_tool(&tool["name"], &tool["input_schema"])?;
        }

        let messages = items(&self.body["messages"]);
        require(messages[0]["role"] == "user", "the first message must be the user's")?;
        require(messages[messages.len() - 1]["role"] == "user", "the last message must be the user's")?;

        let mut pending_ids: Vec<&Value> = Vec::new();
        let mut seen_ids = HashSet::new();
        for message in messages {
            let blocks = items(&message["content"]);
            require(!blocks.is_empty(), "a message must not be empty")?;
            require(blocks.iter().all(|block| block["text"] != ""), "a text block must not be empty")?;

            let answered_ids: Vec<&Value> = blocks.iter().map_while(|block| block.get("tool_use_id")).collect();
            require(answered_ids == pending_ids, "a message must start with one result for each pending call")?;
            let rest = &blocks[pending_ids.len()..];
            require(rest.iter().all(|block| block["type"] != "tool_result"), "a result must not follow other content")?;

            pending_ids.clear();
            for call in blocks.iter().filter(|block| block["type"] == "tool_use") {
                require(is_identifier(&call["id"], 64), "a call needs a valid id")?;
                require(seen_ids.insert(call["id"].to_string()), "a call's id must be unique")?;
                require(call["input"].is_object(), "a call's input must be an object")?;
                pending_ids.push(&call["id"]);
            }

            if needs_signatures && let Some(number) = pending_ids.first().and_then(|id| anthropic_reply_number(id)) {
                let thinking = [
                    json!({"type": "thinking", "thinking": "", "signature": format!("sig{number}")}),
                    json!({"type": "redacted_thinking", "data": "xx"}),
                ];
                require(blocks.starts_with(&thinking), "thinking blocks must come back unchanged")?;
            }
        }
        Ok(())
    }

    fn check_gemini(&self, needs_signatures: bool) -> Result<(), String> {
        require(self.path.ends_with(":streamGenerateContent?alt=sse"), "the path must ask for an event stream")?;
        let is_vertex = self.path.contains("/projects/");
        let credential =
            if is_vertex { "authorization: bearer token".to_owned() } else { format!("x-goog-api-key: {KEY}") };
        require(self.head.contains(&credential), "the credential is required")?;
        require(self.body["generationConfig"]["maxOutputTokens"].is_u64(), "maxOutputTokens is required")?;
        for tool in items(&self.body["tools"][0]["functionDeclarations"]) {
            check_tool(&tool["name"], &tool["parametersJsonSchema"])?;
        }

        let mut pending_calls = Vec::new();
        for content in items(&self.body["contents"]) {
            let parts = items(&content["parts"]);
            require(!parts.is_empty(), "a message must not be empty")?;
            require(names_and_ids(parts, "functionResponse") == pending_calls, "each call needs one response")?;
            if !pending_calls.is_empty() {
                require(parts.len() == pending_calls.len(), "responses must be alone in their message")?;
            }
            for response in parts.iter().filter_map(|part| part.get("functionResponse")) {
                require(response["response"].is_object(), "a response must be an object")?;
            }

            pending_calls = names_and_ids(parts, "functionCall");
            if needs_signatures && let Some(first) = parts.iter().find(|part| part.get("functionCall").is_some()) {
                let reply_number = first["functionCall"]["id"].as_str().and_then(|id| id.split('_').nth(1));
                let expected = match reply_number {
                    Some(number) => json!(format!("sig{number:0>5}")),
                    None if self.model().starts_with("gemini-3") => json!("skip_thought_signature_validator"),
                    None => Value::Null,
                };
                require(first["thoughtSignature"] == expected, "the first call must keep its signature")?;
            }
        }
        require(pending_calls.is_empty(), "the last calls have no responses")
    }

    fn check_openai(&self, needs_signatures: bool) -> Result<(), String> {
        let asks_for_usage = self.body["stream_options"]["include_usage"] == true;
        require(asks_for_usage != self.model().starts_with("mistral"), "only Mistral needs no include_usage")?;
        if self.model().starts_with("gpt-") {
            require(self.head.contains(&format!("authorization: bearer {KEY}")), "the key is required")?;
            require(self.body.get("max_tokens").is_none(), "max_tokens must not be set")?;
            if self.body.get("tools").is_some() {
                require(self.body["reasoning_effort"] == "none", "reasoning must be off when there are tools")?;
            }
        }
        for tool in items(&self.body["tools"]) {
            check_tool(&tool["function"]["name"], &tool["function"]["parameters"])?;
        }

        let messages = items(&self.body["messages"]);
        let has_user_after_tool =
            messages.windows(2).any(|pair| pair[0]["role"] == "tool" && pair[1]["role"] == "user");
        require(!has_user_after_tool, "a user message must not directly follow a tool result")?;

        // The ids are in reverse order, so `pop` returns the call that must be answered next.
        let mut pending_ids: Vec<&Value> = Vec::new();
        for message in messages {
            if message["role"] == "tool" {
                require(pending_ids.pop() == Some(&message["tool_call_id"]), "a result must answer the next call")?;
                continue;
            }
            require(pending_ids.is_empty(), "each call needs a result before the next message")?;

            let calls = items(&message["tool_calls"]);
            require(message["content"] != "" || !calls.is_empty(), "a message must not be empty")?;
            for call in calls {
                require(is_identifier(&call["id"], 40), "a call needs a valid id")?;
                require(call["type"] == "function", "a call's type must be `function`")?;
                let arguments = call["function"]["arguments"].as_str().unwrap();
                require(serde_json::from_str::<Value>(arguments).is_ok(), "a call's arguments must be JSON")?;
            }
            pending_ids = calls.iter().rev().map(|call| &call["id"]).collect();

            let is_from_this_dialect = pending_ids.first().is_some_and(|id| id.as_str().unwrap().starts_with("call_"));
            if needs_signatures && is_from_this_dialect {
                require(message["reasoning_content"] == "Let me see", "the reasoning must come back unchanged")?;
            }
            if message["role"] == "assistant" && self.model().starts_with("deepseek") {
                require(message["reasoning_content"].is_string(), "DeepSeek requires reasoning_content")?;
            }
        }
        require(pending_ids.is_empty(), "the last calls have no results")
    }

    fn check_responses(&self, needs_signatures: bool) -> Result<(), String> {
        require(self.header("authorization") == Some(&format!("bearer {KEY}")), "the key is required")?;
        require(self.body["store"] == false, "store must be false")?;
        require(self.body["max_output_tokens"].as_u64() >= Some(16), "max_output_tokens must be at least 16")?;
        require(is_identifier(&self.body["prompt_cache_key"], 64), "prompt_cache_key is required")?;
        for tool in items(&self.body["tools"]) {
            check_tool(&tool["name"], &tool["parameters"])?;
            require(tool["strict"] == false, "a tool with optional arguments must not be strict")?;
        }

        let input = items(&self.body["input"]);
        let mut pending_ids = Vec::new();
        for (index, item) in input.iter().enumerate() {
            let reply_number = item["id"].as_str().and_then(|id| id.split('_').nth(1));
            if needs_signatures && let Some(number) = reply_number {
                let has_reasoning = input[..=index].contains(&reasoning_item(number));
                require(has_reasoning, "an item with an id needs its reasoning item, unchanged")?;
            }
            match item["type"].as_str() {
                Some("function_call") => {
                    require(is_identifier(&item["call_id"], 64), "a call needs a valid id")?;
                    pending_ids.push(&item["call_id"]);
                }
                Some("function_call_output") => {
                    require(pending_ids.contains(&&item["call_id"]), "a result must answer a call")?;
                    pending_ids.retain(|id| **id != item["call_id"]);
                }
                Some("reasoning") => {
                    let is_followed = input.get(index + 1).is_some_and(|next| next["id"].is_string());
                    require(is_followed, "a reasoning item needs the item that followed it")?;
                }
                Some("message") | None => require(pending_ids.is_empty(), "each call needs a result")?,
                Some(other) => return Err(format!("no item has the type {other}")),
            }
        }
        require(pending_ids.is_empty(), "the last calls have no results")
    }
}
