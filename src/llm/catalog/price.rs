//! A model's price, and the formula that turns token usage into a cost.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::llm::{Usage, spend::Usd};

/// The usual cost of writing a token to the cache, relative to an ordinary input token.
const CACHE_WRITE_FACTOR: f64 = 1.25;

/// A model's price in US dollars per million tokens, and the size of its context window.
#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Price {
    pub input_usd: f64,
    pub output_usd: f64,
    /// The price of tokens read from the cache. If it is not known, they cost the same as other input tokens.
    pub cache_read_usd: Option<f64>,
    /// The price of tokens written to the cache. If it is not known, they cost a quarter more than other input tokens.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cache_write_usd: Option<f64>,
    pub context_tokens: Option<u64>,
    /// The price that applies to the whole call when the prompt is long.
    #[serde(rename = "long")]
    pub long_prompt: Option<LongPrice>,
}

/// The price of a call whose prompt has more than `aboveTokens` tokens.
#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct LongPrice {
    pub(super) above_tokens: u64,
    pub(super) input_usd: f64,
    pub(super) output_usd: f64,
}

/// The origin of a model's price.
#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum PriceSource {
    Config,
    Synced,
    BuiltIn,
    /// The model is free, because it runs on a local server that needs no key.
    Local,
    /// The price is not known, so a deliberately high one is charged.
    Cautious,
}

crate::sys::words::display_as_json!(PriceSource);

impl Price {
    /// The deliberately high price charged for a remote model whose real price is not known.
    pub(super) const CAUTIOUS: Self = Self {
        input_usd: 15.0,
        output_usd: 75.0,
        cache_read_usd: None,
        cache_write_usd: None,
        context_tokens: None,
        long_prompt: None,
    };
    pub(super) const FREE: Self = Self { input_usd: 0.0, output_usd: 0.0, ..Self::CAUTIOUS };

    /// Returns the cost of a call with the given usage.
    pub fn cost(&self, usage: Usage) -> Usd {
        let (input_usd, output_usd) = match self.long_prompt {
            Some(long) if usage.prompt_tokens() > long.above_tokens => (long.input_usd, long.output_usd),
            _ => (self.input_usd, self.output_usd),
        };
        // The cache's prices rise with the input price when the prompt is long.
        let relative_to_input = |usd: Option<f64>| usd.filter(|_| self.input_usd > 0.0).map(|usd| usd / self.input_usd);
        let weighted_prompt_tokens = usage.input_tokens as f64
            + usage.cache_read_tokens as f64 * relative_to_input(self.cache_read_usd).unwrap_or(1.0)
            + usage.cache_write_tokens as f64 * relative_to_input(self.cache_write_usd).unwrap_or(CACHE_WRITE_FACTOR);
        Usd::from_dollars((weighted_prompt_tokens * input_usd + usage.output_tokens as f64 * output_usd) / 1e6)
    }

    /// Fills this price's gaps from `other`. A cached token keeps its share of the input price.
    pub(super) fn completed_by(self, other: Self) -> Self {
        let in_proportion = other.scaled(self.input_usd / other.input_usd);
        Self {
            cache_read_usd: self.cache_read_usd.or(in_proportion.cache_read_usd),
            long_prompt: self.long_prompt.or(other.long_prompt),
            ..self
        }
    }

    /// Returns this price with every figure multiplied by `factor`, and rounded to six decimals.
    pub(super) fn scaled(self, factor: f64) -> Self {
        let scale = |usd: f64| (usd * factor * 1e6).round() / 1e6;
        let scale_long = |long: LongPrice| LongPrice {
            input_usd: scale(long.input_usd),
            output_usd: scale(long.output_usd),
            ..long
        };
        Self {
            input_usd: scale(self.input_usd),
            output_usd: scale(self.output_usd),
            cache_read_usd: self.cache_read_usd.map(scale),
            cache_write_usd: self.cache_write_usd.map(scale),
            context_tokens: self.context_tokens,
            long_prompt: self.long_prompt.map(scale_long),
        }
    }

    /// Returns whether every figure is at least zero and under a million dollars.
    pub(super) fn is_plausible(&self) -> bool {
        let mut figures = vec![self.input_usd, self.output_usd];
        figures.extend(self.cache_read_usd);
        figures.extend(self.cache_write_usd);
        if let Some(long) = self.long_prompt {
            figures.extend([long.input_usd, long.output_usd]);
        }
        figures.iter().all(|usd| (0.0..1e6).contains(usd))
    }
}
