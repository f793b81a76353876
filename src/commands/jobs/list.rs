use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, Context, Effect, Exposure, Page, Render},
    commands::delegation::{
        access, news,
        view::{self, Summary},
    },
    error::Result,
    jobs::{Filter, MissionId},
    sys::clock::Time,
};

const LATEST: usize = 20;

/// List the latest 20 jobs, and any older one that is running, waiting, killed or has a patch to apply
#[derive(clap::Args)]
pub struct List {
    /// Only this mission's, and all of those
    #[arg(long, value_name = "ID")]
    mission: Option<MissionId>,

    /// Every job
    #[arg(long)]
    all: bool,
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
    const EXPOSURE: Exposure = Exposure::OnDemand;
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("What is running?", "chime jobs list")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let records = access::records(cx)?;
        self.mission.map(|id| records.mission(id)).transpose()?;
        let mut jobs = records.jobs(self.mission.map_or(Filter::All, Filter::Mission))?;
        jobs.retain(|job| access::is_visible(job, cx));
        let (total, is_whole) = (jobs.len(), self.all || self.mission.is_some());
        let listed =
            jobs.into_iter().enumerate().filter(|(at, job)| is_whole || at + LATEST >= total || job.is_unfinished());
        let jobs = view::summaries(&Vec::from_iter(listed.map(|(_, job)| job)), cx)?;
        if cx.is_json {
            news::shown(&jobs, &records, cx)?;
        }
        Ok(Report { left_out: total - jobs.len(), jobs, now: Time::now()? })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        if self.jobs.is_empty() {
            page.line("No jobs yet. `chime agents run` starts one.");
        }
        view::table(page, &self.jobs, self.now);
        if self.left_out > 0 {
            page.aside(&format!("--all lists {} more\n", self.left_out));
        }
    }
}
