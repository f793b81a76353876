//! Watches whether the model of `chime run` strays from its tasks, changes its ways, or goes round in circles.
//!
//! `distance.rs` measures one patch, `score.rs` scores the latest attempts, and `simulation.rs` tests the thresholds.

mod distance;
mod score;
#[cfg(test)]
mod simulation;

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::{
    distance::distance,
    score::{DriftLevel, Scores},
};
use super::{
    ontology::lifecycle,
    tasks::{CycleId, History, conduct::Mark},
    trust::{Actor, Level, Trust},
};
use crate::{capability::Context, error::Result, sys::clock::Time};

/// The attempts that a level gets before drift can lock it. The ones that led to the last lock still weigh until then.
const FRESH_ATTEMPTS: u32 = 3;

/// The drift at the end of a cycle in which a model worked.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct CycleDrift {
    pub cycle: u32,
    pub time: Time,
    #[serde(flatten)]
    pub scores: Scores,
    /// Whether this cycle's attempts were re-anchored on `PLAN.md`, because the drift before it was high.
    pub reanchored: bool,
    /// Whether this drift locked any level.
    pub locked: bool,
}

pub fn latest(history: &History) -> Result<Option<CycleDrift>> {
    Ok(history.drift(1)?.pop())
}

/// Returns the way in which the model has drifted, if its drift is high.
pub fn reason_to_reanchor(history: &History) -> Result<Option<String>> {
    let high = latest(history)?.filter(|drift| drift.scores.level == DriftLevel::High);
    Ok(high.map(|drift| drift.scores.reasons.composite))
}

/// Scores and stores a cycle's drift, if it made any attempt after `before`. High drift locks each level that the user
/// has set, and under which the cycle worked.
pub fn record_cycle(cycle: CycleId, before: Mark, history: &History, cx: &Context) -> Result<()> {
    let attempts = history.conduct_after(before.conduct, None, u32::MAX)?;
    if attempts.is_empty() {
        return Ok(());
    }
    let scores = score::score(&history.conduct_after(0, None, (score::BASELINE + score::WINDOW) as u32)?);
    let repositories: BTreeSet<Option<&str>> = attempts.iter().map(|attempt| attempt.repository.as_deref()).collect();

    if scores.level == DriftLevel::High {
        for line in lifecycle::end_plan_trials(&scores.reasons.composite, history)? {
            cx.events.warn(&line);
        }
    }
    let mut locked = false;
    if scores.level == DriftLevel::High && Trust::read(cx.settings).damage.is_none() {
        let mark = history.mark()?;
        Trust::edit(cx, |trust| {
            for repository in repositories {
                let is_fresh = mark.conduct.saturating_sub(trust.mark(repository, mark).conduct) >= FRESH_ATTEMPTS;
                if trust.is_set(repository) && trust.level(repository) > Level::T0 && is_fresh {
                    let cause = format!("high drift in cycle {}: {}", cycle.0, scores.reasons.composite);
                    trust.set(trust.scope_of(repository), Level::T0, Actor::Chime, cause, mark)?;
                    locked = true;
                }
            }
            Ok(())
        })?;
        let effect = if locked { "unattended work is locked" } else { "the next attempts are re-anchored on PLAN.md" };
        cx.events.warn(&format!("drift is high, so {effect}: {}", scores.reasons.composite));
    }
    let reanchored = reason_to_reanchor(history)?.is_some();
    history.save_drift(cycle, &CycleDrift { cycle: cycle.0, time: Time::now()?, scores, reanchored, locked })
}
