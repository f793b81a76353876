//! The tier and the rounds of a task's next attempt.

use std::collections::HashSet;

use super::{Source, Task, attempt::AttemptHistory};
use crate::{
    llm::{Tier, route},
    search::fulltext,
};

/// The share of their words that two tasks must have in common.
const ALIKE: f64 = 0.6;
const FILLERS: [&str; 14] =
    ["a", "an", "the", "to", "of", "in", "on", "for", "and", "it", "is", "that", "this", "please"];

/// Another task's failure of ability.
pub struct PastFailure {
    pub task: String,
    pub text: String,
    pub tier: Tier,
}

pub struct EscalationPolicy {
    lessons: Vec<(PastFailure, HashSet<String>)>,
    /// `--tier`.
    pub floor: Option<Tier>,
    pub is_routing: bool,
    pub rounds: usize,
}

pub struct AttemptPlan {
    pub tier: Tier,
    pub rounds: usize,
    pub why: String,
}

pub fn words(text: &str) -> HashSet<String> {
    let terms = fulltext::terms(text).to_lowercase();
    terms.split_whitespace().filter(|word| !FILLERS.contains(word)).map(str::to_owned).collect()
}

pub fn are_alike(one: &HashSet<String>, other: &HashSet<String>) -> bool {
    let shared = one.intersection(other).count();
    shared > 0 && shared as f64 >= ALIKE * (one.len() + other.len() - shared) as f64
}

fn above(tier: Tier) -> Tier {
    if tier == Tier::Cheap { Tier::Balanced } else { Tier::Strong }
}

impl EscalationPolicy {
    pub fn new(floor: Option<Tier>, is_routing: bool, rounds: usize, lessons: Vec<PastFailure>) -> Self {
        let mut ladder = Self { lessons: Vec::new(), floor, is_routing, rounds };
        lessons.into_iter().for_each(|lesson| ladder.learn(lesson));
        ladder
    }

    pub fn learn(&mut self, lesson: PastFailure) {
        let words = words(&lesson.text);
        self.lessons.push((lesson, words));
    }

    pub fn next(&self, task: &Task, standing: &AttemptHistory) -> AttemptPlan {
        let (wish, own) = (&task.draft, words(&task.draft.text));
        let start = match wish.tier.max(self.floor) {
            Some(tier) => (tier, "as asked".to_owned()),
            None if matches!(wish.source, Some(Source::Doctor(_))) => (Tier::Cheap, "a finding of the doctor".into()),
            None => (route::choose(&wish.text, None, self.is_routing).tier, "by its words".to_owned()),
        };
        let research = wish.research.then(|| (Tier::Balanced, "research".to_owned()));
        let failed = standing.failures().map(|attempt| (above(attempt.tier), format!("it failed at {}", attempt.tier)));
        // Once it has begun, what others do no longer moves it, so an outage cannot seem to have raised it.
        let begun = standing.attempts.iter().map(|attempt| (attempt.tier, "as before".to_owned()));
        let alike = self
            .lessons
            .iter()
            .filter(|(lesson, words)| standing.attempts.is_empty() && lesson.task != task.id && are_alike(&own, words));
        let alike =
            alike.map(|(it, _)| (above(it.tier), format!("{} is much like it, and failed at {}", it.task, it.tier)));
        let higher = |best: (Tier, String), next: (Tier, String)| if next.0 > best.0 { next } else { best };
        let (tier, why) = research.into_iter().chain(failed).chain(begun).chain(alike).fold(start, higher);
        AttemptPlan { tier, rounds: self.rounds + self.rounds.div_ceil(2) * standing.failures().count(), why }
    }
}
