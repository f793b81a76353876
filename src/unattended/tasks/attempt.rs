//! Defines the record of one attempt at a task, and derives a task's state from its attempts.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::verification::WitnessReview;
use crate::{
    agent::Round,
    llm::{Tier, spend::Usd},
    sys::{clock::Time, words::display_as_json},
};

const HOT_AFTER_FAILURES: usize = 2;
const PARKED_AFTER_FAILURES: usize = 3;

/// The reason that an attempt failed.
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
    /// The provider failed, or something else went wrong that the model did not cause.
    Outage,
    WitnessUnavailable,
    /// The cycle's spending cap or the hourly cap was reached.
    Cap,
    TaskCap,
    TimeLimit,
    Interrupted,
}

/// One try by a model at a task.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Attempt {
    pub tier: Tier,
    /// The kind of failure, or null if the attempt succeeded.
    pub failure: Option<Failure>,
    /// A description of what went wrong.
    pub detail: Option<String>,
    pub model: Option<String>,
    pub max_rounds: usize,
    /// The cost of the attempt, including its witnesses.
    pub cost_usd: Usd,
    pub session: Option<String>,
    pub started_at: Time,
    /// The attempt's duration, including its checks and its witnesses, or null if that is not known.
    #[serde(default)]
    pub duration_ms: Option<u64>,
    /// The author's calls to its model.
    #[serde(default)]
    pub rounds: Vec<Round>,
    #[serde(default)]
    pub witnesses: Vec<WitnessReview>,
    #[serde(default)]
    pub backend: Option<String>,
    /// How varied the author's tool calls were, in bits: 0 if all had the same tool and subject.
    #[serde(default)]
    pub tool_entropy: Option<f64>,
}

/// The state of a task on the list.
#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "TaskState")]
pub enum State {
    Open,
    /// A model has failed the task twice.
    Hot,
    /// No model is called for the task until `chime escalations clear` resets it.
    Parked,
    Done,
}
display_as_json!(Failure, State);

/// The attempts at a task since it last succeeded or was cleared.
pub struct AttemptHistory {
    /// The key under which the spend log records the cost of these attempts.
    pub account: String,
    pub attempts: Vec<Attempt>,
}

impl Attempt {
    pub fn starting(tier: Tier, max_rounds: usize, now: Time) -> Self {
        Self {
            tier,
            failure: None,
            detail: None,
            model: None,
            max_rounds,
            cost_usd: Usd::default(),
            session: None,
            started_at: now,
            duration_ms: None,
            rounds: Vec::new(),
            witnesses: Vec::new(),
            backend: None,
            tool_entropy: None,
        }
    }
}

impl Failure {
    /// Returns whether the model's own work caused the failure. Only those failures raise the tier or count towards
    /// parking.
    pub fn is_model_failure(self) -> bool {
        use Failure::*;
        matches!(self, OutOfRounds | Loop | NoAnswer | NoChange | CheckFailed | FindingRemains | NoSources | Rejected)
    }
}

impl AttemptHistory {
    /// Returns the attempts that failed because of the model's own work.
    pub fn failures(&self) -> impl Iterator<Item = &Attempt> {
        self.attempts.iter().filter(|attempt| attempt.failure.is_some_and(Failure::is_model_failure))
    }

    pub fn state(&self) -> State {
        let reached_task_cap = self.attempts.iter().any(|attempt| attempt.failure == Some(Failure::TaskCap));
        let failures = self.failures().count();
        if reached_task_cap || failures >= PARKED_AFTER_FAILURES {
            State::Parked
        } else if failures >= HOT_AFTER_FAILURES {
            State::Hot
        } else {
            State::Open
        }
    }

    pub fn cost(&self) -> Usd {
        self.attempts.iter().map(|attempt| attempt.cost_usd).sum()
    }
}
