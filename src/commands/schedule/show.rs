use crate::{
    capability::{Capability, Context, Effect, Page, Render, ToolPolicy},
    commands::scheduling::{Present, Runner, Timing},
    error::Result,
};

/// Print the job that runs `chime run`
///
/// With none installed, or with --at or --every, it prints the job that `install` would write.
#[derive(clap::Args)]
pub struct Show {
    #[command(flatten)]
    timing: Timing,

    #[command(flatten)]
    runner: Runner,
}

impl Capability for Show {
    const NAME: &'static str = "schedule show";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("Read the job", "chime schedule show")];
    type Report = Present;

    fn run(self, cx: &Context) -> Result<Present> {
        let slot = super::slot(&self.runner, cx)?;
        Present::of(&slot, &self.timing, || super::job(&slot, &self.timing, cx))
    }
}

impl Render for Present {
    fn text(&self, page: &mut Page) {
        self.show("`chime run`", "schedule", page);
    }
}
