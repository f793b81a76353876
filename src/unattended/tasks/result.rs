//! Defines the result of one cycle's work on a task, and the proposal or note that the work produced.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    TaskDraft,
    attempt::Attempt,
    decision::{Decision, DecisionState},
    verification::Verification,
};
use crate::{
    error::{Error, Result},
    exchange::ledger::{EntryContent, SealedEntry},
    llm::spend::Usd,
    sys::{clock::Time, words::display_as_json},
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
    #[serde(flatten)]
    pub verification: Verification,
    /// The hosts that the model tried to reach without a grant.
    #[serde(default)]
    pub denied_hosts: Vec<String>,
    /// The questions in the model's last message, which nobody was there to answer.
    #[serde(default)]
    pub questions: Vec<String>,
    /// The branch and the pull request, at a level of trust that has them.
    #[serde(default)]
    pub delivery: Option<Delivery>,
    /// What the user did with the proposal, or null while it waits.
    #[serde(default)]
    pub decision: Option<Decision>,
}

/// How far a proposal has been taken into its repository and beyond.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Delivery {
    /// Whether the level allowed a push when the patch was made.
    pub may_push: bool,
    pub branch: Option<String>,
    /// The commit that chime made on that branch. Nothing else is ever pushed.
    pub commit: Option<String>,
    pub is_pushed: bool,
    /// The address of the draft pull request.
    pub pull_request: Option<String>,
    /// The reason why there is no branch or no pull request.
    pub problem: Option<String>,
    /// Whether nothing is left for a later cycle to try.
    pub is_finished: bool,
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

    /// Returns the command that shows the proposal, while it waits.
    pub fn review_command(&self) -> Option<String> {
        self.is_waiting().then(|| format!("chime review show {}", self.review_id()))
    }

    /// Returns the shortest id that names this proposal and no other.
    pub fn review_id(&self) -> &str {
        self.proposal.as_deref().or(self.entry_id()).unwrap_or(&self.id)
    }

    pub fn decision_state(&self) -> Option<DecisionState> {
        self.decision.as_ref().map(|decision| decision.state)
    }

    /// Returns whether this is a proposal that waits for the user's decision.
    pub fn is_waiting(&self) -> bool {
        self.entry.is_some() && matches!(self.decision_state(), None | Some(DecisionState::Undone))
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
