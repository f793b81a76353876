//! Reads the error objects of all providers, and classifies them.

use std::time::Duration;

use serde_json::Value;

use super::{FailureKind, parse_seconds};

// Providers share no error codes, so these phrases are matched against the lower-cased error object.
const OVERFLOW_PHRASES: &[&str] = &[
    "prompt is too long",
    "context_length_exceeded",
    "maximum context length",
    "exceed_context_size",
    "exceeds the available context",
    "exceeds the maximum number of tokens",
    "context window",
    "request_too_large",
    "maximum prompt length is",
    "reduce the length of the messages",
    "maximum allowed input length",
    "longer than the model's context length",
    "greater than the context length",
    "exceeded model token limit",
    "prompt too long",
    "prompt exceeds max length",
    "range of input length should be",
    "input is too long for requested model",
    "decoded body exceeds",
];
const NO_MODEL_PHRASES: &[&str] = &["not found", "not_found", "not exist", "no longer available", "not a valid model"];
const CREDENTIAL_PHRASES: &[&str] =
    &["insufficient_quota", "billing_error", "credit balance", "api key not valid", "api_key_invalid"];
const STALE_SIGNATURE_PHRASES: &[&str] = &[
    "signature",
    "bound to a different conversation",
    "invalid_encrypted_content",
    "without its required 'reasoning' item",
    "without its required following item",
    "items are not persisted",
];
/// The phrases with which a server says that the model takes no images, or that it cannot use the one it got.
const IMAGE_PHRASES: &[&str] = &[
    "image input",
    "image_url",
    "input_image",
    "invalid_image",
    "support image",
    "process image",
    ".image.source",
    "not a multimodal",
    "support vision",
];
pub(super) const WORKSPACE_HEADER: &str = "anthropic-workspace-id";

/// A provider's error: an object, or just a string. Its shape varies too much for a struct.
pub(super) struct ErrorBody<'a>(pub &'a Value);

impl ErrorBody<'_> {
    /// Classifies the error. `status` is `None` if it arrived inside a successful response.
    pub fn kind(&self, status: Option<u16>) -> FailureKind {
        let text = self.0.to_string().to_lowercase();
        let mentions = |phrases: &[&str]| phrases.iter().any(|phrase| text.contains(phrase));
        let is_unknown_model = (mentions(&["model", "deployment"]) && mentions(NO_MODEL_PHRASES))
            || mentions(&["no endpoints found for", "model identifier is invalid"]);
        let is_in_stream = status.is_none();
        let has_image_code = self.0["code"].as_str().is_some_and(|code| code.contains("image"));

        match status.unwrap_or_else(|| self.implied_status()) {
            429 if has_zero_limit(&text) => FailureKind::NoQuota,
            429 if self.exceeds_daily_quota() => FailureKind::DailyQuota,
            403 if self.0["metadata"]["reasons"].is_array() => FailureKind::Refused,
            401..=403 => FailureKind::Credential,
            400 if mentions(&[WORKSPACE_HEADER]) => FailureKind::Credential,
            _ if mentions(CREDENTIAL_PHRASES) => FailureKind::Credential,
            413 => FailureKind::ContextOverflow,
            400 if mentions(OVERFLOW_PHRASES) => FailureKind::ContextOverflow,
            500.. if is_in_stream && mentions(OVERFLOW_PHRASES) => FailureKind::ContextOverflow,
            400 | 404 if mentions(STALE_SIGNATURE_PHRASES) => FailureKind::StaleSignature,
            400 | 404 | 422 | 500 if has_image_code || mentions(IMAGE_PHRASES) => FailureKind::ImageRejected,
            400 | 404 if is_unknown_model => FailureKind::NoSuchModel,
            408 | 409 | 429 | 500.. => FailureKind::Transient(self.retry_delay()),
            _ => FailureKind::Permanent,
        }
    }

    /// Returns all that the error says of its cause, on one line.
    pub fn message(&self) -> String {
        let metadata = &self.0["metadata"];
        let mut parts = describe(self.0);
        // OpenRouter's own message is a general one, and the provider behind it gives the cause as text or as JSON.
        let raw = &metadata["raw"];
        let parsed_raw: Option<Value> = raw.as_str().and_then(|text| serde_json::from_str(text).ok());
        parts.extend(describe(parsed_raw.as_ref().unwrap_or(raw)));
        parts.extend(describe(&metadata["reasons"]));
        parts.retain(|part| !part.is_empty());
        parts.dedup();
        parts.join("; ")
    }

    /// Infers an HTTP status from the error's numeric code, or else from its type or its textual code.
    pub fn implied_status(&self) -> u16 {
        let code = &self.0["code"];
        let number = code.as_u64().or_else(|| code.as_str()?.parse().ok());
        if let Some(status @ 400..600) = number.and_then(|number| u16::try_from(number).ok()) {
            return status;
        }
        let status_of = |name: &Value| match name.as_str()? {
            "invalid_request_error" | "invalid_prompt" => Some(400),
            "authentication_error" | "permission_error" | "invalid_api_key" => Some(401),
            "not_found_error" | "model_not_found" => Some(404),
            "rate_limit_error" | "rate_limit_exceeded" => Some(429),
            _ => None,
        };
        status_of(code).or(status_of(&self.0["type"])).unwrap_or(500)
    }

    /// Returns whether Google's error details name a daily quota.
    fn exceeds_daily_quota(&self) -> bool {
        let Some(details) = self.0["details"].as_array() else { return false };
        let mut violations = details.iter().filter_map(|detail| detail["violations"].as_array()).flatten();
        violations.any(|violation| violation["quotaId"].as_str().is_some_and(|id| id.contains("PerDay")))
    }

    /// Returns the wait that the error asks for. Google's details write it like `"1.5s"`, and OpenAI's message ends in
    /// words like "try again in 1.5s".
    fn retry_delay(&self) -> Option<Duration> {
        let mut details = self.0["details"].as_array().into_iter().flatten();
        let in_message = || self.0["message"].as_str()?.split("try again in ").nth(1);
        let delay = details.find_map(|detail| detail["retryDelay"].as_str()).or_else(in_message)?;
        parse_seconds(delay.split_once('s')?.0)
    }
}

/// Collects the messages in an error, however deeply they are nested. A validation error, such as Mistral sends,
/// becomes the field's path and its problem.
fn describe(error: &Value) -> Vec<String> {
    match error {
        Value::String(text) => vec![text.trim().to_owned()],
        Value::Array(items) => items.iter().flat_map(describe).collect(),
        Value::Object(fields) => {
            if let (Some(location), Some(problem)) = (error["loc"].as_array(), error["msg"].as_str()) {
                let path: Vec<String> =
                    location.iter().map(|step| step.as_str().map_or_else(|| step.to_string(), str::to_owned)).collect();
                return vec![format!("{}: {problem}", path.join("."))];
            }
            ["message", "detail", "error"].iter().filter_map(|key| fields.get(*key)).flat_map(describe).collect()
        }
        _ => Vec::new(),
    }
}

/// Returns whether Google's message gives a limit of exactly 0, and not one such as 0.5.
fn has_zero_limit(text: &str) -> bool {
    text.split("limit: 0").skip(1).any(|rest| {
        let next_digit = rest.strip_prefix('.').unwrap_or(rest);
        !next_digit.starts_with(|c: char| c.is_ascii_digit())
    })
}
