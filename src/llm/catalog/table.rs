//! Loads the two sources that hold for every backend: the `models` section of `config.json`, and `models.toml`.

use std::collections::BTreeMap;

use jiff::civil::Date;

use super::{entry::Entry, names};
use crate::{
    config::Settings,
    error::{Code, Error, Result},
    sys::clock::Time,
};

/// The user's and the built-in entries, by model name.
pub struct ModelTable {
    pub(super) configured: BTreeMap<String, Entry>,
    pub(super) built_in: BTreeMap<String, Entry>,
    /// Today's date in UTC, which chooses among dated prices.
    pub(super) today: Date,
}

impl ModelTable {
    pub fn load(settings: &Settings) -> Result<Self> {
        let configured: BTreeMap<String, Entry> = settings.section("models")?;
        for (name, entry) in &configured {
            if let Some(problem) = entry.problem() {
                let message = format!("models.{name} in config.json {problem}");
                return Err(Error::new(Code::BadSetting, message, "correct it"));
            }
        }
        Ok(Self { configured, built_in: built_in_entries(), today: Time::now()?.utc_date() })
    }

    /// Returns an embedding model's price in dollars per million tokens, if it is known.
    pub fn embedding_usd_per_million(&self, model: &str) -> Option<f64> {
        let entries = [self.configured.get(model), self.built_in.get(names::without_vendor(model))];
        let price = entries.into_iter().flatten().find_map(|entry| entry.price_on(self.today))?;
        Some(price.input_usd)
    }
}

fn built_in_entries() -> BTreeMap<String, Entry> {
    toml::from_str(include_str!("models.toml")).expect("a test reads the table")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::llm::Providers;

    #[test]
    fn every_model_of_a_default_tier_has_a_price_and_limits() {
        let entries = built_in_entries();
        let providers = Providers::built_in();
        let mut models = Vec::new();
        for name in providers.names() {
            let (_, provider) = providers.find(name).unwrap();
            models.extend(provider.tiers.into_values().chain(provider.chat_completions_tiers.into_values()).flatten());
        }

        assert!(models.len() > 20);
        for model in models {
            let entry = names::find(&entries, &model).unwrap_or_else(|| panic!("{model} is not in models.toml"));
            assert!(entry.price_on(Date::MAX).is_some_and(|price| price.cache_read_usd.is_some()), "{model}");
            assert!(entry.context_tokens.is_some(), "{model}");
            assert!(entry.max_output_tokens.is_some(), "{model}");
        }
    }

    #[test]
    fn every_built_in_entry_is_valid() {
        for (name, entry) in built_in_entries() {
            assert_eq!(entry.problem(), None, "{name}");
        }
    }
}
