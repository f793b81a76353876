//! `chime schedule show`: prints the installed job that starts `chime run`, or a preview of it.

use super::job;
use crate::{
    capability::{Capability, Context, Effect, Page, Render, ToolPolicy},
    commands::scheduling::{ScheduledJobStatus, SchedulerArgs, TimingArgs},
    error::Result,
};

/// Print the job that runs `chime run`
///
/// If no job is installed, or with --at or --every, this prints the job that `install` would write.
#[derive(clap::Args)]
pub struct Show {
    #[command(flatten)]
    timing: TimingArgs,

    #[command(flatten)]
    scheduler_args: SchedulerArgs,
}

impl Capability for Show {
    const NAME: &'static str = "schedule show";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("Print the job's files", "chime schedule show")];
    type Report = ScheduledJobStatus;

    fn run(self, cx: &Context) -> Result<ScheduledJobStatus> {
        let slot = job::slot(&self.scheduler_args, cx)?;
        ScheduledJobStatus::read(&slot, &self.timing, || job::build(&slot, &self.timing, cx))
    }
}

impl Render for ScheduledJobStatus {
    fn text(&self, page: &mut Page) {
        self.show("`chime run`", "schedule", page);
    }
}
