//! Defines a job, which is one run of a subagent: what it was asked to do, and how far it has got.

use std::{path::PathBuf, time::Duration};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{JobId, MissionId};
use crate::{
    agent::ModelFlags,
    capability::{Grants, Mode},
    config::HostGrant,
    error::{Code, Error},
    exchange::handoff::Vote,
    llm::spend::SharedBudget,
    sys::{
        clock::Time,
        words::{self, display_as_json},
    },
};

#[derive(Clone)]
pub struct Job {
    pub id: JobId,
    pub spec: JobSpec,
    pub progress: Progress,
}

/// Everything that another process needs to run or resume a job. A later change to the agent's file does not affect it.
///
/// The spec is stored as JSON, so a new field needs a default.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct JobSpec {
    pub agent: String,
    pub prompt: String,
    pub task: String,
    pub created_at: Time,
    pub mission: Option<MissionId>,
    /// The session that is notified when the job ends, or `None` if the user started the job.
    pub parent: Option<String>,
    /// The job's pool. At most `MAX_AT_ONCE` jobs of one pool may run at a time.
    pub pool: String,
    /// The nesting level, which is 1 if the parent is not itself a subagent.
    pub depth: usize,
    /// The folder that the parent works in.
    pub root: PathBuf,
    /// The user's own project folder, of which `root` may be a copy.
    pub project: PathBuf,
    /// The folders of `project` that `root` shares, if `root` is a copy.
    #[serde(rename = "borrowed")]
    pub shared_folders: Vec<PathBuf>,
    pub grants: Grants,
    pub named_hosts: Vec<HostGrant>,
    pub tools: Vec<String>,
    pub flags: ModelFlags,
    #[serde(rename = "purse")]
    pub budget: SharedBudget,
    pub time_limit_ms: u64,
    /// Whether the job works in a private copy of `root`.
    pub is_isolated: bool,
    pub is_background: bool,
    #[serde(rename = "ballot")]
    pub panel_vote: Option<PanelVote>,
}

/// The one vote that a panel member may cast.
#[derive(Clone, Serialize, Deserialize)]
pub struct PanelVote {
    pub proposal: String,
    pub voter: String,
}

/// The part of a job's record that changes as the job runs. Other processes also use it to send the job messages.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Progress {
    pub state: State,
    pub session: Option<String>,
    pub pid: Option<u32>,
    pub model: Option<String>,
    pub ended_at: Option<Time>,
    /// The job's last reply.
    pub text: String,
    pub failure: Option<Error>,
    pub question: Option<Question>,
    /// The answer to the job's consent request, until the job's process takes it.
    pub answer: Option<String>,
    /// Whether the user has been shown the consent request. Until then, a yes could be meant for an earlier request.
    #[serde(rename = "isShown")]
    pub is_consent_shown: bool,
    /// The messages that the job has not read yet.
    pub inbox: Vec<String>,
    /// Whether `jobs stop` has asked the job to stop.
    pub is_stopping: bool,
    /// Whether the parent has been notified of the current state.
    #[serde(rename = "isTold")]
    pub is_parent_notified: bool,
    pub changed_files: Vec<String>,
    pub patch: Option<PatchStatus>,
    pub vote: Option<Vote>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "JobState")]
pub enum State {
    #[default]
    Running,
    /// The job is waiting for a reply to its `question`.
    Waiting,
    Done,
    Failed,
    /// The job was ended by `jobs stop`.
    Stopped,
    /// The job's process died or was interrupted.
    Interrupted,
}

