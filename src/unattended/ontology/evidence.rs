//! Compares the tasks on which an entity was used with those from which it was withheld. `docs/ontology.md` gives the
//! rates of error of these thresholds.

use schemars::JsonSchema;
use serde::Serialize;

use super::entity::{EntityId, State, Use, UseOutcome};
use crate::{error::Result, llm::spend::Usd, unattended::tasks::History};

/// The most tasks on each side that are compared. A trial that has this many and shows no benefit ends.
const WINDOW: usize = 40;
/// The fewest tasks on each side, and the difference in standard errors, that each move needs.
const FOR_CANDIDATE: (usize, f64) = (5, 1.7);
const FOR_STABLE: (usize, f64) = (8, 2.7);
const FOR_DEPRECATED: (usize, f64) = (5, -2.2);
/// The ratio below which two costs count as equal, since a skill's own text always costs a little.
const MIN_COST_RATIO: f64 = 1.15;
/// The fewest successes on each side whose costs are compared.
const MIN_SUCCESSES: usize = 5;

/// How the tasks on one side of the comparison went.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "EvidenceSide")]
pub struct Side {
    pub tasks: usize,
    /// The mean score: 1 for a success at the first attempt, a half at the second, and 0 for none.
    pub score: f64,
    pub mean_cost_usd: Usd,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "EntityEvidence")]
pub struct Evidence {
    pub with: Side,
    pub without: Side,
    /// How much better the tasks went with it, in standard errors. Cost decides where the scores are alike.
    pub advantage: f64,
}

fn score(record: &Use) -> f64 {
    if record.outcome == UseOutcome::Succeeded { 1.0 / f64::from(record.attempts.max(1)) } else { 0.0 }
}

fn mean(values: &[f64]) -> f64 {
    values.iter().fold(0.0, |sum, value| sum + value) / values.len().max(1) as f64
}

/// Returns the difference of two means, and that difference in standard errors of the pooled values.
fn compare(with: &[Use], without: &[Use], measure: impl Fn(&Use) -> f64) -> (f64, f64) {
    let all: Vec<f64> = with.iter().chain(without).map(measure).collect();
    let (left, right) = all.split_at(with.len());
    let (difference, centre) = (mean(left) - mean(right), mean(&all));
    let variance = all.iter().map(|value| (value - centre).powi(2)).sum::<f64>() / (all.len() as f64 - 1.0);
    let error = (variance * (1.0 / left.len() as f64 + 1.0 / right.len() as f64)).sqrt();
    if error.is_finite() && error > 1e-9 { (difference, difference / error) } else { (0.0, 0.0) }
}

impl Side {
    fn of(uses: &[Use]) -> Self {
        let mean_of = |measure: fn(&Use) -> f64| mean(&uses.iter().map(measure).collect::<Vec<_>>());
        let mean_cost_usd = Usd::from_dollars(mean_of(|record| record.cost_usd.dollars()));
        Self { tasks: uses.len(), score: (mean_of(score) * 100.0).round() / 100.0, mean_cost_usd }
    }
}

impl Evidence {
    pub fn of(id: EntityId, history: &History) -> Result<Self> {
        Ok(Self::weigh(&history.uses(id, false, WINDOW as u32)?, &history.uses(id, true, WINDOW as u32)?))
    }

    fn weigh(with: &[Use], without: &[Use]) -> Self {
        let (_, by_score) = compare(with, without, score);
        // Only successes are compared by cost, or an entity that makes the model give up early would win.
        let [paid_with, paid_without] =
            [with, without].map(|uses| uses.iter().filter(|record| score(record) > 0.0).cloned().collect::<Vec<_>>());
        let (saving, by_cost) = compare(&paid_with, &paid_without, |record| -(record.cost_usd.dollars() + 1e-6).ln());
        let does_cost_decide = by_score.abs() < 0.5
            && paid_with.len().min(paid_without.len()) >= MIN_SUCCESSES
            && saving.abs() >= MIN_COST_RATIO.ln()
            && (by_score >= 0.0 || by_cost < 0.0);
        let advantage = if does_cost_decide { by_cost } else { by_score };
        Self { with: Side::of(with), without: Side::of(without), advantage: (advantage * 100.0).round() / 100.0 }
    }

