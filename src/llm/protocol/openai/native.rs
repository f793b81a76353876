//! The reasoning and signatures that a server sends with a reply and expects back in later requests.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// The backend-specific data of one reply. Sessions store it, so its field names must not change.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct NativeData {
    pub reasoning: Reasoning,
    /// Each tool call's `extra_content`, in order. Google puts its signatures there.
    pub extra_contents: Vec<Value>,
}

/// A model's reasoning, in whichever of three fields its server uses.
#[derive(Default, Serialize, Deserialize)]
pub struct Reasoning {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reasoning_content: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reasoning: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reasoning_details: Option<Vec<Map<String, Value>>>,
}

impl Reasoning {
    /// Appends the reasoning from one streamed chunk.
    pub fn append(&mut self, delta: Self) {
        if let Some(text) = delta.reasoning_content {
            self.reasoning_content.get_or_insert_default().push_str(&text);
        }
        if let Some(text) = delta.reasoning {
            self.reasoning.get_or_insert_default().push_str(&text);
        }
        for detail in delta.reasoning_details.unwrap_or_default() {
            let details = self.reasoning_details.get_or_insert_default();
            match details.last_mut() {
                Some(last) if continues_detail(last, &detail) => merge_detail(last, detail),
                _ => details.push(detail),
            }
        }
    }
}

/// Returns whether `next` is a further fragment of `last`. A detail with a `data` field always starts a new entry.
fn continues_detail(last: &Map<String, Value>, next: &Map<String, Value>) -> bool {
    !next.contains_key("data") && last.get("type") == next.get("type") && last.get("index") == next.get("index")
}

/// Merges a fragment into a detail. `text` and `summary` accumulate, and other fields are replaced. A null never
/// overwrites a field, and an empty string never overwrites a string.
fn merge_detail(detail: &mut Map<String, Value>, fragment: Map<String, Value>) {
    for (key, value) in fragment {
        let accumulates = key == "text" || key == "summary";
        match (detail.get_mut(&key), &value) {
            (_, Value::Null) => {}
            (Some(Value::String(text)), Value::String(more)) if accumulates || more.is_empty() => text.push_str(more),
            _ => {
                detail.insert(key, value);
            }
        }
    }
}
