//! Chooses the backend, the provider through which chime calls a model, and finds its key.

use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::Serialize;

use super::{
    Providers,
    gcloud::{self, CachedToken},
    providers::{Protocol, Provider, Quirk},
};
use crate::{
    config::{BACKEND, Keys, Origin, Settings},
    error::{Code, Error, Result},
};

/// The backends that are chosen just because their key is set, in order of preference.
const AUTO_DETECTED: [&str; 4] = ["anthropic", "gemini", "openai", "openrouter"];
/// Each model vendor's name prefix, with the backends that the vendor runs.
const VENDORS: [(&str, &[&str]); 3] =
    [("claude-", &["anthropic"]), ("gemini-", &["gemini", "vertex"]), ("gpt-", &["openai"])];

/// Returns a name for the maker of a model, which is the same through whichever backend the model is reached.
pub fn vendor_of(backend: &str, model: &str) -> String {
    let name = super::normalise_model_name(model);
    let by_model = VENDORS.iter().find(|(prefix, _)| name.starts_with(prefix));
    let known = by_model.or_else(|| VENDORS.iter().find(|(_, backends)| backends.contains(&backend)));
    let family = name.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
    known.map_or(family, |(prefix, _)| prefix).to_owned()
}

/// The way in which a backend was chosen.
#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "Chosen")]
pub enum BackendSource {
    Flag,
    Env,
    Login,
    Key,
}

/// A chosen provider, together with the user's credentials.
pub struct Backend {
    pub name: String,
    pub source: BackendSource,
    /// The variable of a key that would have chosen another backend, had there been no saved login.
    pub ignored_key_variable: Option<String>,
    pub(super) provider: Provider,
    pub(super) keys: Keys,
    /// The Google Cloud location. Only Vertex has one.
    pub(super) location: Option<String>,
    /// The access token from gcloud. Only Vertex uses one.
    pub(super) token: Mutex<Option<CachedToken>>,
}

/// An API key and the variable that holds it.
pub(super) struct ApiKey {
    pub variable: String,
    pub value: String,
}

impl Backend {
    /// Chooses the backend from `flag`, or else `CHIME_BACKEND`, the saved login, or the first key that is set.
    pub fn choose(flag: Option<&str>, settings: &Settings) -> Result<Self> {
        let providers = Providers::load(settings)?;
        let keys = Keys::load(settings)?;
        let detected = AUTO_DETECTED.into_iter().find_map(|name| {
            let (_, provider) = providers.find(name).ok()?;
            Some((name, find_key(&provider, &keys)?.variable))
        });
        let (setting, origin) = settings.lookup(&BACKEND.spec())?;

        let (wanted, source) = if let Some(name) = flag {
            (name.to_owned(), BackendSource::Flag)
        } else if let Some(name) = setting {
            (name, if matches!(origin, Origin::Env) { BackendSource::Env } else { BackendSource::Login })
        } else if let Some((name, _)) = &detected {
            ((*name).to_owned(), BackendSource::Key)
        } else {
            let hint = "sign in with Google by `chime login`; or set ANTHROPIC_API_KEY, GEMINI_API_KEY, OPENAI_API_KEY or \
                        OPENROUTER_API_KEY, here or in ~/.chime/env; or name another, as in `--backend ollama --model NAME`";
            return Err(Error::new(Code::NoBackend, "no model is set up", hint));
        };

        let (name, provider) = providers.find(wanted.trim())?;
        let ignored_key = match detected {
            Some((other, variable)) if source == BackendSource::Login && other != name => Some(variable),
            _ => None,
        };
        let is_vertex = provider.protocol == Some(Protocol::Vertex);
        let location = is_vertex.then(|| gcloud::configured_location(settings)).transpose()?;
        Ok(Self { name, source, ignored_key_variable: ignored_key, provider, keys, location, token: Mutex::default() })
    }

