//! Looks up each model's price and context size, and remembers which models a backend does not have.
//!
//! Prices come from `config.json`, then from the last `chime tiers --sync`, then from the built-in `models.toml`.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
};

use serde::{Deserialize, Serialize};

use super::{Backend, Price, PriceSource, openrouter_prices};
use crate::{
    config::Settings,
    error::{Code, Error, Result},
    sys::{cancel::Cancel, jsonc, store::LockedFile, task_control::TaskControl},
};

/// The contents of `~/.chime/models.json`, which holds what chime has learnt about models since it was built.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct ModelOverrides {
    /// The models that each backend has reported as not existing.
    gone: BTreeMap<String, BTreeSet<String>>,
    /// Synced prices, keyed by OpenRouter's model names.
    prices: BTreeMap<String, Price>,
    /// Fields that this version does not know, which are preserved when the file is rewritten.
    #[serde(flatten)]
    unknown: serde_json::Map<String, serde_json::Value>,
}

/// The prices and availability of all known models.
pub struct ModelCatalog {
    configured: BTreeMap<String, Price>,
    built_in: BTreeMap<String, Price>,
    overrides: ModelOverrides,
    overrides_path: PathBuf,
}

impl ModelCatalog {
    pub fn load(settings: &Settings) -> Result<Self> {
        let configured: BTreeMap<String, Price> = settings.section("models")?;
        let overrides_path = settings.data_path("models.json")?;
        if let Some((name, _)) = configured.iter().find(|(_, price)| !price.is_plausible()) {
            return Err(Error::new(
                Code::BadSetting,
                format!("models.{name} in config.json has a price below zero or past belief"),
                "correct it",
            ));
        }

        let built_in = toml::from_str(include_str!("models.toml")).expect("a test reads the table");
        let overrides = jsonc::read(&overrides_path)?.unwrap_or_default();
        Ok(Self { configured, built_in, overrides, overrides_path })
    }

    /// Returns the price of `model` on `backend`, and where that price came from.
    pub fn price(&self, backend: &Backend, model: &str) -> (Price, PriceSource) {
        if let Some(price) = self.configured.get(model) {
            return (*price, PriceSource::Config);
        }
        // A local Ollama forwards models whose names end in "cloud" to Ollama's own servers.
        if backend.is_free() && !model.ends_with("cloud") {
            return (Price::FREE, PriceSource::Local);
        }

        let built_in = find_price(&self.built_in, model);
        let has_default_tiers = !backend.provider.tiers.is_empty();
        match (self.synced_price(backend, model), built_in) {
            // For an open-weights model, OpenRouter lists its cheapest host, which may undercut this backend.
            (Some(synced), Some(built_in)) if !has_default_tiers && synced.output_usd < built_in.output_usd => {
                (built_in, PriceSource::BuiltIn)
            }
            (Some(synced), _) => {
                (Price { long_prompt: built_in.and_then(|price| price.long_prompt), ..synced }, PriceSource::Synced)
            }
            (None, Some(built_in)) => (built_in, PriceSource::BuiltIn),
            (None, None) => (Price::CAUTIOUS, PriceSource::Cautious),
        }
    }

    /// Returns OpenRouter's price for `model`, if one was synced and it can apply to `backend`.
    fn synced_price(&self, backend: &Backend, model: &str) -> Option<Price> {
        let price = find_price(&self.overrides.prices, model)?;
        // A model that is free on OpenRouter is not free anywhere else, or under any other name.
        let is_exact_listing = backend.name == "openrouter" && self.overrides.prices.contains_key(model);
        let applies = price.is_plausible() && (price.output_usd > 0.0 || is_exact_listing);
        applies.then_some(price)
    }

    /// Returns an embedding model's price in dollars per million tokens, if it is known.
    pub fn embedding_usd_per_million(&self, model: &str) -> Option<f64> {
        let price = self.configured.get(model).or_else(|| self.built_in.get(without_vendor(model)))?;
        Some(price.input_usd)
    }

    /// Returns whether `backend` has reported that `model` does not exist.
    pub fn is_gone(&self, backend: &str, model: &str) -> bool {
        self.overrides.gone.get(backend).is_some_and(|models| models.contains(model))
    }

    /// Records that `backend` does not have `models`, so that later calls skip them.
    pub fn remember_gone(&mut self, backend: &str, models: &[String], cancel: &Cancel) -> Result<()> {
        self.update_overrides(cancel, |overrides| {
            overrides.gone.entry(backend.to_owned()).or_default().extend(models.iter().cloned());
        })
    }

    /// Downloads and saves OpenRouter's prices, and returns how many there are. Syncing also clears the record of
    /// missing models, so that they are tried again.
    pub fn sync(&mut self, openrouter: &Backend, control: TaskControl) -> Result<usize> {
        let prices = openrouter_prices::fetch(openrouter, control)?;
        let count = prices.len();
        self.update_overrides(control.cancel, |overrides| {
            overrides.prices = prices;
            overrides.gone.clear();
        })?;
        Ok(count)
    }

    /// Changes `models.json` under its lock. The file is read again first, because another process may have changed it.
    fn update_overrides(&mut self, cancel: &Cancel, change: impl FnOnce(&mut ModelOverrides)) -> Result<()> {
        let locked = LockedFile::acquire(&self.overrides_path, cancel)?;
        self.overrides = jsonc::read(&self.overrides_path)?.unwrap_or_default();
        change(&mut self.overrides);
        locked.write(&serde_json::to_vec(&self.overrides).expect("all keys are text"))
    }
}

/// Finds a price by the model's exact name, or else by its normalised name.
fn find_price(prices: &BTreeMap<String, Price>, model: &str) -> Option<Price> {
    if let Some(price) = prices.get(model) {
        return Some(*price);
    }
    let wanted = normalised_name(model);
    prices.iter().find(|(name, _)| normalised_name(name) == wanted).map(|(_, price)| *price)
}

/// Drops the vendor and the date from a model's name, and turns dots into hyphens. For example,
/// `anthropic/claude-haiku-4.5` and `claude-haiku-4-5-20251001` both become `claude-haiku-4-5`.
fn normalised_name(model: &str) -> String {
    let name = without_vendor(model).replace('.', "-");
    let is_date = |text: &str| text.len() == 8 && text.bytes().all(|byte| byte.is_ascii_digit());
    match name.rsplit_once('-') {
        Some((undated, suffix)) if is_date(suffix) => undated.to_owned(),
        _ => name,
    }
}

fn without_vendor(model: &str) -> &str {
    model.rsplit('/').next().unwrap_or(model)
}
