//! Asks a server for vectors, in OpenAI's protocol or Voyage's dialect of it, through the spending gate.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use url::Url;

use super::{
    failure::{Charge, Failure, Kind, LONGEST_WAIT},
    spend::{Budget, Tokens, Usd},
};
use crate::{
    error::{Code, Error, Result},
    sys::{events::Event, http, task_control::TaskControl},
};

/// For a model whose price is not known: several times the dearest that is.
const CAUTIOUS_USD_PER_MILLION: f64 = 0.5;
const MAX_RETRIES: u32 = 4;
const FIRST_WAIT: Duration = Duration::from_millis(500);
/// A server with a small context gets shorter texts, down to this.
const LEAST_TEXT_BYTES: usize = 200;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Purpose {
    Query,
    Document,
}

pub struct EmbeddingServer {
    pub provider: String,
    /// All of it, with `/embeddings`.
    pub url: Url,
    pub model: String,
    pub key_variable: Option<String>,
    pub key: Option<String>,
    pub is_voyage: bool,
    /// What it gets leaves this machine, or may.
    pub is_remote: bool,
    pub usd_per_million: Option<f64>,
}

#[derive(Serialize)]
struct Request<'a> {
    model: &'a str,
    input: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    input_type: Option<Purpose>,
}

#[derive(Deserialize)]
struct Reply {
    #[serde(default)]
    data: Vec<Item>,
    usage: Option<Counted>,
    /// OpenRouter sends one with a 200.
    error: Option<serde_json::Value>,
}

#[derive(Deserialize)]
struct Item {
    index: Option<usize>,
    embedding: Vec<f32>,
}

#[derive(Deserialize)]
struct Counted {
    total_tokens: Option<u64>,
    prompt_tokens: Option<u64>,
}

impl EmbeddingServer {
    pub fn cost(&self, tokens: u64) -> Usd {
        Usd::from_dollars(tokens as f64 * self.usd_per_million.unwrap_or(CAUTIOUS_USD_PER_MILLION) / 1e6)
    }

    pub fn origin(&self) -> String {
        self.url.origin().ascii_serialization()
    }

    pub fn require_key(&self) -> Result<()> {
        match &self.key_variable {
            Some(variable) if self.key.is_none() => {
                let message = format!("{} needs a key, and {variable} is not set", self.provider);
                Err(Error::new(Code::NoCredential, message, "export it, or put it in ~/.chime/env"))
            }
            _ => Ok(()),
        }
    }

    /// One vector for each text, all of one length. A query is tried once, as keywords can answer without it.
    pub fn embed(
        &self,
        texts: &[&str],
        purpose: Purpose,
        budget: &mut Budget,
        work: TaskControl,
    ) -> Result<Vec<Vec<f32>>> {
        self.require_key()?;
        let prefix = match purpose {
            _ if !self.model.contains("nomic-embed") => "",
            Purpose::Query => "search_query: ",
            Purpose::Document => "search_document: ",
        };
        let (mut most_bytes, mut retries) = (texts.iter().map(|text| text.len()).max().unwrap_or(0), 0);
        loop {
            let input = texts.iter().map(|text| [prefix, &text[..text.floor_char_boundary(most_bytes)]].concat());
            let failure = match self.attempt(&Vec::from_iter(input), purpose, budget, work)? {
                Ok(vectors) => return Ok(vectors),
                Err(failure) => failure,
            };
            match failure.kind {
                Kind::Overflow if texts.len() == 1 && most_bytes > LEAST_TEXT_BYTES => most_bytes = most_bytes * 2 / 3,
                Kind::Passing(asked)
                    if purpose == Purpose::Document && retries < MAX_RETRIES && asked <= Some(LONGEST_WAIT) =>
                {
                    let wait = asked.unwrap_or(FIRST_WAIT * (1 << retries));
                    work.events.emit(&Event::Retrying { reason: &failure.message, wait });
                    work.cancel.sleep(wait)?;
                    retries += 1;
                }
                _ => return Err(self.explain(&failure)),
            }
        }
    }

