//! Chooses the tier and the round limit for a task's next attempt.

use std::collections::HashSet;

use super::{
    Source, Task,
    attempt::AttemptHistory,
    similarity::{are_similar, keywords},
};
use crate::llm::{Tier, route};

/// An attempt that failed because of the model's work. Similar tasks then start one tier higher.
pub struct PastFailure {
    pub task_id: String,
    pub text: String,
    pub tier: Tier,
}

/// The settings and past failures from which attempts are planned.
pub struct EscalationPolicy {
    /// The past failures, each with the keywords of its task.
    past_failures: Vec<(PastFailure, HashSet<String>)>,
    /// The lowest tier for any task, from `--tier`.
    min_tier: Option<Tier>,
    is_routing: bool,
    /// The round limit of a first attempt.
    base_rounds: usize,
}

/// The tier and round limit for one attempt.
pub struct AttemptPlan {
    pub tier: Tier,
    pub rounds: usize,
    /// The reason for the tier, which is shown to the user.
    pub why: String,
}

impl AttemptPlan {
    /// Switches to `tier` if that is higher than the current one.
    fn raise_to(&mut self, tier: Tier, why: impl Into<String>) {
        if tier > self.tier {
            self.tier = tier;
            self.why = why.into();
        }
    }
}

fn tier_above(tier: Tier) -> Tier {
    if tier == Tier::Cheap { Tier::Balanced } else { Tier::Strong }
}

impl EscalationPolicy {
    pub fn new(min_tier: Option<Tier>, is_routing: bool, base_rounds: usize, past_failures: Vec<PastFailure>) -> Self {
        let mut policy = Self { past_failures: Vec::new(), min_tier, is_routing, base_rounds };
        for failure in past_failures {
            policy.add_failure(failure);
        }
        policy
    }

    pub fn add_failure(&mut self, failure: PastFailure) {
        let words = keywords(&failure.text);
        self.past_failures.push((failure, words));
    }

    /// Plans the next attempt at `task`. The highest tier that any rule asks for wins, and each failure adds half of
    /// the first attempt's rounds.
    pub fn plan_attempt(&self, task: &Task, history: &AttemptHistory) -> AttemptPlan {
        let draft = &task.draft;
        let (tier, why) = match draft.tier.max(self.min_tier) {
            Some(tier) => (tier, "as asked"),
            None if matches!(draft.source, Some(Source::Doctor(_))) => (Tier::Cheap, "a finding of the doctor"),
            None => (route::choose(&draft.text, None, self.is_routing).tier, "by its words"),
        };
        let rounds = self.base_rounds + self.base_rounds.div_ceil(2) * history.failures().count();
        let mut plan = AttemptPlan { tier, rounds, why: why.to_owned() };

        if draft.research {
            plan.raise_to(Tier::Balanced, "research");
        }
        for attempt in history.failures() {
            plan.raise_to(tier_above(attempt.tier), format!("it failed at {}", attempt.tier));
        }
        for attempt in &history.attempts {
            plan.raise_to(attempt.tier, "as before");
        }

        // Other tasks' failures affect only a first attempt. Otherwise an outage could appear to have raised the tier.
        if history.attempts.is_empty() {
            let task_words = keywords(&draft.text);
            for (failure, words) in &self.past_failures {
                if failure.task_id != task.id && are_similar(&task_words, words) {
                    let why = format!("{} is much like it, and failed at {}", failure.task_id, failure.tier);
                    plan.raise_to(tier_above(failure.tier), why);
                }
            }
        }
        plan
    }
}
