//! `chime jobs steer`: sends a message to a running job.

use crate::{
    agent::{
        delegation::{access, view::JobReport},
        jobs::{JobId, State},
    },
    capability::{Capability, Context, Effect, SubagentRule, ToolPolicy},
    commands::text_args,
    error::Result,
};

/// Send a running job a message, which it reads after its current tool calls
#[derive(clap::Args)]
pub struct Steer {
    /// The job, such as J3
    id: JobId,

    /// The message; `-` reads it from stdin
    #[arg(allow_hyphen_values = true, value_parser = text_args::parse)]
    text: String,

    /// The remaining words of an unquoted text
    #[arg(hide = true)]
    more: Vec<String>,
}

impl Capability for Steer {
    const NAME: &'static str = "jobs steer";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::on_demand().coding_only().subagents(SubagentRule::WhenDelegating);
    const PEOPLE_ONLY: &'static [&'static str] = &["more"];
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Redirect a running job", "chime jobs steer J3 'leave the docs alone'")];
    type Report = JobReport;

    fn run(self, cx: &Context) -> Result<JobReport> {
        let store = access::open_store(cx)?;
        let id = self.id;
        let text = super::message(self.text, &self.more, cx)?;
        access::job_to_instruct(id, "steer", &store, cx)?;
        let job = store.change(id, |job| {
            if !job.progress.is_live() {
                let verb = if job.progress.state == State::Waiting { "reply" } else { "resume" };
                return Err(
                    job.wrong_state_error("it would not hear that", format!("run `chime jobs {verb} {id} TEXT`"))
                );
            }
            job.progress.inbox.push(text);
            Ok(())
        })?;
        JobReport::notice(&job, "it reads that after its current calls", cx)
    }
}
