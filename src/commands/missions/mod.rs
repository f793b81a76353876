pub mod add;
pub mod close;
pub mod link;
pub mod list;
pub mod note;
pub mod show;

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    agent::{
        delegation::{
            access,
            view::{self, Summary},
        },
        jobs::{Decision, Filter, JobId, JobStore, Link, MissionId, MissionState},
    },
    capability::{Caller, Context, Line, Page, Render, Styled},
    commands::text_args,
    error::Result,
    llm::spend::Usd,
    sys::{clock::Time, words},
};

pub const PERSON: &str = "person";
const MAX_TEXT_BYTES: usize = 64 << 10;

pub fn author(cx: &Context) -> String {
    if cx.caller == Caller::Person { PERSON } else { cx.author }.to_owned()
}

fn text(first: String, more: &[String], cx: &Context) -> Result<String> {
    text_args::joined(first, more, MAX_TEXT_BYTES, cx)
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Mission")]
pub struct Record {
    id: MissionId,
    objective: String,
    state: MissionState,
    /// Of all its jobs, and not of their parents.
    cost_usd: Usd,
    /// The jobs that await a reply, or whose patch is in conflict.
    needs_decision: Vec<JobId>,
    jobs: Vec<Summary>,
    decisions: Vec<Decision>,
    links: Vec<Link>,
    created_at: Time,
    closed_at: Option<Time>,
}

impl Record {
    fn read(id: MissionId, records: &JobStore, cx: &Context) -> Result<Self> {
        let (mission, jobs) = (records.mission(id)?, records.jobs(Filter::Mission(id))?);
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

    fn tinted_state(&self) -> Line {
        let word = self.state.to_string();
        match self.state {
            MissionState::Open | MissionState::Running => word.plain(),
            MissionState::NeedsDecision => word.warn(),
            MissionState::Done => word.good(),
            MissionState::Abandoned => word.faint(),
        }
    }

    fn heading(&self) -> Line {
        self.id.to_string().strong() + "  " + self.tinted_state() + "  "
    }
}

/// After a change, one line of it.
impl Render for Record {
    fn text(&self, page: &mut Page) {
        page.item(self.heading(), &words::first_line(&self.objective, 200));
    }
}
