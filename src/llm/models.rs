//! What each model costs and how much it can read, and what chime has learnt of that since it was built.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Backend, Usage, spend::Usd};
use crate::{
    config::Settings,
    error::{Code, Error, Result},
    sys::{cancel::Cancel, http, jsonc, store::Locked, task_control::TaskControl},
};

const CAUTIOUS: Price =
    Price { input_usd: 15.0, output_usd: 75.0, cache_read_usd: None, context_tokens: None, long: None };
const USUAL_CONTEXT_TOKENS: u64 = 128_000;
const CACHE_WRITE_FACTOR: f64 = 1.25;

/// US dollars for a million tokens.
#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Price {
    pub input_usd: f64,
    pub output_usd: f64,
    /// Where it is not known, a cached token is charged as any other.
    pub cache_read_usd: Option<f64>,
    pub context_tokens: Option<u64>,
    /// The price of a whole call whose prompt is long.
    pub long: Option<LongPrice>,
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct LongPrice {
    above_tokens: u64,
    input_usd: f64,
    output_usd: f64,
}

#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum PriceSource {
    Config,
    Synced,
    BuiltIn,
    /// A server on this machine that takes no key.
    Local,
    /// The price is not known.
    Cautious,
}

crate::sys::words::display_as_json!(PriceSource);

impl Price {
    pub fn of(&self, usage: Usage) -> Usd {
        let long = self.long.filter(|long| usage.prompt_tokens() > long.above_tokens);
        let (input, output) = long.map_or((self.input_usd, self.output_usd), |long| (long.input_usd, long.output_usd));
        let cache_share =
            self.cache_read_usd.filter(|_| self.input_usd > 0.0).map_or(1.0, |read| read / self.input_usd);
        let prompt = usage.input_tokens as f64
            + usage.cache_read_tokens as f64 * cache_share
            + usage.cache_write_tokens as f64 * CACHE_WRITE_FACTOR;
        Usd::from_dollars((prompt * input + usage.output_tokens as f64 * output) / 1e6)
    }

    pub fn context(&self) -> u64 {
        self.context_tokens.unwrap_or(USUAL_CONTEXT_TOKENS)
    }

    fn is_sane(&self) -> bool {
        let long = self.long.iter().flat_map(|long| [long.input_usd, long.output_usd]);
        [self.input_usd, self.output_usd]
            .into_iter()
            .chain(self.cache_read_usd)
            .chain(long)
            .all(|usd| (0.0..1e6).contains(&usd))
    }
}

/// `~/.chime/models.json`.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct ModelOverrides {
    /// For each backend, the models that it has said do not exist.
    gone: BTreeMap<String, BTreeSet<String>>,
    /// By OpenRouter's names.
    prices: BTreeMap<String, Price>,
    #[serde(flatten)]
    unknown: serde_json::Map<String, serde_json::Value>,
}

pub struct Models {
    configured: BTreeMap<String, Price>,
    built_in: BTreeMap<String, Price>,
    learnt: ModelOverrides,
    path: PathBuf,
}

impl Models {
    pub fn load(settings: &Settings) -> Result<Self> {
        let (configured, path): (BTreeMap<String, Price>, _) =
            (settings.section("models")?, settings.data_path("models.json")?);
        if let Some((name, _)) = configured.iter().find(|(_, price)| !price.is_sane()) {
            return Err(Error::new(
                Code::BadSetting,
                format!("models.{name} in config.json has a price below zero or past belief"),
                "correct it",
            ));
        }
        let built_in = toml::from_str(include_str!("models.toml")).expect("a test reads the table");
        Ok(Self { configured, built_in, learnt: jsonc::read(&path)?.unwrap_or_default(), path })
    }

    pub fn price(&self, backend: &Backend, model: &str) -> (Price, PriceSource) {
        let find = |table: &BTreeMap<String, Price>| {
            let wanted = family(model);
            table
                .get(model)
                .or_else(|| table.iter().find(|(name, _)| family(name) == wanted).map(|(_, price)| price))
                .copied()
        };
        let built_in = find(&self.built_in);
        if let Some(price) = self.configured.get(model) {
            return (*price, PriceSource::Config);
        }
        // Ollama runs these on its own servers.
        if backend.is_free() && !model.ends_with("cloud") {
            return (Price { input_usd: 0.0, output_usd: 0.0, ..CAUTIOUS }, PriceSource::Local);
        }
        // What OpenRouter gives away is not free anywhere else.
        let applies = |price: &Price| {
            price.is_sane()
                && (price.output_usd > 0.0 || self.learnt.prices.contains_key(model) && backend.name == "openrouter")
        };
        match (find(&self.learnt.prices).filter(applies), built_in) {
            // For open weights, OpenRouter lists its cheapest host.
            (Some(synced), Some(own)) if backend.provider.tiers.is_empty() && synced.output_usd < own.output_usd => {
                (own, PriceSource::BuiltIn)
            }
            (Some(synced), _) => (Price { long: built_in.and_then(|price| price.long), ..synced }, PriceSource::Synced),
            (None, Some(price)) => (price, PriceSource::BuiltIn),
            (None, None) => (CAUTIOUS, PriceSource::Cautious),
        }
    }

