//! One source's facts about one model, in the format of `models.toml`, `config.json` and the synced catalogue.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::price::{LongPrice, Price};
use crate::llm::effort::{EffortLevel, ThinkingBudget};

/// What a source says about a model. Whatever it leaves out comes from the next source.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Entry {
    /// The model that this name stands for, as an Azure deployment does. Only `config.json` has this key.
    #[serde(skip_serializing)]
    pub like: Option<String>,
    pub input_usd: Option<f64>,
    pub output_usd: Option<f64>,
    pub cache_read_usd: Option<f64>,
    pub cache_write_usd: Option<f64>,
    pub long: Option<LongPrice>,
    /// Prices that replace the one above, each from its date on.
    #[serde(skip_serializing)]
    pub price_changes: Vec<PriceChange>,
    pub context_tokens: Option<u64>,
    /// A smaller context to keep a conversation within, because a longer prompt costs more.
    pub usable_context_tokens: Option<u64>,
    pub max_output_tokens: Option<u64>,
    /// The levels of effort that the model accepts. An empty list means that it does not reason.
    pub efforts: Option<Vec<EffortLevel>>,
    pub thinking_budget: Option<ThinkingBudget>,
    /// Whether the model accepts images.
    pub vision: Option<bool>,
}

/// A price that holds from the start of a day in UTC.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct PriceChange {
    #[serde(deserialize_with = "parse_date")]
    from: Date,
    input_usd: f64,
    output_usd: f64,
    cache_read_usd: Option<f64>,
    cache_write_usd: Option<f64>,
    long: Option<LongPrice>,
}

fn parse_date<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Date, D::Error> {
    let text = String::deserialize(deserializer)?;
    text.trim().parse().map_err(|_| serde::de::Error::custom(format!("`{text}` is not a date like 2027-01-31")))
}

impl PriceChange {
    fn price(&self) -> Price {
        let Self { input_usd, output_usd, cache_read_usd, cache_write_usd, long, .. } = *self;
        Price { input_usd, output_usd, cache_read_usd, cache_write_usd, context_tokens: None, long_prompt: long }
    }
}

impl Entry {
    pub fn from_price(price: Price) -> Self {
        Self {
            input_usd: Some(price.input_usd),
            output_usd: Some(price.output_usd),
            cache_read_usd: price.cache_read_usd,
            cache_write_usd: price.cache_write_usd,
            long: price.long_prompt,
            context_tokens: price.context_tokens,
            ..Self::default()
        }
    }

    /// Returns the price that holds on `day`, without a context size.
    pub fn price_on(&self, day: Date) -> Option<Price> {
        match self.latest_change(day) {
            Some(change) => Some(change.price()),
            None => self.undated_price(),
        }
    }

    /// Returns the day on which the price that holds on `day` began, if it has one.
    pub fn price_start(&self, day: Date) -> Option<Date> {
        self.latest_change(day).map(|change| change.from)
    }

    /// Returns whether `price` is this entry's first price, and a change has replaced that by `day`.
    pub fn is_former_price(&self, price: Price, day: Date) -> bool {
        let is_first = self.input_usd == Some(price.input_usd) && self.output_usd == Some(price.output_usd);
        is_first && self.latest_change(day).is_some()
    }

    fn latest_change(&self, day: Date) -> Option<&PriceChange> {
        self.price_changes.iter().filter(|change| change.from <= day).max_by_key(|change| change.from)
    }

    fn undated_price(&self) -> Option<Price> {
        Some(Price {
            input_usd: self.input_usd?,
            output_usd: self.output_usd?,
            cache_read_usd: self.cache_read_usd,
            cache_write_usd: self.cache_write_usd,
            context_tokens: None,
            long_prompt: self.long,
        })
    }

    /// Returns what is wrong with the entry, as the end of a sentence that starts with its name.
    pub fn problem(&self) -> Option<&'static str> {
        let figures = [self.input_usd, self.output_usd, self.cache_read_usd, self.cache_write_usd];
        let has_part_of_price = figures.iter().any(Option::is_some) || self.long.is_some();
        if has_part_of_price && self.undated_price().is_none() {
            return Some("has a price without both inputUsd and outputUsd");
        }
        let mut prices = self.undated_price().into_iter().chain(self.price_changes.iter().map(PriceChange::price));
        if !prices.all(|price| price.is_plausible()) {
            return Some("has a price below zero or of a million dollars or more");
        }
        if [self.context_tokens, self.usable_context_tokens, self.max_output_tokens].contains(&Some(0)) {
            return Some("has a limit of 0 tokens");
        }
        None
    }
}
