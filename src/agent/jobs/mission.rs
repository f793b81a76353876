//! Defines a mission, which records the objective, decisions and links of a piece of delegated work.
//!
//! A mission never starts work. Its jobs refer to it by id.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Job, JobId, PatchState, State};
use crate::sys::{clock::Time, words::display_as_json};

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Mission {
    pub objective: String,
    pub created_at: Time,
    pub closed: Option<Closed>,
    pub decisions: Vec<Decision>,
    pub links: Vec<Link>,
}

/// The outcome and time of a mission's closing.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Closed {
    pub outcome: MissionOutcome,
    pub time: Time,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum MissionOutcome {
    Done,
    Abandoned,
}

#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum MissionState {
    Open,
    Running,
    /// A job awaits a reply, or its patch is in conflict.
    NeedsDecision,
    Done,
    Abandoned,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Decision {
    pub time: Time,
    /// The decision's author: `person` for the user, or a model's name on the board.
    pub by: String,
    pub text: String,
    /// The job whose question this decision answered.
    pub job: Option<JobId>,
    /// The question that the job asked.
    pub question: Option<String>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "MissionLink")]
pub struct Link {
    pub kind: LinkKind,
    pub url: String,
    /// The result as it was recorded. chime never looks it up.
    pub result: Option<String>,
    pub time: Time,
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum LinkKind {
    #[value(alias = "pr")]
    PullRequest,
    Ci,
    Other,
}
display_as_json!(MissionState, LinkKind);

impl Job {
    /// Returns whether the job awaits a reply or its patch is in conflict.
    pub fn needs_decision(&self) -> bool {
        self.progress.state == State::Waiting || self.progress.patch_state() == Some(PatchState::Conflict)
    }
}

impl Mission {
    /// Returns the mission's state, which follows from its `jobs` until it is closed.
    pub fn state(&self, jobs: &[Job]) -> MissionState {
        match self.closed.map(|closed| closed.outcome) {
            Some(MissionOutcome::Done) => MissionState::Done,
            Some(MissionOutcome::Abandoned) => MissionState::Abandoned,
            None if jobs.iter().any(Job::needs_decision) => MissionState::NeedsDecision,
            None if jobs.iter().any(|job| job.progress.is_live()) => MissionState::Running,
            None => MissionState::Open,
        }
    }
}

impl LinkKind {
    /// Guesses a link's kind from the URL patterns of GitHub, GitLab, Gitea and Bitbucket.
    pub fn from_url(url: &str) -> Self {
        let has_segment = |parts: &[&str]| url.split('/').any(|part| parts.contains(&part));
        if has_segment(&["actions", "pipelines", "jobs", "builds", "checks"]) {
            Self::Ci
        } else if has_segment(&["pull", "pulls", "merge_requests", "pull-requests"]) || url.starts_with("PR#") {
            Self::PullRequest
        } else {
            Self::Other
        }
    }
}
