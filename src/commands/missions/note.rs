//! `chime missions note`: records a decision on a mission.

use super::report::MissionReport;
use crate::{
    agent::{
        delegation::access,
        jobs::{Decision, MissionId},
    },
    capability::{Capability, Context, Effect, ToolPolicy},
    commands::text_args,
    error::Result,
    sys::clock::Time,
};

/// Record a decision on a mission; replies to its jobs are recorded automatically
#[derive(clap::Args)]
pub struct Note {
    /// The mission, such as M1
    id: MissionId,

    /// The decision and its reason; `-` reads it from stdin
    #[arg(allow_hyphen_values = true, value_parser = text_args::parse)]
    text: String,

    /// The remaining words of an unquoted text
    #[arg(hide = true)]
    more: Vec<String>,
}

impl Capability for Note {
    const NAME: &'static str = "missions note";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const PEOPLE_ONLY: &'static [&'static str] = &["more"];
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[(
        "Record a decision with its reason",
        "chime missions note M1 'Three retries, as the server allows no more'",
    )];
    type Report = MissionReport;

    fn run(self, cx: &Context) -> Result<MissionReport> {
        let store = access::open_store(cx)?;
        let text = super::text(self.text, &self.more, cx)?;
        let decision = Decision { time: Time::now()?, by: super::author(cx), text, job: None, question: None };
        store.change_mission(self.id, |mission, _| {
            mission.decisions.push(decision);
            Ok(())
        })?;
        MissionReport::read(self.id, &store, cx)
    }
}
