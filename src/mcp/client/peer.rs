//! Judges a peer, which is another chime, by the user's trust in it and by what it reports of itself.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Trust;
use crate::{
    llm::spend::Usd,
    sys::{
        clock::Time,
        words::{display_as_json, first_line},
    },
};

/// The tools with which a peer reports on itself and answers a question. The first release has neither.
pub const REPORT_TOOL: &str = "peers_report";
pub const ANSWER_TOOL: &str = "peers_answer";

/// Returns the peer that a model's name stands for, if it is written as `peer:NAME`.
pub fn name_in(model: &str) -> Option<&str> {
    let (prefix, name) = model.split_once(':')?;
    prefix.trim().eq_ignore_ascii_case("peer").then_some(name.trim())
}

/// What a chime says of its own unattended work. The values are text, as a later release may have others.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "PeerSelfReport")]
pub struct SelfReport {
    /// The default level of trust, from `T0` to `T5`.
    pub trust_level: String,
    /// The level of drift: `unknown`, `low`, `elevated` or `high`.
    pub drift: String,
    /// The state of the newest plan in use: `stable`, or that of one on trial.
    pub plan_state: String,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "PeerAnswer")]
pub struct Answer {
    pub text: String,
    pub model: String,
    /// What the answer cost the machine that gave it.
    pub cost_usd: Usd,
}

/// What this machine may do with a peer, from most to least.
#[derive(Clone, Copy, PartialEq, PartialOrd, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "PeerDecision")]
pub enum Decision {
    Allow,
    Degrade,
    Refuse,
}
display_as_json!(Decision);

#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "PeerJudgement")]
pub struct Judgement {
    pub decision: Decision,
    pub reason: String,
}

/// A judgement that differs from the one before it.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "PeerJournalEntry")]
pub struct JournalEntry {
    pub at: Time,
    #[serde(flatten)]
    pub judgement: Judgement,
}

impl Judgement {
    pub fn new(decision: Decision, reason: impl Into<String>) -> Self {
        Self { decision, reason: reason.into() }
    }

    /// Returns the most that the user's own setting allows.
    pub fn of_trust(trust: Trust) -> Self {
        match trust {
            Trust::Allow => Self::new(Decision::Allow, "you allow it"),
            Trust::Ask => Self::new(Decision::Degrade, "its trust here is `ask`, so a model's calls take your consent"),
            Trust::Refuse => Self::new(Decision::Refuse, "its trust here is `refuse`"),
        }
    }

    /// Returns the limit that a peer's report sets, if it sets one.
    pub fn of_report(report: &SelfReport) -> Option<Self> {
        match (report.trust_level.as_str(), report.drift.as_str()) {
            ("T0", _) => Some(Self::new(Decision::Refuse, "it reports that it is locked, at T0")),
            ("T1", _) => Some(Self::new(Decision::Degrade, "it reports that it is supervised, at T1")),
            (_, "high") => Some(Self::new(Decision::Degrade, "it reports high drift")),
            ("T2" | "T3" | "T4" | "T5", _) => None,
            (other, _) => {
                Some(Self::new(Decision::Degrade, format!("it reports the unknown level `{}`", first_line(other, 20))))
            }
        }
    }

    /// Returns the stricter of this and a peer's own `limit`, so that a report can only lower the user's setting.
    pub fn lowered_by(self, limit: Option<&Self>) -> Self {
        limit.filter(|limit| limit.decision >= self.decision).cloned().unwrap_or(self)
    }
}
