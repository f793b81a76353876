//! A server's tools and their results. What chime has no use for is kept as it came.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::mcp::messages::Object;

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Tool {
    pub name: String,
    /// `description`, `inputSchema` and the rest of the server's definition.
    #[serde(flatten)]
    pub definition: Object,
}

impl Tool {
    pub fn description(&self) -> &str {
        self.definition.get("description").and_then(Value::as_str).unwrap_or_default()
    }

    pub fn input_schema(&self) -> &Value {
        self.definition.get("inputSchema").unwrap_or(&Value::Null)
    }
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct ToolResult {
    /// The tool ran, and says that it failed.
    #[serde(deserialize_with = "or_default")]
    pub is_error: bool,
    #[serde(deserialize_with = "or_default")]
    pub content: Vec<Content>,
    #[serde(skip_serializing_if = "Value::is_null")]
    pub structured_content: Value,
}

fn or_default<'de, D: serde::Deserializer<'de>, T: Deserialize<'de> + Default>(from: D) -> Result<T, D::Error> {
    Option::deserialize(from).map(Option::unwrap_or_default)
}

/// A block of MCP content, such as `{"type": "text", "text": "…"}`.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Content(Object);

impl Content {
    pub fn text(&self) -> Option<&str> {
        self.0.get("text").or_else(|| self.0.get("resource")?.get("text"))?.as_str()
    }

    /// Such as "image image/png".
    pub fn label(&self) -> String {
        let field = |key| self.0.get(key).or_else(|| self.0.get("resource")?.get(key))?.as_str();
        ["type", "mimeType", "uri"].into_iter().filter_map(field).collect::<Vec<_>>().join(" ")
    }
}

impl ToolResult {
    /// Whether `text` is only the structured content again.
    pub fn is_repeated_by(&self, text: &str) -> bool {
        serde_json::from_str::<Value>(text).is_ok_and(|it| !it.is_null() && it == self.structured_content)
    }

    /// Without what a model would pay for and could not use: base64, and text that repeats the structured content.
    pub fn trim_for_model(&mut self) {
        let content = std::mem::take(&mut self.content).into_iter();
        self.content = content.filter(|block| !block.text().is_some_and(|text| self.is_repeated_by(text))).collect();
        for Content(block) in &mut self.content {
            block.shift_remove("data");
            if let Some(Value::Object(resource)) = block.get_mut("resource") {
                resource.shift_remove("blob");
            }
        }
    }
}
