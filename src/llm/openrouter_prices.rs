//! Downloads OpenRouter's public price list, for `chime tiers --sync`.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{Backend, Price};
use crate::{
    error::{Code, Error, Result},
    sys::{http, task_control::TaskControl},
};

#[derive(Deserialize)]
struct Catalogue {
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

/// Returns the prices by OpenRouter's model names. Fails if the list has no usable price.
pub fn fetch(openrouter: &Backend, control: TaskControl) -> Result<BTreeMap<String, Price>> {
    let url = format!("{}/models", openrouter.base_url(None)?.as_str().trim_end_matches('/'));
    let mut response = http::send(&url, Vec::new(), None, control).map_err(|failure| fetch_error(&failure.detail))?;
    let body = response.read_body(control).map_err(|failure| fetch_error(&failure.detail))?;
    let catalogue: Catalogue = serde_json::from_slice(&body).map_err(|cause| {
        fetch_error(&format!("the HTTP {} response has no list of models", response.status)).with_source(cause)
    })?;

    let prices: BTreeMap<String, Price> = catalogue.data.into_iter().filter_map(ListedModel::into_price).collect();
    if prices.is_empty() {
        return Err(fetch_error("the list is empty"));
    }
    Ok(prices)
}

fn fetch_error(reason: &str) -> Error {
    let message = format!("cannot get OpenRouter's prices: {reason}");
    Error::new(Code::ProviderFailed, message, "try again later; the old prices stay")
}

impl ListedModel {
    /// Returns the model's name and price, or `None` if the price is missing or implausible.
    fn into_price(self) -> Option<(String, Price)> {
        let pricing = self.pricing?;
        let price = Price {
            input_usd: per_million_tokens(pricing.prompt)?,
            output_usd: per_million_tokens(pricing.completion)?,
            cache_read_usd: per_million_tokens(pricing.input_cache_read),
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
