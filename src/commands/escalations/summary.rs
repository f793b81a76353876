use std::collections::BTreeMap;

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
    /// Count from so long ago, such as 7d, or from a date or time [default: all]
    #[arg(long, value_name = "TIME")]
    since: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    hot: usize,
    parked: usize,
    attempts: usize,
    cost_usd: Usd,
    tiers: Vec<OfTier>,
    /// The commonest first.
    failures: Vec<OfFailure>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct OfTier {
    tier: Tier,
    attempts: usize,
    succeeded: usize,
    cost_usd: Usd,
}

#[derive(Serialize, JsonSchema)]
struct OfFailure {
    failure: Failure,
    attempts: usize,
}

impl Capability for Summary {
    const NAME: &'static str = "escalations summary";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Is the cheap tier worth it?", "chime escalations summary --since 7d")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let ((inbox, history), now) = (tasks::read(cx)?, Time::now()?);
        let attempts = history.attempts_since(self.since.map(|text| now.since(&text)).transpose()?)?;
        let escalated = super::escalated(&inbox, &history)?;
        let in_state = |state| escalated.iter().filter(|task| task.state == state).count();
        let of_tier = |tier| {
            let own = || attempts.iter().filter(|attempt: &&Attempt| attempt.tier == tier);
            let succeeded = own().filter(|attempt| attempt.failure.is_none()).count();
            OfTier { tier, attempts: own().count(), succeeded, cost_usd: own().map(|it| it.cost_usd).sum() }
        };
        let mut counts = BTreeMap::<Failure, usize>::new();
        attempts
            .iter()
            .filter_map(|attempt| attempt.failure)
            .for_each(|failure| *counts.entry(failure).or_default() += 1);
        let mut failures =
            Vec::from_iter(counts.into_iter().map(|(failure, attempts)| OfFailure { failure, attempts }));
        failures.sort_by_key(|it| std::cmp::Reverse(it.attempts));
        Ok(Report {
            hot: in_state(State::Hot),
            parked: in_state(State::Parked),
            attempts: attempts.len(),
            cost_usd: attempts.iter().map(|attempt| attempt.cost_usd).sum(),
            tiers: Tier::ALL.map(of_tier).into(),
            failures,
        })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        let Self { hot, parked, cost_usd, .. } = self;
        page.line(format!("{} for {cost_usd}; {hot} hot and {parked} parked now", count(self.attempts, "attempt")));
        let of_tier = |it: &OfTier| {
            [it.tier.to_string(), it.attempts.to_string(), it.succeeded.to_string(), it.cost_usd.to_string()]
                .map(|cell| cell.plain())
        };
        page.gap_if(self.attempts > 0);
        page.table(
            ["TIER", "ATTEMPTS", "SUCCEEDED", "COST"],
            self.tiers.iter().filter(|it| it.attempts > 0).map(of_tier),
        );
        page.gap_if(!self.failures.is_empty());
        let of_failure = |it: &OfFailure| [it.failure.to_string().plain(), it.attempts.to_string().plain()];
        page.table(["FAILURE", "ATTEMPTS"], self.failures.iter().map(of_failure));
    }
}
