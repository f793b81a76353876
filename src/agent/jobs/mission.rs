//! The record of a piece of delegated work. It starts nothing.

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

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Closed {
    pub outcome: Closing,
    pub time: Time,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Closing {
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
    /// `person`, or a model's name on the board.
    pub by: String,
    pub text: String,
    /// The one that was answered, and what it had asked.
    pub job: Option<JobId>,
    pub question: Option<String>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "MissionLink")]
pub struct Link {
    pub kind: LinkKind,
    pub url: String,
    /// As it was given. chime never looks it up.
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
    pub fn needs_decision(&self) -> bool {
        self.progress.state == State::Waiting || self.progress.patch_state() == Some(PatchState::Conflict)
    }
}

impl Mission {
    pub fn state(&self, jobs: &[Job]) -> MissionState {
        match self.closed.map(|closed| closed.outcome) {
            Some(Closing::Done) => MissionState::Done,
            Some(Closing::Abandoned) => MissionState::Abandoned,
            None if jobs.iter().any(Job::needs_decision) => MissionState::NeedsDecision,
            None if jobs.iter().any(|job| job.progress.is_live()) => MissionState::Running,
            None => MissionState::Open,
        }
    }
}

impl LinkKind {
    /// By the addresses of GitHub, GitLab, Gitea and Bitbucket.
    pub fn of(url: &str) -> Self {
        let has = |parts: &[&str]| url.split('/').any(|part| parts.contains(&part));
        if has(&["actions", "pipelines", "jobs", "builds", "checks"]) {
            Self::Ci
        } else if has(&["pull", "pulls", "merge_requests", "pull-requests"]) || url.starts_with("PR#") {
            Self::PullRequest
        } else {
            Self::Other
        }
    }
}
