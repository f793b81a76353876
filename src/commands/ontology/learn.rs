//! `chime ontology learn`: drafts a skill now.

use crate::{
    agent::ModelFlags,
    capability::{Capability, Context, Effect, ToolPolicy},
    commands::engines,
    error::Result,
    unattended::{
        cycle,
        learning::{Activity, Run},
    },
};

/// Draft a skill for like tasks that keep going wrong alike, try its examples in the sandbox, and queue it for you
///
/// With the setting `run.learnSkills`, a cycle does this by itself, at most once a day.
#[derive(clap::Args)]
#[command(mut_arg("max_rounds", |arg| arg.hide(true)))]
pub struct Learn {
    #[command(flatten)]
    flags: ModelFlags,
}

impl Capability for Learn {
    const NAME: &'static str = "ontology learn";
    const EFFECT: Effect = Effect::Exec;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Act on the fragmentation in the briefing", "chime ontology learn")];
    type Report = Run;

    fn run(self, cx: &Context) -> Result<Run> {
        // A cycle's housekeeping would delete the clone in which the examples run.
        let _lock = cycle::acquire_run_lock(cx)?;
        engines::run_now(Activity::SkillDrafting, self.flags, cx)
    }
}
