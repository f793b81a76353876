//! `chime colima schedule show`: prints the scheduled `colima clean` job.

use schemars::JsonSchema;
use serde::Serialize;

use super::{JobArgs, TimingArgs};
use crate::{
    capability::{Capability, Context, Effect, Page, Render, ToolPolicy},
    commands::scheduling::ScheduledJobStatus,
    error::Result,
};

/// Print the scheduled job that runs `colima clean`
///
/// If no job is installed, or with --at or --every, it prints the job that `install` would write.
#[derive(clap::Args)]
pub struct Show {
    #[command(flatten)]
    timing: TimingArgs,

    #[command(flatten)]
    job_args: JobArgs,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    profile: String,
    #[serde(flatten)]
    job: ScheduledJobStatus,
}

impl Capability for Show {
    const NAME: &'static str = "colima schedule show";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const PEOPLE_ONLY: &'static [&'static str] = &["at", "every"];
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Show the scheduled job", "chime colima schedule show")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let (profile, slot) = self.job_args.open(cx)?;
        let job = ScheduledJobStatus::read(&slot, &self.timing, || super::job(&profile, &slot, &self.timing, cx))?;
        Ok(Report { profile: profile.name, job })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        self.job.show(&format!("profile {}", self.profile), "colima schedule", page);
    }
}
