//! Builds the report of one mission, which every `chime missions` command prints.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    agent::{
        delegation::{
            access,
            view::{self, JobSummary},
        },
        jobs::{Decision, JobFilter, JobId, JobStore, Link, MissionId, MissionState},
    },
    capability::{Context, Line, Page, Render, Styled},
    error::Result,
    llm::spend::Usd,
    sys::{clock::Time, words},
};

/// A mission with its jobs, decisions and links.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Mission")]
pub struct MissionReport {
    pub(super) id: MissionId,
    pub(super) objective: String,
    state: MissionState,
    /// The total cost of the mission's jobs, not counting the conversations that delegated them.
    pub(super) cost_usd: Usd,
    /// The jobs that await a reply, or whose patch is in conflict.
    pub(super) needs_decision: Vec<JobId>,
    pub(super) jobs: Vec<JobSummary>,
    pub(super) decisions: Vec<Decision>,
    pub(super) links: Vec<Link>,
    created_at: Time,
    closed_at: Option<Time>,
}

impl MissionReport {
    /// Reads a mission. Its state and cost cover all of its jobs, but only those that the caller may see are listed.
    pub(super) fn read(id: MissionId, store: &JobStore, cx: &Context) -> Result<Self> {
        let mission = store.mission(id)?;
        let jobs = store.jobs(JobFilter::Mission(id))?;
        let summaries = view::summaries(&jobs, cx)?;
        let cost_usd = summaries.iter().map(|job| job.cost_usd).sum();
        let visible = summaries.into_iter().zip(&jobs).filter(|(_, job)| access::is_visible(job, cx));
        let summaries = visible.map(|(summary, _)| summary).collect();
        Ok(Self {
            id,
            state: mission.state(&jobs),
            objective: mission.objective,
            cost_usd,
            needs_decision: jobs.iter().filter(|job| job.needs_decision()).map(|job| job.id).collect(),
            jobs: summaries,
            decisions: mission.decisions,
            links: mission.links,
            created_at: mission.created_at,
            closed_at: mission.closed.map(|closed| closed.time),
        })
    }

    pub(super) fn styled_state(&self) -> Line {
        let word = self.state.to_string();
        match self.state {
            MissionState::Open | MissionState::Running => word.plain(),
            MissionState::NeedsDecision => word.warn(),
            MissionState::Done => word.good(),
            MissionState::Abandoned => word.faint(),
        }
    }

    pub(super) fn heading(&self) -> Line {
        self.id.to_string().strong() + "  " + self.styled_state() + "  "
    }
}

/// Prints one line, for the commands that change a mission.
impl Render for MissionReport {
    fn text(&self, page: &mut Page) {
        page.item(self.heading(), &words::first_line(&self.objective, 200));
    }
}
