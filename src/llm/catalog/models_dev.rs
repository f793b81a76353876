//! Reads the catalogue that models.dev publishes, which lists each provider's models with their prices and limits.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::{entry::Entry, price::LongPrice};
use crate::llm::effort::{EffortLevel, ThinkingBudget};

/// The smallest reasoning budget to assume if the catalogue gives none. It is Anthropic's.
const DEFAULT_MIN_BUDGET: i64 = 1024;

/// Every provider, by its name in the catalogue. Models stay untyped until they are read, so that one odd entry does
/// not spoil the rest.
#[derive(Deserialize)]
pub struct Listing(BTreeMap<String, Value>);

#[derive(Deserialize)]
struct ListedModel {
    reasoning: Option<bool>,
    reasoning_options: Option<Vec<ReasoningOption>>,
    modalities: Option<Modalities>,
    limit: Option<Limits>,
    cost: Option<Cost>,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum ReasoningOption {
    Effort {
        values: Vec<Value>,
    },
    BudgetTokens {
        min: Option<i64>,
        max: Option<u64>,
    },
    /// Reasoning can be switched off.
    Toggle,
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
struct Modalities {
    input: Vec<String>,
}

/// Token limits. The catalogue writes 0 for a limit that it does not know.
#[derive(Default, Deserialize)]
struct Limits {
    context: Option<u64>,
    input: Option<u64>,
    output: Option<u64>,
}

/// Prices in dollars per million tokens.
#[derive(Deserialize)]
struct Cost {
    input: f64,
    output: f64,
    cache_read: Option<f64>,
    cache_write: Option<f64>,
    #[serde(default)]
    tiers: Vec<CostTier>,
}

#[derive(Deserialize)]
struct CostTier {
    tier: Threshold,
    input: f64,
    output: f64,
}

#[derive(Deserialize)]
struct Threshold {
    /// The size of prompt above which the tier's price applies.
    size: Option<u64>,
}

impl Listing {
    /// Returns a provider's usable entries, by model name.
    pub fn entries(&self, provider: &str) -> BTreeMap<String, Entry> {
        let models = self.0.get(provider).and_then(|provider| provider["models"].as_object());
        let mut entries = BTreeMap::new();
        for (name, model) in models.into_iter().flatten() {
            let Ok(model) = ListedModel::deserialize(model) else { continue };
            let entry = model.into_entry();
            if entry.problem().is_none() {
                entries.insert(name.clone(), entry);
            }
        }
        entries
    }
}

impl ListedModel {
    fn into_entry(self) -> Entry {
        let limits = self.limit.unwrap_or_default();
        let known = |limit: Option<u64>| limit.filter(|tokens| *tokens > 0);
        let mut entry = Entry {
            context_tokens: known(limits.input).or(known(limits.context)),
            max_output_tokens: known(limits.output),
            vision: self.modalities.map(|modalities| modalities.input.iter().any(|kind| kind == "image")),
            ..Entry::default()
        };

        // A price of nothing stands for a subscription or a trial. Taking it would switch the spending caps off.
        if let Some(cost) = self.cost.filter(|cost| cost.input > 0.0 || cost.output > 0.0) {
            entry.input_usd = Some(cost.input);
            entry.output_usd = Some(cost.output);
            entry.cache_read_usd = cost.cache_read.filter(|usd| *usd > 0.0);
            entry.cache_write_usd = cost.cache_write.filter(|usd| *usd > 0.0);
            entry.long = long_price(&cost.tiers);
        }

        if self.reasoning == Some(false) {
            entry.efforts = Some(Vec::new());
        } else {
            add_reasoning_options(&mut entry, self.reasoning_options.unwrap_or_default());
        }
        entry
    }
}

/// Merges the tiers into the one that chime keeps. It starts at the lowest threshold and has the highest prices, so no
/// call is booked too low.
fn long_price(tiers: &[CostTier]) -> Option<LongPrice> {
    Some(LongPrice {
        above_tokens: tiers.iter().filter_map(|tier| tier.tier.size).min()?,
        input_usd: tiers.iter().map(|tier| tier.input).reduce(f64::max)?,
        output_usd: tiers.iter().map(|tier| tier.output).reduce(f64::max)?,
    })
}

/// Sets the entry's levels and budget. A model that has only an on/off switch gets neither, as chime cannot set it.
fn add_reasoning_options(entry: &mut Entry, options: Vec<ReasoningOption>) {
    let mut levels = Vec::new();
    let mut can_switch_off = false;
    for option in options {
        match option {
            ReasoningOption::Effort { values } => {
                levels.extend(values.iter().filter_map(|value| EffortLevel::deserialize(value).ok()));
            }
            ReasoningOption::BudgetTokens { min, max } => {
                // Google writes -1 for a budget that the model chooses.
                let min = u64::try_from(min.unwrap_or(DEFAULT_MIN_BUDGET)).unwrap_or(0);
                entry.thinking_budget = Some(ThinkingBudget { min, max: max.unwrap_or(u64::MAX) });
            }
            ReasoningOption::Toggle => can_switch_off = true,
            ReasoningOption::Other => {}
        }
    }
    if levels.is_empty() && entry.thinking_budget.is_none() {
        return;
    }

    if can_switch_off {
        levels.push(EffortLevel::None);
    }
    levels.sort();
    levels.dedup();
    entry.efforts = Some(levels);
}
