//! `chime escalations summary`: counts attempts by tier, and failures by kind.

use std::{cmp::Reverse, collections::BTreeMap};

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy},
    commands::tasks,
    error::Result,
    llm::{Tier, spend::Usd},
    sys::{clock::Time, words::count},
    unattended::tasks::attempt::{Attempt, Failure, State},
};

/// Count the attempts by tier, and the failures by kind
#[derive(clap::Args)]
pub struct Summary {
    /// Count only attempts since this time: a duration such as 7d, a date, or a time [default: all]
    #[arg(long, value_name = "TIME")]
    since: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// The number of open tasks that are hot.
    hot: usize,
    /// The number of open tasks that are parked.
    parked: usize,
    attempts: usize,
    cost_usd: Usd,
    tiers: Vec<TierCounts>,
    /// The number of attempts with each kind of failure, most common first.
    failures: Vec<FailureCount>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "OfTier")]
struct TierCounts {
    tier: Tier,
    attempts: usize,
    succeeded: usize,
    cost_usd: Usd,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "OfFailure")]
struct FailureCount {
    failure: Failure,
    attempts: usize,
}

impl Capability for Summary {
    const NAME: &'static str = "escalations summary";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("See how often each tier succeeded in the last week", "chime escalations summary --since 7d")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let (task_list, history) = tasks::read(cx)?;
        let now = Time::now()?;
        let since = self.since.map(|text| now.parse_since(&text)).transpose()?;
        let attempts = history.attempts_since(since)?;
        let escalated = super::escalated_tasks(&task_list, &history)?;
        let count_in = |state| escalated.iter().filter(|task| task.state == state).count();
        Ok(Report {
            hot: count_in(State::Hot),
            parked: count_in(State::Parked),
            attempts: attempts.len(),
            cost_usd: attempts.iter().map(|attempt| attempt.cost_usd).sum(),
            tiers: Tier::ALL.map(|tier| count_tier(tier, &attempts)).into(),
            failures: count_failures(&attempts),
        })
    }
}

fn count_tier(tier: Tier, attempts: &[Attempt]) -> TierCounts {
    let at_tier: Vec<&Attempt> = attempts.iter().filter(|attempt| attempt.tier == tier).collect();
    TierCounts {
        tier,
        attempts: at_tier.len(),
        succeeded: at_tier.iter().filter(|attempt| attempt.failure.is_none()).count(),
        cost_usd: at_tier.iter().map(|attempt| attempt.cost_usd).sum(),
    }
}

fn count_failures(attempts: &[Attempt]) -> Vec<FailureCount> {
    let mut counts = BTreeMap::<Failure, usize>::new();
    for failure in attempts.iter().filter_map(|attempt| attempt.failure) {
        *counts.entry(failure).or_default() += 1;
    }
    let mut failures: Vec<_> =
        counts.into_iter().map(|(failure, attempts)| FailureCount { failure, attempts }).collect();
    failures.sort_by_key(|row| Reverse(row.attempts));
    failures
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        let Self { hot, parked, cost_usd, .. } = self;
        page.line(format!("{} for {cost_usd}; {hot} hot and {parked} parked now", count(self.attempts, "attempt")));

        let tier_cells = |row: &TierCounts| {
            [row.tier.to_string(), row.attempts.to_string(), row.succeeded.to_string(), row.cost_usd.to_string()]
                .map(|cell| cell.plain())
        };
        let used_tiers = self.tiers.iter().filter(|row| row.attempts > 0);
        page.gap_if(self.attempts > 0);
        page.table(["TIER", "ATTEMPTS", "SUCCEEDED", "COST"], used_tiers.map(tier_cells));

        let failure_cells = |row: &FailureCount| [row.failure.to_string().plain(), row.attempts.to_string().plain()];
        page.gap_if(!self.failures.is_empty());
        page.table(["FAILURE", "ATTEMPTS"], self.failures.iter().map(failure_cells));
    }
}
