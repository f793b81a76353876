//! Gemini's message types, which appear in both requests and replies.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::sys::image::Image;

/// One message, made of parts.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Content {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<String>,
    pub parts: Vec<Part>,
}

/// A piece of a message: text, reasoning, an image, a function call or its result. Sessions store a reply's parts.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Part {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// Whether the text is reasoning, which is not part of the answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub thought: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inline_data: Option<Blob>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub function_call: Option<FunctionCall>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub function_response: Option<FunctionResponse>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub thought_signature: Option<String>,
    /// Fields that chime does not know, which are sent back unchanged.
    #[serde(flatten)]
    pub unknown: Map<String, Value>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Blob {
    mime_type: String,
    data: Arc<str>,
}

#[derive(Serialize, Deserialize)]
pub struct FunctionCall {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub args: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct FunctionResponse {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    pub response: FunctionResult,
    /// The images that the tool returned.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<Part>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FunctionResult {
    Output(String),
    Error(String),
}

impl Part {
    /// Returns a text part, or `None` if `text` is empty.
    pub fn from_text(text: &str) -> Option<Self> {
        (!text.is_empty()).then(|| Self { text: Some(text.to_owned()), ..Self::default() })
    }

    pub fn from_image(image: &Image) -> Self {
        let Image { media_type, data, .. } = image.without_gif();
        Self { inline_data: Some(Blob { mime_type: media_type, data }), ..Self::default() }
    }

    /// Returns whether the part has text and no call, reasoning, signature or unknown field. Only these parts may be
    /// joined together.
    pub fn is_plain_text(&self) -> bool {
        let is_only_text = self.text.is_some() && self.function_call.is_none() && self.unknown.is_empty();
        is_only_text && self.thought.is_none() && self.thought_signature.is_none()
    }
}
