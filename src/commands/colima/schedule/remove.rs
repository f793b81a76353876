//! `chime colima schedule remove`: removes the scheduled `colima clean` job.

use schemars::JsonSchema;
use serde::Serialize;

use super::JobArgs;
use crate::{
    capability::{Capability, Context, Effect, Page, Render, ToolPolicy},
    commands::scheduling::RemovedJob,
    error::Result,
};

/// Stop running `colima clean` on a schedule
///
/// This command exits 0 even if there was no job.
#[derive(clap::Args)]
pub struct Remove {
    #[command(flatten)]
    job_args: JobArgs,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    profile: String,
    #[serde(flatten)]
    job: RemovedJob,
}

impl Capability for Remove {
    const NAME: &'static str = "colima schedule remove";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("Remove the job", "chime colima schedule remove")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let (profile, slot) = self.job_args.open(cx)?;
        Ok(Report { job: RemovedJob::remove(&slot)?, profile: profile.name })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        self.job.show(&format!("Profile {}", self.profile), page);
    }
}
