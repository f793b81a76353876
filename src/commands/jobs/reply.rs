//! `chime jobs reply`: answers a waiting job's question or its request for consent.

use crate::{
    agent::{
        delegation::{access, notifications, restart, view::JobReport},
        jobs::{Decision, Job, JobId, JobStore, State},
    },
    capability::{Action, Answer, Caller, Capability, Context, Effect, SubagentRule, ToolPolicy},
    commands::{missions, text_args},
    error::{Code, Error, Result},
    sys::clock::Time,
};

/// Answer a job that is waiting, so that it continues
///
/// Only the user can answer a request for consent. `yes` allows it. Any other text refuses it, and is passed to the
/// model.
#[derive(clap::Args)]
pub struct Reply {
    /// The job, such as J3
    id: JobId,

    /// The answer; `-` reads it from stdin
    #[arg(allow_hyphen_values = true, value_parser = text_args::parse)]
    text: String,

    /// The remaining words of an unquoted text
    #[arg(hide = true)]
    more: Vec<String>,
}

impl Capability for Reply {
    const NAME: &'static str = "jobs reply";
    const EFFECT: Effect = Effect::Edit;
    const TOOL: ToolPolicy = ToolPolicy::on_demand().coding_only().subagents(SubagentRule::WhenDelegating);
    const PEOPLE_ONLY: &'static [&'static str] = &["more"];
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("Answer a job's question", "chime jobs reply J3 'keep the old flag'"),
        ("Allow what a job has asked to do", "chime jobs reply J3 yes"),
    ];
    type Report = JobReport;

    fn run(self, cx: &Context) -> Result<JobReport> {
        let store = access::open_store(cx)?;
        let id = self.id;
        let text = super::message(self.text, &self.more, cx)?;
        let job = access::job_to_view(id, &store, cx)?;

        if let Some(question) = job.progress.awaited_consent() {
            cx.authorize(Action::ActAsUser, "answer a request for consent", &format!("chime jobs reply {id} yes"))?;
            // The user must have seen this request, or a yes that was meant for an earlier one would allow it.
            if Answer::parse(&text) == Answer::Yes && !job.progress.is_consent_shown {
                let job = notifications::mark_seen(job.clone(), &store, cx)?;
                let message =
                    format!("nothing was allowed, as you have not seen this request: {}", job.status_message());
                return Err(Error::new(
                    Code::AwaitsReply,
                    message,
                    format!("see `chime jobs show {id}`, and reply again"),
                ));
            }
            let outcome =
                if Answer::parse(&text) == Answer::Yes { "allowed" } else { "refused, as only `yes` allows it" };
            let answered = answer_consent(&job, text, &store)?;
            return JobReport::notice(&answered, format!("{}: {outcome}", question.text), cx);
        }

        access::job_to_instruct(id, "reply", &store, cx)?;
        let mut lock = store.lock_idle(id, "it has no question", cx.cancel)?;
        let asking = lock.job.clone();
        if asking.progress.state != State::Waiting {
            return Err(asking.wrong_state_error("it has no question", format!("run `chime jobs resume {id} TEXT`")));
        }
        let who = if cx.caller == Caller::User { "The person" } else { "Your parent" };
        lock.job.progress.inbox.push(format!("[{who} answers your question:]\n{text}"));
        restart(lock, &store, cx, || record_decision(&asking, missions::author(cx), text, &store))
    }
}

/// Answers the consent request that `asking` held when it was read. Fails if that request is no longer pending.
pub(super) fn answer_consent(asking: &Job, answer: String, store: &JobStore) -> Result<Job> {
    let job = store.change(asking.id, |job| {
        if job.progress.question != asking.progress.question {
            return Err(job.wrong_state_error("that request is over", format!("see `chime jobs show {}`", job.id)));
        }
        job.progress.move_to(State::Running);
        job.progress.answer = Some(answer.clone());
        Ok(())
    })?;
    record_decision(asking, missions::PERSON.to_owned(), answer, store)?;
    Ok(job)
}

/// Records an answer as a decision on the job's mission, if the job has a mission.
fn record_decision(asking: &Job, by: String, text: String, store: &JobStore) -> Result<()> {
    let question = asking.progress.question.as_ref().map(|question| match asking.progress.awaited_consent() {
        Some(_) => format!("May it {}?", question.text),
        None => question.text.clone(),
    });
    let decision = Decision { time: Time::now()?, by, text, job: Some(asking.id), question };
    let Some(mission) = asking.spec.mission else { return Ok(()) };
    store.change_mission(mission, |mission, _| {
        mission.decisions.push(decision);
        Ok(())
    })
}