    pub(super) fn shows_harm(&self) -> bool {
        self.with.tasks.min(self.without.tasks) >= FOR_DEPRECATED.0 && self.advantage <= FOR_DEPRECATED.1
    }

    /// Returns the move that this evidence calls for in a trial, with its reason.
    pub(super) fn next_move(&self, state: State) -> Option<(State, String)> {
        let tasks = self.with.tasks.min(self.without.tasks);
        let reaches = |(least_tasks, advantage): (usize, f64)| tasks >= least_tasks && self.advantage >= advantage;
        let (to, verdict) = match state {
            _ if self.shows_harm() => (State::Deprecated, "it does worse than going without"),
            State::Experimental if reaches(FOR_CANDIDATE) => (State::Candidate, "it seems to help"),
            State::Candidate if reaches(FOR_STABLE) => (State::Stable, "it helps"),
            _ if tasks >= WINDOW && !reaches(FOR_CANDIDATE) => (State::Deprecated, "it does not measurably help"),
            _ => return None,
        };
        Some((to, format!("{verdict}; {}", self.describe())))
    }

    pub fn describe(&self) -> String {
        let [with, without] = [&self.with, &self.without]
            .map(|side| format!("{} scored {:.2} for {} each", side.tasks, side.score, side.mean_cost_usd));
        format!("tasks with it: {with}; without: {without}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{sys::clock::Time, unattended::ontology::offer::share_of};

    fn task_that(has_succeeded: bool, attempts: u32, dollars: f64) -> Use {
        Use {
            task: String::new(),
            title: String::new(),
            cycle: 0,
            time: Time::from_unix(0),
            withheld: false,
            outcome: if has_succeeded { UseOutcome::Succeeded } else { UseOutcome::Failed },
            attempts,
            cost_usd: Usd::from_dollars(dollars),
        }
    }

    #[test]
    fn succeeding_for_less_helps_and_failing_for_less_does_not() {
        for (has_succeeded, expected) in [(true, Some(State::Candidate)), (false, None)] {
            let [with, without] = [0.1, 0.3].map(|dollars| vec![task_that(has_succeeded, 1, dollars); 10]);
            assert!(Evidence::weigh(&with, &without).next_move(State::Experimental).map(|(to, _)| to) == expected);
        }
    }

    /// Plays one trial, in which an attempt succeeds with the first chance if it has the entity and else with the second.
    fn play(chances: [f64; 2], random: &mut impl FnMut() -> f64) -> (State, usize) {
        let (mut state, mut sides) = (State::Experimental, [Vec::new(), Vec::new()]);
        for task in 1..=400 {
            let side = usize::from(random() >= share_of(state));
            let success = (1..=3).find(|_| random() < chances[side]);
            let attempts = success.unwrap_or(3);
            let record = task_that(success.is_some(), attempts, 0.05 * f64::from(attempts) * (2.0 * random()).exp());
            sides[side].insert(0, record);
            sides[side].truncate(WINDOW);
            state = Evidence::weigh(&sides[0], &sides[1]).next_move(state).map_or(state, |(to, _)| to);
            if !state.is_on_trial() {
                return (state, task);
            }
        }
        (state, 400)
    }

    #[test]
    fn trials_keep_what_helps_and_seldom_keep_what_does_not() {
        let mut seed = 7_u64;
        let mut random = || {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            (seed >> 11) as f64 / (1_u64 << 53) as f64
        };
        for (with, expected) in [(0.9, 480..=500), (0.7, 250..=500), (0.5, 0..=40), (0.2, 0..=0)] {
            let mut trials: Vec<_> = (0..500).map(|_| play([with, 0.5], &mut random)).collect();
            trials.sort_by_key(|(_, tasks)| *tasks);
            let stable = trials.iter().filter(|(state, _)| *state == State::Stable).count();
            assert!(expected.contains(&stable) && trials[250].1 < 100, "{with}: {stable} of 500, in {}", trials[250].1);
        }
    }
}
