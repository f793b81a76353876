//! `chime jobs list`: lists subagent jobs.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    agent::{
        delegation::{
            access, notifications,
            view::{self, JobSummary},
        },
        jobs::{JobFilter, MissionId},
    },
    capability::{Capability, Context, Effect, Page, Render, SubagentRule, ToolPolicy},
    commands::open_or_all::OpenOrAllArgs,
    error::Result,
    sys::clock::Time,
};

/// The number of most recent jobs that are listed by default even if they are finished.
const RECENT_JOBS: usize = 20;

/// List the latest 20 jobs, and any older job that is running, is waiting, was killed or has a patch to apply
#[derive(clap::Args)]
pub struct List {
    /// List every job of this mission, including finished ones
    #[arg(long, value_name = "ID")]
    mission: Option<MissionId>,

    #[command(flatten)]
    open_or_all: OpenOrAllArgs,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// The jobs, oldest first.
    jobs: Vec<JobSummary>,
    /// The number of further jobs that --all would list.
    left_out: usize,
    #[serde(skip)]
    now: Time,
}

impl Capability for List {
    const NAME: &'static str = "jobs list";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand().subagents(SubagentRule::WhenDelegating);
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("See what is running", "chime jobs list")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let store = access::open_store(cx)?;
        if let Some(id) = self.mission {
            // Reading the mission makes an unknown id an error, rather than an empty list.
            store.mission(id)?;
        }
        let mut jobs = store.jobs(self.mission.map_or(JobFilter::All, JobFilter::Mission))?;
        jobs.retain(|job| access::is_visible(job, cx));

        let total = jobs.len();
        let even_if_finished = |index: usize| {
            self.open_or_all.includes_finished().unwrap_or(self.mission.is_some() || index + RECENT_JOBS >= total)
        };
        let listed =
            jobs.into_iter().enumerate().filter(|(index, job)| even_if_finished(*index) || job.is_unfinished());
        let listed: Vec<_> = listed.map(|(_, job)| job).collect();
        let jobs = view::summaries(&listed, cx)?;
        // Only the JSON report includes the jobs' questions.
        if cx.is_json {
            notifications::mark_consents_shown(&jobs, &store, cx)?;
        }
        Ok(Report { left_out: total - jobs.len(), jobs, now: Time::now()? })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        if self.jobs.is_empty() {
            page.line(if self.left_out == 0 {
                "No jobs yet. `chime agents run` starts one."
            } else {
                "No job is unfinished."
            });
        }
        view::table(page, &self.jobs, self.now);
        if self.left_out > 0 {
            page.write_stderr(&format!("--all lists {} more\n", self.left_out));
        }
    }
}
