//! Texts as vectors: from the model that runs in process, or from a server.

#[cfg_attr(not(feature = "builtin-embeddings"), path = "left_out.rs")]
mod builtin;
mod vector;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::Url;

use self::builtin::Builtin;
pub use self::vector::Vector;
use crate::{
    config::{Cap, INDEX_EMBEDDINGS, INDEX_ENDPOINT, INDEX_KEY_VARIABLE, INDEX_MODEL, Keys, Setting, Settings},
    error::{Code, Error, Result},
    fulltext,
    llm::{EmbeddingServer, Models, Purpose},
    spend::{Book, Budget, Caps, Payer, Usd},
    sys::{env, http, process, words::display_as_json, work::Work},
};

/// For a model whose price is not known: several times the dearest that is.
const CAUTIOUS_USD_PER_MILLION: f64 = 0.5;
/// With chunks of 2 KB, this stays under every provider's limit on tokens.
const TEXTS_PER_REQUEST: usize = 48;
const TEXTS_PER_CORE: usize = 48;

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

impl Provider {
    /// The flag's, or else the setting's.
    pub fn asked_for(flag: Option<Self>, settings: &Settings) -> Result<Option<Self>> {
        let setting = || settings.text(&INDEX_EMBEDDINGS)?.map(|_| settings.choice(&INDEX_EMBEDDINGS)).transpose();
        flag.map_or_else(setting, |flag| Ok(Some(flag)))
    }
}

#[expect(clippy::large_enum_variant, reason = "there is only ever one")]
enum Engine {
    Builtin(Builtin),
    Server { server: EmbeddingServer, budget: Option<Budget> },
}

pub struct Embedder<'a> {
    pub provider: Provider,
    engine: Engine,
    /// Code that it gets leaves this machine, or may.
    is_remote: bool,
    pub is_price_known: bool,
    /// The value of `--max-cost`.
    pub cap: Option<Cap>,
    /// What its calls are booked to.
    pub project: Option<String>,
    settings: &'a Settings,
}

impl<'a> Embedder<'a> {
    /// It loads nothing and asks nobody yet.
    pub fn new(provider: Provider, settings: &'a Settings) -> Result<Option<Self>> {
        let of = |engine, is_remote, is_price_known| {
            Ok(Some(Self { provider, engine, is_remote, is_price_known, cap: None, project: None, settings }))
        };
        let (endpoint, model, key_variable) = match provider {
            Provider::None => return Ok(None),
            Provider::Builtin => return of(Engine::Builtin(Builtin::new(settings)?), false, true),
            Provider::Voyage => (Some("https://api.voyageai.com/v1"), Some("voyage-code-4"), Some("VOYAGE_API_KEY")),
            Provider::Openrouter => (
                Some("https://openrouter.ai/api/v1"),
                Some("openai/text-embedding-3-small"),
                Some("OPENROUTER_API_KEY"),
            ),
            Provider::Local => (Some("http://localhost:11434/v1"), Some("nomic-embed-text"), None),
            Provider::Custom => (None, None, None),
        };
        let unset = |setting: &Setting| {
            let message = format!("{provider} embeddings need the setting {}", setting.key);
            Error::new(Code::NoModel, message, format!("run `chime config set {} VALUE`", setting.key))
        };
        let key_variable = settings.text(&INDEX_KEY_VARIABLE)?.or(key_variable.map(Into::into));
        if key_variable.as_ref().is_some_and(|name| name.contains(|c: char| !c.is_ascii_alphanumeric() && c != '_')) {
            let message = "index.keyVariable is not the name of a variable";
            return Err(Error::new(Code::BadSetting, message, "put the key in a variable, and give its name"));
        }
        process::withhold(key_variable.clone());
        let key =
            key_variable.as_ref().map(|name| Keys::load(settings).map(|keys| keys.get(name))).transpose()?.flatten();
        let is_voyage = provider == Provider::Voyage;
        let is_mongodb_key = is_voyage && key.as_ref().is_some_and(|key| key.starts_with("al-"));
        let endpoint = if is_mongodb_key { Some("https://ai.mongodb.com/v1") } else { endpoint };
        let endpoint = settings.url(&INDEX_ENDPOINT)?.or_else(|| endpoint?.parse().ok());
        let url = embeddings_url(endpoint.ok_or_else(|| unset(&INDEX_ENDPOINT))?);
        let model = settings.text(&INDEX_MODEL)?.or(model.map(Into::into)).ok_or_else(|| unset(&INDEX_MODEL))?;
        // Ollama runs its `cloud` models on its own servers.
        let is_remote = provider != Provider::Local || !http::is_loopback(&url) || model.ends_with("cloud");
        let price = if is_remote { Models::load(settings)?.embedding_usd(&model) } else { Some(0.0) };
        let usd_per_million = price.unwrap_or(CAUTIOUS_USD_PER_MILLION);
        let server = EmbeddingServer {
            provider: provider.to_string(),
            url,
            model,
            key_variable,
            key,
            is_voyage,
            usd_per_million,
        };
        of(Engine::Server { server, budget: None }, is_remote, price.is_some())
    }

