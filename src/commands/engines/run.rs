//! `chime engines run`: runs one engine now.

use crate::{
    agent::ModelFlags,
    capability::{Capability, Context, Effect, ToolPolicy},
    config::Engine,
    error::Result,
    unattended::learning::{self, Activity},
};

/// Run an engine now, whether or not it is on or has run today; it only proposes, or writes a wiki note
#[derive(clap::Args)]
#[command(mut_arg("max_rounds", |arg| arg.hide(true)))]
pub struct Run {
    /// The engine
    #[arg(ignore_case = true)]
    name: Engine,

    #[command(flatten)]
    flags: ModelFlags,
}

impl Capability for Run {
    const NAME: &'static str = "engines run";
    const EFFECT: Effect = Effect::Exec;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Ask what keeps going wrong", "chime engines run discovery")];
    type Report = learning::Run;

    fn run(self, cx: &Context) -> Result<learning::Run> {
        super::run_now(Activity::Engine(self.name), self.flags, cx)
    }
}