    /// The outer error is chime's own, such as a cap, and the inner the server's.
    fn attempt(
        &self,
        input: &[String],
        purpose: Purpose,
        budget: &mut Budget,
        work: TaskControl,
    ) -> Result<Result<Vec<Vec<f32>>, Failure>> {
        work.cancel.check()?;
        // No token is shorter than a byte, and a server adds a few of its own.
        let most_tokens = input.iter().map(|text| text.len() as u64 + 16).sum();
        let reservation = budget.reserve(&self.provider, &self.model, self.cost(most_tokens), work.cancel)?;
        let reply =
            self.exchange(&Request { model: &self.model, input, input_type: self.is_voyage.then_some(purpose) }, work);
        match &reply {
            Ok(reply) => {
                if let Some(tokens) = reply.usage.as_ref().and_then(|it| it.total_tokens.or(it.prompt_tokens)) {
                    budget.settle(reservation, self.cost(tokens), Tokens { input: tokens, output: 0 })?;
                }
            }
            Err(Failure { charge: Charge::Nothing, .. }) => budget.cancel(reservation)?,
            Err(_) => {}
        }
        // What was paid for is worth keeping, even after a Ctrl-C.
        if reply.is_err() {
            work.cancel.check()?;
        }
        Ok(reply.and_then(|reply| reply.vectors(input.len())).map_err(|failure| match &self.key {
            Some(key) if key.len() > 3 => Failure { message: failure.message.replace(key, "***"), ..failure },
            _ => failure,
        }))
    }

    fn exchange(&self, request: &Request, work: TaskControl) -> Result<Reply, Failure> {
        let (url, basic) = http::without_credentials(&self.url);
        let authorization = self.key.as_ref().map(|key| format!("Bearer {key}")).or(basic);
        let headers = Vec::from_iter(authorization.map(|value| ("authorization", value)));
        let mut response =
            http::send(url.as_str(), headers, serde_json::to_vec(request).ok(), work).map_err(Failure::of_network)?;
        let body = response.whole_body(work).map_err(Failure::of_network)?;
        if response.status != 200 {
            let failure = Failure::of_status(&response, &body);
            let kind = match (failure.kind, response.status) {
                // llama.cpp says so with a 500.
                _ if failure.message.contains("too large to process") => Kind::Overflow,
                (Kind::Final, 400 | 422) => Kind::Useless,
                (kind, _) => kind,
            };
            return Err(Failure { kind, ..failure });
        }
        let reply: Reply = serde_json::from_slice(&body)
            .map_err(|_| Failure::of_reply(Kind::Final, "its answer is no list of vectors", None))?;
        reply.error.as_ref().map(|error| Failure::of_error(error, None)).map_or(Ok(reply), Err)
    }

    fn explain(&self, failure: &Failure) -> Error {
        let (code, hint) = match (failure.kind, &self.key_variable) {
            (Kind::Credential, Some(variable)) => {
                (Code::NoCredential, format!("check {variable} and the account's credit"))
            }
            (Kind::Credential, None) => (Code::NoCredential, "set index.keyVariable to the name of its key".to_owned()),
            (Kind::NoSuchModel, _) => (Code::NoModel, "install that model, or set index.model to another".to_owned()),
            (Kind::Unreachable, _) => {
                (Code::ProviderFailed, format!("check that {} can be reached; index.endpoint moves it", self.origin()))
            }
            (Kind::Passing(_) | Kind::DailyQuota, _) => (Code::ProviderFailed, "try again later".to_owned()),
            (Kind::Overflow | Kind::Useless, _) => (Code::ModelRefused, "check index.model".to_owned()),
            _ => (Code::ProviderFailed, "check index.endpoint and index.model".to_owned()),
        };
        Error::new(code, format!("{} ({}) failed: {}", self.provider, self.model, failure.message), hint)
    }
}

impl Reply {
    fn vectors(mut self, wanted: usize) -> Result<Vec<Vec<f32>>, Failure> {
        self.data.sort_by_key(|item| item.index);
        let length = self.data.first().map_or(0, |item| item.embedding.len());
        let is_sound = |(at, item): (usize, &Item)| {
            item.index.is_none_or(|index| index == at)
                && item.embedding.len() == length
                && item.embedding.iter().all(|number| number.is_finite())
        };
        if length == 0 || self.data.len() != wanted || !self.data.iter().enumerate().all(is_sound) {
            return Err(Failure::of_reply(Kind::Final, "its answer does not have one vector for each text", None));
        }
        Ok(self.data.into_iter().map(|item| item.embedding).collect())
    }
}
