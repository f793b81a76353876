//! Classifies a failed model call, which decides whether it is retried and what it is charged.

use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;

use super::{Backend, Usage};
use crate::{
    error::{Code, Error},
    sys::{clock, http, words},
};

/// The longest wait before a retry. If a provider asks for more, the call fails and the user decides what to do.
pub const MAX_RETRY_WAIT: Duration = Duration::from_secs(120);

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
];
const NO_MODEL_PHRASES: &[&str] = &["not found", "not_found", "not exist", "no longer available", "not a valid model"];
const CREDENTIAL_PHRASES: &[&str] =
    &["insufficient_quota", "billing_error", "credit balance", "api key not valid", "api_key_invalid"];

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
    /// The model may have run, but the provider reported no token counts.
    Unknown,
}

/// A failed attempt to call a model.
pub struct Failure {
    pub kind: FailureKind,
    pub message: String,
    pub charge: Charge,
}

/// The union of the error objects of Anthropic, Google and OpenAI.
#[derive(Default, Deserialize)]
#[serde(default)]
struct ProviderErrorBody {
    #[serde(alias = "detail")]
    message: String,
    code: Value,
    r#type: Option<String>,
    details: Value,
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
        let from_body = Self::from_error_json(json.get("error").unwrap_or(json), Some(response.status));

        let header_wait = retry_after(response);
        let kind = match (response.header("x-should-retry"), from_body.kind) {
            (Some("false"), FailureKind::Transient(_)) => FailureKind::Permanent,
            (_, FailureKind::Transient(body_wait)) => FailureKind::Transient(header_wait.or(body_wait)),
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
        let body = ProviderErrorBody::deserialize(error).unwrap_or_else(|_| ProviderErrorBody {
            message: error.as_str().unwrap_or_default().to_owned(),
            ..ProviderErrorBody::default()
        });
        let text = error.to_string().to_lowercase();
        let mentions = |phrases: &[&str]| phrases.iter().any(|phrase| text.contains(phrase));
        let is_unknown_model =
            (text.contains("model") && mentions(NO_MODEL_PHRASES)) || mentions(&["no endpoints found for"]);

        let kind = match status.unwrap_or_else(|| body.implied_status()) {
            429 if body.exceeds_daily_quota() => FailureKind::DailyQuota,
            401..=403 => FailureKind::Credential,
            _ if mentions(CREDENTIAL_PHRASES) => FailureKind::Credential,
            413 => FailureKind::ContextOverflow,
            400 if mentions(OVERFLOW_PHRASES) => FailureKind::ContextOverflow,
            400 if mentions(&["signature", "bound to a different conversation"]) => FailureKind::StaleSignature,
            400 | 404 if is_unknown_model => FailureKind::NoSuchModel,
            408 | 409 | 429 | 500.. => FailureKind::Transient(body.retry_delay()),
            _ => FailureKind::Permanent,
        };
        Self { kind, message: words::ellipsize(body.message.trim(), 500), charge: Charge::Unknown }
    }

    /// Hides `secret` in the message, because a provider may quote the credential that it rejected. A secret of up to
    /// three bytes is left alone, as it would match ordinary text.
    pub fn redact(&mut self, secret: &str) {
        if secret.len() > 3 {
            self.message = self.message.replace(secret, "***");
        }
    }

    /// Converts the failure to an error for the user, with a hint on what to do.
    pub fn to_error(&self, backend: &Backend, model: &str) -> Error {
        let (code, hint) = match self.kind {
            FailureKind::Credential => (Code::NoCredential, backend.credential_hint()),
            FailureKind::NoSuchModel => {
                (Code::NoModel, "name another with --model; `chime tiers` shows those in use".to_owned())
            }
            FailureKind::ContextOverflow => {
                (Code::ContextFull, "send less, or choose a model with a larger context".to_owned())
            }
            FailureKind::StaleSignature => (Code::StaleSignature, "start a new session".to_owned()),
            FailureKind::DailyQuota => {
                (Code::ProviderFailed, "the day's quota is spent; wait, or choose another model or backend".to_owned())
            }
            FailureKind::Transient(Some(wait)) if wait > MAX_RETRY_WAIT => {
                (Code::ProviderFailed, format!("it asks for a wait of {} seconds", wait.as_secs()))
            }
            FailureKind::Transient(_) | FailureKind::UnusableReply => {
                (Code::ProviderFailed, "try again later, or with another --model".to_owned())
            }
            FailureKind::Unreachable => {
                let address = match backend.base_url(None) {
                    Ok(url) => format!(" at {}", url.origin().ascii_serialization()),
                    Err(_) => String::new(),
                };
                let variable = backend.base_url_variable();
                let hint = format!("check that the server{address} is running and can be reached; {variable} moves it");
                (Code::ProviderFailed, hint)
            }
            FailureKind::Permanent => {
                let variable = backend.base_url_variable();
                let hint = format!("if that does not say what is wrong, check the model's name and {variable}");
                (Code::ProviderFailed, hint)
            }
        };
        Error::new(code, format!("{} ({model}) failed: {}", backend.name, self.message), hint)
    }
}

impl ProviderErrorBody {
    /// Infers an HTTP status from the error's numeric code, or else from its type.
    fn implied_status(&self) -> u16 {
        if let Some(code) = self.code.as_u64()
            && let Ok(status) = u16::try_from(code)
        {
            return status;
        }
        match self.r#type.as_deref() {
            Some("invalid_request_error") => 400,
            Some("authentication_error" | "permission_error") => 401,
            Some("not_found_error") => 404,
            _ => 500,
        }
    }

    /// Returns whether Google's error details name a daily quota.
    fn exceeds_daily_quota(&self) -> bool {
        let Some(details) = self.details.as_array() else { return false };
        let mut violations = details.iter().filter_map(|detail| detail["violations"].as_array()).flatten();
        violations.any(|violation| violation["quotaId"].as_str().is_some_and(|id| id.contains("PerDay")))
    }

    /// Returns the wait that Google's error details ask for, which is written like `"1.5s"`.
    fn retry_delay(&self) -> Option<Duration> {
        self.details.as_array()?.iter().find_map(|detail| {
            let seconds = detail["retryDelay"].as_str()?.strip_suffix('s')?;
            parse_seconds(seconds)
        })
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
