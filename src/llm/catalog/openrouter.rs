//! Reads OpenRouter's public price list.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::Price;

#[derive(Deserialize)]
pub struct Listing {
    data: Vec<ListedModel>,
}

#[derive(Deserialize)]
struct ListedModel {
    id: String,
    context_length: Option<u64>,
    pricing: Option<Pricing>,
}

/// Prices in dollars per token, as text. An entry that only routes to other models has the price -1.
#[derive(Deserialize)]
struct Pricing {
    prompt: Option<String>,
    completion: Option<String>,
    input_cache_read: Option<String>,
}

impl Listing {
    /// Returns the usable prices, by OpenRouter's model names.
    pub fn into_prices(self) -> BTreeMap<String, Price> {
        self.data.into_iter().filter_map(ListedModel::into_price).collect()
    }
}

impl ListedModel {
    /// Returns the model's name and price, or `None` if the price is missing or implausible.
    fn into_price(self) -> Option<(String, Price)> {
        let pricing = self.pricing?;
        let price = Price {
            input_usd: per_million_tokens(pricing.prompt)?,
            output_usd: per_million_tokens(pricing.completion)?,
            cache_read_usd: per_million_tokens(pricing.input_cache_read),
            cache_write_usd: None,
            context_tokens: self.context_length,
            long_prompt: None,
        };
        price.is_plausible().then_some((self.id, price))
    }
}

/// Converts a price per token to a price per million tokens, rounded to six decimals.
fn per_million_tokens(per_token: Option<String>) -> Option<f64> {
    let per_token: f64 = per_token?.parse().ok()?;
    Some((per_token * 1e12).round() / 1e6)
}
