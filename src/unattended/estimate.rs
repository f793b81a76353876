//! Predicts the cost of the open tasks from the cost of earlier ones, without calling a model.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    cycle,
    tasks::{
        History, Task, TaskList,
        attempt::State,
        result::TaskResult,
        similarity::{are_similar, keywords},
    },
};
use crate::{
    agent::ModelFlags,
    capability::Context,
    config::WITNESSES,
    error::Result,
    llm::{
        Backend, ModelCatalog, Tier, Tiers, Usage,
        spend::{Caps, Usd},
    },
    sys::words::display_as_json,
};

/// The assumed usage of one attempt, for pricing a task that has no history to compare with.
const TYPICAL_ATTEMPT: Usage =
    Usage { input_tokens: 60_000, output_tokens: 4000, cache_read_tokens: 0, cache_write_tokens: 0 };

/// The assumed usage of one witness's review.
const TYPICAL_REVIEW: Usage = Usage { input_tokens: 10_000, output_tokens: 1000, ..TYPICAL_ATTEMPT };

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Predicted")]
pub struct TaskEstimate {
    pub id: String,
    pub text: String,
    /// The tier of the task's next attempt.
    pub tier: Tier,
    pub cost_usd: Usd,
    pub basis: Basis,
    /// The number of earlier tasks whose mean cost this is.
    pub samples: usize,
}

/// The source of an estimate. Research is compared only with research, and other tasks only with each other.
#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Basis {
    /// The mean of earlier tasks that had similar wording and began at the same tier.
    Similar,
    /// The mean of earlier tasks of the same kind that began at the same tier.
    Tier,
    /// The mean of earlier tasks of the same kind, scaled by the ratio of the tiers' prices.
    Scaled,
    /// A guess from the model's price, because there is no earlier task to compare with.
    Price,
}
display_as_json!(Basis);

/// The estimates for a task list, and the caps that limit its cost.
pub struct Prediction {
    pub tasks: Vec<TaskEstimate>,
    /// The most that the tasks can still spend under their own caps, or `None` if the task cap is off.
    pub most_usd: Option<Usd>,
    pub cycle_cap_usd: Option<Usd>,
}

/// Estimates each open task, except those that are parked or have missing or invalid tags.
pub fn predict_open_tasks(task_list: &TaskList, history: &History, cx: &Context) -> Result<Prediction> {
    let policy = cycle::escalation_policy(&ModelFlags::default(), history, cx.settings)?;
    let caps = Caps::from_settings(cx.settings)?;
    let samples: Vec<Sample> = history.finished_results()?.iter().filter_map(Sample::from_result).collect();
    let prices = Prices::load(cx)?;

    let mut tasks = Vec::new();
    let mut total_budget = Usd::default();
    for task in task_list.open_tasks().filter(|task| task.problem().is_none()) {
        let attempt_history = history.attempt_history(&task.id)?;
        if attempt_history.state() == State::Parked {
            continue;
        }
        let tier = policy.plan_attempt(task, &attempt_history).tier;
        let mut estimate = predict(task, tier, &samples, &prices);
        if let Some(cap) = caps.task {
            let budget = cap.saturating_sub(attempt_history.cost());
            estimate.cost_usd = estimate.cost_usd.min(budget);
            total_budget = total_budget + budget;
        }
        tasks.push(estimate);
    }

    let most_usd = caps.task.is_some().then_some(total_budget);
    Ok(Prediction { tasks, most_usd, cycle_cap_usd: caps.run })
}

/// The cost of typical usage at the current prices, in US dollars.
struct Prices {
    /// The cost of one attempt at each tier.
    attempts: Vec<(Tier, f64)>,
    /// The cost of all the witnesses' reviews of one patch.
    reviews: f64,
}

impl Prices {
    fn load(cx: &Context) -> Result<Self> {
        let backend = Backend::choose_or_default(None, cx.settings)?;
        let models = ModelCatalog::load(&backend, cx.settings)?;
        let tiers = Tiers { backend: &backend, settings: cx.settings, model_override: None };
        let cost = |tier, usage| -> Result<f64> {
            let candidates = tiers.candidates(tier, &models)?;
            Ok(models.info(&backend, &candidates[0]).price.cost(usage).dollars())
        };

        let mut attempts = Vec::new();
        for tier in Tier::ALL {
            attempts.push((tier, cost(tier, TYPICAL_ATTEMPT)?));
        }
        let reviews = cost(Tier::Balanced, TYPICAL_REVIEW)? * cx.settings.get(&WITNESSES)? as f64;
        Ok(Self { attempts, reviews })
    }

    /// Returns the cost of a task that succeeds at its first attempt. Research has no witnesses.
    fn task_cost(&self, tier: Tier, is_research: bool) -> f64 {
        let attempt = self.attempts.iter().find(|(other, _)| *other == tier).map_or(0.0, |(_, cost)| *cost);
        attempt + if is_research { 0.0 } else { self.reviews }
    }
}

/// An earlier task to compare with.
struct Sample {
    keywords: HashSet<String>,
    is_research: bool,
    first_tier: Tier,
    dollars: f64,
}

impl Sample {
    fn from_result(result: &TaskResult) -> Option<Self> {
        Some(Self {
            first_tier: result.attempts.first()?.tier,
            keywords: keywords(&result.draft.text),
            is_research: result.draft.research,
            dollars: result.cost_usd.dollars(),
        })
    }
}

/// Estimates the cost of starting `task` at `tier`, from the closest basis that has any samples. It uses the mean, not
/// the median, because the rare task that goes through every tier is paid for too.
fn predict(task: &Task, tier: Tier, samples: &[Sample], prices: &Prices) -> TaskEstimate {
    let task_words = keywords(&task.draft.text);
    let is_research = task.draft.research;
    let typical_cost = prices.task_cost(tier, is_research);

    let mut similar = Vec::new();
    let mut same_tier = Vec::new();
    let mut scaled = Vec::new();
    for sample in samples.iter().filter(|sample| sample.is_research == is_research) {
        if sample.first_tier == tier {
            same_tier.push(sample.dollars);
            if are_similar(&task_words, &sample.keywords) {
                similar.push(sample.dollars);
            }
        }
        // A tier whose model is free has no ratio to scale by.
        let scaled_cost = sample.dollars * typical_cost / prices.task_cost(sample.first_tier, is_research);
        if scaled_cost.is_finite() {
            scaled.push(scaled_cost);
        }
    }

    let closest_first = [(Basis::Similar, similar), (Basis::Tier, same_tier), (Basis::Scaled, scaled)];
    let (basis, dollars, samples) = match closest_first.into_iter().find(|(_, costs)| !costs.is_empty()) {
        Some((basis, costs)) => (basis, costs.iter().sum::<f64>() / costs.len() as f64, costs.len()),
        None => (Basis::Price, typical_cost, 0),
    };
    TaskEstimate {
        id: task.id.clone(),
        text: task.draft.text.clone(),
        tier,
        cost_usd: Usd::from_dollars(dollars),
        basis,
        samples,
    }
}
