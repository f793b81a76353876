use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    agent::{
        delegation::{access, notifications, patch, view::Detail},
        jobs::{JobId, QuestionKind},
        session::SessionStore,
    },
    capability::{Action, Capability, Context, Effect, Page, Render, Styled, SubagentRule, ToolPolicy},
    commands::sessions::transcript::{self, Said, Transcript},
    error::{Code, Error, Result},
    sys::{paths, words::shortened},
};

/// Show a job: its task, state, cost and report, and what it is waiting for
#[derive(clap::Args)]
pub struct Show {
    /// The job, such as J3
    id: JobId,

    /// With all that it has said and run so far
    #[arg(long)]
    transcript: bool,

    /// Only what it changed in its copy, as `git apply` takes it
    #[arg(long, conflicts_with = "transcript")]
    diff: bool,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    #[serde(flatten)]
    job: Detail,
    task: String,
    tools: Vec<String>,
    /// Its own folder, for as long as it has one.
    copy: Option<String>,
    /// The exact bytes of its patch.
    patch_file: Option<String>,
    /// With --transcript.
    #[serde(skip_serializing_if = "Option::is_none")]
    transcript: Option<Vec<Said>>,
    /// With --diff.
    #[serde(skip_serializing_if = "Option::is_none")]
    diff: Option<String>,
    #[serde(skip)]
    shortfall: Option<Error>,
}

impl Capability for Show {
    const NAME: &'static str = "jobs show";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand().subagents(SubagentRule::WhenDelegating);
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("What has it been doing?", "chime jobs show J3 --transcript"),
        ("Read its changes before you apply them", "chime jobs show J3 --diff"),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let (records, id) = (access::records(cx)?, self.id);
        let job = patch::collect_if_killed(access::seen(id, &records, cx)?, &records, cx)?;
        let job = notifications::heard(job, &records, cx)?;
        if (self.transcript || self.diff) && cx.rights.is_none() {
            cx.authorize(
                Action::ReturnFileContent,
                &format!("read the files that {} saw", job.name()),
                &format!("chime jobs show {id}"),
            )?;
        }
        let (shelf, copy, patch_file) = (SessionStore::new(cx.settings)?, records.copy(&job), records.patch_file(id));
        let read = |id: &String| shelf.read(&shelf.find(id)?).map(|session| Transcript::of(&session).messages);
        let messages = || match job.progress.session.as_ref().map(read) {
            Some(Err(error)) if error.code == Code::UnknownSession => {
                cx.events.warn(&format!("it has no transcript, as {error}"));
                Ok(Vec::new())
            }
            messages => messages.unwrap_or(Ok(Vec::new())),
        };
        let diff = || match paths::exists(&patch_file)? {
            true => std::fs::read(&patch_file).map_err(|cause| Error::io("read", &patch_file, &cause)),
            false => Err(patch::no_patch(&job)),
        };
        Ok(Report {
            job: Detail::of(&job, cx)?,
            copy: copy.exists()?.then(|| paths::text(&copy.root)),
            transcript: self.transcript.then(messages).transpose()?,
            diff: self.diff.then(diff).transpose()?.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()),
            patch_file: patch_file.exists().then(|| paths::text(&patch_file)),
            shortfall: job.shortfall(),
            task: job.spec.task,
            tools: job.spec.tools,
        })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        if let Some(diff) = &self.diff {
            return page.payload(diff);
        }
        let (job, summary) = (&self.job, &self.job.summary);
        page.line(summary.heading() + "  " + page.path(&summary.project).faint());
        let asked = summary.question.as_ref().map(|question| match question.kind {
            QuestionKind::Consent => format!("consent to {}", question.text),
            QuestionKind::Question => question.text.clone(),
        });
        page.fields([
            ("task", Some(shortened(&self.task, 1000))),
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
            ("next", self.shortfall.as_ref().map(|error| error.hint.clone())),
        ]);
        if let Some(detail) = summary.question.as_ref().and_then(|question| question.detail.as_ref()) {
            page.gap();
            detail.lines().for_each(|line| page.line(line));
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
