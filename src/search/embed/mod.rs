//! Texts as vectors: from the model that runs in process, or from a server.

#[cfg_attr(not(feature = "builtin-embeddings"), path = "disabled.rs")]
mod builtin;
mod choice;
mod vector;

use self::builtin::Builtin;
pub use self::{
    choice::{EmbedderConfig, Provider},
    vector::Vector,
};
use super::fulltext;
use crate::{
    config::{Cap, Settings},
    error::Result,
    llm::{
        EmbeddingServer, Purpose,
        spend::{Budget, Caps, CostAttribution, SharedBudget, SpendLog, Usd},
    },
    sys::{env, task_control::TaskControl},
};

/// With chunks of 2 KB, this stays under every provider's limit on tokens.
const TEXTS_PER_REQUEST: usize = 48;
const TEXTS_PER_CORE: usize = 48;

#[expect(clippy::large_enum_variant, reason = "there is only ever one")]
enum Engine {
    Builtin(Builtin),
    Server { server: EmbeddingServer, budget: Option<Budget> },
}

pub struct Embedder<'a> {
    pub choice: EmbedderConfig,
    engine: Engine,
    /// The value of `--max-cost`.
    pub cap: Option<Cap>,
    /// That of the turn whose call this is.
    pub purse: Option<SharedBudget>,
    /// What its calls are booked to.
    pub project: Option<String>,
    settings: &'a Settings,
}

impl<'a> Embedder<'a> {
    /// It loads nothing and asks nobody yet.
    pub fn new(choice: EmbedderConfig, settings: &'a Settings) -> Result<Option<Self>> {
        let engine = match choice.provider {
            Provider::None => return Ok(None),
            Provider::Builtin => Engine::Builtin(Builtin::new(settings)?),
            _ => Engine::Server { server: choice.server(settings)?, budget: None },
        };
        Ok(Some(Self { choice, engine, cap: None, purse: None, project: None, settings }))
    }

    /// Vectors compare only with those made under the same name.
    pub fn model(&self) -> String {
        let name = match &self.engine {
            Engine::Builtin(builtin) => builtin.name(),
            Engine::Server { server, .. } => server.model.clone(),
        };
        format!("{}:{name}", self.choice.provider)
    }

    fn server(&self) -> Option<&EmbeddingServer> {
        match &self.engine {
            Engine::Builtin(_) => None,
            Engine::Server { server, .. } => Some(server),
        }
    }

    /// Where code would go, if that takes consent.
    pub fn remote_origin(&self) -> Option<String> {
        self.server().filter(|server| server.is_remote).map(EmbeddingServer::origin)
    }

    /// What a consent is for.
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

    pub fn download(&self, work: TaskControl) -> Result<()> {
        match &self.engine {
            Engine::Builtin(builtin) => builtin.download(work),
            Engine::Server { .. } => Ok(()),
        }
    }

    pub fn batch_size(&self) -> usize {
        self.server().map_or(TEXTS_PER_CORE * env::cores(), |_| TEXTS_PER_REQUEST)
    }

    pub fn query(&mut self, text: &str, work: TaskControl) -> Result<Option<Vector>> {
        self.embed(&[text], Purpose::Query, work).map(|mut vectors| vectors.pop())
    }

    /// `model-refused` means that the server did not take one of these texts, and may take others.
    pub fn documents(&mut self, texts: &[&str], work: TaskControl) -> Result<Vec<Vector>> {
        self.embed(texts, Purpose::Document, work)
    }

    fn embed(&mut self, texts: &[&str], purpose: Purpose, work: TaskControl) -> Result<Vec<Vector>> {
        let numbers = match &mut self.engine {
            Engine::Builtin(builtin) => {
                builtin.embed(&Vec::from_iter(texts.iter().map(|text| fulltext::words(text))), work.cancel)
            }
            Engine::Server { server, budget: Some(budget) } => server.embed(texts, purpose, budget, work),
            Engine::Server { server, budget } => {
                let payer = CostAttribution {
                    session: None,
                    project: self.project.clone(),
                    purse: self.purse.clone().map_or_else(SharedBudget::new, Ok)?,
                };
                let new =
                    Budget::new(SpendLog::open(self.settings)?, Caps::of(self.settings)?.with_run(self.cap), payer);
                server.embed(texts, purpose, budget.insert(new), work)
            }
        };
        Ok(numbers?.iter().map(|numbers| Vector::new(numbers)).collect())
    }
}
