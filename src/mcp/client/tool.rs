//! Types for a server's tools and their results. A tool or a content block keeps the fields that chime does not use.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::mcp::messages::Object;

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Tool {
    pub name: String,
    /// The rest of the server's definition, including `description` and `inputSchema`.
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
    /// Whether the tool ran and reported a failure.
    #[serde(deserialize_with = "null_as_default")]
    pub is_error: bool,
    #[serde(deserialize_with = "null_as_default")]
    pub content: Vec<Content>,
    #[serde(skip_serializing_if = "Value::is_null")]
    pub structured_content: Value,
}

fn null_as_default<'de, D: serde::Deserializer<'de>, T: Deserialize<'de> + Default>(
    deserializer: D,
) -> Result<T, D::Error> {
    Option::deserialize(deserializer).map(Option::unwrap_or_default)
}

/// A block of MCP content, such as `{"type": "text", "text": "…"}`.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Content(Object);

impl Content {
    pub fn text(&self) -> Option<&str> {
        self.string_field("text")
    }

    /// Returns a short description of the block, such as "image image/png".
    pub fn label(&self) -> String {
        let parts: Vec<&str> =
            ["type", "mimeType", "uri"].into_iter().filter_map(|key| self.string_field(key)).collect();
        parts.join(" ")
    }

    /// Returns a field of the block, or else of the resource that the block embeds.
    fn string_field(&self, key: &str) -> Option<&str> {
        self.0.get(key).or_else(|| self.0.get("resource")?.get(key))?.as_str()
    }
}

impl ToolResult {
    /// Returns whether `text` is just the structured content, encoded as JSON.
    pub fn is_repeated_by(&self, text: &str) -> bool {
        serde_json::from_str::<Value>(text).is_ok_and(|parsed| !parsed.is_null() && parsed == self.structured_content)
    }

    /// Removes what would cost tokens and not help a model: base64 data, and text that repeats the structured content.
    pub fn trim_for_model(&mut self) {
        let mut content = std::mem::take(&mut self.content);
        content.retain(|block| !block.text().is_some_and(|text| self.is_repeated_by(text)));
        for Content(block) in &mut content {
            block.shift_remove("data");
            if let Some(Value::Object(resource)) = block.get_mut("resource") {
                resource.shift_remove("blob");
            }
        }
        self.content = content;
    }
}
