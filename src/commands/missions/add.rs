use super::Record;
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

/// Begin the record of a piece of work, under which jobs can be filed; it starts nothing
#[derive(clap::Args)]
pub struct Add {
    /// What is to be achieved; `-` reads it from stdin
    #[arg(allow_hyphen_values = true, value_parser = text_args::parse)]
    objective: String,

    /// The rest of a text that has no quotes around it
    #[arg(hide = true)]
    more: Vec<String>,
}

impl Capability for Add {
    const NAME: &'static str = "missions add";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const PEOPLE_ONLY: &'static [&'static str] = &["more"];
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Then give --mission its id", "chime missions add 'Retry failed uploads'")];
    type Report = Record;

    fn run(self, cx: &Context) -> Result<Record> {
        let (objective, created_at) = (super::text(self.objective, &self.more, cx)?, Time::now()?);
        let records = access::records(cx).and_then(|_| JobStore::create(cx.settings))?;
        let mission = Mission { objective, created_at, closed: None, decisions: Vec::new(), links: Vec::new() };
        Record::read(records.add_mission(&mission)?, &records, cx)
    }
}
