//! `chime jobs stop`: stops a job and its subagents.

use std::time::{Duration, Instant};

use crate::{
    agent::{
        delegation::{access, notifications, view::JobReport},
        jobs::{Job, JobFilter, JobId, JobStore, State},
    },
    capability::{Capability, Context, Effect, SubagentRule, ToolPolicy},
    error::{Code, Error, Result},
    sys::{
        cancel::POLL_INTERVAL,
        clock::{self, Time},
    },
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
        let job = stop(id, Instant::now() + self.timeout, &store, cx)?;
        let job = notifications::mark_seen(job, &store, cx)?;
        let notice = match job.progress.state {
            State::Stopped if before != State::Stopped => format!("`chime jobs resume {id}` goes on with it"),
            _ => "it had ended already".to_owned(),
        };
        JobReport::notice(&job, notice, cx)
    }
}

/// Asks a job to stop and waits until it has, then does the same for each job that it delegated.
fn stop(id: JobId, deadline: Instant, store: &JobStore, cx: &Context) -> Result<Job> {
    let now = Time::now()?;
    let job = loop {
        // The request is repeated on every pass, because the job may ask a question just as it is told to stop.
        let job = store.update(id, |progress| match progress.state {
            _ if progress.is_live() => progress.is_stopping = true,
            State::Waiting => {
                progress.move_to(State::Stopped);
                progress.ended_at = Some(now);
            }
            _ => {}
        })?;
        if !job.progress.is_live() {
            break job;
        }
        if Instant::now() > deadline {
            let hint = job.progress.pid.map(|pid| format!("it will when it can; its process is {pid}"));
            let message = format!("{} has not stopped yet", job.name());
            return Err(Error::new(Code::StillRunning, message, hint.unwrap_or("try again".to_owned())));
        }
        cx.cancel.sleep(POLL_INTERVAL * 4)?;
    };

    if let Some(session) = &job.progress.session {
        for child in store.jobs(JobFilter::Parent(session))? {
            stop(child.id, deadline, store, cx)?;
        }
    }
    Ok(job)
}
