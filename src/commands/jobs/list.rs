use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    agent::{
        delegation::{
            access, notifications,
            view::{self, Summary},
        },
        jobs::{Filter, MissionId},
    },
    capability::{Capability, Context, Effect, Page, Render, SubagentRule, ToolPolicy},
    commands::open_or_all::OpenOrAllArgs,
    error::Result,
    sys::clock::Time,
};

const LATEST: usize = 20;

/// List the latest 20 jobs, and any unfinished one: running, waiting, killed or with a patch to apply
#[derive(clap::Args)]
pub struct List {
    /// Only this mission's, and all of those
    #[arg(long, value_name = "ID")]
    mission: Option<MissionId>,

    #[command(flatten)]
    extent: OpenOrAllArgs,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// The oldest first.
    jobs: Vec<Summary>,
    /// How many more --all would list.
    left_out: usize,
    #[serde(skip)]
    now: Time,
}

impl Capability for List {
    const NAME: &'static str = "jobs list";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand().subagents(SubagentRule::WhenDelegating);
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("What is running?", "chime jobs list")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let records = access::records(cx)?;
        self.mission.map(|id| records.mission(id)).transpose()?;
        let mut jobs = records.jobs(self.mission.map_or(Filter::All, Filter::Mission))?;
        jobs.retain(|job| access::is_visible(job, cx));
        let total = jobs.len();
        let even_if_finished =
            |at: usize| self.extent.has_finished().unwrap_or(self.mission.is_some() || at + LATEST >= total);
        let listed = jobs.into_iter().enumerate().filter(|(at, job)| even_if_finished(*at) || job.is_unfinished());
        let jobs = view::summaries(&Vec::from_iter(listed.map(|(_, job)| job)), cx)?;
        if cx.is_json {
            notifications::shown(&jobs, &records, cx)?;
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
            page.aside(&format!("--all lists {} more\n", self.left_out));
        }
    }
}
