//! Queries the web search back ends: Brave, Tavily, Exa and SearXNG.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use url::Url;

use super::{dom, html};
use crate::{
    config::{Keys, SEARXNG_URL, Settings},
    error::{Code, Error, Result},
    sys::{
        http, redact,
        task_control::TaskControl,
        words::{self, display_as_json},
    },
};

const MAX_REPLY_BYTES: usize = 8 << 20;
const MAX_SNIPPET_CHARS: usize = 600;

/// A web search service. The services are tried in this order.
#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "SearchBackend")]
pub enum Backend {
    Brave,
    Tavily,
    Exa,
    Searxng,
}
display_as_json!(Backend);

/// A back end that is set up, with its address and API key.
pub struct SearchClient {
    pub backend: Backend,
    base_url: String,
    key: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Link")]
pub struct SearchResult {
    pub title: String,
    pub url: String,
    pub snippet: String,
}

/// The fields of all four back ends' replies. Brave nests its results under `web`, and omits `web` if there are none.
#[derive(Deserialize)]
struct Reply {
    r#type: Option<String>,
    web: Option<Box<Reply>>,
    results: Option<Vec<Item>>,
    /// SearXNG's engines that did not answer.
    #[serde(default)]
    unresponsive_engines: Vec<serde::de::IgnoredAny>,
}

#[derive(Deserialize)]
struct Item {
    title: Option<String>,
    url: Option<String>,
    description: Option<String>,
    content: Option<String>,
    highlights: Option<Vec<String>>,
    text: Option<String>,
}

impl Backend {
    /// Returns the environment variable that sets up this back end.
    pub fn env_variable(self) -> &'static str {
        match self {
            Self::Brave => "BRAVE_API_KEY",
            Self::Tavily => "TAVILY_API_KEY",
            Self::Exa => "EXA_API_KEY",
            Self::Searxng => "SEARXNG_URL",
        }
    }
}

impl SearchClient {
    /// Returns a client for each back end that is set up, in the order in which to try them.
    pub fn configured(settings: &Settings) -> Result<Vec<Self>> {
        let keys = Keys::load(settings)?;
        let hosted = |backend: Backend, default_url: &str| {
            let mut key = keys.get(backend.env_variable());
            if key.is_none() && backend == Backend::Brave {
                key = keys.get("BRAVE_SEARCH_API_KEY");
            }
            let custom_url = keys.get(&backend.env_variable().replace("API_KEY", "BASE_URL"));
            Some(Self { backend, base_url: custom_url.unwrap_or_else(|| default_url.to_owned()), key: Some(key?) })
        };
        let searxng = settings.get(&SEARXNG_URL)?.or_else(|| keys.get(Backend::Searxng.env_variable()));
        let clients = [
            hosted(Backend::Brave, "https://api.search.brave.com"),
            hosted(Backend::Tavily, "https://api.tavily.com"),
            hosted(Backend::Exa, "https://api.exa.ai"),
            searxng.map(|base_url| Self { backend: Backend::Searxng, base_url, key: None }),
        ];
        Ok(clients.into_iter().flatten().collect())
    }

    /// Builds an error that names the back end, with the API key and any credentials in URLs redacted.
    fn error(&self, code: Code, reason: &str, hint: &str) -> Error {
        let reason = match &self.key {
            Some(key) if key.len() > 3 => reason.replace(key, "***"),
            _ => reason.to_owned(),
        };
        Error::new(code, format!("{} {}", self.backend, redact::urls(&words::ellipsize(&reason, 300))), hint)
    }

    /// Sends `query` to the back end, and returns at most `limit` results.
    pub fn search(&self, query: &str, limit: usize, control: TaskControl) -> Result<Vec<SearchResult>> {
        let mut url = http::parse_url(&self.base_url).map_err(|reason| {
            self.error(Code::BadSetting, &format!("has no usable address: {reason}"), "correct it")
        })?;
        let path = if self.backend == Backend::Brave { "/res/v1/web/search" } else { "/search" };
        url.set_path(&[url.path().trim_end_matches('/').trim_end_matches(path), path].concat());

        let (key_header, body) = self.prepare_request(&mut url, query, limit);
        let (url, basic_auth) = http::split_credentials(&url);
        let headers = key_header
            .into_iter()
            .chain(basic_auth.map(|value| ("authorization", value)))
            .chain([("accept", "application/json".to_owned())])
            .collect();
        let body = body.map(|body| body.to_string().into_bytes());

        let reply = http::send(url.as_str(), headers, body, control).and_then(|mut response| {
            response.max_body_bytes = MAX_REPLY_BYTES;
            Ok((response.status, response.read_body(control)?))
        });
        control.cancel.check()?;
        let (status, body) = reply.map_err(|failure| {
            self.error(Code::ProviderFailed, &format!("did not answer: {}", failure.detail), "check the network")
        })?;
        if status != 200 {
            return Err(self.status_error(status, &String::from_utf8_lossy(&body)));
        }

        let mut results = self.parse_results(&body)?;
        results.truncate(limit);
        Ok(results)
    }

