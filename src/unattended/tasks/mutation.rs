//! Keeps the queue of mutations: changes to the task list or to a setting, which a model or a cycle may suggest and
//! only the user can approve.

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
const EXPIRY_DAYS: i64 = 14;

/// The change that approving a mutation makes.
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
        /// The id of the task on the list that the parts replace.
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
    /// Nobody decided on the mutation within 14 days.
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
}

impl Change {
    /// Describes the change in one line. Credentials in the URLs of a setting's value are redacted.
    pub fn summary(&self) -> String {
        match self {
            Self::Task { task } => format!("add a task: {}", task.title()),
            Self::Split { of, parts, .. } => format!("split in {}: {}", parts.len(), words::first_line(of, 70)),
            Self::Setting { key, value } => format!("set {key} to {}", words::ellipsize(&redact::urls(value), 70)),
        }
    }

    /// Makes the change, and returns the ids of its tasks. Applying it again with the same `salt` changes nothing.
    fn apply(&self, salt: &str, settings: &Settings, cancel: &Cancel) -> Result<Vec<String>> {
        let (drafts, original) = match self {
            Self::Setting { key, value } => {
                settings.save(SettingSpec::named(key)?, Some(value), cancel)?;
                return Ok(Vec::new());
            }
            Self::Task { task } => (std::slice::from_ref(task), None),
            Self::Split { parts, replaces, of } => (parts.as_slice(), replaces.as_ref().map(|id| (id, of))),
        };
        TaskList::edit(settings, cancel, |task_list| {
            if let Some((id, text)) = original {
                remove_split_task(task_list, id, text, drafts)?;
            }
            let added = task_list.add(drafts, salt)?;
            Ok(added.into_iter().map(|task| task.id).collect())
        })
    }
}

/// Removes the task that `parts` replace. Fails unless the task is still open and still has this `text`.
fn remove_split_task(task_list: &mut TaskList, id: &str, text: &str, parts: &[TaskDraft]) -> Result<()> {
    // An earlier approval may have been killed after it changed the list.
    let has_all_parts = parts.iter().all(|part| task_list.tasks().any(|task| task.draft == *part));
    if has_all_parts && task_list.get(id).is_none() {
        return Ok(());
    }

    let is_unchanged = task_list.get(id).is_some_and(|task| !task.is_done && task.draft.text == text);
    if !is_unchanged {
        let message = format!("{id} has been changed, ticked or removed since it was split");
        return Err(Error::new(Code::WrongState, message, "reject this split"));
    }
    task_list.remove(id);
    Ok(())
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

    /// Queues a mutation. If the same change is already pending, returns that mutation and adds nothing.
    pub fn propose(
        &self,
        change: Change,
        reason: Option<String>,
        from: &str,
        now: Time,
    ) -> Result<(MutationId, Mutation)> {
        self.store.in_transaction(|store| {
            let pending = self.mutations(true)?;
            if let Some(same) = pending.iter().find(|(_, mutation)| mutation.change == change) {
                return Ok(same.clone());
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
            };
            let id = store.insert("INSERT INTO mutations (is_pending, record) VALUES (1, ?1)", [encode(&mutation)?])?;
            Ok((id, mutation))
        })
    }

    /// Moves a pending mutation to the state that `decide` returns, in one transaction.
    fn decide(
        &self,
        id: MutationId,
        decide: impl FnOnce(&mut Mutation) -> Result<State>,
        now: Time,
    ) -> Result<Mutation> {
        self.store.in_transaction(|store| {
            let mut mutation = self.mutation(id)?;
            if mutation.state != State::Pending {
                let hint = "only a pending one can be decided; see `chime mutations list`";
                return Err(Error::new(Code::WrongState, format!("{id} is {} already", mutation.state), hint));
            }
            mutation.state = decide(&mut mutation)?;
            mutation.decided_at = Some(now);
            store.execute(
                "UPDATE mutations SET is_pending = 0, record = ?2 WHERE id = ?1",
                params![id.0, encode(&mutation)?],
            )?;
            Ok(mutation)
        })
    }

    /// Applies a pending mutation and marks it as approved.
    pub fn approve(&self, id: MutationId, settings: &Settings, cancel: &Cancel, now: Time) -> Result<Mutation> {
        let apply = |mutation: &mut Mutation| {
            let salt = format!("{id}/{}", mutation.created_at.format_millis());
            mutation.tasks = mutation.change.apply(&salt, settings, cancel)?;
            Ok(State::Approved)
        };
        self.decide(id, apply, now)
    }

    pub fn reject(&self, id: MutationId, now: Time) -> Result<Mutation> {
        self.decide(id, |_| Ok(State::Rejected), now)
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
