//! `chime colima schedule install`: schedules `colima clean` with launchd or systemd.

use schemars::JsonSchema;
use serde::Serialize;

use super::{JobArgs, TimingArgs};
use crate::{
    capability::{Capability, Context, Effect, Page, Render, ToolPolicy},
    colima::Vm,
    commands::scheduling::InstalledJob,
    error::Result,
};

/// Schedule `colima clean` with launchd or systemd, daily at 03:00 by default
///
/// This replaces any earlier job for the profile. The job keeps the current PATH, and the environment variables that
/// locate Colima's files.
#[derive(clap::Args)]
pub struct Install {
    #[command(flatten)]
    timing: TimingArgs,

    #[command(flatten)]
    job_args: JobArgs,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    profile: String,
    #[serde(flatten)]
    job: InstalledJob,
}

impl Capability for Install {
    const NAME: &'static str = "colima schedule install";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("Clean every day at lunch", "chime colima schedule install --at 12:30"),
        ("Clean one profile four times a day", "chime colima schedule install --every 6h --profile work"),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let (profile, slot) = self.job_args.open(cx)?;
        let job = InstalledJob::install(super::job(&profile, &slot, &self.timing, cx)?, &slot)?;
        // A missing Colima or VM is only a warning, because the user may set it up after the job.
        if let Err(error) = (Vm { profile: &profile, control: slot.control }).listing() {
            cx.events.warn(&format!("the job would fail today: {error}; {}", error.hint));
        }
        Ok(Report { profile: profile.name, job })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        self.job.show(&format!("cleans profile {}", self.profile), page);
    }
}
