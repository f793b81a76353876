//! Which provider makes the vectors, and where its server is.

use clap::ValueEnum;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::{
    config::{INDEX_EMBEDDINGS, INDEX_ENDPOINT, INDEX_KEY_VARIABLE, INDEX_MODEL, Keys, SettingSpec, Settings},
    error::{Code, Error, Result},
    llm::{EmbeddingServer, Models},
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

/// What the person chose. An index keeps it, so that two projects can use different servers.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct EmbedderConfig {
    pub provider: Provider,
    /// Without these, the provider's own count.
    model: Option<String>,
    endpoint: Option<String>,
    key_variable: Option<String>,
}

impl EmbedderConfig {
    /// Flag beats setting beats the last choice, which is forgotten with a change of provider.
    pub fn new(flag: Option<Provider>, last: Option<Self>, settings: &Settings) -> Result<Self> {
        let asked = match flag {
            Some(provider) => Some(provider),
            None => settings.get(&INDEX_EMBEDDINGS)?.and_then(|name| Provider::from_str(&name, true).ok()),
        };
        let provider = asked.or(last.as_ref().map(|last| last.provider)).unwrap_or(Provider::Builtin);
        let plain = Self { provider, model: None, endpoint: None, key_variable: None };
        if matches!(provider, Provider::Builtin | Provider::None) {
            return Ok(plain);
        }
        let last = last.filter(|last| last.provider == provider).unwrap_or(plain);
        let endpoint = settings.get(&INDEX_ENDPOINT)?.map(String::from).or(last.endpoint.clone());
        Ok(Self {
            provider,
            model: settings.get(&INDEX_MODEL)?.or(last.model),
            // One server's key is not for the next.
            key_variable: settings
                .get(&INDEX_KEY_VARIABLE)?
                .or(last.key_variable.filter(|_| endpoint == last.endpoint)),
            endpoint,
        })
    }

    pub(super) fn server(&self, settings: &Settings) -> Result<EmbeddingServer> {
        let Self { provider, .. } = *self;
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
        let unset = |setting: &SettingSpec| {
            let message = format!("{provider} embeddings need the setting {}", setting.key);
            Error::new(Code::NoModel, message, format!("run `chime config set {} VALUE`", setting.key))
        };
        let key_variable = self.key_variable.clone().or(key_variable.map(Into::into));
        process::withhold(key_variable.clone());
        let key =
            key_variable.as_ref().map(|name| Keys::load(settings).map(|keys| keys.get(name))).transpose()?.flatten();
        let is_voyage = provider == Provider::Voyage;
        let is_mongodb_key = is_voyage && key.as_ref().is_some_and(|key| key.starts_with("al-"));
        let endpoint =
            self.endpoint.as_deref().or(if is_mongodb_key { Some("https://ai.mongodb.com/v1") } else { endpoint });
        let url = embeddings_url(endpoint.and_then(|it| it.parse().ok()).ok_or_else(|| unset(&INDEX_ENDPOINT.spec()))?);
        let model = self.model.clone().or(model.map(Into::into)).ok_or_else(|| unset(&INDEX_MODEL.spec()))?;
        // Ollama runs its `cloud` models on its own servers.
        let is_remote = provider != Provider::Local || !http::is_loopback(&url) || model.ends_with("cloud");
        let usd_per_million = if is_remote { Models::load(settings)?.embedding_usd(&model) } else { Some(0.0) };
        let provider = provider.to_string();
        Ok(EmbeddingServer { provider, url, model, key_variable, key, is_voyage, is_remote, usd_per_million })
    }
}

/// People give the host alone, the base with its `/v1`, or the whole address.
fn embeddings_url(mut endpoint: Url) -> Url {
    let base = endpoint.path().trim_end_matches('/').trim_end_matches("/embeddings");
    let is_host_alone = endpoint.path() == "/";
    endpoint.set_path(&format!("{}/embeddings", if is_host_alone { "/v1" } else { base }));
    endpoint
}
