use std::time::{Duration, Instant};

use super::reply;
use crate::{
    agent::{
        delegation::{PAUSE, access, notifications, patch, view::Report},
        jobs::{Job, JobId, JobStore, State},
    },
    capability::{Caller, Capability, ConsentRequest, Context, Effect, Page, SubagentRule, ToolPolicy},
    error::Result,
    sys::clock,
};

/// Wait for a job, print its report, and exit with its code
///
/// Exit 5 if it awaits a reply, and 3 if it was stopped or interrupted, or is still running at --timeout.
#[derive(clap::Args)]
pub struct Wait {
    /// The job, such as J3
    id: JobId,

    /// Give up after this long; the job goes on
    #[arg(long, value_name = "TIME", value_parser = clock::parse_duration)]
    timeout: Option<Duration>,
}

impl Capability for Wait {
    const NAME: &'static str = "jobs wait";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand().subagents(SubagentRule::WhenDelegating);
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("Get its result", "chime jobs wait J3 --timeout 10m")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let (records, started) = (access::records(cx)?, Instant::now());
        let mut job = access::seen(self.id, &records, cx)?;
        cx.events.step(&format!("Waiting for {}", job.name()), None);
        while (job.progress.state == State::Running || passes_on_request(&job, &records, cx)?)
            && self.timeout.is_none_or(|timeout| started.elapsed() < timeout)
        {
            job = cx.cancel.sleep(PAUSE).and_then(|()| records.job(self.id))?;
        }
        let job = notifications::heard(patch::collect_if_killed(job, &records, cx)?, &records, cx)?;
        Report::result(&job, job.shortfall().into(), cx)
    }
}

/// A model cannot answer a request for consent, but the person in front of it can.
fn passes_on_request(job: &Job, records: &JobStore, cx: &Context) -> Result<bool> {
    let Some(question) =
        job.progress.awaited_consent().filter(|_| cx.caller == Caller::Model && cx.prompt.is_interactive())
    else {
        return Ok(false);
    };
    let detail = |page: &mut Page| question.detail.iter().flat_map(|it| it.lines()).for_each(|line| page.line(line));
    let request = ConsentRequest { asker: Some(&job.name()), plan: &question.text, detail: &detail };
    let answer = cx.prompt.consent(&request, cx.cancel);
    cx.cancel.check()?;
    answer.map_or(Ok(false), |answer| reply::answer_consent(job, answer, records).map(|_| true))
}
