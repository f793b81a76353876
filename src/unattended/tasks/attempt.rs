//! One try at a task, and how a task stands after all of its tries.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    llm::{Tier, spend::Usd},
    sys::{clock::Time, words::display_as_json},
};

const HOT_AT: usize = 2;
const PARKED_AT: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "AttemptFailure")]
pub enum Failure {
    OutOfRounds,
    Loop,
    /// The model declined, or its reply or its context ran out.
    NoAnswer,
    NoChange,
    CheckFailed,
    FindingRemains,
    NoSources,
    Rejected,
    /// Of the provider, or of anything else that is not the model's doing.
    Outage,
    WitnessUnavailable,
    /// The cycle's or the hour's.
    Cap,
    TaskCap,
    TimeLimit,
    Interrupted,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Attempt {
    pub tier: Tier,
    /// Null for the one that succeeded.
    pub failure: Option<Failure>,
    /// What went wrong.
    pub detail: Option<String>,
    pub model: Option<String>,
    pub max_rounds: usize,
    /// With its witnesses'.
    pub cost_usd: Usd,
    pub session: Option<String>,
    pub started_at: Time,
}

#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "TaskState")]
pub enum State {
    Open,
    /// It has failed twice.
    Hot,
    /// No model is called for it until `chime escalations clear`.
    Parked,
    Done,
}
display_as_json!(Failure, State);

/// Since the task last succeeded or was cleared.
pub struct AttemptHistory {
    /// Its spending is booked to this.
    pub account: String,
    pub attempts: Vec<Attempt>,
}

impl Failure {
    /// Only such a one raises the tier, or counts towards parking.
    pub fn is_of_ability(self) -> bool {
        use Failure::*;
        matches!(self, OutOfRounds | Loop | NoAnswer | NoChange | CheckFailed | FindingRemains | NoSources | Rejected)
    }
}

impl AttemptHistory {
    pub fn failures(&self) -> impl Iterator<Item = &Attempt> {
        self.attempts.iter().filter(|attempt| attempt.failure.is_some_and(Failure::is_of_ability))
    }

    pub fn state(&self) -> State {
        match self.failures().count() {
            _ if self.attempts.iter().any(|attempt| attempt.failure == Some(Failure::TaskCap)) => State::Parked,
            PARKED_AT.. => State::Parked,
            HOT_AT.. => State::Hot,
            _ => State::Open,
        }
    }

    pub fn cost(&self) -> Usd {
        self.attempts.iter().map(|attempt| attempt.cost_usd).sum()
    }
}
