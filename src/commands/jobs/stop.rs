//! `chime jobs stop`: stops a job and its subagents.

use std::time::{Duration, Instant};

use crate::{
    agent::{
        delegation::{self, access, notifications, view::JobReport},
        jobs::{JobId, State},
    },
    capability::{Capability, Context, Effect, SubagentRule, ToolPolicy},
    error::Result,
    sys::clock,
};

/// Stop a job, its commands and its own subagents; its work is kept, and it can be resumed
#[derive(clap::Args)]
pub struct Stop {
    /// The job, such as J3
    id: JobId,

    /// How long to wait for the job to end
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = clock::parse_duration)]
    timeout: Duration,
}

impl Capability for Stop {
    const NAME: &'static str = "jobs stop";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::on_demand().destructive().subagents(SubagentRule::WhenDelegating);
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("Stop a job", "chime jobs stop J3")];
    type Report = JobReport;

    fn run(self, cx: &Context) -> Result<JobReport> {
        let store = access::open_store(cx)?;
        let id = self.id;
        let before = access::job_to_view(id, &store, cx)?.progress.state;
        let job = delegation::stop(id, Instant::now() + self.timeout, &store, cx)?;
        let job = notifications::mark_seen(job, &store, cx)?;
        let notice = match job.progress.state {
            State::Stopped if before != State::Stopped => format!("`chime jobs resume {id}` continues it"),
            _ => "it had ended already".to_owned(),
        };
        JobReport::notice(&job, notice, cx)
    }
}
