//! Reads requests in the wire format, or dialect, of each model API.

use serde_json::Value;

/// The API key of every provider in the fake.
pub const KEY: &str = "sk-test-key";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dialect {
    Anthropic,
    Gemini,
    OpenAi,
    Responses,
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
        return part["content"].as_str().or(part["content"][0]["text"].as_str());
    }
    if part["type"] == "function_call_output" {
        return part["output"].as_str().or(part["output"][0]["text"].as_str());
    }
    let response = part["functionResponse"]["response"].as_object()?;
    response.values().next()?.as_str()
}

impl ReceivedRequest {
    pub fn dialect(&self) -> Dialect {
        match &self.path {
            path if path.ends_with("/messages") => Dialect::Anthropic,
            path if path.ends_with("/chat/completions") => Dialect::OpenAi,
            path if path.ends_with("/responses") => Dialect::Responses,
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
        self.body.get("messages").or(self.body.get("input")).unwrap_or(&self.body["contents"])
    }

    /// Returns the conversation as JSON text.
    pub fn conversation(&self) -> String {
        self.messages().to_string()
    }

    /// Returns the value of a header, in lower case.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.head.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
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
