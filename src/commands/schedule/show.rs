//! `chime schedule show`: prints the installed job that starts `chime run`, or a preview of it.

use super::job;
use crate::{
    capability::{Capability, Context, Effect, Page, Render, ToolPolicy},
    commands::scheduling::{Present, Runner, Timing},
    error::Result,
};

/// Print the job that runs `chime run`
///
/// If no job is installed, or with --at or --every, this prints the job that `install` would write.
#[derive(clap::Args)]
pub struct Show {
    #[command(flatten)]
    timing: Timing,

    #[command(flatten)]
    scheduler_args: Runner,
}

impl Capability for Show {
    const NAME: &'static str = "schedule show";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("Print the job's files", "chime schedule show")];
    type Report = Present;

    fn run(self, cx: &Context) -> Result<Present> {
        let slot = job::slot(&self.scheduler_args, cx)?;
        Present::of(&slot, &self.timing, || job::build(&slot, &self.timing, cx))
    }
}

impl Render for Present {
    fn text(&self, page: &mut Page) {
        self.show("`chime run`", "schedule", page);
    }
}
