use super::resume;
use crate::{
    agent::{
        delegation::{access, notifications, view::Report},
        jobs::{Decision, Job, JobId, JobStore, State},
    },
    capability::{Action, Caller, Capability, Context, Effect, SubagentRule, ToolPolicy, is_yes},
    commands::{missions, text_args},
    error::{Code, Error, Result},
    sys::clock::Time,
};

/// Answer a job that is waiting, which then goes on
///
/// Only a person answers a request for consent: `yes` allows it, and any other text refuses and reaches the model.
#[derive(clap::Args)]
pub struct Reply {
    /// The job, such as J3
    id: JobId,

    /// The answer; `-` reads it from stdin
    #[arg(allow_hyphen_values = true, value_parser = text_args::parse)]
    text: String,

    /// The rest of a text that has no quotes around it
    #[arg(hide = true)]
    more: Vec<String>,
}

impl Capability for Reply {
    const NAME: &'static str = "jobs reply";
    const EFFECT: Effect = Effect::Edit;
    const TOOL: ToolPolicy = ToolPolicy::on_demand().coding_only().subagents(SubagentRule::WhenDelegating);
    const PEOPLE_ONLY: &'static [&'static str] = &["more"];
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Answer its question", "chime jobs reply J3 'keep the old flag'"), ("Consent", "chime jobs reply J3 yes")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let (records, id, text) = (access::records(cx)?, self.id, super::message(self.text, &self.more, cx)?);
        let job = access::seen(id, &records, cx)?;
        if let Some(question) = job.progress.awaited_consent() {
            cx.authorize(Action::ActAsPerson, "answer a request for consent", &format!("chime jobs reply {id} yes"))?;
            // Else a yes that was meant for an earlier question would allow this.
            if is_yes(&text) && !job.progress.is_shown {
                let job = notifications::heard(job.clone(), &records, cx)?;
                let message = format!("nothing was allowed, as you have not seen this request: {}", job.headline());
                return Err(Error::new(
                    Code::AwaitsReply,
                    message,
                    format!("see `chime jobs show {id}`, and reply again"),
                ));
            }
            let verb = if is_yes(&text) { "allowed" } else { "refused, as only `yes` allows it" };
            return Report::notice(&answer_consent(&job, text, &records)?, format!("{}: {verb}", question.text), cx);
        }
        access::directed(id, "reply", &records, cx)?;
        let mut claim = records.claim(id, "it has no question", cx.cancel)?;
        let asking = claim.job.clone();
        if asking.progress.state != State::Waiting {
            return Err(asking.refusal("it has no question", format!("run `chime jobs resume {id} TEXT`")));
        }
        let who = if cx.caller == Caller::Person { "The person" } else { "Your parent" };
        claim.job.progress.inbox.push(format!("[{who} answers your question:]\n{text}"));
        resume::go_on(claim, &records, cx, || note(&asking, missions::author(cx), text, &records))
    }
}

/// To the request that `asking` shows, and to no later one.
pub(super) fn answer_consent(asking: &Job, answer: String, records: &JobStore) -> Result<Job> {
    let job = records.change(asking.id, |job| {
        if job.progress.question != asking.progress.question {
            return Err(job.refusal("that request is over", format!("see `chime jobs show {}`", job.id)));
        }
        job.progress.move_to(State::Running);
        job.progress.answer = Some(answer.clone());
        Ok(())
    })?;
    note(asking, missions::PERSON.to_owned(), answer, records).map(|()| job)
}

fn note(asking: &Job, by: String, text: String, records: &JobStore) -> Result<()> {
    let question = asking.progress.question.as_ref().map(|question| match asking.progress.awaited_consent() {
        Some(_) => format!("May it {}?", question.text),
        None => question.text.clone(),
    });
    let decision = Decision { time: Time::now()?, by, text, job: Some(asking.id), question };
    asking.spec.mission.map_or(Ok(()), |mission| {
        records.change_mission(mission, |mission, _| {
            mission.decisions.push(decision);
            Ok(())
        })
    })
}
