//! `chime cycles stats`: totals the recent attempts by model and by fan-out, and the decisions on their patches.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy},
    error::Result,
    llm::spend::Usd,
    sys::{clock::Time, words::count},
    unattended::{
        learning::fragmentation,
        tasks::{
            attempt::{Attempt, Failure},
            decision::DecisionState,
            result::TaskResult,
        },
    },
};

const MAX_RESULTS: u32 = 300;

/// Total the latest 300 results: the patches that were applied, the calls of each model, and the cost of each fan-out
#[derive(clap::Args)]
pub struct Stats {}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// The number of results that are counted.
    results: usize,
    cost_usd: Usd,
    /// The patches that were applied, newest first.
    applied: Vec<AppliedPatch>,
    /// The number of patches that were rejected, or sent back for a retry.
    rejected: usize,
    waiting: usize,
    /// The cost of all results, also the failed ones, for each applied patch. Null if none was applied.
    cost_per_applied_usd: Option<Usd>,
    models: Vec<OfModel>,
    fan_outs: Vec<OfFanOut>,
    /// Each group of like tasks that go wrong alike, in words.
    fragmentation: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct AppliedPatch {
    id: String,
    title: String,
    cost_usd: Usd,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct OfModel {
    model: String,
    attempts: usize,
    calls: usize,
    /// The attempts whose work failed.
    failures: usize,
    /// The attempts that an error of the provider or of this machine ended.
    errors: usize,
    mean_latency_ms: u64,
}

/// The authors' calls in which a model called this many tools at once.
#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct OfFanOut {
    fan_out: usize,
    calls: usize,
    cost_usd: Usd,
}

impl Capability for Stats {
    const NAME: &'static str = "cycles stats";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("See what an applied patch costs", "chime cycles stats")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let history = super::open_history(cx)?;
        let results = history.latest_results(MAX_RESULTS)?;
        let attempts: Vec<&Attempt> = results.iter().flat_map(|result| &result.attempts).collect();
        let decided = |state| results.iter().filter(move |result| result.decision_state() == Some(state));
        let to_patch = |result: &TaskResult| AppliedPatch {
            id: result.review_id().to_owned(),
            title: result.draft.title(),
            cost_usd: result.cost_usd,
        };
        let applied: Vec<_> = decided(DecisionState::Applied).map(to_patch).collect();
        let cost_usd: Usd = results.iter().map(|result| result.cost_usd).sum();
        Ok(Report {
            results: results.len(),
            cost_usd,
            rejected: decided(DecisionState::Rejected).count() + decided(DecisionState::Retried).count(),
            waiting: results.iter().filter(|result| result.is_waiting()).count(),
            cost_per_applied_usd: (!applied.is_empty())
                .then(|| Usd::from_dollars(cost_usd.dollars() / applied.len() as f64)),
            applied,
            models: by_model(&attempts),
            fan_outs: by_fan_out(&attempts),
            fragmentation: fragmentation::find(&history, Time::now()?)?
                .iter()
                .map(|cluster| cluster.describe())
                .collect(),
        })
    }
}

fn by_model(attempts: &[&Attempt]) -> Vec<OfModel> {
    let mut groups: BTreeMap<&str, Vec<&Attempt>> = BTreeMap::new();
    for attempt in attempts {
        groups.entry(attempt.model.as_deref().unwrap_or("none")).or_default().push(attempt);
    }
    let total = |(model, attempts): (&str, Vec<&Attempt>)| {
        let latencies: Vec<u64> =
            attempts.iter().flat_map(|attempt| &attempt.rounds).map(|round| round.latency_ms).collect();
        let failures = || attempts.iter().filter_map(|attempt| attempt.failure);
        OfModel {
            model: model.to_owned(),
            attempts: attempts.len(),
            calls: latencies.len(),
            failures: failures().filter(|failure| failure.is_model_failure()).count(),
            errors: failures().filter(|failure| *failure == Failure::Outage).count(),
            mean_latency_ms: latencies.iter().sum::<u64>() / latencies.len().max(1) as u64,
        }
    };
    groups.into_iter().map(total).collect()
}

fn by_fan_out(attempts: &[&Attempt]) -> Vec<OfFanOut> {
    let mut groups: BTreeMap<usize, OfFanOut> = BTreeMap::new();
    for round in attempts.iter().flat_map(|attempt| &attempt.rounds) {
        let group = groups.entry(round.fan_out).or_insert(OfFanOut { fan_out: round.fan_out, ..OfFanOut::default() });
        group.calls += 1;
        group.cost_usd = group.cost_usd + round.cost_usd;
    }
    groups.into_values().collect()
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        let each = self
            .cost_per_applied_usd
            .map(|cost| format!(", which is {cost} for each applied patch"))
            .unwrap_or_default();
        page.paragraph(&format!("{} cost {}{each}.", count(self.results, "result"), self.cost_usd));
        page.paragraph(&format!(
            "Patches: {} applied, {} rejected, {} waiting.",
            self.applied.len(),
            self.rejected,
            self.waiting
        ));
        page.gap();
        let model_cells = |row: &OfModel| {
            let [attempts, calls, failures, errors] =
                [row.attempts, row.calls, row.failures, row.errors].map(|number| number.to_string().plain());
            [row.model.strong(), attempts, calls, failures, errors, format!("{} ms", row.mean_latency_ms).plain()]
        };
        page.table(
            ["MODEL", "ATTEMPTS", "CALLS", "FAILURES", "ERRORS", "LATENCY"],
            self.models.iter().map(model_cells),
        );
        page.gap();
        let fan_out_cells = |row: &OfFanOut| {
            [row.fan_out.to_string(), row.calls.to_string(), row.cost_usd.to_string()].map(|text| text.plain())
        };
        page.table(["FAN-OUT", "CALLS", "COST"], self.fan_outs.iter().map(fan_out_cells));
        for cluster in &self.fragmentation {
            page.item("fragmentation: ".warn(), cluster);
        }
    }
}
