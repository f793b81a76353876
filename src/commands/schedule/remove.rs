//! `chime schedule remove`: removes the job that starts `chime run`.

use super::job;
use crate::{
    capability::{Capability, Context, Effect, Page, Render, ToolPolicy},
    commands::scheduling::{RemovedJob, SchedulerArgs},
    error::Result,
    sys::clock::Time,
    unattended::tasks::History,
};

/// Stop running `chime run` on a schedule
///
/// Exits 0 even if there was no job.
#[derive(clap::Args)]
pub struct Remove {
    #[command(flatten)]
    scheduler_args: SchedulerArgs,
}

impl Capability for Remove {
    const NAME: &'static str = "schedule remove";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("Remove the job", "chime schedule remove")];
    type Report = RemovedJob;

    fn run(self, cx: &Context) -> Result<RemovedJob> {
        let slot = job::slot(&self.scheduler_args, cx)?;
        let removed = RemovedJob::remove(&slot)?;
        History::open(cx.settings)?.set_schedule(&slot.scheduler.to_string(), None, Time::now()?)?;
        Ok(removed)
    }
}

impl Render for RemovedJob {
    fn text(&self, page: &mut Page) {
        self.show("`chime run`", page);
    }
}
