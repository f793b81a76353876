//! Defines the report of one cycle.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{phase::TimedPhase, plan::PlannedTask};
use crate::{
    error::Error,
    llm::spend::Usd,
    unattended::{
        learning::Run,
        tasks::result::{Outcome, TaskResult},
    },
};

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Cycle")]
pub struct CycleReport {
    /// The cycle's number.
    pub cycle: u32,
    pub phases: Vec<TimedPhase>,
    /// The results of the tasks, including any that a killed cycle had finished but not published.
    pub tasks: Vec<TaskResult>,
    pub plan: Vec<PlannedTask>,
    /// The ids of the tasks that were skipped because they were already parked.
    pub parked: Vec<String>,
    /// The ids of the tasks that their level of trust held back.
    pub held: Vec<String>,
    /// The run or skip of each engine that is on, and of the drafting of skills.
    pub engines: Vec<Run>,
    pub cost_usd: Usd,
    /// The worst error of any phase.
    #[serde(skip)]
    pub failure: Option<Error>,
}

/// The metrics that are stored for each cycle.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CycleMetrics {
    pub phases: Vec<TimedPhase>,
    pub outcomes: Vec<Outcome>,
    pub cost_usd: Usd,
    /// The number of calls to models, by authors and by witnesses.
    #[serde(default)]
    pub calls: Option<u32>,
}

/// Counts the results by outcome, as in "2 proposed, 1 parked".
pub fn summarise_outcomes(results: &[TaskResult]) -> String {
    count_outcomes(&results.iter().map(|result| result.outcome).collect::<Vec<_>>())
}

pub fn count_outcomes(outcomes: &[Outcome]) -> String {
    let mut parts = Vec::new();
    for outcome in [Outcome::Proposed, Outcome::Noted, Outcome::Parked, Outcome::Blocked, Outcome::Capped] {
        let count = outcomes.iter().filter(|other| **other == outcome).count();
        if count > 0 {
            parts.push(format!("{count} {outcome}"));
        }
    }
    if parts.is_empty() { "nothing done".to_owned() } else { parts.join(", ") }
}
