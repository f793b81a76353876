//! `chime jobs wait`: waits for a job and prints its result.

use std::time::{Duration, Instant};

use super::reply;
use crate::{
    agent::{
        delegation::{POLL_INTERVAL, access, notifications, patch, view::JobReport},
        jobs::{Job, JobId, JobStore, State},
    },
    capability::{Caller, Capability, ConsentRequest, Context, Effect, Page, SubagentRule, ToolPolicy},
    error::Result,
    sys::clock,
};

/// Wait for a job, print its report, and exit with its code
///
/// The exit code is 5 if the job awaits a reply, and 3 if it was stopped, was interrupted or is still running at
/// --timeout.
#[derive(clap::Args)]
pub struct Wait {
    /// The job, such as J3
    id: JobId,

    /// Stop waiting after this long; the job keeps running
    #[arg(long, value_name = "TIME", value_parser = clock::parse_duration)]
    timeout: Option<Duration>,
}

impl Capability for Wait {
    const NAME: &'static str = "jobs wait";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand().only_waits().subagents(SubagentRule::WhenDelegating);
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Get a job's result", "chime jobs wait J3 --timeout 10m")];
    type Report = JobReport;

    fn run(self, cx: &Context) -> Result<JobReport> {
        let store = access::open_store(cx)?;
        let started = Instant::now();
        let mut job = access::job_to_view(self.id, &store, cx)?;
        cx.events.start_step(&format!("Waiting for {}", job.name()), None);
        while (job.progress.state == State::Running || relay_consent_request(&job, &store, cx)?)
            && self.timeout.is_none_or(|timeout| started.elapsed() < timeout)
        {
            cx.cancel.sleep(POLL_INTERVAL)?;
            job = store.job(self.id)?;
        }

        let job = patch::collect_if_killed(job, &store, cx)?;
        let job = notifications::mark_seen(job, &store, cx)?;
        let mut error = job.incomplete_error();
        // The usual hint names a command line, which an MCP client may have no way to run.
        if cx.caller == Caller::Client && job.progress.state == State::Running {
            error = error.map(|error| error.with_hint("nothing has failed; call jobs_wait again to keep waiting"));
        }
        JobReport::result(&job, error.into(), cx)
    }
}

/// Puts a job's consent request to the user, if the caller is a model, which cannot answer it. Returns whether the user
/// answered.
fn relay_consent_request(job: &Job, store: &JobStore, cx: &Context) -> Result<bool> {
    let Some(question) = job.progress.awaited_consent() else { return Ok(false) };
    if cx.caller != Caller::Model || !cx.prompt.is_interactive() {
        return Ok(false);
    }

    let detail = |page: &mut Page| {
        for line in question.detail.as_deref().unwrap_or_default().lines() {
            page.line(line);
        }
    };
    let request = ConsentRequest { asker: Some(&job.name()), plan: &question.text, detail: &detail, prefix: None };
    let answer = cx.prompt.consent(&request, cx.cancel);
    cx.cancel.check()?;
    let Some(answer) = answer else { return Ok(false) };
    reply::answer_consent(job, answer.to_text(), store)?;
    Ok(true)
}
