//! Defines the result of one cycle's work on a task, and the proposal or note that the work produced.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{TaskDraft, attempt::Attempt};
use crate::{
    error::{Error, Result},
    exchange::ledger::{EntryContent, SealedEntry},
    llm::spend::Usd,
    sys::{clock::Time, shell::quote, words::display_as_json},
};

/// The author's name on the proposals and mutations that chime itself makes.
pub const AUTHOR: &str = "chime";

/// The way in which a cycle's work on a task ended.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "TaskOutcome")]
pub enum Outcome {
    Proposed,
    /// The task produced a wiki note, or needed no work.
    Noted,
    Parked,
    /// The task stays open, because something other than the model prevents it.
    Blocked,
    /// The cycle reached a spending cap or its time limit, so the task stays open for the next cycle.
    Capped,
}
display_as_json!(Outcome);

/// The result of one cycle's work on a task.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TaskResult {
    pub id: String,
    #[serde(flatten)]
    pub draft: TaskDraft,
    pub outcome: Outcome,
    /// The attempts that were made in this cycle.
    pub attempts: Vec<Attempt>,
    pub cost_usd: Usd,
    /// The path of the sealed proposal.
    pub entry: Option<String>,
    /// The proposal's id on the handoff board.
    pub proposal: Option<String>,
    /// The repository to which the diff applies.
    pub repository: Option<String>,
    pub base_commit: Option<String>,
    /// The path of the wiki page.
    pub note: Option<String>,
    /// The reason that the task produced nothing.
    pub reason: Option<Error>,
    /// The actions that were denied because they needed the user's consent.
    pub denied: Vec<String>,
    /// Warnings to read before trusting the result.
    pub warnings: Vec<String>,
    /// The clone that holds a parked task's last attempt. It is kept for a week.
    pub clone: Option<String>,
    pub cycle: u32,
    pub ended_at: Time,
}

/// The product of a successful attempt. It is stored until it is published, and publishing it again writes the same
/// bytes.
#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub enum TaskOutput {
    Proposal(Proposal),
    Note { name: String, text: String },
}

/// The content of a ledger proposal before it is sealed.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Proposal {
    /// The name of the project that the proposal is addressed to.
    pub to: String,
    pub title: String,
    pub rationale: String,
    pub files: Vec<String>,
    pub diff: String,
    pub created_at: String,
}

impl Proposal {
    pub fn seal(&self) -> Result<SealedEntry> {
        let Self { to, title, rationale, files, diff, created_at } = self.clone();
        let content = EntryContent::Proposal { title, rationale, target_files: files, suggested_diff: diff };
        SealedEntry::new(AUTHOR.to_owned(), to, content, created_at)
    }
}

impl Outcome {
    pub fn is_success(self) -> bool {
        matches!(self, Self::Proposed | Self::Noted)
    }
}

impl TaskResult {
    /// Returns the ledger id of the sealed proposal, such as `ldg-5c2be369d84d601d`.
    pub fn entry_id(&self) -> Option<&str> {
        self.entry.as_ref()?.rsplit('/').next()?.strip_suffix(".json")
    }

    /// Returns the shell command that applies the proposal. It names the repository's root, because in a subfolder git
    /// would silently apply only part of the diff.
    pub fn apply_command(&self) -> Option<String> {
        let entry_id = self.entry_id()?;
        let repository = quote(self.repository.as_ref()?);
        Some(format!("chime ledger apply {entry_id} | git -C {repository} apply"))
    }

    /// Lists each attempt's tier and failure, as in "cheap: no-change, balanced".
    pub fn attempts_summary(&self) -> String {
        let describe = |attempt: &Attempt| match attempt.failure {
            Some(failure) => format!("{}: {failure}", attempt.tier),
            None => attempt.tier.to_string(),
        };
        self.attempts.iter().map(describe).collect::<Vec<_>>().join(", ")
    }
}
