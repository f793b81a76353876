//! Requests embeddings from a server that speaks OpenAI's protocol or Voyage's dialect of it. Every request counts
//! against the spending caps.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use url::Url;

use super::{
    failure::{Charge, Failure, FailureKind, MAX_RETRY_WAIT},
    spend::{Budget, TokenCounts, Usd},
};
use crate::{
    error::{Code, Error, Result},
    sys::{events::Event, http, task_control::TaskControl},
};

/// The price charged for a model whose own is not known. It is several times the highest built-in price.
const CAUTIOUS_USD_PER_MILLION: f64 = 0.5;
/// The waits before each retry, in milliseconds, where the server does not ask for a wait of its own.
const RETRY_WAITS_MS: &[u64] = &[500, 1000, 2000, 4000];
/// The same for a rate limit. Providers count by the minute, so the last wait alone outlasts one.
const RATE_LIMIT_WAITS_MS: &[u64] = &[2000, 4000, 8000, 16_000, 32_000, 64_000];
const TOO_MANY_REQUESTS: u16 = 429;
/// The words by which Voyage's HTTP 429 says that the account has no card on file.
const NO_PAYMENT_METHOD_PHRASE: &str = "not yet added your payment method";
/// The length at which chime stops shortening a text that overflows the server's context.
const MIN_TEXT_BYTES: usize = 200;

/// The role of a text in a search. Some models embed queries and documents differently.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum EmbeddingPurpose {
    Query,
    Document,
}

/// An embedding server, with the model and key to use on it.
pub struct EmbeddingServer {
    pub provider: String,
    /// The full URL, including `/embeddings`.
    pub url: Url,
    pub model: String,
    pub key_variable: Option<String>,
    pub key: Option<String>,
    /// Whether the server takes Voyage's `input_type` field.
    pub is_voyage: bool,
    /// Whether text sent to the server may leave the user's machine.
    pub is_remote: bool,
    /// The price per million tokens, if it is known.
    pub usd_per_million: Option<f64>,
}

#[derive(Serialize)]
struct RequestBody<'a> {
    model: &'a str,
    input: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    input_type: Option<EmbeddingPurpose>,
}

#[derive(Deserialize)]
struct ResponseBody {
    #[serde(default)]
    data: Vec<Embedding>,
    usage: Option<TokenUsage>,
    /// An error object, which OpenRouter may send with HTTP 200.
    error: Option<serde_json::Value>,
}

#[derive(Deserialize)]
struct Embedding {
    index: Option<usize>,
    embedding: Vec<f32>,
}

#[derive(Deserialize)]
struct TokenUsage {
    total_tokens: Option<u64>,
    prompt_tokens: Option<u64>,
}

/// A request that gave no vectors.
struct FailedRequest {
    failure: Failure,
    /// Whether the server said that there were too many requests. A `FailureKind` does not tell that from an outage.
    is_rate_limited: bool,
}

impl From<Failure> for FailedRequest {
    fn from(failure: Failure) -> Self {
        Self { failure, is_rate_limited: false }
    }
}

impl FailedRequest {
    /// Returns how long to wait before the next retry, or `None` to give up.
    fn retry_wait(&self, retries_so_far: usize) -> Option<Duration> {
        let FailureKind::Transient(requested_wait) = self.failure.kind else { return None };
        let waits_ms = if self.is_rate_limited { RATE_LIMIT_WAITS_MS } else { RETRY_WAITS_MS };
        let usual_wait = Duration::from_millis(*waits_ms.get(retries_so_far)?);
        let wait = requested_wait.unwrap_or(usual_wait);
        (wait <= MAX_RETRY_WAIT).then_some(wait)
    }

    fn needs_payment_method(&self) -> bool {
        self.is_rate_limited && self.failure.message.to_lowercase().contains(NO_PAYMENT_METHOD_PHRASE)
    }
}

impl EmbeddingServer {
    pub fn cost(&self, tokens: u64) -> Usd {
        Usd::from_dollars(tokens as f64 * self.usd_per_million.unwrap_or(CAUTIOUS_USD_PER_MILLION) / 1e6)
    }

    pub fn origin(&self) -> String {
        self.url.origin().ascii_serialization()
    }

