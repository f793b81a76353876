//! Defines a fetched document, and detects its format.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::sys::text;

const SNIFFED_BYTES: usize = 1024;

/// A document that has been downloaded and converted to text.
#[derive(Clone)]
pub struct Document {
    /// The URL after any redirects.
    pub url: Url,
    pub status: u16,
    pub format: Format,
    pub converted: Converted,
}

/// A document's content as Markdown or plain text.
#[derive(Clone, Serialize, Deserialize)]
pub struct Converted {
    pub title: Option<String>,
    pub text: String,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "PageFormat")]
pub enum Format {
    Html,
    Pdf,
    Text,
}

impl Format {
    /// Returns whether the media type alone shows that the body is not worth downloading.
    pub(super) fn is_never_text(media_type: &str) -> bool {
        ["image/", "audio/", "video/", "font/"].iter().any(|kind| media_type.starts_with(kind))
            && !media_type.ends_with("+xml")
    }

    /// Detects the format, or returns `None` for binary data. Servers often send the wrong media type, so the body
    /// counts too.
    pub(super) fn detect(media_type: &str, body: &[u8]) -> Option<Self> {
        let start = &body[..body.len().min(SNIFFED_BYTES)];
        let start = text::decode_utf8(start).trim_start().to_ascii_lowercase();
        let looks_like_html = ["<!doctype html", "<html", "<head", "<body"].iter().any(|tag| start.starts_with(tag));
        // UTF-16 text has NUL bytes, which otherwise mean binary data.
        let has_bom = encoding_rs::Encoding::for_bom(body).is_some();
        match media_type {
            _ if start.starts_with("%pdf-") => Some(Self::Pdf),
            "text/html" | "application/xhtml+xml" => Some(Self::Html),
            _ if media_type.starts_with("text/") => Some(Self::Text),
            _ if looks_like_html => Some(Self::Html),
            "application/pdf" => Some(Self::Pdf),
            _ => (has_bom || !body.contains(&0)).then_some(Self::Text),
        }
    }
}
