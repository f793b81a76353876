//! The queue of changes that a model or a cycle would like, and that only a person makes.

use rusqlite::params;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{History, TaskDraft, TaskList};
use crate::{
    config::{SettingSpec, Settings},
    error::{Code, Error, Result},
    sys::{cancel::Cancel, clock::Time, id::Id, json_store::encode, redact, words},
};

pub type MutationId = Id<'Q'>;

const MAX_PENDING: usize = 100;
const FRESH_DAYS: i64 = 14;

#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[schemars(rename = "MutationChange")]
pub enum Change {
    Task {
        task: TaskDraft,
    },
    Split {
        /// The text that was split.
        of: String,
        /// The task on the list whose place the parts take.
        replaces: Option<String>,
        parts: Vec<TaskDraft>,
    },
    Setting {
        key: String,
        value: String,
    },
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "MutationState")]
pub enum State {
    Pending,
    Approved,
    Rejected,
    /// Nobody decided within 14 days.
    Expired,
}
words::display_as_json!(State);

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Mutation {
    #[serde(flatten)]
    pub change: Change,
    pub state: State,
    pub reason: Option<String>,
    pub from: String,
    pub created_at: Time,
    pub decided_at: Option<Time>,
    /// Those that approving it added.
    pub tasks: Vec<String>,
}

impl Change {
    pub fn summary(&self) -> String {
        match self {
            Self::Task { task } => format!("add a task: {}", task.title()),
            Self::Split { of, parts, .. } => format!("split in {}: {}", parts.len(), words::first_line(of, 70)),
            Self::Setting { key, value } => format!("set {key} to {}", words::shortened(&redact::urls(value), 70)),
        }
    }

    /// Doing it twice changes no more than doing it once. Gives the ids of its tasks.
    fn apply(&self, salt: &str, settings: &Settings, cancel: &Cancel) -> Result<Vec<String>> {
        let (wishes, replaces) = match self {
            Self::Setting { key, value } => {
                return settings.save(SettingSpec::named(key)?, Some(value), cancel).map(|()| Vec::new());
            }
            Self::Task { task } => (std::slice::from_ref(task), None),
            Self::Split { parts, replaces, of } => (parts.as_slice(), replaces.as_ref().map(|id| (id, of))),
        };
        TaskList::change(settings, cancel, |inbox| {
            // A first try may have been killed after it changed the list.
            let has_parts = wishes.iter().all(|part| inbox.tasks().any(|task| task.draft == *part));
            if let Some((id, text)) = replaces.filter(|(id, _)| inbox.get(id).is_some() || !has_parts) {
                if !inbox.get(id).is_some_and(|task| !task.is_done && task.draft.text == *text) {
                    let message = format!("{id} has been changed, ticked or removed since it was split");
                    return Err(Error::new(Code::WrongState, message, "reject this split"));
                }
                inbox.remove(id);
            }
            Ok(inbox.add(wishes, salt)?.into_iter().map(|task| task.id).collect())
        })
    }
}

impl History {
    pub fn mutations(&self, only_pending: bool) -> Result<Vec<(MutationId, Mutation)>> {
        let condition = if only_pending { "is_pending" } else { "1" };
        self.0.records(&format!("SELECT id, record FROM mutations WHERE {condition} ORDER BY id"), [])
    }

    pub fn mutation(&self, id: MutationId) -> Result<Mutation> {
        let unknown = || Error::new(Code::UnknownMutation, format!("there is no {id}"), "see `chime mutations list`");
        let found = self.0.records::<'Q', _>("SELECT id, record FROM mutations WHERE id = ?1", [id.0])?.pop();
        found.map(|(_, mutation)| mutation).ok_or_else(unknown)
    }

    /// One that is in the queue already is not added again.
    pub fn propose(
        &self,
        change: Change,
        reason: Option<String>,
        from: &str,
        now: Time,
    ) -> Result<(MutationId, Mutation)> {
        self.0.at_once(|tables| {
            let pending = self.mutations(true)?;
            if let Some(same) = pending.iter().find(|(_, mutation)| mutation.change == change) {
                return Ok(same.clone());
            }
            if pending.len() >= MAX_PENDING {
                let message = format!("{MAX_PENDING} mutations await a person already");
                return Err(Error::new(Code::WrongState, message, "a person can approve or reject some"));
            }
            let (state, from, tasks) = (State::Pending, from.to_owned(), Vec::new());
            let mutation = Mutation { change, state, reason, from, created_at: now, decided_at: None, tasks };
            let id =
                tables.insert("INSERT INTO mutations (is_pending, record) VALUES (1, ?1)", [encode(&mutation)?])?;
            Ok((id, mutation))
        })
    }

    fn decide(
        &self,
        id: MutationId,
        decide: impl FnOnce(&mut Mutation) -> Result<State>,
        now: Time,
    ) -> Result<Mutation> {
        self.0.at_once(|tables| {
            let mut mutation = self.mutation(id)?;
            if mutation.state != State::Pending {
                let hint = "only a pending one can be decided; see `chime mutations list`";
                return Err(Error::new(Code::WrongState, format!("{id} is {} already", mutation.state), hint));
            }
            (mutation.state, mutation.decided_at) = (decide(&mut mutation)?, Some(now));
            tables.run(
                "UPDATE mutations SET is_pending = 0, record = ?2 WHERE id = ?1",
                params![id.0, encode(&mutation)?],
            )?;
            Ok(mutation)
        })
    }

    pub fn approve(&self, id: MutationId, settings: &Settings, cancel: &Cancel, now: Time) -> Result<Mutation> {
        let apply = |mutation: &mut Mutation| {
            let salt = format!("{id}/{}", mutation.created_at.with_millis());
            mutation.tasks = mutation.change.apply(&salt, settings, cancel)?;
            Ok(State::Approved)
        };
        self.decide(id, apply, now)
    }

    pub fn reject(&self, id: MutationId, now: Time) -> Result<Mutation> {
        self.decide(id, |_| Ok(State::Rejected), now)
    }

    /// Gives how many.
    pub fn expire_mutations(&self, now: Time) -> Result<usize> {
        let stale = self.mutations(true)?.into_iter().filter(|(_, it)| now.days_since(it.created_at) >= FRESH_DAYS);
        // A person may have decided one meanwhile.
        Ok(stale.filter(|(id, _)| self.decide(*id, |_| Ok(State::Expired), now).is_ok()).count())
    }
}
