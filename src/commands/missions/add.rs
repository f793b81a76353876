//! `chime missions add`: creates a mission.

use super::report::MissionReport;
use crate::{
    agent::{
        delegation::access,
        jobs::{JobStore, Mission},
    },
    capability::{Capability, Context, Effect, ToolPolicy},
    commands::text_args,
    error::Result,
    sys::clock::Time,
};

/// Create a mission, which records a piece of work and groups its jobs; this starts no job
#[derive(clap::Args)]
pub struct Add {
    /// The mission's objective; `-` reads it from stdin
    #[arg(allow_hyphen_values = true, value_parser = text_args::parse)]
    objective: String,

    /// The remaining words of an unquoted text
    #[arg(hide = true)]
    more: Vec<String>,
}

impl Capability for Add {
    const NAME: &'static str = "missions add";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const PEOPLE_ONLY: &'static [&'static str] = &["more"];
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Create a mission, whose id you can pass to --mission", "chime missions add 'Retry failed uploads'")];
    type Report = MissionReport;

    fn run(self, cx: &Context) -> Result<MissionReport> {
        let objective = super::text(self.objective, &self.more, cx)?;
        let created_at = Time::now()?;
        // Opening the store checks the caller's permission, but does not create the database.
        access::open_store(cx)?;
        let store = JobStore::create(cx.settings)?;
        let mission = Mission { objective, created_at, closed: None, decisions: Vec::new(), links: Vec::new() };
        MissionReport::read(store.add_mission(&mission)?, &store, cx)
    }
}
