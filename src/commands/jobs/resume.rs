use std::time::Duration;

use crate::{
    agent::{
        ModelFlags, ModelSetup,
        delegation::{self, access, launch, view::Report},
        jobs::{JobId, JobLock, JobStore, State},
    },
    capability::{Capability, Context, Effect, SubagentRule, ToolPolicy},
    commands::text_args,
    error::{Code, Error, Result},
    sys::clock,
};

/// Go on with a job that was interrupted or stopped, or that failed; with a text, also with one that is done
///
/// It runs as before, in the background or not, with the rights that it had. --max-cost covers what it and its parent
/// have spent already.
#[derive(clap::Args)]
#[command(mut_arg("max_rounds", |it| it.help("How many more times it may call the model [default: as before]")))]
#[command(mut_arg("max_tokens", |it| it.help("How long one reply may be, with its reasoning [default: as before]")))]
#[command(mut_arg("max_cost", |it| it.help("The most that it may cost in all, in US dollars, or off [default: as before]")))]
pub struct Resume {
    /// The job, such as J3
    id: JobId,

    /// What to tell it first; `-` reads it from stdin
    #[arg(allow_hyphen_values = true, value_parser = text_args::parse)]
    text: Option<String>,

    /// The rest of a text that has no quotes around it
    #[arg(hide = true)]
    more: Vec<String>,

    /// Return at once, even if it ran in the foreground before
    #[arg(long)]
    background: bool,

    /// How much longer it may work [default: as before]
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
        ("After a crash or a restart", "chime jobs resume J3"),
        ("One more thing", "chime jobs resume J3 'cover the empty list too'"),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let (records, id) = (access::records(cx)?, self.id);
        let text =
            self.text.filter(|text| !text.is_empty()).map(|it| super::message(it, &self.more, cx)).transpose()?;
        access::directed(id, "resume", &records, cx)?;
        let mut claim = records.claim(id, "there is nothing to resume", cx.cancel)?;
        let job = &mut claim.job;
        match job.progress.state {
            State::Waiting => {
                return Err(job.refusal("it needs an answer", format!("run `chime jobs reply {id} TEXT`")));
            }
            State::Done if text.is_none() => {
                return Err(job.refusal("there is nothing to resume", format!("run `chime jobs resume {id} TEXT`")));
            }
            _ if job.spec.panel_vote.is_some()
                && (self.flags.backend.is_some() || self.flags.model.is_some() || self.flags.tier.is_some()) =>
            {
                let message =
                    format!("{} votes under its model's name, so no other model may go on with it", job.name());
                return Err(Error::new(Code::Usage, message, "run `chime handoff panel` with that one"));
            }
            _ if self.background && job.spec.writes() && !job.spec.is_isolated => {
                let message = format!("{} edits the project itself, so it cannot go to the background", job.name());
                return Err(Error::new(Code::Usage, message, "leave out --background"));
            }
            _ => job.progress.inbox.extend(text),
        }
        job.spec.is_background |= self.background;
        job.spec.time_limit_ms = self.time_limit.map_or(job.spec.time_limit_ms, clock::millis);
        job.spec.flags = self.flags.over(job.spec.flags.clone());
        go_on(claim, &records, cx, || Ok(()))
    }
}

/// A model that sets it going becomes its parent, and pays. `once_reopened` runs before it does.
pub(super) fn go_on(
    mut claim: JobLock,
    records: &JobStore,
    cx: &Context,
    once_reopened: impl FnOnce() -> Result<()>,
) -> Result<Report> {
    delegation::adopt(&mut claim.job.spec, cx)?;
    ModelSetup::ready(claim.job.spec.flags.clone(), cx)?;
    records.reopen(&mut claim).and_then(|()| once_reopened())?;
    Report::of_launched(&launch::all(vec![claim], records, false, cx)?[0], cx)
}