    /// Parses `BACKEND`, `BACKEND:MODEL` or `MODEL` into a backend name and an optional model.
    ///
    /// A bare model stays on the current backend, with one exception. If the current backend belongs to one vendor and
    /// the model to another, the model goes to its own vendor, provided that vendor's key is set.
    pub fn parse_backend_and_model(
        text: &str,
        current: Option<&str>,
        settings: &Settings,
    ) -> Result<(String, Option<String>)> {
        let providers = Providers::load(settings)?;
        let text = text.trim();
        let (prefix, model) = text.split_once(':').unwrap_or((text, ""));
        if let Ok((backend, _)) = providers.find(prefix) {
            return Ok((backend, (!model.is_empty()).then(|| model.to_owned())));
        }

        let model = text.to_owned();
        let current = Self::choose(current, settings)?.name;
        let current_is_vendor = VENDORS.iter().any(|(_, backends)| backends.contains(&current.as_str()));
        if let Some((_, vendor_backends)) = VENDORS.iter().find(|(model_prefix, _)| model.starts_with(model_prefix))
            && current_is_vendor
            && !vendor_backends.contains(&current.as_str())
        {
            let vendor = Self::choose(Some(vendor_backends[0]), settings)?;
            if vendor.missing_key_variable().is_none() {
                return Ok((vendor.name, Some(model)));
            }
        }
        Ok((current, Some(model)))
    }

    /// Returns the names of the backends that are ready to use. Such a backend has default models, and has its key or
    /// needs none. It is either one that a key alone selects, or one that the user has listed in `config.json`.
    pub fn ready_names(settings: &Settings) -> Result<Vec<String>> {
        let providers = Providers::load(settings)?;
        let keys = Keys::load(settings)?;
        let user_providers: serde_json::Map<String, serde_json::Value> = settings.section("providers")?;

        let others =
            providers.names().filter(|name| !AUTO_DETECTED.contains(name) && user_providers.contains_key(*name));
        let mut ready = Vec::new();
        for name in AUTO_DETECTED.into_iter().chain(others) {
            let Ok((name, provider)) = providers.find(name) else { continue };
            let needs_no_key = provider.key_variables.is_empty() && user_providers.contains_key(&name);
            if !provider.tiers.is_empty() && (needs_no_key || find_key(&provider, &keys).is_some()) {
                ready.push(name);
            }
        }
        Ok(ready)
    }

    /// Chooses the backend, but falls back to Anthropic if none is set up. This suits commands that call no model and
    /// only show what would be used.
    pub fn choose_or_default(flag: Option<&str>, settings: &Settings) -> Result<Self> {
        match Self::choose(flag, settings) {
            Err(error) if error.code == Code::NoBackend => Self::choose(Some(AUTO_DETECTED[0]), settings),
            result => result,
        }
    }

    /// Returns whether the backend signs in through gcloud instead of using a key.
    pub fn uses_gcloud(&self) -> bool {
        self.provider.protocol == Some(Protocol::Vertex)
    }

    /// Returns Vertex's location, unless that is `global`.
    pub(super) fn vertex_region(&self) -> Option<&str> {
        self.location.as_deref().filter(|location| *location != "global")
    }

    pub(super) fn api_key(&self) -> Option<ApiKey> {
        find_key(&self.provider, &self.keys)
    }

    /// Returns the variable that holds the backend's key, if one does.
    pub fn key_variable(&self) -> Option<String> {
        self.api_key().map(|key| key.variable)
    }

    /// Returns the variable that the user should set, if the backend needs a key and has none. A variable named after
    /// the backend is preferred.
    pub fn missing_key_variable(&self) -> Option<&str> {
        if self.api_key().is_some() {
            return None;
        }
        let variables = &self.provider.key_variables;
        let named_after_backend = variables.iter().find(|variable| variable.to_lowercase().starts_with(&self.name));
        named_after_backend.or(variables.first()).map(String::as_str)
    }

    pub(super) fn has_quirk(&self, quirk: Quirk) -> bool {
        self.provider.quirks.contains(&quirk)
    }

    /// Returns the hint to show when the provider rejects the credential.
    pub(super) fn credential_hint(&self) -> String {
        match self.api_key() {
            Some(ApiKey { variable, .. }) => {
                format!("check {variable}, here or in ~/.chime/env, and its account's credit and rights")
            }
            None if self.uses_gcloud() => {
                "run `chime login`, and check that the project has Vertex AI enabled".to_owned()
            }
            None => format!("name a key under providers.{}.keyVariables in config.json", self.name),
        }
    }
}

/// Returns the key from the first of the provider's key variables that is set.
fn find_key(provider: &Provider, keys: &Keys) -> Option<ApiKey> {
    provider.key_variables.iter().find_map(|variable| {
        let value = keys.get(variable)?;
        Some(ApiKey { variable: variable.clone(), value })
    })
}
