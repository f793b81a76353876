//! Loads the built-in providers from `providers.toml`, and merges in the `providers` section of `config.json`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Tier;
use crate::{
    config::Settings,
    error::{Code, Error, Result},
    sys::{lenient_json, names},
};

/// The wire protocol that a provider speaks.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    Anthropic,
    Gemini,
    /// Gemini's protocol, with Vertex AI's addresses and a token from gcloud in place of a key.
    Vertex,
    /// OpenAI's Chat Completions protocol.
    OpenAi,
    /// OpenAI's Responses protocol.
    Responses,
}

/// A way in which a provider departs from its protocol.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Quirk {
    /// The provider rejects `max_tokens`, and takes `max_completion_tokens` instead.
    MaxCompletionTokens,
    /// The provider requires `reasoning_content` in every assistant message, even if it is empty.
    ReasoningContent,
    /// The provider caches prompts for Anthropic's models only if the request has `cache_control`.
    CacheControl,
    /// The provider reports what it charged, in dollars, as `usage.cost`.
    ReportsCost,
    /// The provider silently drops the start of a prompt that is too long.
    TruncatesSilently,
    /// The provider does not charge for a reply that ends in an error.
    FreeErrors,
    /// The provider answers a prompt that is too long with HTTP 400 and no body.
    EmptyOverflow,
    /// The provider rejects `stream_options`, and reports usage without being asked.
    NoStreamOptions,
    /// The provider requires the header `x-opencode-session`, with one id for each conversation.
    OpencodeSession,
    /// The provider serves Anthropic's protocol under `/anthropic`, and OpenAI's under `/openai/v1`.
    VendorPaths,
    /// The provider charges a tenth more than the vendor, unless the model's name starts with `global.`.
    RegionalSurcharge,
}

/// One provider's entry in `providers.toml` or `config.json`.
#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Provider {
    /// The protocol. If it is not given, `Backend::protocol` chooses one.
    pub protocol: Option<Protocol>,
    /// The API's base URL. Each `{NAME}` in it is replaced with the value of that environment variable.
    pub base_url: Option<String>,
    /// The environment variable that overrides the base URL. The default is `<PROVIDER>_BASE_URL`.
    pub base_url_variable: Option<String>,
    /// Further variables that override the base URL, under the names that other programs use.
    pub other_base_url_variables: Vec<String>,
    /// The variables that may hold the API key. The first that is set is used. An empty list means no key is needed.
    pub key_variables: Vec<String>,
    /// The value of the `anthropic-version` header. Other protocols ignore it.
    pub api_version: Option<String>,
    /// Extra headers. A value may hold `{NAME}`, and the header is left out if that variable is not set.
    pub headers: BTreeMap<String, String>,
    /// A variable that holds more headers, as one `Name: value` on each line.
    pub headers_variable: Option<String>,
    pub quirks: Vec<Quirk>,
    /// The provider's name on models.dev, if that differs from its name here.
    pub catalog_name: Option<String>,
    /// The default models of each tier, in the order in which they are tried.
    pub tiers: BTreeMap<Tier, Vec<String>>,
    /// Tiers that replace those above on chat completions, where OpenAI's newest models accept no tools.
    pub chat_completions_tiers: BTreeMap<Tier, Vec<String>>,
}

/// The built-in providers whose names were free in chime 0.1. A user's entry with its own address and key may date from
/// then, so it inherits nothing.
const REPLACEABLE: [&str; 3] = ["azure", "bedrock", "foundry"];

/// Entries by provider name. They stay untyped until looked up, so a bad entry does not break other providers.
type ProviderTable = BTreeMap<String, Map<String, Value>>;

/// Every provider that chime knows, whether built in or added by the user.
pub struct Providers(ProviderTable);

impl Providers {
    pub(super) fn built_in() -> Self {
        Self(toml::from_str(include_str!("providers.toml")).expect("a test reads the table"))
    }

    pub fn load(settings: &Settings) -> Result<Self> {
        let Self(mut table) = Self::built_in();
        let configured: ProviderTable = settings.section("providers")?;
        for (name, overrides) in configured {
            // An entry spelt `OpenAI` must change the built-in `openai`, or calls would still go to the built-in URL.
            let built_in = table
                .keys()
                .find(|known| **known != name && names::normalise_key(known) == names::normalise_key(&name))
                .cloned();
            let name = built_in.unwrap_or(name);
            let has_own_url = overrides.keys().any(|key| names::normalise_key(key) == "baseurl");
            let has_own_key = overrides.keys().any(|key| names::normalise_key(key) == "keyvariables");
            if REPLACEABLE.contains(&name.as_str()) && has_own_url && has_own_key {
                table.remove(&name);
            }
            merge(table.entry(name).or_default(), overrides);
        }
        Ok(Self(table))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// Looks up a provider, and returns it with its canonical name. Case and punctuation are ignored, so `OpenAI` and
    /// `llama.cpp` both match.
    pub fn find(&self, wanted: &str) -> Result<(String, Provider)> {
        let found = self
            .0
            .get_key_value(wanted)
            .or_else(|| self.0.iter().find(|(name, _)| names::normalise_key(name) == names::normalise_key(wanted)));
        let Some((name, entry)) = found else {
            let fallback = format!("choose one of {}", self.names().collect::<Vec<_>>().join(", "));
            return Err(Error::unknown(Code::UnknownBackend, "backend", wanted, self.names(), &fallback));
        };
        let provider = lenient_json::from_value_exact(&entry.clone().into()).map_err(|reason| {
            Error::new(
                Code::BadSetting,
                format!("providers.{name} in config.json is wrong: {reason}"),
                "correct that value",
            )
        })?;
        Ok((name.clone(), provider))
    }
}

/// Replaces an entry's keys with the user's, however they are spelt. The user's headers are added to the built-in ones.
fn merge(entry: &mut Map<String, Value>, overrides: Map<String, Value>) {
    for (key, mut value) in overrides {
        let normalised = names::normalise_key(&key);
        if normalised == "tiers" {
            entry.remove("chatCompletionsTiers");
        }
        if normalised == "headers"
            && let (Some(Value::Object(built_in)), Value::Object(headers)) = (entry.get("headers"), &mut value)
        {
            for (name, template) in built_in {
                if !headers.keys().any(|configured| configured.eq_ignore_ascii_case(name)) {
                    headers.insert(name.clone(), template.clone());
                }
            }
        }
        entry.retain(|existing, _| names::normalise_key(existing) != normalised);
        entry.insert(key, value);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_built_in_provider_is_complete_and_its_keys_are_hidden_from_child_processes() {
        let providers = Providers::built_in();
        for name in providers.names() {
            let (_, provider) = providers.find(name).unwrap();
            assert!(provider.base_url.is_some() || provider.protocol == Some(Protocol::Vertex), "{name}");
            assert!(matches!(provider.tiers.len(), 0 | 3), "{name}");
            for variable in provider.key_variables.iter().chain(&provider.headers_variable) {
                assert!(crate::sys::process::MODEL_KEY_VARIABLES.contains(&variable.as_str()), "{variable}");
            }
        }
    }
}
