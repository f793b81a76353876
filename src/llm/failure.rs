//! Why one attempt at a call failed, and so what may be tried next.

use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;

use super::{Backend, Usage};
use crate::{
    error::{Code, Error},
    sys::{clock, http, words},
};

/// A longer wait is the person's to decide on.
pub const LONGEST_WAIT: Duration = Duration::from_secs(120);

const OVERFLOW_SIGNS: &[&str] = &[
    "prompt is too long",
    "context_length_exceeded",
    "maximum context length",
    "exceed_context_size",
    "exceeds the available context",
    "exceeds the maximum number of tokens",
    "context window",
    "request_too_large",
];
const NO_MODEL_SIGNS: &[&str] = &["not found", "not_found", "not exist", "no longer available", "not a valid model"];
const NO_CREDIT_SIGNS: &[&str] =
    &["insufficient_quota", "billing_error", "credit balance", "api key not valid", "api_key_invalid"];

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// With the wait that the provider asked for.
    Passing(Option<Duration>),
    /// A reply that was whole and of no use, which is tried once more.
    Useless,
    Credential,
    DailyQuota,
    NoSuchModel,
    Overflow,
    /// It no longer accepts the signatures in the history.
    StaleSignature,
    Unreachable,
    Final,
}

#[derive(Clone, Copy)]
pub enum Charge {
    Nothing,
    For(Usage),
    /// The model may have worked, and did not say how much.
    Unknown,
}

pub struct Failure {
    pub kind: Kind,
    pub message: String,
    pub charge: Charge,
}

/// The union of the three vendors' error objects.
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
    pub fn cut(message: impl Into<String>) -> Self {
        Self { kind: Kind::Passing(None), message: message.into(), charge: Charge::Unknown }
    }

    pub fn of_reply(kind: Kind, message: impl Into<String>, usage: Option<Usage>) -> Self {
        Self { kind, message: message.into(), charge: usage.map_or(Charge::Unknown, Charge::For) }
    }

    pub fn of_network(failure: http::Failure) -> Self {
        use http::FailureKind::*;
        match failure.kind {
            Dns | Refused | Tls | Proxy => {
                Self { kind: Kind::Unreachable, message: failure.detail, charge: Charge::Nothing }
            }
            Timeout | Network => Self::cut(failure.detail),
        }
    }

    /// The body may be JSON, JSON in a list, a page or nothing.
    pub fn of_status(response: &http::Response, body: &[u8]) -> Self {
        let json: Value = serde_json::from_slice(body).unwrap_or_default();
        let json = json.get(0).unwrap_or(&json);
        let mut failure = Self::of_error(json.get("error").unwrap_or(json), Some(response.status));
        let seconds = |text: &str| Duration::try_from_secs_f64(text.trim().parse().ok()?).ok();
        let asked = (response.header("retry-after-ms").and_then(seconds).map(|wait| wait / 1000)).or_else(|| {
            response.header("retry-after").and_then(|text| seconds(text).or_else(|| clock::until_http_date(text)))
        });
        failure.kind = match (response.header("x-should-retry"), failure.kind) {
            (Some("false"), Kind::Passing(_)) => Kind::Final,
            (_, Kind::Passing(in_body)) => Kind::Passing(asked.or(in_body)),
            (Some("true"), _) => Kind::Passing(asked),
            (_, kind) => kind,
        };
        // Behind a gateway that gave up, the model may have run.
        let charge = if matches!(response.status, 504 | 524) { Charge::Unknown } else { Charge::Nothing };
        let id = response.header("request-id").map(|id| format!(" (request {id})")).unwrap_or_default();
        let said = if failure.message.is_empty() { String::new() } else { format!(": {}", failure.message) };
        Self { message: format!("HTTP {}{said}{id}", response.status), charge, ..failure }
    }

    /// Without a status, the error came inside a stream.
    pub fn of_error(error: &Value, status: Option<u16>) -> Self {
        let said = ProviderErrorBody::deserialize(error).unwrap_or_else(|_| ProviderErrorBody {
            message: error.as_str().unwrap_or_default().to_owned(),
            ..ProviderErrorBody::default()
        });
        let by_type = match said.r#type.as_deref() {
            Some("invalid_request_error") => 400,
            Some("authentication_error" | "permission_error") => 401,
            Some("not_found_error") => 404,
            _ => 500,
        };
        let status = status.or_else(|| said.code.as_u64()?.try_into().ok()).unwrap_or(by_type);
        let text = error.to_string().to_lowercase();
        let shows = |signs: &[&str]| signs.iter().any(|sign| text.contains(sign));
        let details = || said.details.as_array().into_iter().flatten();
        let violations = || details().filter_map(|detail| detail["violations"].as_array()).flatten();
        let delay = |detail: &Value| {
            Duration::try_from_secs_f64(detail["retryDelay"].as_str()?.strip_suffix('s')?.parse().ok()?).ok()
        };
        let kind = match status {
            429 if violations().any(|it| it["quotaId"].as_str().is_some_and(|id| id.contains("PerDay"))) => {
                Kind::DailyQuota
            }
            401..=403 => Kind::Credential,
            _ if shows(NO_CREDIT_SIGNS) => Kind::Credential,
            400 | 413 if status == 413 || shows(OVERFLOW_SIGNS) => Kind::Overflow,
            400 if shows(&["signature", "bound to a different conversation"]) => Kind::StaleSignature,
            400 | 404 if text.contains("model") && shows(NO_MODEL_SIGNS) || shows(&["no endpoints found for"]) => {
                Kind::NoSuchModel
            }
            408 | 409 | 429 | 500.. => Kind::Passing(details().find_map(delay)),
            _ => Kind::Final,
        };
        Self { kind, message: words::shortened(said.message.trim(), 500), charge: Charge::Unknown }
    }
}

impl Failure {
    pub fn explain(&self, backend: &Backend, model: &str) -> Error {
        let (code, hint) = match self.kind {
            Kind::Credential => (Code::NoCredential, backend.credential_hint()),
            Kind::NoSuchModel => {
                (Code::NoModel, "name another with --model; `chime tiers` shows those in use".to_owned())
            }
            Kind::Overflow => (Code::ContextFull, "send less, or choose a model with a larger context".to_owned()),
            Kind::StaleSignature => (Code::StaleSignature, "start a new session".to_owned()),
            Kind::DailyQuota => {
                (Code::ProviderFailed, "the day's quota is spent; wait, or choose another model or backend".to_owned())
            }
            Kind::Passing(Some(wait)) if wait > LONGEST_WAIT => {
                (Code::ProviderFailed, format!("it asks for a wait of {} seconds", wait.as_secs()))
            }
            Kind::Passing(_) | Kind::Useless => {
                (Code::ProviderFailed, "try again later, or with another --model".to_owned())
            }
            Kind::Unreachable => (Code::ProviderFailed, {
                let address = backend
                    .base_url(None)
                    .map(|url| format!(" at {}", url.origin().ascii_serialization()))
                    .unwrap_or_default();
                format!(
                    "check that the server{address} is running and can be reached; {} moves it",
                    backend.base_url_variable()
                )
            }),
            Kind::Final => (
                Code::ProviderFailed,
                format!(
                    "if that does not say what is wrong, check the model's name and {}",
                    backend.base_url_variable()
                ),
            ),
        };
        Error::new(code, format!("{} ({model}) failed: {}", backend.name, self.message), hint)
    }
}
