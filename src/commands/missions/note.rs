use super::Record;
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

/// Record a decision on a mission; a reply to one of its jobs is recorded by itself
#[derive(clap::Args)]
pub struct Note {
    /// The mission, such as M1
    id: MissionId,

    /// What was decided, and why; `-` reads it from stdin
    #[arg(allow_hyphen_values = true, value_parser = text_args::parse)]
    text: String,

    /// The rest of a text that has no quotes around it
    #[arg(hide = true)]
    more: Vec<String>,
}

impl Capability for Note {
    const NAME: &'static str = "missions note";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const PEOPLE_ONLY: &'static [&'static str] = &["more"];
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Keep the reason", "chime missions note M1 'Three retries, as the server allows no more'")];
    type Report = Record;

    fn run(self, cx: &Context) -> Result<Record> {
        let (records, text) = (access::records(cx)?, super::text(self.text, &self.more, cx)?);
        let decision = Decision { time: Time::now()?, by: super::author(cx), text, job: None, question: None };
        records.change_mission(self.id, |mission, _| {
            mission.decisions.push(decision);
            Ok(())
        })?;
        Record::read(self.id, &records, cx)
    }
}
