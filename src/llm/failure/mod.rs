//! Classifies a failed model call, which decides whether it is retried and what it is charged.

mod advice;
mod body;

use std::time::Duration;

use serde_json::Value;

pub use self::advice::region_hint;
use self::body::ErrorBody;
use super::Usage;
use crate::sys::{clock, http, words};

/// The longest wait before a retry. If a provider asks for more, the call fails and the user decides what to do.
pub const MAX_RETRY_WAIT: Duration = Duration::from_secs(120);

/// The class of a failure, which decides whether the call is retried.
#[derive(Clone, Copy, PartialEq)]
pub enum FailureKind {
    /// A failure that may clear by itself, with the wait that the provider asked for, if any.
    Transient(Option<Duration>),
    /// A complete but unusable reply, such as an empty one. A chat call is retried once.
    UnusableReply,
    /// The credential was rejected, or its account has no credit.
    Credential,
    DailyQuota,
    NoSuchModel,
    /// The account's plan does not include the model, so waiting does not help.
    NoQuota,
    /// A filter flagged the prompt.
    Refused,
    /// The model takes no images, or cannot use one that it was sent.
    ImageRejected,
    /// The request is too large for the model or the server.
    ContextOverflow,
    /// The provider rejects the reasoning signatures in the history.
    StaleSignature,
    /// No connection could be made.
    Unreachable,
    /// Any other failure, which a retry would not fix.
    Permanent,
}

/// What an attempt is charged.
#[derive(Clone, Copy)]
pub enum Charge {
    Nothing,
    /// The provider reported these token counts.
    Counted(Usage),
    /// The provider ended the reply with an error of its own, so only what came before that is charged.
    Partial,
    /// The provider rejected the request inside a successful response. That is free, unless the model had started.
    IfStarted,
    /// The model may have run, but the provider reported no token counts.
    Unknown,
}

/// A failed attempt to call a model.
pub struct Failure {
    pub kind: FailureKind,
    pub message: String,
    pub charge: Charge,
}

impl Failure {
    /// Builds a transient failure for a reply that broke off or could not be read. Its cost is unknown.
    pub fn interrupted(message: impl Into<String>) -> Self {
        Self { kind: FailureKind::Transient(None), message: message.into(), charge: Charge::Unknown }
    }

    /// Builds a failure for a reply that arrived whole but cannot be used. The reply must still be paid for.
    pub fn from_reply(kind: FailureKind, message: impl Into<String>, usage: Option<Usage>) -> Self {
        Self { kind, message: message.into(), charge: usage.map_or(Charge::Unknown, Charge::Counted) }
    }

    /// Classifies a network error. A request that never reached the server costs nothing.
    pub fn from_network(failure: http::Failure) -> Self {
        use http::FailureKind::*;
        match failure.kind {
            Dns | Refused | Tls | Proxy => {
                Self { kind: FailureKind::Unreachable, message: failure.detail, charge: Charge::Nothing }
            }
            Timeout | Network => Self::interrupted(failure.detail),
        }
    }

    /// Classifies an HTTP error response. The body may be a JSON object, a list that holds one, a web page or empty.
    pub fn from_response(response: &http::Response, body: &[u8]) -> Self {
        let json: Value = serde_json::from_slice(body).unwrap_or_default();
        let json = json.get(0).unwrap_or(&json);
        let error = json.get("error").filter(|error| error.is_object()).unwrap_or(json);
        let from_body = Self::from_error_json(error, Some(response.status));

        let header_wait = retry_after(response);
        let kind = match (response.header("x-should-retry"), from_body.kind) {
            (Some("false"), FailureKind::Transient(_)) => FailureKind::Permanent,
            (_, FailureKind::Transient(body_wait)) => FailureKind::Transient(header_wait.or(body_wait)),
            // OpenRouter answers 402 with `Retry-After` while calls that are still running hold the credit.
            _ if response.status == 402 && header_wait.is_some() => FailureKind::Transient(header_wait),
            (Some("true"), _) => FailureKind::Transient(header_wait),
            (_, kind) => kind,
        };

        // When a gateway times out, the model behind it may still have run.
        let charge = if matches!(response.status, 504 | 524) { Charge::Unknown } else { Charge::Nothing };
        let request_id = response.header("request-id").map(|id| format!(" (request {id})")).unwrap_or_default();
        let detail = if from_body.message.is_empty() { String::new() } else { format!(": {}", from_body.message) };
        Self { kind, message: format!("HTTP {}{detail}{request_id}", response.status), charge }
    }

    /// Classifies a provider's error object. `status` is `None` if the error arrived inside a successful response.
    pub fn from_error_json(error: &Value, status: Option<u16>) -> Self {
        let body = ErrorBody(error);
        let kind = body.kind(status);
        let is_rejection = kind == FailureKind::ContextOverflow || status.unwrap_or(body.implied_status()) < 500;
        let charge = if is_rejection { Charge::IfStarted } else { Charge::Partial };
        Self { kind, message: words::ellipsize(&body.message(), 500), charge }
    }

    /// Corrects the kind for a request that had no image, since a server may name images when it lists what it accepts.
    pub fn without_images(self) -> Self {
        let kind = match self.kind {
            FailureKind::ImageRejected if self.message.starts_with("HTTP 500") => FailureKind::Transient(None),
            FailureKind::ImageRejected => FailureKind::Permanent,
            kind => kind,
        };
        Self { kind, ..self }
    }

    /// Hides `secret` in the message, because a provider may quote the credential that it rejected. A secret of up to
    /// three bytes is left alone, as it would match ordinary text.
    pub fn redact(&mut self, secret: &str) {
        if secret.len() > 3 {
            self.message = self.message.replace(secret, "***");
        }
    }
}

/// Returns the wait that the response's headers ask for.
fn retry_after(response: &http::Response) -> Option<Duration> {
    if let Some(millis) = response.header("retry-after-ms")
        && let Some(as_seconds) = parse_seconds(millis.trim())
    {
        return Some(as_seconds / 1000);
    }
    let text = response.header("retry-after")?;
    parse_seconds(text.trim()).or_else(|| clock::until_http_date(text))
}

fn parse_seconds(text: &str) -> Option<Duration> {
    Duration::try_from_secs_f64(text.parse().ok()?).ok()
}
