use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    agent::ModelFlags,
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy},
    commands::tasks,
    config::WITNESSES,
    error::Result,
    llm::{
        Backend, Models, Tier, Tiers, Usage,
        spend::{Caps, Usd},
    },
    sys::words::{count, display_as_json, first_line},
    unattended::{
        cycle,
        tasks::{
            Task,
            attempt::State,
            escalation::{are_alike, words},
            result::TaskResult,
        },
    },
};

/// A guess at one attempt, for want of any history, and at one review.
const ATTEMPT: Usage = Usage { input_tokens: 60_000, output_tokens: 4000, cache_read_tokens: 0, cache_write_tokens: 0 };
const REVIEW: Usage = Usage { input_tokens: 10_000, output_tokens: 1000, ..ATTEMPT };

/// Predict what the open tasks will cost, from earlier ones; it calls no model
#[derive(clap::Args)]
pub struct Estimate {}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// Without those that are parked, or name no project.
    tasks: Vec<Predicted>,
    total_usd: Usd,
    /// What their task caps leave them. Null if that cap is off.
    most_usd: Option<Usd>,
    cycle_cap_usd: Option<Usd>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Predicted {
    id: String,
    text: String,
    /// Of its next attempt.
    tier: Tier,
    cost_usd: Usd,
    basis: Basis,
    /// How many earlier tasks it is the mean of.
    samples: usize,
}

#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Basis {
    /// Tasks worded much like it that began at its tier.
    Similar,
    /// Tasks of its kind that began at its tier.
    Tier,
    /// Tasks of its kind, scaled by their tiers' prices.
    Scaled,
    /// There is no history, so it is a guess from the model's price.
    Price,
}
display_as_json!(Basis);

impl Capability for Estimate {
    const NAME: &'static str = "estimate";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("Before the night", "chime estimate")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let ((inbox, history), settings) = (tasks::read(cx)?, cx.settings);
        let (ladder, caps) = (cycle::ladder(&ModelFlags::default(), &history, settings)?, Caps::of(settings)?);
        let (past, prices) = (history.finished()?, Prices::load(cx)?);
        let past = Vec::from_iter(past.iter().map(|result| (result, words(&result.wish.text))));
        let (mut tasks, mut most) = (Vec::new(), Usd::default());
        for task in inbox.open_tasks().filter(|task| task.problem().is_none()) {
            let standing = history.standing(&task.id)?;
            if standing.state() != State::Parked {
                let (tier, left) = (ladder.next(task, &standing).tier, caps.task.map(|cap| cap.less(standing.cost())));
                let (cost, basis, samples) = predict(task, tier, &past, &prices);
                most = most + left.unwrap_or_default();
                let (id, text, cost_usd) = (task.id.clone(), task.draft.text.clone(), cost.min(left.unwrap_or(cost)));
                tasks.push(Predicted { id, text, tier, cost_usd, basis, samples });
            }
        }
        let total_usd = tasks.iter().map(|task| task.cost_usd).sum();
        Ok(Report { tasks, total_usd, most_usd: caps.task.map(|_| most), cycle_cap_usd: caps.run })
    }
}

struct Prices {
    /// Of an attempt at each tier.
    attempts: Vec<(Tier, f64)>,
    reviews: f64,
}

impl Prices {
    fn load(cx: &Context) -> Result<Self> {
        let (backend, models) = (Backend::choose_or_first(None, cx.settings)?, Models::load(cx.settings)?);
        let tiers = Tiers { backend: &backend, settings: cx.settings, only: None };
        let cost = |tier, usage| {
            tiers.candidates(tier, &models).map(|it| models.price(&backend, &it[0]).0.of(usage).dollars())
        };
        let attempts = Tier::ALL.iter().map(|tier| Ok((*tier, cost(*tier, ATTEMPT)?))).collect::<Result<_>>()?;
        Ok(Self { attempts, reviews: cost(Tier::Balanced, REVIEW)? * cx.settings.get(&WITNESSES)? as f64 })
    }

    fn of(&self, tier: Tier, is_research: bool) -> f64 {
        let attempt = self.attempts.iter().find(|(other, _)| *other == tier).map_or(0.0, |(_, cost)| *cost);
        attempt + if is_research { 0.0 } else { self.reviews }
    }
}

type Past<'a> = (&'a TaskResult, std::collections::HashSet<String>);

/// A mean, since the rare task that climbs every tier is paid for too.
fn predict(task: &Task, tier: Tier, past: &[Past], prices: &Prices) -> (Usd, Basis, usize) {
    let (own, is_research) = (words(&task.draft.text), task.draft.research);
    let cost_as = |basis: Basis, (result, words): &Past| {
        let (began, cost) = (result.attempts.first()?.tier, result.cost_usd.dollars());
        match basis {
            _ if result.wish.research != is_research => None,
            Basis::Similar => (began == tier && are_alike(&own, words)).then_some(cost),
            Basis::Tier => (began == tier).then_some(cost),
            _ => Some(cost * prices.of(tier, is_research) / prices.of(began, is_research)).filter(|it| it.is_finite()),
        }
    };
    let mean = |basis| {
        let costs = Vec::from_iter(past.iter().filter_map(|earlier| cost_as(basis, earlier)));
        (!costs.is_empty())
            .then(|| (Usd::from_dollars(costs.iter().sum::<f64>() / costs.len() as f64), basis, costs.len()))
    };
    let guess = (Usd::from_dollars(prices.of(tier, is_research)), Basis::Price, 0);
    [Basis::Similar, Basis::Tier, Basis::Scaled].into_iter().find_map(mean).unwrap_or(guess)
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        let cells = |it: &Predicted| {
            let basis = if it.basis == Basis::Price { "a guess".to_owned() } else { count(it.samples, "task") };
            [
                it.id.strong(),
                it.tier.to_string().plain(),
                it.cost_usd.to_string().plain(),
                basis.faint(),
                first_line(&it.text, 70).plain(),
            ]
        };
        page.table(["ID", "TIER", "COST", "FROM", "TASK"], self.tasks.iter().map(cells));
        page.gap();
        let most = self.most_usd.filter(|_| !self.tasks.is_empty()).map(|most| format!(", and at most {most}"));
        let over = self.cycle_cap_usd.filter(|cap| self.total_usd > *cap);
        let over = over.map(|cap| format!(" A cycle stops at {cap}, so that takes several, or --max-cost."));
        let tasks = count(self.tasks.len(), "task");
        page.paragraph(&format!(
            "About {} for {tasks}{}.{}",
            self.total_usd,
            most.unwrap_or_default(),
            over.unwrap_or_default()
        ));
    }
}
