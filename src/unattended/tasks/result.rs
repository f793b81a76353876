//! What a cycle made of one task.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{TaskDraft, attempt::Attempt};
use crate::{
    error::{Error, Result},
    exchange::ledger::{Content, Sealed},
    llm::spend::Usd,
    sys::{clock::Time, shell::quote, words::display_as_json},
};

/// The name that its proposals are signed with.
pub const AUTHOR: &str = "chime";

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "TaskOutcome")]
pub enum Outcome {
    Proposed,
    /// It ended in a wiki note, or needed no work.
    Noted,
    Parked,
    /// It stays open, and something other than the model is in its way.
    Blocked,
    /// It stays open for the next cycle.
    Capped,
}
display_as_json!(Outcome);

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TaskResult {
    pub id: String,
    #[serde(flatten)]
    pub wish: TaskDraft,
    pub outcome: Outcome,
    /// Those of this cycle.
    pub attempts: Vec<Attempt>,
    pub cost_usd: Usd,
    /// The sealed proposal's file.
    pub entry: Option<String>,
    /// Its id on the handoff board.
    pub proposal: Option<String>,
    /// Where the diff applies.
    pub repository: Option<String>,
    pub base_commit: Option<String>,
    /// The wiki page's file.
    pub note: Option<String>,
    /// Why nothing came of it.
    pub reason: Option<Error>,
    /// What would have needed a person's consent.
    pub denied: Vec<String>,
    /// What to know before trusting it.
    pub warnings: Vec<String>,
    /// A parked task's last attempt, which is kept for a week.
    pub clone: Option<String>,
    pub cycle: u32,
    pub ended_at: Time,
}

/// It is stored until it is published, and gives the same bytes each time.
#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub enum TaskOutput {
    Proposal(Proposal),
    Note { name: String, text: String },
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Proposal {
    pub to: String,
    pub title: String,
    pub rationale: String,
    pub files: Vec<String>,
    pub diff: String,
    pub created_at: String,
}

impl Proposal {
    pub fn seal(&self) -> Result<Sealed> {
        let Self { to, title, rationale, files, diff, created_at } = self.clone();
        let content = Content::Proposal { title, rationale, target_files: files, suggested_diff: diff };
        Sealed::new(AUTHOR.to_owned(), to, content, created_at)
    }
}

impl Outcome {
    pub fn is_success(self) -> bool {
        matches!(self, Self::Proposed | Self::Noted)
    }
}

impl TaskResult {
    /// Such as `ldg-5c2be369d84d601d`.
    pub fn entry_id(&self) -> Option<&str> {
        self.entry.as_ref()?.rsplit('/').next()?.strip_suffix(".json")
    }

    /// With the folder, since in a subfolder git would apply only a part, and say nothing.
    pub fn apply_command(&self) -> Option<String> {
        Some(format!("chime ledger apply {} | git -C {} apply", self.entry_id()?, quote(self.repository.as_ref()?)))
    }

    /// Such as "cheap: no-change, balanced".
    pub fn climb(&self) -> String {
        let step = |it: &Attempt| it.failure.map_or(it.tier.to_string(), |failure| format!("{}: {failure}", it.tier));
        Vec::from_iter(self.attempts.iter().map(step)).join(", ")
    }
}
