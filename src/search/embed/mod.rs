//! Turns texts into embedding vectors, with the built-in model or through a server. Start with [`Embedder`].

#[cfg_attr(not(feature = "builtin-embeddings"), path = "disabled.rs")]
mod builtin;
mod config;
mod vector;

use self::builtin::Builtin;
pub use self::{
    config::{EmbedderConfig, Provider},
    vector::Vector,
};
use super::fulltext;
use crate::{
    config::{Cap, Settings},
    error::Result,
    llm::{
        EmbeddingPurpose, EmbeddingServer,
        spend::{Budget, Caps, CostAttribution, SharedBudget, SpendLog, Usd},
    },
    sys::{env, task_control::TaskControl},
};

/// The batch size for a server. With chunks of 2 KB, a request stays under every provider's token limit.
const TEXTS_PER_REQUEST: usize = 48;
const TEXTS_PER_CORE: usize = 48;

#[expect(clippy::large_enum_variant, reason = "there is only ever one")]
enum Engine {
    Builtin(Builtin),
    Server { server: EmbeddingServer, budget: Option<Budget> },
}

/// Embeds texts with the configured provider, and accounts for the cost.
pub struct Embedder<'a> {
    pub config: EmbedderConfig,
    engine: Engine,
    /// The value of `--max-cost`.
    pub cap: Option<Cap>,
    /// The budget of the agent turn that made this tool call, if any.
    pub turn_budget: Option<SharedBudget>,
    /// The project to which the cost is attributed.
    pub project: Option<String>,
    settings: &'a Settings,
}

impl<'a> Embedder<'a> {
    /// Creates an embedder, or returns `None` for keywords only. No model is loaded and no request is sent yet.
    pub fn new(config: EmbedderConfig, settings: &'a Settings) -> Result<Option<Self>> {
        let engine = match config.provider {
            Provider::None => return Ok(None),
            Provider::Builtin => Engine::Builtin(Builtin::new(settings)?),
            _ => Engine::Server { server: config.server(settings)?, budget: None },
        };
        Ok(Some(Self { config, engine, cap: None, turn_budget: None, project: None, settings }))
    }

    /// Returns the model's name as `provider:model`. Vectors are comparable only if they were made under the same name.
    pub fn model(&self) -> String {
        let name = match &self.engine {
            Engine::Builtin(builtin) => builtin.name(),
            Engine::Server { server, .. } => server.model.clone(),
        };
        format!("{}:{name}", self.config.provider)
    }

    fn server(&self) -> Option<&EmbeddingServer> {
        match &self.engine {
            Engine::Builtin(_) => None,
            Engine::Server { server, .. } => Some(server),
        }
    }

    /// Returns the origin to which code would be sent, if the server is remote and so needs consent.
    pub fn remote_origin(&self) -> Option<String> {
        self.server().filter(|server| server.is_remote).map(EmbeddingServer::origin)
    }

    /// Returns the model and remote origin that the user's consent must name, or `None` if no consent is needed.
    pub fn recipient(&self) -> Option<String> {
        self.remote_origin().map(|origin| format!("{} at {origin}", self.model()))
    }

    pub fn is_price_known(&self) -> bool {
        self.server().is_none_or(|server| server.usd_per_million.is_some())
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

    /// Fails if the API key is missing, or the built-in model has not been downloaded.
    pub fn require_ready(&self) -> Result<()> {
        match &self.engine {
            Engine::Builtin(builtin) => builtin.require_files(),
            Engine::Server { server, .. } => server.require_key(),
        }
    }

    /// Returns the number of bytes that [`Self::download`] would fetch.
    pub fn download_bytes(&self) -> u64 {
        match &self.engine {
            Engine::Builtin(builtin) => builtin.download_bytes(),
            Engine::Server { .. } => 0,
        }
    }

    /// Returns whether the model's files must be fetched first, from the network or from a cache.
    pub fn lacks_model_files(&self) -> bool {
        matches!(&self.engine, Engine::Builtin(builtin) if builtin.lacks_model_files())
    }

    pub fn download(&self, control: TaskControl) -> Result<()> {
        match &self.engine {
            Engine::Builtin(builtin) => builtin.download(control),
            Engine::Server { .. } => Ok(()),
        }
    }

    pub fn batch_size(&self) -> usize {
        self.server().map_or(TEXTS_PER_CORE * env::cpu_count(), |_| TEXTS_PER_REQUEST)
    }

    pub fn embed_query(&mut self, text: &str, control: TaskControl) -> Result<Option<Vector>> {
        Ok(self.embed(&[text], EmbeddingPurpose::Query, control)?.pop())
    }

    /// Embeds chunks of code. A `model-refused` error means that the server rejected one of these texts, and may accept
    /// the others.
    pub fn embed_documents(&mut self, texts: &[&str], control: TaskControl) -> Result<Vec<Vector>> {
        self.embed(texts, EmbeddingPurpose::Document, control)
    }

    fn embed(&mut self, texts: &[&str], purpose: EmbeddingPurpose, control: TaskControl) -> Result<Vec<Vector>> {
        let numbers = match &mut self.engine {
            Engine::Builtin(builtin) => {
                // Over half of the words in code are repeats. Without them, the model takes less than half the time and
                // reads a chunk to its end.
                let to_words = match purpose {
                    EmbeddingPurpose::Query => fulltext::words,
                    EmbeddingPurpose::Document => fulltext::distinct_words,
                };
                let words: Vec<String> = texts.iter().map(|text| to_words(text)).collect();
                builtin.embed(&words, control.cancel)
            }
            Engine::Server { server, budget: Some(budget) } => server.embed(texts, purpose, budget, control),
            Engine::Server { server, budget } => {
                let attribution = CostAttribution {
                    session: None,
                    project: self.project.clone(),
                    source: "index",
                    shared_budget: self.turn_budget.clone().map_or_else(SharedBudget::new, Ok)?,
                };
                let new_budget = Budget::new(
                    SpendLog::open(self.settings)?,
                    Caps::from_settings(self.settings)?.with_max_cost(self.cap),
                    attribution,
                );
                server.embed(texts, purpose, budget.insert(new_budget), control)
            }
        };
        Ok(numbers?.iter().map(|numbers| Vector::new(numbers)).collect())
    }
}
