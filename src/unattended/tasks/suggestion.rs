//! Keeps chime and its models from suggesting what the user has shown that they do not want.

use std::collections::BTreeSet;

use super::{
    History,
    mutation::{Change, ChangeKind, Mutation, MutationId, State},
};
use crate::{error::Result, sys::clock::Time};

/// The age after which a decision no longer counts, so that no kind stays away for ever.
const MEMORY_DAYS: i64 = 90;
/// The most and the fewest of the latest decisions on a kind from which it is judged.
const WINDOW: usize = 10;
const MIN_DECISIONS: usize = 5;
/// The most mutations that are read, so that a long history costs nothing.
const MAX_ROWS: u32 = 500;

impl History {
    /// Returns the mutations that the user has approved or rejected of late, newest first.
    fn recently_decided(&self, now: Time) -> Result<Vec<(MutationId, Mutation)>> {
        let query = "SELECT id, record FROM mutations WHERE NOT is_pending ORDER BY id DESC LIMIT ?1";
        let mut rows: Vec<(MutationId, Mutation)> = self.store.query_records(query, [MAX_ROWS])?;
        rows.retain(|(_, mutation)| {
            mutation.state != State::Expired
                && mutation.decided_at.is_some_and(|time| now.days_since(time) < MEMORY_DAYS)
        });
        Ok(rows)
    }

    /// Returns the kinds of which the user has rejected more than two thirds of late.
    pub fn unwanted_kinds(&self, now: Time) -> Result<BTreeSet<ChangeKind>> {
        let decided = self.recently_decided(now)?;
        let is_unwanted = |kind: &ChangeKind| {
            let of_kind = decided.iter().filter(|(_, mutation)| mutation.change.kind() == *kind).take(WINDOW);
            let states: Vec<State> = of_kind.map(|(_, mutation)| mutation.state).collect();
            let rejected = states.iter().filter(|state| **state == State::Rejected).count();
            states.len() >= MIN_DECISIONS && rejected * 3 > states.len() * 2
        };
        let kinds: BTreeSet<ChangeKind> = decided.iter().map(|(_, mutation)| mutation.change.kind()).collect();
        Ok(kinds.into_iter().filter(is_unwanted).collect())
    }

    /// Says why a change is not to be suggested: the user has rejected this very one, which is then counted as a repeat,
    /// or most of its kind.
    pub fn objection_to(&self, change: &Change, now: Time) -> Result<Option<String>> {
        let is_rejected_twin =
            |mutation: &Mutation| mutation.state == State::Rejected && mutation.change.repeats(change);
        if let Some((id, _)) = self.recently_decided(now)?.iter().find(|(_, mutation)| is_rejected_twin(mutation)) {
            self.count_repeat(*id)?;
            return Ok(Some(format!("the person has rejected that already, as {id}")));
        }
        let is_unwanted = self.unwanted_kinds(now)?.contains(&change.kind());
        Ok(is_unwanted.then(|| format!("the person has rejected most suggestions of the kind `{}`", change.kind())))
    }
}