    /// For a million tokens, if it is known.
    pub fn embedding_usd(&self, model: &str) -> Option<f64> {
        let name = model.rsplit('/').next().unwrap_or(model);
        self.configured.get(model).or_else(|| self.built_in.get(name)).map(|price| price.input_usd)
    }

    pub fn is_gone(&self, backend: &str, model: &str) -> bool {
        self.learnt.gone.get(backend).is_some_and(|models| models.contains(model))
    }

    pub fn remember_gone(&mut self, backend: &str, models: &[String], cancel: &Cancel) -> Result<()> {
        self.learn(cancel, |learnt| learnt.gone.entry(backend.to_owned()).or_default().extend(models.iter().cloned()))
    }

    /// Takes OpenRouter's prices, and gives their number. Models that were gone get another chance.
    pub fn sync(&mut self, openrouter: &Backend, work: TaskControl) -> Result<usize> {
        let url = format!("{}/models", openrouter.base_url(None)?.as_str().trim_end_matches('/'));
        let failed = |why: String| {
            Error::new(
                Code::ProviderFailed,
                format!("cannot get OpenRouter's prices: {why}"),
                "try again later; the old prices stay",
            )
        };
        let mut response = http::send(&url, Vec::new(), None, work).map_err(|failure| failed(failure.detail))?;
        let body = response.whole_body(work).map_err(|failure| failed(failure.detail))?;
        let catalogue: Catalogue =
            serde_json::from_slice(&body).map_err(|_| failed(format!("HTTP {} brought no list", response.status)))?;
        let prices: BTreeMap<String, Price> = catalogue.data.into_iter().filter_map(Listed::priced).collect();
        match prices.len() {
            0 => Err(failed("the list is empty".to_owned())),
            count => self
                .learn(work.cancel, |learnt| (learnt.prices, learnt.gone) = (prices, BTreeMap::new()))
                .map(|()| count),
        }
    }

    fn learn(&mut self, cancel: &Cancel, change: impl FnOnce(&mut ModelOverrides)) -> Result<()> {
        let locked = Locked::acquire(&self.path, cancel)?;
        self.learnt = jsonc::read(&self.path)?.unwrap_or_default();
        change(&mut self.learnt);
        locked.write(&serde_json::to_vec(&self.learnt).expect("all keys are text"))
    }
}

/// One name for `anthropic/claude-haiku-4.5` and `claude-haiku-4-5-20251001`.
fn family(model: &str) -> String {
    let name = model.rsplit('/').next().unwrap_or(model).replace('.', "-");
    let undated =
        name.rsplit_once('-').filter(|(_, date)| date.len() == 8 && date.bytes().all(|byte| byte.is_ascii_digit()));
    undated.map_or(name.as_str(), |(name, _)| name).to_owned()
}

#[derive(Deserialize)]
struct Catalogue {
    data: Vec<Listed>,
}

#[derive(Deserialize)]
struct Listed {
    id: String,
    context_length: Option<u64>,
    pricing: Option<Pricing>,
}

/// Dollars for one token, as text. A router's price is -1.
#[derive(Deserialize)]
struct Pricing {
    prompt: Option<String>,
    completion: Option<String>,
    input_cache_read: Option<String>,
}

impl Listed {
    fn priced(self) -> Option<(String, Price)> {
        let per_million = |text: Option<String>| Some((text?.parse::<f64>().ok()? * 1e12).round() / 1e6);
        let pricing = self.pricing?;
        let price = Price {
            input_usd: per_million(pricing.prompt)?,
            output_usd: per_million(pricing.completion)?,
            cache_read_usd: per_million(pricing.input_cache_read),
            context_tokens: self.context_length,
            long: None,
        };
        price.is_sane().then_some((self.id, price))
    }
}
