//! Defines an entity, its states, and the moves between them that are legal.

use std::{
    collections::{BTreeSet, HashSet},
    fmt,
};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    llm::spend::Usd,
    sys::{clock::Time, id::Id, words::display_as_json},
    unattended::trust::Actor,
};

pub type EntityId = Id<'E'>;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "EntityKind")]
pub enum Kind {
    Skill,
    Agent,
    McpTool,
    Plan,
}

/// The states, in the order in which an entity passes through them.
#[derive(Clone, Copy, PartialEq, PartialOrd, Serialize, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "EntityState")]
pub enum State {
    New,
    Experimental,
    Candidate,
    Stable,
    Deprecated,
    Archived,
    Killed,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "EntityOrigin")]
pub enum Origin {
    /// The user wrote or installed it.
    Person,
    BuiltIn,
    Learned,
}

/// The part that a move plays: F forms an entity, M matures it, and K retires it.
#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "MoveRole")]
pub enum Role {
    F,
    M,
    K,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum UseOutcome {
    Succeeded,
    Failed,
    /// The task made a patch, and the user turned it down.
    Rejected,
}
display_as_json!(Kind, State, Origin, Role, UseOutcome);

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Entity {
    pub id: EntityId,
    pub kind: Kind,
    pub name: String,
    pub state: State,
    pub origin: Origin,
    pub description: String,
    /// The file that defines it, if one does.
    pub path: Option<String>,
    /// The repository that holds it, for a project's own skill.
    pub project: Option<String>,
    /// The tasks that a learned skill is for.
    pub fit: Option<Fit>,
    pub created_at: Time,
    pub moved_at: Time,
}

/// A family of like tasks.
#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "TaskFit")]
pub struct Fit {
    /// A task fits if it has more than half of these words.
    pub keywords: BTreeSet<String>,
    /// The project of the tasks, or `research`. Null stands for any.
    pub target: Option<String>,
}

/// The text of a version of the plan, or of a learned skill as it was drafted.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "EntityContent")]
pub struct Content {
    pub text: String,
    pub script: Option<Script>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "SkillScript")]
pub struct Script {
    /// The name of the file, which lies beside `SKILL.md`.
    pub name: String,
    pub text: String,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "EntityMove")]
pub struct Move {
    pub time: Time,
    /// The latest cycle at that time, or 0 before the first.
    pub cycle: u32,
    /// The earlier state, or null for the move that made the entity.
    pub from: Option<State>,
    pub to: State,
    pub role: Role,
    pub by: Actor,
    pub reason: String,
}

/// One task on which an entity was used, or from which it was withheld for comparison.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "EntityUse")]
pub struct Use {
    pub task: String,
    pub title: String,
    pub cycle: u32,
    pub time: Time,
    pub withheld: bool,
    pub outcome: UseOutcome,
    pub attempts: u32,
    /// The cost of all of the task's attempts.
    pub cost_usd: Usd,
}

impl State {
    const ALL: [Self; 7] =
        [Self::New, Self::Experimental, Self::Candidate, Self::Stable, Self::Deprecated, Self::Archived, Self::Killed];

    pub fn next(self) -> Option<Self> {
        Self::ALL.get(self as usize + 1).copied()
    }

    pub fn is_live(self) -> bool {
        self <= Self::Stable
    }

    pub fn is_on_trial(self) -> bool {
        matches!(self, Self::Experimental | Self::Candidate)
    }

    /// Returns the states to which a person may move an entity from this one.
    pub fn legal_moves(self) -> Vec<Self> {
        let is_legal = |to: &Self| match to {
            Self::Deprecated => self.is_live(),
            Self::Experimental => matches!(self, Self::New | Self::Deprecated | Self::Archived),
            _ => self.next() == Some(*to),
        };
        Self::ALL.into_iter().filter(is_legal).collect()
    }

    /// Says why no entity may move from this state to `to`, or returns `None` if one may.
    pub fn why_illegal(self, to: Self) -> Option<&'static str> {
        if self.legal_moves().contains(&to) {
            None
        } else if self == to {
            Some("it is in that state already")
        } else if self == Self::Killed {
            Some("killed is final")
        } else if to > self {
            Some("a move goes only one step on, or from a live state to deprecated")
        } else {
            Some("the only way back is from deprecated or archived to experimental")
        }
    }
}

impl Role {
    pub fn of_move(from: Option<State>, to: State) -> Self {
        match to {
            _ if from.is_none() => Self::F,
            State::New | State::Experimental => Self::F,
            State::Candidate | State::Stable => Self::M,
            State::Deprecated | State::Archived | State::Killed => Self::K,
        }
    }
}

impl Entity {
    /// Returns an entity that is not stored yet, and so has no id. Only a learned one has to earn its place.
    pub fn new(kind: Kind, name: &str, origin: Origin, description: &str, now: Time) -> Self {
        Self {
            id: Id(0),
            kind,
            name: name.to_owned(),
            state: if origin == Origin::Learned { State::New } else { State::Stable },
            origin,
            description: description.to_owned(),
            path: None,
            project: None,
            fit: None,
            created_at: now,
            moved_at: now,
        }
    }

    pub fn is_learned(&self) -> bool {
        self.origin == Origin::Learned
    }

    /// Returns the id, kind and name, as in "E3 (skill make-first)".
    pub fn label(&self) -> String {
        format!("{} ({} {})", self.id, self.kind, self.name)
    }
}

impl Fit {
    pub fn includes(&self, target: &str, task_words: &HashSet<String>) -> bool {
        let shared = self.keywords.iter().filter(|word| task_words.contains(*word)).count();
        self.target.as_ref().is_none_or(|own| own == target) && shared * 2 > self.keywords.len()
    }
}

impl fmt::Display for Fit {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let words: Vec<&str> = self.keywords.iter().map(String::as_str).collect();
        let target = self.target.as_deref().unwrap_or("any project");
        write!(out, "tasks on {target} with most of these words: {}", words.join(", "))
    }
}
