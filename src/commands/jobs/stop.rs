use std::time::{Duration, Instant};

use crate::{
    agent::{
        delegation::{access, notifications, view::Report},
        jobs::{Filter, Job, JobId, JobStore, State},
    },
    capability::{Capability, Context, Effect, SubagentRule, ToolPolicy},
    error::{Code, Error, Result},
    sys::{
        cancel::TICK,
        clock::{self, Time},
    },
};

/// Stop a job with its commands and its own subagents; what it has done is kept, and it can be resumed
#[derive(clap::Args)]
pub struct Stop {
    /// The job, such as J3
    id: JobId,

    /// How long to wait for it to end
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = clock::parse_duration)]
    timeout: Duration,
}

impl Capability for Stop {
    const NAME: &'static str = "jobs stop";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::on_demand().destructive().subagents(SubagentRule::WhenDelegating);
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("End it now", "chime jobs stop J3")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let (records, id) = (access::records(cx)?, self.id);
        let before = access::seen(id, &records, cx)?.progress.state;
        let job = notifications::heard(stop(id, Instant::now() + self.timeout, &records, cx)?, &records, cx)?;
        let notice = match job.progress.state {
            State::Stopped if before != State::Stopped => format!("`chime jobs resume {id}` goes on with it"),
            _ => "it had ended already".to_owned(),
        };
        Report::notice(&job, notice, cx)
    }
}

fn stop(id: JobId, deadline: Instant, records: &JobStore, cx: &Context) -> Result<Job> {
    let now = Time::now()?;
    let job = loop {
        // It may ask a question just as it is told to stop.
        let job = records.update(id, |progress| match progress.state {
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
        cx.cancel.sleep(TICK * 4)?;
    };
    if let Some(session) = &job.progress.session {
        records
            .jobs(Filter::Parent(session))?
            .iter()
            .try_for_each(|it| stop(it.id, deadline, records, cx).map(drop))?;
    }
    Ok(job)
}
