//! `chime jobs resume`: continues a job that has ended.

use std::time::Duration;

use crate::{
    agent::{
        ModelFlags,
        delegation::{self, ResumeRequest, access, view::JobReport},
        jobs::JobId,
    },
    capability::{Capability, Context, Effect, SubagentRule, ToolPolicy},
    commands::text_args,
    error::Result,
    sys::clock,
};

/// Continue a job that was interrupted, was stopped or failed; with a message, also one that is done
///
/// The job keeps its rights, and runs in the foreground or the background as it did before. --max-cost includes what
/// the job and its parent have already spent.
#[derive(clap::Args)]
#[command(mut_arg("effort", |arg| arg.help("How hard the model thinks before it answers [default: as before]")))]
#[command(mut_arg("max_rounds", |arg| arg.help("How many more times the job may call the model [default: as before]")))]
#[command(mut_arg("max_tokens", |arg| arg.help("The most tokens in one reply, including its reasoning [default: as before]")))]
#[command(mut_arg("max_cost", |arg| arg.help("The job's total cost limit in US dollars, or off [default: as before]")))]
pub struct Resume {
    /// The job, such as J3
    id: JobId,

    /// A message for the job to read first; `-` reads it from stdin
    #[arg(allow_hyphen_values = true, value_parser = text_args::parse)]
    text: Option<String>,

    /// The remaining words of an unquoted text
    #[arg(hide = true)]
    more: Vec<String>,

    /// Run in the background and return at once, even if the job ran in the foreground before
    #[arg(long)]
    background: bool,

    /// How much longer the job may work [default: as before]
    #[arg(long, value_name = "TIME", value_parser = clock::parse_duration)]
    time_limit: Option<Duration>,

    #[command(flatten)]
    flags: ModelFlags,
}

impl Capability for Resume {
    const NAME: &'static str = "jobs resume";
    const EFFECT: Effect = Effect::Edit;
    const TOOL: ToolPolicy = ToolPolicy::on_demand().coding_only().subagents(SubagentRule::WhenDelegating);
    const PEOPLE_ONLY: &'static [&'static str] = &[
        "effort",
        "more",
        "time_limit",
        "backend",
        "model",
        "tier",
        "max_rounds",
        "max_tokens",
        "max_cost",
        "timeout",
    ];
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("Continue after a crash or a restart", "chime jobs resume J3"),
        ("Give a finished job more to do", "chime jobs resume J3 'cover the empty list too'"),
    ];
    type Report = JobReport;

    fn run(self, cx: &Context) -> Result<JobReport> {
        let store = access::open_store(cx)?;
        let text = match self.text {
            Some(text) if !text.is_empty() => Some(super::message(text, &self.more, cx)?),
            _ => None,
        };
        let request =
            ResumeRequest { text, background: self.background, time_limit: self.time_limit, flags: self.flags };
        delegation::resume(self.id, request, &store, cx)
    }
}