    /// Returns the header that carries the API key, and the JSON body if the back end takes one. Otherwise the query
    /// is added to `url`.
    fn prepare_request(
        &self,
        url: &mut Url,
        query: &str,
        limit: usize,
    ) -> (Option<(&'static str, String)>, Option<serde_json::Value>) {
        let key = self.key.clone();
        match self.backend {
            Backend::Brave => {
                url.query_pairs_mut().extend_pairs([
                    ("q", query),
                    ("count", &limit.to_string()),
                    ("text_decorations", "false"),
                ]);
                (key.map(|key| ("x-subscription-token", key)), None)
            }
            Backend::Tavily => (
                key.map(|key| ("authorization", format!("Bearer {key}"))),
                Some(json!({"query": query, "max_results": limit})),
            ),
            Backend::Exa => {
                let contents = json!({"highlights": {"maxCharacters": MAX_SNIPPET_CHARS}});
                (
                    key.map(|key| ("x-api-key", key)),
                    Some(json!({"query": query, "numResults": limit, "contents": contents})),
                )
            }
            Backend::Searxng => {
                url.query_pairs_mut().extend_pairs([("q", query), ("format", "json")]);
                (None, None)
            }
        }
    }

    fn status_error(&self, status: u16, body: &str) -> Error {
        let (code, reason, hint) = match status {
            // 432 and 433 are Tavily's own codes.
            402 | 429 | 432 | 433 => {
                (Code::ProviderFailed, "is out of quota", "wait, or set up another back end".to_owned())
            }
            403 if self.key.is_none() => {
                (Code::ProviderFailed, "refuses JSON", "add json to search.formats in its settings.yml".to_owned())
            }
            _ if matches!(status, 401 | 403) || body.contains("SUBSCRIPTION_TOKEN_INVALID") => {
                (Code::NoCredential, "refuses the credentials", format!("check {}", self.backend.env_variable()))
            }
            500.. => (Code::ProviderFailed, "failed", "try again later".to_owned()),
            _ => (Code::ProviderFailed, "refuses the request", "check its address, or shorten the query".to_owned()),
        };
        self.error(code, &format!("{reason} (HTTP {status})"), &hint)
    }

    fn parse_results(&self, body: &[u8]) -> Result<Vec<SearchResult>> {
        let malformed = || self.error(Code::ProviderFailed, "gave no list of results", "check its address");
        // The parser's error is dropped, because it can quote the reply, which may echo the API key.
        let reply: Reply = serde_json::from_slice(body).map_err(|_| malformed())?;
        let is_brave_reply = reply.r#type.is_some_and(|kind| kind == "search");
        let items = match reply.web.and_then(|web| web.results).or(reply.results) {
            Some(items) => items,
            None if is_brave_reply => Vec::new(),
            None => return Err(malformed()),
        };
        if items.is_empty() && !reply.unresponsive_engines.is_empty() {
            return Err(self.error(
                Code::ProviderFailed,
                "found nothing, and some of its engines did not answer",
                "try again later",
            ));
        }

        let clean = |text: Option<String>| {
            let text = text.unwrap_or_default();
            let text = if self.backend == Backend::Brave { html::plain_text(&text) } else { text };
            words::ellipsize(&dom::collapse_whitespace(&text), MAX_SNIPPET_CHARS)
        };
        let to_result = |item: Item| {
            let snippet =
                item.description.or(item.content).or(item.highlights.map(|parts| parts.join(" … "))).or(item.text);
            Some(SearchResult { title: clean(item.title), url: item.url?, snippet: clean(snippet) })
        };
        Ok(items.into_iter().filter_map(to_result).collect())
    }
}
