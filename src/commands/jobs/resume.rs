//! `chime jobs resume`: continues a job that has ended.

use std::time::Duration;

use crate::{
    agent::{
        ModelFlags, ModelSetup,
        delegation::{self, access, launch, view::JobReport},
        jobs::{JobId, JobLock, JobStore, State},
    },
    capability::{Capability, Context, Effect, SubagentRule, ToolPolicy},
    commands::text_args,
    error::{Code, Error, Result},
    sys::clock,
};

/// Continue a job that was interrupted, was stopped or failed; with a message, also one that is done
///
/// The job keeps its rights, and runs in the foreground or the background as it did before. --max-cost includes what
/// the job and its parent have already spent.
#[derive(clap::Args)]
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
    const PEOPLE_ONLY: &'static [&'static str] =
        &["more", "time_limit", "backend", "model", "tier", "max_rounds", "max_tokens", "max_cost", "timeout"];
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("Continue after a crash or a restart", "chime jobs resume J3"),
        ("Give a finished job more to do", "chime jobs resume J3 'cover the empty list too'"),
    ];
    type Report = JobReport;

    fn run(self, cx: &Context) -> Result<JobReport> {
        let store = access::open_store(cx)?;
        let id = self.id;
        let text = match self.text {
            Some(text) if !text.is_empty() => Some(super::message(text, &self.more, cx)?),
            _ => None,
        };
        access::job_to_instruct(id, "resume", &store, cx)?;
        let mut lock = store.lock_idle(id, "there is nothing to resume", cx.cancel)?;
        let job = &mut lock.job;

        if job.progress.state == State::Waiting {
            return Err(job.wrong_state_error("it needs an answer", format!("run `chime jobs reply {id} TEXT`")));
        }
        if job.progress.state == State::Done && text.is_none() {
            return Err(
                job.wrong_state_error("there is nothing to resume", format!("run `chime jobs resume {id} TEXT`"))
            );
        }
        let changes_model = self.flags.backend.is_some() || self.flags.model.is_some() || self.flags.tier.is_some();
        if job.spec.panel_vote.is_some() && changes_model {
            let message = format!("{} votes under its model's name, so no other model may go on with it", job.name());
            return Err(Error::new(Code::Usage, message, "run `chime handoff panel` with that one"));
        }
        if self.background && job.spec.writes() && !job.spec.is_isolated {
            let message = format!("{} edits the project itself, so it cannot go to the background", job.name());
            return Err(Error::new(Code::Usage, message, "leave out --background"));
        }

        job.progress.inbox.extend(text);
        job.spec.is_background |= self.background;
        job.spec.time_limit_ms = self.time_limit.map_or(job.spec.time_limit_ms, clock::millis);
        job.spec.flags = self.flags.with_defaults_from(job.spec.flags.clone());
        restart(lock, &store, cx, || Ok(()))
    }
}

/// Runs a locked job again. A model that does this becomes the job's parent and pays for it.
///
/// `once_reopened` is called after the job is marked as running and before it starts.
pub(super) fn restart(
    mut lock: JobLock,
    store: &JobStore,
    cx: &Context,
    once_reopened: impl FnOnce() -> Result<()>,
) -> Result<JobReport> {
    delegation::adopt(&mut lock.job.spec, cx)?;
    ModelSetup::resolve(lock.job.spec.flags.clone(), cx)?;
    store.reopen(&mut lock)?;
    once_reopened()?;
    let launched = launch::all(vec![lock], store, false, cx)?;
    JobReport::of_launched(&launched[0], cx)
}
