use crate::{
    agent::{
        delegation::{access, view::Report},
        jobs::{JobId, State},
    },
    capability::{Capability, Context, Effect, SubagentRule, ToolPolicy},
    commands::text_args,
    error::Result,
};

/// Tell a running job something, which it reads after its current calls
#[derive(clap::Args)]
pub struct Steer {
    /// The job, such as J3
    id: JobId,

    /// What to tell it; `-` reads it from stdin
    #[arg(allow_hyphen_values = true, value_parser = text_args::parse)]
    text: String,

    /// The rest of a text that has no quotes around it
    #[arg(hide = true)]
    more: Vec<String>,
}

impl Capability for Steer {
    const NAME: &'static str = "jobs steer";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::on_demand().coding_only().subagents(SubagentRule::WhenDelegating);
    const PEOPLE_ONLY: &'static [&'static str] = &["more"];
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Change its course", "chime jobs steer J3 'leave the docs alone'")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let (records, id, text) = (access::records(cx)?, self.id, super::message(self.text, &self.more, cx)?);
        access::directed(id, "steer", &records, cx)?;
        let job = records.change(id, |job| {
            if !job.progress.is_live() {
                let verb = if job.progress.state == State::Waiting { "reply" } else { "resume" };
                return Err(job.refusal("it would not hear that", format!("run `chime jobs {verb} {id} TEXT`")));
            }
            job.progress.inbox.push(text);
            Ok(())
        })?;
        Report::notice(&job, "it reads that after its current calls", cx)
    }
}
