//! The table of providers, with what `config.json` adds to it.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::Tier;
use crate::{
    config::Settings,
    error::{Code, Error, Result},
    sys::{lenient, names},
};

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    Anthropic,
    Gemini,
    Vertex,
    #[default]
    OpenAi,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Quirk {
    /// It refuses `max_tokens`.
    MaxCompletionTokens,
    /// It refuses an assistant message that lacks the field, even an empty one.
    ReasoningContent,
    /// It caches Anthropic's models only when asked to.
    CacheControl,
    /// Its `usage.cost` is what it charged, in dollars.
    ReportsCost,
    /// It drops the start of a prompt that is too long, and says nothing.
    TruncatesSilently,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Provider {
    pub protocol: Protocol,
    /// `{NAME}` stands for a variable.
    pub base_url: Option<String>,
    /// By default `<PROVIDER>_BASE_URL`.
    pub base_url_variable: Option<String>,
    /// The first that is set is used. With none listed, it needs no key.
    pub key_variables: Vec<String>,
    /// For Anthropic's protocol.
    pub api_version: Option<String>,
    pub quirks: Vec<Quirk>,
    pub tiers: BTreeMap<Tier, Vec<String>>,
}

type Table = BTreeMap<String, Map<String, Value>>;

pub struct Providers(Table);

impl Providers {
    pub fn load(settings: &Settings) -> Result<Self> {
        let mut table: Table = toml::from_str(include_str!("providers.toml")).expect("a test reads the table");
        let configured: Table = settings.section("providers")?;
        for (name, changes) in configured {
            // `OpenAI` must change the built-in row, or calls would still go to that row's address.
            let built_in =
                table.keys().find(|known| **known != name && names::key(known) == names::key(&name)).cloned();
            let row = table.entry(built_in.unwrap_or(name)).or_default();
            row.retain(|key, _| changes.keys().all(|changed| names::key(changed) != names::key(key)));
            row.extend(changes);
        }
        Ok(Self(table))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// Its name in the table too. `llama.cpp` and `OpenAI` are found.
    pub fn named(&self, wanted: &str) -> Result<(String, Provider)> {
        let found = self
            .0
            .get_key_value(wanted)
            .or_else(|| self.0.iter().find(|(name, _)| names::key(name) == names::key(wanted)));
        let Some((name, row)) = found else {
            let fallback = format!("choose one of {}", self.names().collect::<Vec<_>>().join(", "));
            return Err(Error::unknown(Code::UnknownBackend, "backend", wanted, self.names(), &fallback));
        };
        let provider = lenient::read_whole(&row.clone().into()).map_err(|why| {
            Error::new(
                Code::BadSetting,
                format!("providers.{name} in config.json is wrong: {why}"),
                "correct that value",
            )
        })?;
        Ok((name.clone(), provider))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_is_whole_and_its_key_is_kept_from_child_processes() {
        let providers = Providers(toml::from_str(include_str!("providers.toml")).unwrap());
        for name in providers.names() {
            let (_, provider) = providers.named(name).unwrap();
            assert!(provider.base_url.is_some() || provider.protocol == Protocol::Vertex, "{name}");
            assert!(matches!(provider.tiers.len(), 0 | 3), "{name}");
            for variable in &provider.key_variables {
                assert!(crate::sys::process::MODEL_KEYS.contains(&variable.as_str()), "{variable}");
            }
        }
    }
}
