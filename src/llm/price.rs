//! A model's price, and the formula that turns token usage into a cost.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Usage, spend::Usd};

/// The context window assumed for a model whose own is not known.
const DEFAULT_CONTEXT_TOKENS: u64 = 128_000;
/// The cost of writing a token to the cache, relative to an ordinary input token.
const CACHE_WRITE_FACTOR: f64 = 1.25;

/// A model's price in US dollars per million tokens, and the size of its context window.
#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Price {
    pub input_usd: f64,
    pub output_usd: f64,
    /// The price of tokens read from the cache. If it is not known, they cost the same as other input tokens.
    pub cache_read_usd: Option<f64>,
    pub context_tokens: Option<u64>,
    /// The price that applies to the whole call when the prompt is long.
    #[serde(rename = "long")]
    pub long_prompt: Option<LongPrice>,
}

/// The price of a call whose prompt has more than `aboveTokens` tokens.
#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct LongPrice {
    above_tokens: u64,
    input_usd: f64,
    output_usd: f64,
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
    pub(super) const CAUTIOUS: Self =
        Self { input_usd: 15.0, output_usd: 75.0, cache_read_usd: None, context_tokens: None, long_prompt: None };
    pub(super) const FREE: Self = Self { input_usd: 0.0, output_usd: 0.0, ..Self::CAUTIOUS };

    /// Returns the cost of a call with the given usage.
    pub fn cost(&self, usage: Usage) -> Usd {
        let (input_usd, output_usd) = match self.long_prompt {
            Some(long) if usage.prompt_tokens() > long.above_tokens => (long.input_usd, long.output_usd),
            _ => (self.input_usd, self.output_usd),
        };
        let cache_read_factor = match self.cache_read_usd {
            Some(cache_read_usd) if self.input_usd > 0.0 => cache_read_usd / self.input_usd,
            _ => 1.0,
        };
        let weighted_prompt_tokens = usage.input_tokens as f64
            + usage.cache_read_tokens as f64 * cache_read_factor
            + usage.cache_write_tokens as f64 * CACHE_WRITE_FACTOR;
        Usd::from_dollars((weighted_prompt_tokens * input_usd + usage.output_tokens as f64 * output_usd) / 1e6)
    }

    /// Returns the size of the model's context window in tokens, or a typical size if it is not known.
    pub fn context_window(&self) -> u64 {
        self.context_tokens.unwrap_or(DEFAULT_CONTEXT_TOKENS)
    }

    /// Returns whether every figure is at least zero and under a million dollars.
    pub(super) fn is_plausible(&self) -> bool {
        let mut figures = vec![self.input_usd, self.output_usd];
        figures.extend(self.cache_read_usd);
        if let Some(long) = self.long_prompt {
            figures.extend([long.input_usd, long.output_usd]);
        }
        figures.iter().all(|usd| (0.0..1e6).contains(usd))
    }
}
