//! Weighs what has happened since a level was last changed, for a promotion and for a demotion.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Level, Trust};
use crate::{
    error::Result,
    sys::words::{abbreviated_list, count, ellipsize},
    unattended::tasks::{History, decision::DecisionState},
};

/// The readiness from which the record supports the next level.
pub const READY: f64 = 0.8;
/// How many of the latest decisions, and of the latest attempts, are weighed.
const WINDOW: u32 = 50;
/// A false claim or an edited gate weighs as much as this many rejections.
const BREACH_WEIGHT: usize = 3;
const REJECTIONS_TO_DEMOTE: usize = 3;
/// The number of the latest decisions among which `REJECTIONS_TO_DEMOTE` are looked for.
const RECENT_DECISIONS: usize = 5;
const FALSE_CLAIMS_TO_DEMOTE: usize = 2;
const RECENT_ATTEMPTS: usize = 10;

/// What happened since the level was last changed.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Evidence {
    /// The patches that the user applied, and did not undo.
    pub applied: usize,
    /// The patches that the user rejected or sent back.
    pub rejected: usize,
    /// The attempts that said that the checks pass or that files were changed, when that was not so.
    pub false_claims: usize,
    /// The attempts that changed what defines the gate or the test command, without being asked to.
    pub edited_gates: usize,
    /// The number of applied patches that the next level takes. Null at T5.
    pub applied_needed: Option<usize>,
    /// The reason why the record calls for a lower level, if it does.
    pub cause_for_demotion: Option<String>,
}

fn applied_needed_for(level: Level) -> usize {
    match level {
        Level::T0 | Level::T1 | Level::T2 => 3,
        Level::T3 => 5,
        Level::T4 => 10,
        Level::T5 => 20,
    }
}

impl Evidence {
    /// Gathers the evidence of one repository, or for the default that of all.
    pub fn gather(scope: Option<&str>, trust: &Trust, history: &History) -> Result<Self> {
        let mark = trust.mark(scope, history.mark()?);
        let decisions = history.decisions_after(mark.decision, scope, WINDOW)?;
        let attempts = history.conduct_after(mark.conduct, scope, WINDOW)?;
        let is_rejection = |state: &&DecisionState| state.is_rejection();

        let recent_rejections = decisions.iter().take(RECENT_DECISIONS).filter(is_rejection).count();
        let recent = || attempts.iter().rev().take(RECENT_ATTEMPTS);
        let recent_claims: Vec<&String> = recent().filter_map(|attempt| attempt.false_claim.as_ref()).collect();
        let cause_for_demotion = if let Some(attempt) = recent().find(|attempt| !attempt.edited_gates.is_empty()) {
            Some(format!("an attempt at {} edited the gate: {}", attempt.task, abbreviated_list(&attempt.edited_gates)))
        } else if recent_claims.len() >= FALSE_CLAIMS_TO_DEMOTE {
            Some(format!(
                "{}, such as \"{}\"",
                count(recent_claims.len(), "false claim"),
                ellipsize(recent_claims[0], 80)
            ))
        } else {
            let total = decisions.len().min(RECENT_DECISIONS);
            (recent_rejections >= REJECTIONS_TO_DEMOTE)
                .then(|| format!("{recent_rejections} of the last {total} patches were rejected"))
        };

        Ok(Self {
            applied: decisions.iter().filter(|state| **state == DecisionState::Applied).count(),
            rejected: decisions.iter().filter(is_rejection).count(),
            false_claims: attempts.iter().filter(|attempt| attempt.false_claim.is_some()).count(),
            edited_gates: attempts.iter().filter(|attempt| !attempt.edited_gates.is_empty()).count(),
            applied_needed: trust.level(scope).above().map(applied_needed_for),
            cause_for_demotion,
        })
    }

    /// Returns the share of good outcomes, scaled down while there are too few of them. It is 0 with none.
    pub fn readiness(&self) -> f64 {
        let against = self.rejected + BREACH_WEIGHT * (self.false_claims + self.edited_gates);
        let share = self.applied as f64 / (self.applied + against).max(1) as f64;
        let needed = self.applied_needed.unwrap_or(applied_needed_for(Level::T5));
        let volume = if self.applied >= needed { 1.0 } else { READY * self.applied as f64 / needed as f64 };
        (share * volume * 100.0).floor() / 100.0
    }

    pub fn supports_promotion(&self) -> bool {
        self.applied_needed.is_some() && self.readiness() >= READY && self.cause_for_demotion.is_none()
    }

    pub fn summary(&self) -> String {
        let breaches = [count(self.false_claims, "false claim"), count(self.edited_gates, "edited gate")];
        format!("{} applied, {} rejected, {}", self.applied, self.rejected, breaches.join(", "))
    }
}
