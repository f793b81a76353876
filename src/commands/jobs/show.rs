//! `chime jobs show`: shows one job, optionally with its transcript, or prints its diff.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    agent::{
        delegation::{access, notifications, patch, view::JobDetail},
        jobs::{JobId, QuestionKind},
        session::SessionStore,
    },
    capability::{Action, Capability, Context, Effect, Page, Render, Styled, SubagentRule, ToolPolicy},
    commands::sessions::transcript::{self, Transcript, TranscriptMessage},
    error::{Code, Error, Result},
    sys::{paths, words::ellipsize},
};

/// Show a job: its task, state, cost and report, and what it is waiting for
#[derive(clap::Args)]
pub struct Show {
    /// The job, such as J3
    id: JobId,

    /// Include everything that the job has said and run so far
    #[arg(long)]
    transcript: bool,

    /// Print only the changes in the job's copy, in the form that `git apply` takes
    #[arg(long, conflicts_with = "transcript")]
    diff: bool,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    #[serde(flatten)]
    job: JobDetail,
    task: String,
    tools: Vec<String>,
    /// The path of the job's private copy, while that exists.
    copy: Option<String>,
    /// The path of the file that holds the exact bytes of the job's patch.
    patch_file: Option<String>,
    /// The job's messages. Present only with --transcript.
    #[serde(skip_serializing_if = "Option::is_none")]
    transcript: Option<Vec<TranscriptMessage>>,
    /// The job's patch as text. Present only with --diff.
    #[serde(skip_serializing_if = "Option::is_none")]
    diff: Option<String>,
    #[serde(skip)]
    incomplete_error: Option<Error>,
}

impl Capability for Show {
    const NAME: &'static str = "jobs show";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand().subagents(SubagentRule::WhenDelegating);
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("See what a job has been doing", "chime jobs show J3 --transcript"),
        ("Read a job's changes before you apply them", "chime jobs show J3 --diff"),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let store = access::open_store(cx)?;
        let id = self.id;
        let job = patch::collect_if_killed(access::job_to_view(id, &store, cx)?, &store, cx)?;
        let job = notifications::mark_seen(job, &store, cx)?;
        if (self.transcript || self.diff) && cx.rights.is_none() {
            cx.authorize(
                Action::ReturnFileContent,
                &format!("read the files that {} saw", job.name()),
                &format!("chime jobs show {id}"),
            )?;
        }

        let sessions = SessionStore::new(cx.settings)?;
        let copy = store.copy(&job);
        let patch_file = store.patch_file(id);
        let read =
            |id: &String| sessions.read(&sessions.find(id)?).map(|session| Transcript::from_session(&session).messages);
        let messages = || match job.progress.session.as_ref().map(read) {
            Some(Err(error)) if error.code == Code::UnknownSession => {
                cx.events.warn(&format!("it has no transcript, as {error}"));
                Ok(Vec::new())
            }
            messages => messages.unwrap_or(Ok(Vec::new())),
        };
        let diff = || {
            if !paths::exists(&patch_file)? {
                return Err(patch::no_patch_error(&job));
            }
            std::fs::read(&patch_file).map_err(|cause| Error::io("read", &patch_file, &cause))
        };
        Ok(Report {
            job: JobDetail::of(&job, cx)?,
            copy: copy.exists()?.then(|| paths::to_text(&copy.root)),
            transcript: self.transcript.then(messages).transpose()?,
            diff: self.diff.then(diff).transpose()?.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()),
            patch_file: patch_file.exists().then(|| paths::to_text(&patch_file)),
            incomplete_error: job.incomplete_error(),
            task: job.spec.task,
            tools: job.spec.tools,
        })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        if let Some(diff) = &self.diff {
            return page.untrusted_text(diff);
        }

        let job = &self.job;
        let summary = &job.summary;
        page.line(summary.heading() + "  " + page.path(&summary.project).faint());
        let asked = summary.question.as_ref().map(|question| match question.kind {
            QuestionKind::Consent => format!("consent to {}", question.text),
            QuestionKind::Question => question.text.clone(),
        });
        page.fields([
            ("task", Some(ellipsize(&self.task, 1000))),
            ("mission", summary.mission.map(String::from)),
            ("mode", Some(summary.mode.to_string())),
            ("model", job.model.clone()),
            ("session", summary.session.clone()),
            ("parent", summary.parent.clone()),
            ("process", summary.pid.map(|pid| pid.to_string())),
            ("cost", Some(summary.cost_usd.to_string())),
            ("copy", self.copy.as_ref().map(|copy| page.path(copy))),
            ("files", job.changes()),
            ("failure", job.failure.as_ref().map(|failure| failure.message.clone())),
            ("asks", asked),
            ("next", self.incomplete_error.as_ref().map(|error| error.hint.clone())),
        ]);

        if let Some(detail) = summary.question.as_ref().and_then(|question| question.detail.as_ref()) {
            page.gap();
            for line in detail.lines() {
                page.line(line);
            }
        }
        match &self.transcript {
            Some(messages) => transcript::show(page, messages),
            None if summary.question.is_none() && !job.text.is_empty() => {
                page.gap();
                page.block("", &job.text);
            }
            None => {}
        }
    }
}
