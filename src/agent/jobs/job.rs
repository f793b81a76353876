//! One subagent's work: what it was given, and how far it has come.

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

/// All that another process needs to go on with it. A later change to the agent's file has no effect on it.
/// It is stored, so a new field needs a default.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct JobSpec {
    pub agent: String,
    pub prompt: String,
    pub task: String,
    pub created_at: Time,
    pub mission: Option<MissionId>,
    /// The session that hears how it ends.
    pub parent: Option<String>,
    /// Those of one pool count against one limit.
    pub pool: String,
    /// 1 where its parent is no subagent.
    pub depth: usize,
    /// Where its parent works.
    pub root: PathBuf,
    /// The person's folder, of which `root` may be a copy.
    pub project: PathBuf,
    /// What `root` borrows from it.
    #[serde(rename = "borrowed")]
    pub shared_folders: Vec<PathBuf>,
    pub grants: Grants,
    pub named_hosts: Vec<HostGrant>,
    pub tools: Vec<String>,
    pub flags: ModelFlags,
    #[serde(rename = "purse")]
    pub budget: SharedBudget,
    pub time_limit_ms: u64,
    pub is_isolated: bool,
    pub is_background: bool,
    #[serde(rename = "ballot")]
    pub panel_vote: Option<PanelVote>,
}

/// The one vote that a member of a panel may cast.
#[derive(Clone, Serialize, Deserialize)]
pub struct PanelVote {
    pub proposal: String,
    pub voter: String,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Progress {
    pub state: State,
    pub session: Option<String>,
    pub pid: Option<u32>,
    pub model: Option<String>,
    pub ended_at: Option<Time>,
    pub text: String,
    pub failure: Option<Error>,
    pub question: Option<Question>,
    /// To its request for consent, until it takes that.
    pub answer: Option<String>,
    /// A person has been shown that request, so a yes can mean it.
    pub is_shown: bool,
    /// Messages that it has not read yet.
    pub inbox: Vec<String>,
    pub is_stopping: bool,
    /// Its parent knows its present state.
    pub is_told: bool,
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
    /// For a reply to its `question`.
    Waiting,
    Done,
    Failed,
    /// By `jobs stop`.
    Stopped,
    /// Its process died, or was interrupted.
    Interrupted,
}

#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Question {
    pub kind: QuestionKind,
    pub text: String,
    /// The diff or the command that consent is asked for.
    pub detail: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum QuestionKind {
    Question,
    /// Only a person answers it.
    Consent,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Patch")]
pub struct PatchStatus {
    pub state: PatchState,
    /// If there is one, nothing was applied.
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

    pub fn writes(&self) -> bool {
        self.grants.mode != Mode::Plan
    }

    pub fn title(&self) -> String {
        match &self.panel_vote {
            Some(ballot) => format!("Review {} as {}", ballot.proposal, ballot.voter),
            None => words::first_line(&self.task, 60),
        }
    }
}

impl Progress {
    /// A process is at it. One that has asked its parent a question needs none while it waits.
    pub fn is_live(&self) -> bool {
        self.state == State::Running || self.awaited_consent().is_some()
    }

    pub fn awaited_consent(&self) -> Option<&Question> {
        self.question.as_ref().filter(|question| question.kind == QuestionKind::Consent)
    }

    /// It had no time to record what it changed.
    pub fn was_killed(&self) -> bool {
        self.state == State::Interrupted && self.ended_at.is_none()
    }

    pub fn patch_state(&self) -> Option<PatchState> {
        self.patch.as_ref().map(|patch| patch.state)
    }

    pub fn move_to(&mut self, state: State) {
        (self.state, self.question, self.is_told) = (state, None, false);
    }

    pub fn wait_for(&mut self, question: Question) {
        self.move_to(State::Waiting);
        (self.question, self.answer, self.is_shown) = (Some(question), None, false);
    }
}

impl Job {
    /// Such as "worker (J3)".
    pub fn name(&self) -> String {
        format!("{} ({})", self.spec.panel_vote.as_ref().map_or(&self.spec.agent, |ballot| &ballot.voter), self.id)
    }

    /// It is at work or waiting, or it has left work in its copy.
    pub fn is_unfinished(&self) -> bool {
        let progress = &self.progress;
        matches!(progress.state, State::Running | State::Waiting)
            || matches!(progress.patch_state(), Some(PatchState::Ready | PatchState::Conflict))
            || progress.was_killed()
    }

    pub fn headline(&self) -> String {
        self.shortfall().map_or_else(|| format!("{} is done", self.name()), |error| error.message)
    }

    /// Why it has no whole result. Its exit code is the job's.
    pub fn shortfall(&self) -> Option<Error> {
        let (id, name, progress) = (self.id, self.name(), &self.progress);
        let go_on = format!("`chime jobs resume {id}` goes on with it");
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
                format!("{name} asks: {}", words::shortened(text, 1000)),
                format!("answer with `chime jobs reply {id} TEXT`"),
            ),
            (State::Failed, _, Some(failure)) => {
                let hint = match failure.code {
                    Code::SpendingCap if failure.hint.contains("--max-cost") => {
                        format!("run `chime jobs resume {id} --max-cost USD`")
                    }
                    Code::NeedsConsent if !self.spec.writes() => failure.hint.clone(),
                    _ => format!("{}; {go_on}", failure.hint),
                };
                Error::new(failure.code, format!("{name} failed: {failure}"), hint)
            }
            (state, ..) => Error::new(Code::JobStopped, format!("{name} was {state}"), go_on),
        })
    }

    pub fn refusal(&self, so: &str, hint: impl Into<String>) -> Error {
        Error::new(Code::WrongState, format!("{} is {}, so {so}", self.name(), self.progress.state), hint)
    }
}
