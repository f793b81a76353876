//! The search back ends.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use url::Url;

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

/// In the order in which they are tried.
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

pub struct Engine {
    pub backend: Backend,
    base: String,
    key: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Link {
    pub title: String,
    pub url: String,
    pub snippet: String,
}

/// The union of the four replies. Brave has its results under `web`, and no `web` if there is none.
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
    /// What sets it up.
    pub fn variable(self) -> &'static str {
        match self {
            Self::Brave => "BRAVE_API_KEY",
            Self::Tavily => "TAVILY_API_KEY",
            Self::Exa => "EXA_API_KEY",
            Self::Searxng => "SEARXNG_URL",
        }
    }
}

impl Engine {
    pub fn configured(settings: &Settings) -> Result<Vec<Self>> {
        let keys = Keys::load(settings)?;
        let hosted = |backend: Backend, base: &str| {
            let other_name = || keys.get("BRAVE_SEARCH_API_KEY").filter(|_| backend == Backend::Brave);
            let moved = keys.get(&backend.variable().replace("API_KEY", "BASE_URL"));
            let key = Some(keys.get(backend.variable()).or_else(other_name)?);
            Some(Self { backend, base: moved.unwrap_or_else(|| base.to_owned()), key })
        };
        let searxng = settings.get(&SEARXNG_URL)?.or_else(|| keys.get(Backend::Searxng.variable()));
        let engines = [
            hosted(Backend::Brave, "https://api.search.brave.com"),
            hosted(Backend::Tavily, "https://api.tavily.com"),
            hosted(Backend::Exa, "https://api.exa.ai"),
            searxng.map(|base| Self { backend: Backend::Searxng, base, key: None }),
        ];
        Ok(engines.into_iter().flatten().collect())
    }

    fn failed(&self, code: Code, why: &str, hint: &str) -> Error {
        let why =
            self.key.as_ref().filter(|key| key.len() > 3).map_or_else(|| why.to_owned(), |key| why.replace(key, "***"));
        Error::new(code, format!("{} {}", self.backend, redact::urls(&words::shortened(&why, 300))), hint)
    }

    pub fn search(&self, query: &str, limit: usize, work: TaskControl) -> Result<Vec<Link>> {
        let bad_base = |why| self.failed(Code::BadSetting, &format!("has no usable address: {why}"), "correct it");
        let mut url = http::parse_url(&self.base).map_err(bad_base)?;
        let path = if self.backend == Backend::Brave { "/res/v1/web/search" } else { "/search" };
        url.set_path(&[url.path().trim_end_matches('/').trim_end_matches(path), path].concat());
        let (headers, body) = self.request(&mut url, query, limit);
        let (url, basic) = http::without_credentials(&url);
        let headers = headers.into_iter().chain(basic.map(|basic| ("authorization", basic)));
        let headers = headers.chain([("accept", "application/json".to_owned())]).collect();
        let answer = http::send(url.as_str(), headers, body.map(|body| body.to_string().into_bytes()), work).and_then(
            |mut it| {
                it.most_bytes = MAX_REPLY_BYTES;
                Ok((it.status, it.whole_body(work)?))
            },
        );
        work.cancel.check()?;
        let unanswered = |failure: http::Failure| {
            self.failed(Code::ProviderFailed, &format!("did not answer: {}", failure.detail), "check the network")
        };
        match answer.map_err(unanswered)? {
            (200, body) => self.links(&body).map(|links| links.into_iter().take(limit).collect()),
            (status, body) => Err(self.refusal(status, &String::from_utf8_lossy(&body))),
        }
    }

    fn request(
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

    fn refusal(&self, status: u16, body: &str) -> Error {
        let (code, why, hint) = match status {
            // The last two are Tavily's.
            402 | 429 | 432 | 433 => {
                (Code::ProviderFailed, "is out of quota", "wait, or set up another back end".to_owned())
            }
            403 if self.key.is_none() => {
                (Code::ProviderFailed, "refuses JSON", "add json to search.formats in its settings.yml".to_owned())
            }
            _ if matches!(status, 401 | 403) || body.contains("SUBSCRIPTION_TOKEN_INVALID") => {
                (Code::NoCredential, "refuses the credentials", format!("check {}", self.backend.variable()))
            }
            500.. => (Code::ProviderFailed, "failed", "try again later".to_owned()),
            _ => (Code::ProviderFailed, "refuses the request", "check its address, or shorten the query".to_owned()),
        };
        self.failed(code, &format!("{why} (HTTP {status})"), &hint)
    }

    fn links(&self, body: &[u8]) -> Result<Vec<Link>> {
        let garbled = || self.failed(Code::ProviderFailed, "gave no list of results", "check its address");
        let reply: Reply = serde_json::from_slice(body).map_err(|_| garbled())?;
        let is_braves = reply.r#type.is_some_and(|kind| kind == "search");
        let items =
            reply.web.and_then(|web| web.results).or(reply.results).or(is_braves.then(Vec::new)).ok_or_else(garbled)?;
        if items.is_empty() && !reply.unresponsive_engines.is_empty() {
            return Err(self.failed(
                Code::ProviderFailed,
                "found nothing, and some of its engines did not answer",
                "try again later",
            ));
        }
        let plain = |text: Option<String>| {
            let text = text.unwrap_or_default();
            let text = if self.backend == Backend::Brave { super::html::plain_text(&text) } else { text };
            words::shortened(&super::html::squeezed(&text), MAX_SNIPPET_CHARS)
        };
        let link = |item: Item| {
            let snippet =
                item.description.or(item.content).or(item.highlights.map(|parts| parts.join(" … "))).or(item.text);
            Some(Link { title: plain(item.title), url: item.url?, snippet: plain(snippet) })
        };
        Ok(items.into_iter().filter_map(link).collect())
    }
}