    /// Fails if the server needs a key and none is set.
    pub fn require_key(&self) -> Result<()> {
        match &self.key_variable {
            Some(variable) if self.key.is_none() => {
                let message = format!("{} needs a key, and {variable} is not set", self.provider);
                Err(Error::new(Code::NoCredential, message, "export it, or put it in ~/.chime/env"))
            }
            _ => Ok(()),
        }
    }

    /// Returns one vector for each text, all of the same length.
    ///
    /// Transient failures are retried only for documents, because a query can fall back to keyword search. A single
    /// text that overflows the context is shortened and sent again.
    pub fn embed(
        &self,
        texts: &[&str],
        purpose: EmbeddingPurpose,
        budget: &mut Budget,
        control: TaskControl,
    ) -> Result<Vec<Vec<f32>>> {
        self.require_key()?;
        // Nomic's models expect the purpose as a prefix of the text.
        let is_nomic = self.model.contains("nomic-embed");
        let prefix = match purpose {
            EmbeddingPurpose::Query if is_nomic => "search_query: ",
            EmbeddingPurpose::Document if is_nomic => "search_document: ",
            _ => "",
        };

        let mut max_bytes = texts.iter().map(|text| text.len()).max().unwrap_or(0);
        let mut retries = 0;
        loop {
            let input: Vec<String> =
                texts.iter().map(|text| [prefix, &text[..text.floor_char_boundary(max_bytes)]].concat()).collect();
            let failed = match self.attempt(&input, purpose, budget, control)? {
                Ok(vectors) => return Ok(vectors),
                Err(failed) => failed,
            };
            let failure = &failed.failure;

            // Without a card, one full batch is more tokens than Voyage allows in a minute, so no wait would help.
            if failed.needs_payment_method() {
                let hint = "add a card to the Voyage account and run this again, which keeps what is already embedded; \
                            or run `chime index build --embeddings builtin`, which needs no account";
                return Err(self.error(Code::ProviderFailed, failure, hint));
            }
            if failure.kind == FailureKind::ContextOverflow && texts.len() == 1 && max_bytes > MIN_TEXT_BYTES {
                max_bytes = max_bytes * 2 / 3;
                continue;
            }

            let wait = if purpose == EmbeddingPurpose::Document { failed.retry_wait(retries) } else { None };
            let Some(wait) = wait else { return Err(self.to_error(failure)) };
            control.events.emit(&Event::Retrying { reason: &failure.message, wait });
            control.cancel.sleep(wait)?;
            retries += 1;
        }
    }

    /// Makes one attempt: reserves its worst-case cost, sends the request, and then settles the reservation. Returns
    /// `Err` for chime's own errors, such as a spending cap, and `Ok(Err(_))` if the server failed.
    fn attempt(
        &self,
        input: &[String],
        purpose: EmbeddingPurpose,
        budget: &mut Budget,
        control: TaskControl,
    ) -> Result<Result<Vec<Vec<f32>>, FailedRequest>> {
        control.cancel.check()?;
        // No token is shorter than a byte, and a server adds a few tokens of its own to each text.
        let max_tokens = input.iter().map(|text| text.len() as u64 + 16).sum();
        let reservation = budget.reserve(&self.provider, &self.model, self.cost(max_tokens), control.cancel)?;

        let request = RequestBody { model: &self.model, input, input_type: self.is_voyage.then_some(purpose) };
        let result = self.send(&request, control);

        // A reservation that is neither settled nor cancelled stays charged at its worst case.
        match &result {
            Ok(body) => {
                if let Some(tokens) = body.token_count() {
                    budget.settle(
                        reservation,
                        self.cost(tokens),
                        TokenCounts { input: tokens, cached: 0, output: 0 },
                    )?;
                }
            }
            Err(failed) if matches!(failed.failure.charge, Charge::Nothing) => budget.cancel(reservation)?,
            Err(_) => {}
        }
        // Vectors that have been paid for are worth keeping, so Ctrl-C is checked only after a failure.
        if result.is_err() {
            control.cancel.check()?;
        }

        let mut vectors = result.and_then(|body| body.into_vectors(input.len()).map_err(FailedRequest::from));
        if let Err(failed) = &mut vectors
            && let Some(key) = &self.key
        {
            failed.failure.redact(key);
        }
        Ok(vectors)
    }

