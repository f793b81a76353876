//! Defines the changes that a mutation can make, and makes them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{History, TaskDraft, TaskList, mutation::MutationId};
use crate::{
    config::{SettingSpec, Settings},
    error::{Code, Error, Result},
    search::notes::{NotebookStore, Section},
    sys::{cancel::Cancel, redact, words},
    unattended::ontology::{Content, EntityId, lifecycle},
};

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
    /// A learned skill goes on trial.
    Skill {
        entity: EntityId,
        name: String,
        #[serde(flatten)]
        content: Content,
        /// The examples that passed in the sandbox.
        examples: Vec<Example>,
    },
    /// A new version of the plan goes on trial.
    Plan {
        entity: EntityId,
        text: String,
    },
    /// A note is added to a project's notebook.
    Memory {
        project: String,
        note: String,
    },
    Kill {
        entity: EntityId,
        name: String,
        /// The file or folder that is deleted, if any is.
        deletes: Option<String>,
    },
}

/// The kind of a change, as its `kind` field has it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "MutationKind")]
pub enum ChangeKind {
    Task,
    Split,
    Setting,
    Skill,
    Plan,
    Memory,
    Kill,
}
words::display_as_json!(ChangeKind);

/// A command that shows a skill to be right.
#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "SkillExample")]
pub struct Example {
    pub command: String,
    /// Text that the command must print.
    pub expect: String,
}

impl Change {
    /// Describes the change in one line. Credentials in the URLs of a setting's value are redacted.
    pub fn summary(&self) -> String {
        match self {
            Self::Task { task } => format!("add a task: {}", task.title()),
            Self::Split { of, parts, .. } => format!("split in {}: {}", parts.len(), words::first_line(of, 70)),
            Self::Setting { key, value } => format!("set {key} to {}", words::ellipsize(&redact::urls(value), 70)),
            Self::Skill { name, .. } => format!("try the learned skill {name}"),
            Self::Plan { .. } => "try a new version of the plan".to_owned(),
            Self::Memory { project, note } => format!("note for {project}: {}", words::first_line(note, 70)),
            Self::Kill { entity, name, .. } => format!("kill {entity}, {name}"),
        }
    }

    pub fn kind(&self) -> ChangeKind {
        match self {
            Self::Task { .. } => ChangeKind::Task,
            Self::Split { .. } => ChangeKind::Split,
            Self::Setting { .. } => ChangeKind::Setting,
            Self::Skill { .. } => ChangeKind::Skill,
            Self::Plan { .. } => ChangeKind::Plan,
            Self::Memory { .. } => ChangeKind::Memory,
            Self::Kill { .. } => ChangeKind::Kill,
        }
    }

    pub(super) fn entity(&self) -> Option<EntityId> {
        match self {
            Self::Skill { entity, .. } | Self::Plan { entity, .. } | Self::Kill { entity, .. } => Some(*entity),
            _ => None,
        }
    }

    /// Returns whether both make the same change. Case and spacing do not make a task or a note new.
    pub(super) fn repeats(&self, other: &Self) -> bool {
        let is_alike = |one: &str, other: &str| {
            let [one, other] = [one, other].map(|text| text.trim_end_matches('.').to_lowercase());
            one.split_whitespace().eq(other.split_whitespace())
        };
        match (self, other) {
            _ if self == other => true,
            (Self::Task { task: one }, Self::Task { task: other }) => {
                (one.target(), one.tier) == (other.target(), other.tier) && is_alike(&one.text, &other.text)
            }
            (Self::Memory { project, note }, Self::Memory { project: other_project, note: other }) => {
                project == other_project && is_alike(note, other)
            }
            (Self::Plan { text, .. }, Self::Plan { text: other, .. }) => text == other,
            _ => false,
        }
    }

    /// Makes the change of the mutation `id`, and returns the ids of its tasks. Applying it again with the same `salt`
    /// changes nothing.
    pub(super) fn apply(
        &self,
        id: MutationId,
        salt: &str,
        history: &History,
        settings: &Settings,
        cancel: &Cancel,
    ) -> Result<Vec<String>> {
        match self {
            Self::Task { task } => return Self::add_tasks(std::slice::from_ref(task), None, salt, settings, cancel),
            Self::Split { parts, replaces, of } => {
                return Self::add_tasks(parts, replaces.as_ref().map(|id| (id, of)), salt, settings, cancel);
            }
            Self::Setting { key, value } => settings.save(SettingSpec::named(key)?, Some(value), cancel)?,
            Self::Skill { entity, .. } | Self::Plan { entity, .. } => {
                lifecycle::approve_draft(*entity, id, history, settings)?
            }
            Self::Kill { entity, deletes, .. } => lifecycle::kill(*entity, deletes.as_deref(), id, history)?,
            Self::Memory { project, note } => NotebookStore::new(settings)?.update(project, cancel, |notebook| {
                let is_there = notebook.notes().iter().any(|other| other.text == *note);
                if is_there { Ok(()) } else { notebook.add(Section::Facts, note).map(drop) }
            })?,
        }
        Ok(Vec::new())
    }

    /// Adds tasks to the list, in place of the `original` with this id and text if there is one.
    fn add_tasks(
        drafts: &[TaskDraft],
        original: Option<(&String, &String)>,
        salt: &str,
        settings: &Settings,
        cancel: &Cancel,
    ) -> Result<Vec<String>> {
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
