//! Keeps the queue of mutations: lasting changes, which a model or a cycle may suggest and only the user can approve.

use rusqlite::params;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::History;
pub use super::change::{Change, ChangeKind, Example};
use crate::{
    config::Settings,
    error::{Code, Error, Result},
    sys::{cancel::Cancel, clock::Time, id::Id, json_store::encode, words},
    unattended::{
        ontology::{EntityId, lifecycle},
        trust::Actor,
    },
};

pub type MutationId = Id<'Q'>;

const MAX_PENDING: usize = 100;
const EXPIRY_DAYS: i64 = 14;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "MutationState")]
pub enum State {
    Pending,
    Approved,
    Rejected,
    /// Nobody decided on the mutation within 14 days, or before its entity moved.
    Expired,
}
words::display_as_json!(State);

/// A suggested change, and the decision on it.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Mutation {
    #[serde(flatten)]
    pub change: Change,
    pub state: State,
    pub reason: Option<String>,
    /// The name of the user or agent that suggested the change.
    pub from: String,
    pub created_at: Time,
    pub decided_at: Option<Time>,
    /// The ids of the tasks that were added when the mutation was approved.
    pub tasks: Vec<String>,
    /// How often the same change was suggested again.
    #[serde(default)]
    pub repeats: u32,
}

impl History {
    /// Returns the pending mutations, or all of them, oldest first.
    pub fn mutations(&self, only_pending: bool) -> Result<Vec<(MutationId, Mutation)>> {
        let condition = if only_pending { "is_pending" } else { "1" };
        self.store.query_records(&format!("SELECT id, record FROM mutations WHERE {condition} ORDER BY id"), [])
    }

    pub fn mutation(&self, id: MutationId) -> Result<Mutation> {
        let unknown = || Error::new(Code::UnknownMutation, format!("there is no {id}"), "see `chime mutations list`");
        let found = self.store.query_records::<'Q', _>("SELECT id, record FROM mutations WHERE id = ?1", [id.0])?.pop();
        found.map(|(_, mutation)| mutation).ok_or_else(unknown)
    }

    /// Queues a mutation. If the same change is already pending, counts the repeat and returns that mutation.
    pub fn propose(
        &self,
        change: Change,
        reason: Option<String>,
        from: &str,
        now: Time,
    ) -> Result<(MutationId, Mutation)> {
        self.store.in_transaction(|store| {
            let pending = self.mutations(true)?;
            if let Some((id, _)) = pending.iter().find(|(_, mutation)| mutation.change.repeats(&change)) {
                return Ok((*id, self.count_repeat(*id)?));
            }
            if pending.len() >= MAX_PENDING {
                let message = format!("{MAX_PENDING} mutations await a person already");
                return Err(Error::new(Code::WrongState, message, "a person can approve or reject some"));
            }
            let mutation = Mutation {
                change,
                state: State::Pending,
                reason,
                from: from.to_owned(),
                created_at: now,
                decided_at: None,
                tasks: Vec::new(),
                repeats: 0,
            };
            let id = store.insert("INSERT INTO mutations (is_pending, record) VALUES (1, ?1)", [encode(&mutation)?])?;
            Ok((id, mutation))
        })
    }

    pub(super) fn count_repeat(&self, id: MutationId) -> Result<Mutation> {
        let sql = "UPDATE mutations SET record = json_set(record, '$.repeats', coalesce(record ->> 'repeats', 0) + 1)
                   WHERE id = ?1";
        self.store.execute(sql, [id.0])?;
        self.mutation(id)
    }

    /// Moves a pending mutation to the state that `decide` returns, in one transaction.
    fn decide(
        &self,
        id: MutationId,
        decide: impl FnOnce(&mut Mutation) -> Result<State>,
        now: Time,
    ) -> Result<Mutation> {
        self.store.in_transaction(|_| {
            let mut mutation = self.mutation(id)?;
            if mutation.state != State::Pending {
                let hint = "only a pending one can be decided; see `chime mutations list`";
                return Err(Error::new(Code::WrongState, format!("{id} is {} already", mutation.state), hint));
            }
            mutation.state = decide(&mut mutation)?;
            mutation.decided_at = Some(now);
            if let Change::Skill { entity, .. } | Change::Plan { entity, .. } = mutation.change {
                let by = if mutation.state == State::Expired { Actor::Chime } else { Actor::Person };
                lifecycle::decline_draft(entity, by, &format!("{id} is {}", mutation.state), self)?;
            }
            self.save_decided(id, &mutation)?;
            Ok(mutation)
        })
    }

    /// Applies a pending mutation and marks it as approved.
    pub fn approve(&self, id: MutationId, settings: &Settings, cancel: &Cancel, now: Time) -> Result<Mutation> {
        let apply = |mutation: &mut Mutation| {
            let salt = format!("{id}/{}", mutation.created_at.format_millis());
            mutation.tasks = mutation.change.apply(id, &salt, self, settings, cancel)?;
            Ok(State::Approved)
        };
        self.decide(id, apply, now)
    }

    pub fn reject(&self, id: MutationId, now: Time) -> Result<Mutation> {
        self.decide(id, |_| Ok(State::Rejected), now)
    }

    /// Expires the pending mutations of an entity that has moved, as they can no longer be approved.
    pub fn expire_mutations_of(&self, entity: EntityId, now: Time) -> Result<()> {
        for (id, mutation) in self.mutations(true)? {
            if mutation.change.entity() == Some(entity) {
                self.save_decided(id, &Mutation { state: State::Expired, decided_at: Some(now), ..mutation })?;
            }
        }
        Ok(())
    }

    fn save_decided(&self, id: MutationId, mutation: &Mutation) -> Result<()> {
        let sql = "UPDATE mutations SET is_pending = 0, record = ?2 WHERE id = ?1";
        self.store.execute(sql, params![id.0, encode(mutation)?]).map(drop)
    }

    /// Expires the mutations that have been pending for too long, and returns how many there were.
    pub fn expire_mutations(&self, now: Time) -> Result<usize> {
        let mut expired = 0;
        for (id, mutation) in self.mutations(true)? {
            if now.days_since(mutation.created_at) < EXPIRY_DAYS {
                continue;
            }
            // An error is ignored, because the user may have decided on the mutation in the meantime.
            if self.decide(id, |_| Ok(State::Expired), now).is_ok() {
                expired += 1;
            }
        }
        Ok(expired)
    }
}
