//! Looks up each model's price, limits and abilities, and remembers which models a backend does not have.
//!
//! Each fact comes from the first source that has it: `config.json`, models.dev, OpenRouter's price list, and then the
//! built-in `models.toml`. `sync.rs` downloads the middle two, and `saved.rs` has the files that hold them.

mod entry;
mod models_dev;
pub(super) mod names;
mod openrouter;
mod price;
mod saved;
pub mod sync;
mod table;

use std::path::PathBuf;

use self::{
    entry::Entry,
    saved::{SavedModels, SyncedCatalog},
};
pub use self::{
    price::{Price, PriceSource},
    table::ModelTable,
};
use super::{
    Backend,
    effort::{EffortLevel, ThinkingBudget},
    providers::Quirk,
};
use crate::{config::Settings, error::Result, sys::cancel::Cancel};

/// The context window assumed for a model whose own is not known.
const DEFAULT_CONTEXT_TOKENS: u64 = 128_000;
/// What Bedrock charges for a model that is served from one region, relative to the vendor's price.
const REGIONAL_PRICE_FACTOR: f64 = 1.1;

/// Everything that chime knows about one model on one backend. `None` means that no source says.
pub struct ModelInfo {
    pub price: Price,
    pub price_source: PriceSource,
    pub max_output_tokens: Option<u64>,
    pub efforts: Option<Vec<EffortLevel>>,
    pub(super) thinking_budget: Option<ThinkingBudget>,
    pub vision: Option<bool>,
    usable_context_tokens: Option<u64>,
}

impl ModelInfo {
    /// Returns the number of tokens that a conversation should stay within.
    pub fn context_window(&self) -> u64 {
        let sizes = [self.usable_context_tokens, self.price.context_tokens];
        sizes.into_iter().flatten().min().unwrap_or(DEFAULT_CONTEXT_TOKENS)
    }

    pub fn can_reason(&self) -> Option<bool> {
        if self.thinking_budget.is_some() {
            return Some(true);
        }
        let efforts = self.efforts.as_ref()?;
        Some(efforts.iter().any(|level| *level != EffortLevel::None))
    }
}

/// The models of one backend.
pub struct ModelCatalog {
    table: ModelTable,
    synced: SyncedCatalog,
    saved: SavedModels,
    saved_path: PathBuf,
}

/// Each source's entry for one model.
struct Entries<'a> {
    configured: Option<&'a Entry>,
    /// The user's entry for the model that `configured` is like.
    configured_like: Option<&'a Entry>,
    models_dev: Option<&'a Entry>,
    openrouter: Option<Entry>,
    built_in: Option<&'a Entry>,
}

impl Entries<'_> {
    fn by_user(&self) -> impl Iterator<Item = &Entry> {
        [self.configured, self.configured_like].into_iter().flatten()
    }
}

impl ModelCatalog {
    pub fn load(backend: &Backend, settings: &Settings) -> Result<Self> {
        let saved_path = SavedModels::path(settings)?;
        Ok(Self {
            table: ModelTable::load(settings)?,
            synced: SyncedCatalog::read(&backend.name, settings)?,
            saved: SavedModels::read(&saved_path)?,
            saved_path,
        })
    }

    /// Returns what is known about `model` on `backend`.
    pub fn info(&self, backend: &Backend, model: &str) -> ModelInfo {
        let configured = self.table.configured.get(model);
        let model = configured.and_then(|entry| entry.like.as_deref()).unwrap_or(model);
        let entries = Entries {
            configured,
            configured_like: self.table.configured.get(model),
            // Bedrock's spellings of one model differ in price, so only the exact name will do.
            models_dev: self.synced.models.get(model),
            openrouter: self.openrouter_price(backend, model).map(Entry::from_price),
            built_in: names::find(&self.table.built_in, model),
        };

        let (price, price_source) = self.choose_price(&entries, backend, model);
        // OpenRouter lists the context of the largest host, which says nothing about a local server's.
        let openrouter = entries.openrouter.as_ref().filter(|_| price_source != PriceSource::Local);
        let in_order =
            || entries.by_user().chain([entries.models_dev, entries.built_in, openrouter].into_iter().flatten());
        let reasoning = in_order().find(|entry| entry.efforts.is_some() || entry.thinking_budget.is_some());
        // A context size that the user has set is also the size that they want to use.
        let usable_context_tokens = entries
            .by_user()
            .find_map(|entry| entry.usable_context_tokens.or(entry.context_tokens))
            .or_else(|| in_order().find_map(|entry| entry.usable_context_tokens));
        ModelInfo {
            price: Price { context_tokens: in_order().find_map(|entry| entry.context_tokens), ..price },
            price_source,
            max_output_tokens: in_order().find_map(|entry| entry.max_output_tokens),
            efforts: reasoning.and_then(|entry| entry.efforts.clone()),
            thinking_budget: reasoning.and_then(|entry| entry.thinking_budget),
            vision: in_order().find_map(|entry| entry.vision),
            usable_context_tokens,
        }
    }

