//! Chooses the embedding provider, and works out its server's URL, model and API key.

use clap::ValueEnum;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::{
    config::{INDEX_EMBEDDINGS, INDEX_ENDPOINT, INDEX_KEY_VARIABLE, INDEX_MODEL, Keys, SettingSpec, Settings},
    error::{Code, Error, Result},
    llm::{EmbeddingServer, ModelTable},
    sys::{http, process, words::display_as_json},
};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Provider {
    /// all-MiniLM-L6-v2, in process
    Builtin,
    /// Voyage AI, with VOYAGE_API_KEY
    Voyage,
    /// OpenRouter, with OPENROUTER_API_KEY
    Openrouter,
    /// An OpenAI-compatible server on this machine, by default Ollama
    Local,
    /// Any OpenAI-compatible server: set index.endpoint and index.model
    Custom,
    /// Keywords only
    None,
}
display_as_json!(Provider);

/// The user's choice of embeddings. Each index stores its own, so that two projects can use different servers.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct EmbedderConfig {
    pub provider: Provider,
    /// An override of the provider's default model. The next two fields override its endpoint and key likewise.
    model: Option<String>,
    pub endpoint: Option<String>,
    key_variable: Option<String>,
}

impl EmbedderConfig {
    /// Resolves the configuration. The flag wins over the settings, which win over `last`, the index's stored
    /// configuration. A change of provider discards `last`.
    pub fn new(flag: Option<Provider>, last: Option<Self>, settings: &Settings) -> Result<Self> {
        let requested = match flag {
            Some(provider) => Some(provider),
            None => settings.get(&INDEX_EMBEDDINGS)?.and_then(|name| Provider::from_str(&name, true).ok()),
        };
        let provider = requested.or(last.as_ref().map(|last| last.provider)).unwrap_or(Provider::Builtin);
        let defaults = Self { provider, model: None, endpoint: None, key_variable: None };
        if matches!(provider, Provider::Builtin | Provider::None) {
            return Ok(defaults);
        }
        let last = last.filter(|last| last.provider == provider).unwrap_or(defaults);
        let endpoint = settings.get(&INDEX_ENDPOINT)?.map(String::from).or(last.endpoint.clone());
        // A key that was meant for one server must not be sent to another.
        let last_key_variable = if endpoint == last.endpoint { last.key_variable } else { None };
        Ok(Self {
            provider,
            model: settings.get(&INDEX_MODEL)?.or(last.model),
            key_variable: settings.get(&INDEX_KEY_VARIABLE)?.or(last_key_variable),
            endpoint,
        })
    }

    /// Describes the server to call, with the provider's defaults filled in.
    pub(super) fn server(&self, settings: &Settings) -> Result<EmbeddingServer> {
        let provider = self.provider;
        let (endpoint, model, key_variable) = match provider {
            Provider::Voyage => (Some("https://api.voyageai.com/v1"), Some("voyage-code-4"), Some("VOYAGE_API_KEY")),
            Provider::Openrouter => (
                Some("https://openrouter.ai/api/v1"),
                Some("openai/text-embedding-3-small"),
                Some("OPENROUTER_API_KEY"),
            ),
            Provider::Local => (Some("http://localhost:11434/v1"), Some("nomic-embed-text"), None),
            Provider::Custom | Provider::Builtin | Provider::None => (None, None, None),
        };
        let missing_setting = |setting: &SettingSpec| {
            let message = format!("{provider} embeddings need the setting {}", setting.key);
            Error::new(Code::NoModel, message, format!("run `chime config set {} VALUE`", setting.key))
        };

        let key_variable = self.key_variable.clone().or(key_variable.map(Into::into));
        process::withhold_variables(key_variable.clone());
        let key = match &key_variable {
            Some(name) => Keys::load(settings)?.get(name),
            None => None,
        };

        let is_voyage = provider == Provider::Voyage;
        let is_mongodb_key = is_voyage && key.as_ref().is_some_and(|key| key.starts_with("al-"));
        let default_endpoint = if is_mongodb_key { Some("https://ai.mongodb.com/v1") } else { endpoint };
        let endpoint = self.endpoint.as_deref().or(default_endpoint).and_then(|endpoint| endpoint.parse().ok());
        let url = embeddings_url(endpoint.ok_or_else(|| missing_setting(&INDEX_ENDPOINT.spec()))?);
        let model = self.model.clone().or(model.map(Into::into)).ok_or_else(|| missing_setting(&INDEX_MODEL.spec()))?;
        // Ollama runs its `cloud` models on its own servers.
        let is_remote = provider != Provider::Local || !http::is_loopback(&url) || model.ends_with("cloud");
        let usd_per_million =
            if is_remote { ModelTable::load(settings)?.embedding_usd_per_million(&model) } else { Some(0.0) };
        let provider = provider.to_string();
        Ok(EmbeddingServer { provider, url, model, key_variable, key, is_voyage, is_remote, usd_per_million })
    }
}

/// Returns the URL of the embeddings API. Users may give the host alone, the base with its `/v1`, or the whole URL.
fn embeddings_url(mut endpoint: Url) -> Url {
    let base = endpoint.path().trim_end_matches('/').trim_end_matches("/embeddings");
    let is_host_alone = endpoint.path() == "/";
    endpoint.set_path(&format!("{}/embeddings", if is_host_alone { "/v1" } else { base }));
    endpoint
}