    /// Vectors compare only with those made under the same name.
    pub fn model(&self) -> String {
        let name = match &self.engine {
            Engine::Builtin(builtin) => builtin.name(),
            Engine::Server { server, .. } => server.model.clone(),
        };
        format!("{}:{name}", self.provider)
    }

    fn server(&self) -> Option<&EmbeddingServer> {
        match &self.engine {
            Engine::Builtin(_) => None,
            Engine::Server { server, .. } => Some(server),
        }
    }

    /// Where code would go, if that takes consent.
    pub fn remote_origin(&self) -> Option<String> {
        self.server().filter(|_| self.is_remote).map(EmbeddingServer::origin)
    }

    pub fn cost(&self, tokens: u64) -> Usd {
        self.server().map(|server| server.cost(tokens)).unwrap_or_default()
    }

    pub fn spent(&self) -> Usd {
        match &self.engine {
            Engine::Server { budget: Some(budget), .. } => budget.spent(),
            _ => Usd::default(),
        }
    }

    /// Fails for a missing key, or a model that is not on this machine.
    pub fn require_ready(&self) -> Result<()> {
        match &self.engine {
            Engine::Builtin(builtin) => builtin.require_files(),
            Engine::Server { server, .. } => server.require_key(),
        }
    }

    /// What `download` would fetch.
    pub fn download_bytes(&self) -> u64 {
        match &self.engine {
            Engine::Builtin(builtin) => builtin.download_bytes(),
            Engine::Server { .. } => 0,
        }
    }

    pub fn download(&self, work: Work) -> Result<()> {
        match &self.engine {
            Engine::Builtin(builtin) => builtin.download(work),
            Engine::Server { .. } => Ok(()),
        }
    }

    pub fn batch_size(&self) -> usize {
        self.server().map_or(TEXTS_PER_CORE * env::cores(), |_| TEXTS_PER_REQUEST)
    }

    pub fn query(&mut self, text: &str, work: Work) -> Result<Option<Vector>> {
        self.embed(&[text], Purpose::Query, work).map(|mut vectors| vectors.pop())
    }

    pub fn documents(&mut self, texts: &[&str], work: Work) -> Result<Vec<Vector>> {
        self.embed(texts, Purpose::Document, work)
    }

    fn embed(&mut self, texts: &[&str], purpose: Purpose, work: Work) -> Result<Vec<Vector>> {
        let numbers = match &mut self.engine {
            Engine::Builtin(builtin) => {
                builtin.embed(&Vec::from_iter(texts.iter().map(|text| fulltext::words(text))), work.cancel)
            }
            Engine::Server { server, budget: Some(budget) } => server.embed(texts, purpose, budget, work),
            Engine::Server { server, budget } => {
                let payer = Payer { project: self.project.clone(), ..Payer::default() };
                let new = Budget::new(Book::open(self.settings)?, Caps::of(self.settings)?.with_run(self.cap), payer);
                server.embed(texts, purpose, budget.insert(new), work)
            }
        };
        Ok(numbers?.iter().map(|numbers| Vector::new(numbers)).collect())
    }
}

/// People give the host alone, the base with its `/v1`, or the whole address.
fn embeddings_url(mut endpoint: Url) -> Url {
    let base = endpoint.path().trim_end_matches('/').trim_end_matches("/embeddings");
    let is_host_alone = endpoint.path() == "/";
    endpoint.set_path(&format!("{}/embeddings", if is_host_alone { "/v1" } else { base }));
    endpoint
}