    fn choose_price(&self, entries: &Entries, backend: &Backend, model: &str) -> (Price, PriceSource) {
        let today = self.table.today;
        if let Some(price) = entries.by_user().find_map(|entry| entry.price_on(today)) {
            return (price, PriceSource::Config);
        }
        // A local Ollama forwards models whose names end in "cloud" to Ollama's own servers.
        if backend.is_free() && !model.ends_with("cloud") {
            return (Price::FREE, PriceSource::Local);
        }

        // A synced price is out of date if a built-in price has taken effect since the sync.
        let built_in = entries.built_in.and_then(|entry| entry.price_on(today));
        let built_in_start = entries.built_in.and_then(|entry| entry.price_start(today));
        let synced_price = |entry: Option<&Entry>, synced_on| {
            let price = entry?.price_on(today).filter(|_| synced_on >= built_in_start)?;
            // A catalogue may also go on listing a price that has ended.
            if entries.built_in.is_some_and(|entry| entry.is_former_price(price, today)) {
                return None;
            }
            Some(built_in.map_or(price, |built_in| price.completed_by(built_in)))
        };
        let openrouter = synced_price(entries.openrouter.as_ref(), self.saved.synced_on());
        let is_listed_by_openrouter = backend.name == "openrouter" && openrouter.is_some();
        if !is_listed_by_openrouter && let Some(price) = synced_price(entries.models_dev, self.synced.synced_on()) {
            return (price, PriceSource::Synced);
        }

        let has_default_tiers = !backend.provider.tiers.is_empty();
        let (price, source) = match (openrouter, built_in) {
            // For an open-weights model, OpenRouter lists its cheapest host, which may undercut this backend.
            (Some(listed), Some(built_in)) if !has_default_tiers && listed.output_usd < built_in.output_usd => {
                (built_in, PriceSource::BuiltIn)
            }
            (Some(listed), _) => (listed, PriceSource::Synced),
            (None, Some(built_in)) => (built_in, PriceSource::BuiltIn),
            (None, None) => return (Price::CAUTIOUS, PriceSource::Cautious),
        };
        let is_regional = backend.has_quirk(Quirk::RegionalSurcharge) && !model.starts_with("global.");
        (if is_regional { price.scaled(REGIONAL_PRICE_FACTOR) } else { price }, source)
    }

    /// Returns OpenRouter's price for `model`, if one was synced and it can apply to `backend`.
    fn openrouter_price(&self, backend: &Backend, model: &str) -> Option<Price> {
        let price = *names::find(&self.saved.prices, model)?;
        // A model that is free on OpenRouter is not free anywhere else, or under any other name.
        let is_exact_listing = backend.name == "openrouter" && self.saved.prices.contains_key(model);
        let applies = price.is_plausible() && (price.output_usd > 0.0 || is_exact_listing);
        applies.then_some(price)
    }

    /// Returns whether `backend` has reported that `model` does not exist.
    pub fn is_gone(&self, backend: &Backend, model: &str) -> bool {
        let keys = [backend.name.clone(), gone_key(backend)];
        keys.iter().filter_map(|key| self.saved.gone.get(key)).any(|models| models.contains(model))
    }

    /// Records that `backend` does not have `models`, so that later calls skip them.
    pub fn remember_gone(&mut self, backend: &Backend, models: &[String], cancel: &Cancel) -> Result<()> {
        self.saved = SavedModels::update(&self.saved_path, cancel, |saved| {
            saved.gone.entry(gone_key(backend)).or_default().extend(models.iter().cloned());
        })?;
        Ok(())
    }
}

/// Returns the key under which a backend's missing models are saved. A model that one of Google's regions lacks may
/// exist in another.
fn gone_key(backend: &Backend) -> String {
    match backend.vertex_region() {
        Some(region) => format!("{}/{region}", backend.name),
        None => backend.name.clone(),
    }
}