    fn send(&self, request: &RequestBody, control: TaskControl) -> Result<ResponseBody, FailedRequest> {
        let (url, basic_auth) = http::split_credentials(&self.url);
        let authorization = self.key.as_ref().map(|key| format!("Bearer {key}")).or(basic_auth);
        let headers = match authorization {
            Some(value) => vec![("authorization", value)],
            None => Vec::new(),
        };

        let mut response = http::send(url.as_str(), headers, serde_json::to_vec(request).ok(), control)
            .map_err(Failure::from_network)?;
        let body = response.read_body(control).map_err(Failure::from_network)?;
        if response.status != 200 {
            let failure = Failure::from_response(&response, &body);
            let kind = match (failure.kind, response.status) {
                // llama.cpp reports an overflow with HTTP 500.
                _ if failure.message.contains("too large to process") => FailureKind::ContextOverflow,
                (FailureKind::Permanent, 400 | 422) => FailureKind::UnusableReply,
                (kind, _) => kind,
            };
            let is_rate_limited = response.status == TOO_MANY_REQUESTS;
            return Err(FailedRequest { failure: Failure { kind, ..failure }, is_rate_limited });
        }

        let parsed: ResponseBody = serde_json::from_slice(&body)
            .map_err(|_| Failure::from_reply(FailureKind::Permanent, "its answer is no list of vectors", None))?;
        match &parsed.error {
            Some(error) => Err(FailedRequest {
                failure: Failure::from_error_json(error, None),
                is_rate_limited: error["code"] == TOO_MANY_REQUESTS,
            }),
            None => Ok(parsed),
        }
    }

    /// Converts a failure to an error for the user, with a hint on what to do.
    fn to_error(&self, failure: &Failure) -> Error {
        let (code, hint) = match (failure.kind, &self.key_variable) {
            (FailureKind::Credential, Some(variable)) => {
                (Code::NoCredential, format!("check {variable} and the account's credit"))
            }
            (FailureKind::Credential, None) => {
                (Code::NoCredential, "set index.keyVariable to the name of its key".to_owned())
            }
            (FailureKind::NoSuchModel, _) => {
                (Code::NoModel, "install that model, or set index.model to another".to_owned())
            }
            (FailureKind::Unreachable, _) => {
                (Code::ProviderFailed, format!("check that {} can be reached; index.endpoint moves it", self.origin()))
            }
            (FailureKind::Transient(_) | FailureKind::DailyQuota, _) => {
                (Code::ProviderFailed, "try again later".to_owned())
            }
            (FailureKind::ContextOverflow | FailureKind::UnusableReply, _) => {
                (Code::ModelRefused, "check index.model".to_owned())
            }
            _ => (Code::ProviderFailed, "check index.endpoint and index.model".to_owned()),
        };
        self.error(code, failure, &hint)
    }

    fn error(&self, code: Code, failure: &Failure, hint: &str) -> Error {
        Error::new(code, format!("{} ({}) failed: {}", self.provider, self.model, failure.message), hint)
    }
}

impl ResponseBody {
    fn token_count(&self) -> Option<u64> {
        let usage = self.usage.as_ref()?;
        usage.total_tokens.or(usage.prompt_tokens)
    }

    /// Returns the vectors in the order of the texts. Fails unless there is one for each text, and all are finite and
    /// of the same length.
    fn into_vectors(mut self, expected_count: usize) -> Result<Vec<Vec<f32>>, Failure> {
        self.data.sort_by_key(|entry| entry.index);
        let dimensions = self.data.first().map_or(0, |entry| entry.embedding.len());
        let is_valid = |(position, entry): (usize, &Embedding)| {
            entry.index.is_none_or(|index| index == position)
                && entry.embedding.len() == dimensions
                && entry.embedding.iter().all(|number| number.is_finite())
        };
        if dimensions == 0 || self.data.len() != expected_count || !self.data.iter().enumerate().all(is_valid) {
            return Err(Failure::from_reply(
                FailureKind::Permanent,
                "its answer does not have one vector for each text",
                None,
            ));
        }
        Ok(self.data.into_iter().map(|entry| entry.embedding).collect())
    }
}