#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Question {
    pub kind: QuestionKind,
    pub text: String,
    /// The diff or the command that needs consent.
    pub detail: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum QuestionKind {
    Question,
    /// A request for consent, which only the user can answer.
    Consent,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Patch")]
pub struct PatchStatus {
    pub state: PatchState,
    /// The files in conflict. If there are any, nothing was applied.
    pub conflicts: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum PatchState {
    /// The changes are only in the job's copy.
    Ready,
    Applied,
    Conflict,
    Discarded,
}
display_as_json!(State, PatchState);

impl PatchStatus {
    pub fn new(state: PatchState) -> Self {
        Self { state, conflicts: Vec::new() }
    }
}

impl JobSpec {
    pub fn time_limit(&self) -> Duration {
        Duration::from_millis(self.time_limit_ms)
    }

    /// Returns whether the job's mode lets it change files.
    pub fn writes(&self) -> bool {
        self.grants.mode != Mode::Plan
    }

    pub fn title(&self) -> String {
        match &self.panel_vote {
            Some(vote) => format!("Review {} as {}", vote.proposal, vote.voter),
            None => words::first_line(&self.task, 60),
        }
    }
}

impl Progress {
    /// Returns whether a process should be running the job. A job keeps its process while it waits for consent, but not
    /// while it waits for its parent to answer a question.
    pub fn is_live(&self) -> bool {
        self.state == State::Running || self.awaited_consent().is_some()
    }

    pub fn awaited_consent(&self) -> Option<&Question> {
        self.question.as_ref().filter(|question| question.kind == QuestionKind::Consent)
    }

    /// Returns whether the job's process died before it could record what it changed.
    pub fn was_killed(&self) -> bool {
        self.state == State::Interrupted && self.ended_at.is_none()
    }

    pub fn patch_state(&self) -> Option<PatchState> {
        self.patch.as_ref().map(|patch| patch.state)
    }

    /// Changes the state and clears any question. The parent is then due a notification.
    pub fn move_to(&mut self, state: State) {
        self.state = state;
        self.question = None;
        self.is_parent_notified = false;
    }

    pub fn wait_for(&mut self, question: Question) {
        self.move_to(State::Waiting);
        self.question = Some(question);
        self.answer = None;
        self.is_consent_shown = false;
    }
}

impl Job {
    /// Returns the job's name for messages, such as "worker (J3)".
    pub fn name(&self) -> String {
        let agent = self.spec.panel_vote.as_ref().map_or(&self.spec.agent, |vote| &vote.voter);
        format!("{agent} ({})", self.id)
    }

    /// Returns whether the job is running, is waiting, was killed, or has a patch that is not applied yet.
    pub fn is_unfinished(&self) -> bool {
        let progress = &self.progress;
        matches!(progress.state, State::Running | State::Waiting)
            || matches!(progress.patch_state(), Some(PatchState::Ready | PatchState::Conflict))
            || progress.was_killed()
    }

    /// Returns a sentence that describes the job's state, such as "worker (J3) is done".
    pub fn status_message(&self) -> String {
        self.incomplete_error().map_or_else(|| format!("{} is done", self.name()), |error| error.message)
    }

    /// Returns the reason why the job has no complete result, or `None` if it is done. The error's exit code is the
    /// job's exit code.
    pub fn incomplete_error(&self) -> Option<Error> {
        let Self { id, progress, .. } = self;
        let name = self.name();
        let resume_hint = format!("`chime jobs resume {id}` continues it");
        Some(match (progress.state, &progress.question, &progress.failure) {
            (State::Done, ..) => return None,
            (State::Running, ..) => Error::new(
                Code::StillRunning,
                format!("{name} is still running"),
                format!("run `chime jobs wait {id}`"),
            ),
            (_, Some(Question { kind: QuestionKind::Consent, text, .. }), _) => Error::new(
                Code::AwaitsReply,
                format!("{name} needs a person's consent to {text}"),
                format!("a person can run `chime jobs reply {id} yes`, or `no`; `chime jobs show {id}` has the detail"),
            ),
            (_, Some(Question { text, .. }), _) => Error::new(
                Code::AwaitsReply,
                format!("{name} asks: {}", words::ellipsize(text, 1000)),
                format!("answer with `chime jobs reply {id} TEXT`"),
            ),
            (State::Failed, _, Some(failure)) => {
                let hint = match failure.code {
                    Code::SpendingCap if failure.hint.contains("--max-cost") => {
                        format!("run `chime jobs resume {id} --max-cost USD`")
                    }
                    Code::NeedsConsent if !self.spec.writes() => failure.hint.clone(),
                    _ => format!("{}; {resume_hint}", failure.hint),
                };
                Error::new(failure.code, format!("{name} failed: {failure}"), hint)
            }
            (state, ..) => Error::new(Code::JobStopped, format!("{name} was {state}"), resume_hint),
        })
    }

    /// Returns the error for an action that the job's state does not allow: "NAME is STATE, so CONSEQUENCE".
    pub fn wrong_state_error(&self, consequence: &str, hint: impl Into<String>) -> Error {
        Error::new(Code::WrongState, format!("{} is {}, so {consequence}", self.name(), self.progress.state), hint)
    }
}
