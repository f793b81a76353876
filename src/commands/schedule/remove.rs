use crate::{
    capability::{Capability, Context, Effect, Page, Render, ToolPolicy},
    commands::scheduling::{Removed, Runner},
    error::Result,
    sys::clock::Time,
    unattended::tasks::History,
};

/// Stop running `chime run` on a schedule
///
/// It exits 0 also when there was no job.
#[derive(clap::Args)]
pub struct Remove {
    #[command(flatten)]
    runner: Runner,
}

impl Capability for Remove {
    const NAME: &'static str = "schedule remove";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("Remove the job", "chime schedule remove")];
    type Report = Removed;

    fn run(self, cx: &Context) -> Result<Removed> {
        let slot = super::slot(&self.runner, cx)?;
        let removed = Removed::by_removing(&slot)?;
        History::open(cx.settings)?.expect_cycles(&slot.scheduler.to_string(), None, Time::now()?).map(|()| removed)
    }
}

impl Render for Removed {
    fn text(&self, page: &mut Page) {
        self.show("`chime run`", page);
    }
}
