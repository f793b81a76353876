//! A job as reports show it.

use schemars::JsonSchema;
use serde::Serialize;

use super::launch::Launched;
use crate::{
    agent::jobs::{Job, JobId, MissionId, PatchState, PatchStatus, Question, State},
    capability::{Context, Line, Mode, Page, Render, Styled, Verdict},
    error::{Error, Result},
    llm::spend::{SpendLog, Usd},
    sys::{
        clock::{self, Time},
        paths,
        words::some_of,
    },
};

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Job")]
pub struct Summary {
    pub id: JobId,
    pub agent: String,
    pub state: State,
    /// The start of its task.
    pub title: String,
    pub mission: Option<MissionId>,
    /// Its own, once it has begun.
    pub session: Option<String>,
    /// The session that delegated it, or null for the person.
    pub parent: Option<String>,
    pub project: String,
    pub mode: Mode,
    pub background: bool,
    /// While a process is at it. In the foreground that is its parent's.
    pub pid: Option<u32>,
    pub created_at: Time,
    pub ended_at: Option<Time>,
    /// Without its own subagents'.
    pub cost_usd: Usd,
    /// Null while it is running.
    pub exit_code: Option<u8>,
    pub question: Option<Question>,
    /// Null unless it has changed files in a copy.
    pub patch: Option<PatchStatus>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "JobResult")]
pub struct Detail {
    #[serde(flatten)]
    pub summary: Summary,
    pub model: Option<String>,
    /// The last that it said before it ended.
    pub text: String,
    /// Why it failed.
    pub failure: Option<Error>,
    /// From the project's root.
    pub changed_files: Vec<String>,
}

/// What the commands on one job report.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "JobReport")]
pub struct Report {
    #[serde(flatten)]
    job: Detail,
    #[serde(skip)]
    verdict: Verdict,
    /// In place of its result.
    #[serde(skip)]
    notice: Option<String>,
}

pub fn summaries(jobs: &[Job], cx: &Context) -> Result<Vec<Summary>> {
    let book = SpendLog::existing(cx.settings)?;
    jobs.iter().map(|job| Summary::of(job, book.as_ref())).collect()
}

impl Summary {
    fn of(job: &Job, book: Option<&SpendLog>) -> Result<Self> {
        let Job { id, spec: brief, progress } = job;
        let cost = book.zip(progress.session.as_ref()).map(|(book, session)| book.spent_by_session(session));
        let exit_code = job.shortfall().map_or(0, |error| error.code.exit_code());
        Ok(Self {
            id: *id,
            agent: brief.agent.clone(),
            state: progress.state,
            title: brief.title(),
            mission: brief.mission,
            session: progress.session.clone(),
            parent: brief.parent.clone(),
            project: paths::text(&brief.project),
            mode: brief.grants.mode,
            background: brief.is_background,
            pid: progress.pid.filter(|_| progress.is_live()),
            created_at: brief.created_at,
            ended_at: progress.ended_at,
            cost_usd: cost.transpose()?.unwrap_or_default(),
            exit_code: (progress.state != State::Running).then_some(exit_code),
            question: progress.question.clone(),
            patch: progress.patch.clone(),
        })
    }

    /// Its state, unless its patch says more.
    pub fn standing(&self) -> String {
        match (self.state, self.patch.as_ref().map(|patch| patch.state)) {
            (State::Done, Some(PatchState::Conflict)) => "conflict".to_owned(),
            (State::Done, Some(PatchState::Ready)) => "unapplied".to_owned(),
            (state, _) => state.to_string(),
        }
    }

    fn tinted_state(&self) -> Line {
        match (self.state, self.patch.as_ref().map(|patch| patch.state)) {
            (State::Running, _) => self.standing().plain(),
            (State::Failed | State::Interrupted, _) | (_, Some(PatchState::Conflict)) => self.standing().bad(),
            (State::Waiting | State::Stopped, _) | (_, Some(PatchState::Ready)) => self.standing().warn(),
            (State::Done, _) => self.standing().good(),
        }
    }

    pub fn heading(&self) -> Line {
        self.id.to_string().strong() + "  " + &self.agent + "  " + self.tinted_state()
    }
}

pub fn table(page: &mut Page, jobs: &[Summary], now: Time) {
    let cells = |job: &Summary| {
        let age = clock::short_age(now.seconds_since(job.created_at));
        let (id, cost) = (job.id.to_string().strong(), job.cost_usd.to_string().plain());
        [
            id,
            job.agent.plain(),
            job.tinted_state(),
            age.plain(),
            cost,
            paths::name(job.project.as_ref()).plain(),
            job.title.plain(),
        ]
    };
    page.table(["JOB", "AGENT", "STATE", "AGE", "COST", "PROJECT", "TASK"], Vec::from_iter(jobs.iter().map(cells)));
}

impl Detail {
    pub fn of(job: &Job, cx: &Context) -> Result<Self> {
        let progress = job.progress.clone();
        Ok(Self {
            summary: Summary::of(job, SpendLog::existing(cx.settings)?.as_ref())?,
            model: progress.model,
            text: progress.text,
            failure: progress.failure,
            changed_files: progress.changed_files,
        })
    }

    /// What has become of its changes, and what the person can do about that.
    pub fn changes(&self) -> Option<String> {
        let (id, files) = (self.summary.id, some_of(&self.changed_files));
        let look = format!("`chime jobs show {id} --diff`");
        Some(match self.summary.patch.as_ref().map(|patch| (patch.state, &patch.conflicts)) {
            None if files.is_empty() => return None,
            None | Some((PatchState::Applied, _)) => format!("changed {files}; `chime undo` takes back the last turn"),
            Some((PatchState::Discarded, _)) => format!("its changes to {files} were discarded"),
            Some((PatchState::Ready, _)) => {
                format!("changed {files} in its copy; see {look}, then `chime jobs apply {id}`")
            }
            Some((PatchState::Conflict, conflicts)) => format!(
                "nothing was applied, as {} changed meanwhile or is over 16 MiB; see {look}, merge that by hand, and run `chime jobs apply {id} --except FILE`",
                some_of(conflicts)
            ),
        })
    }

    /// Its words on stdout, as the result that a script wants.
    pub fn show_result(&self, page: &mut Page) {
        if !self.text.trim().is_empty() && self.summary.state != State::Running {
            page.payload(&format!("{}\n", self.text.trim_end()));
        }
        self.show_changes(page);
    }

    pub fn show_changes(&self, page: &mut Page) {
        self.changes().iter().for_each(|changes| page.aside(&format!("{}: {changes}\n", self.summary.id)));
    }
}

impl Launched {
    pub fn verdict(&self) -> Verdict {
        self.failure().map_or((!self.has_conflict()).into(), Verdict::Incomplete)
    }
}

impl Report {
    pub fn result(job: &Job, verdict: Verdict, cx: &Context) -> Result<Self> {
        Ok(Self { job: Detail::of(job, cx)?, verdict, notice: None })
    }

    pub fn notice(job: &Job, notice: impl Into<String>, cx: &Context) -> Result<Self> {
        Ok(Self { notice: Some(notice.into()), ..Self::result(job, Verdict::Yes, cx)? })
    }

    pub fn of_launched(launched: &Launched, cx: &Context) -> Result<Self> {
        match launched.is_detached() {
            true => Self::notice(&launched.job, format!("see `chime jobs wait {}`", launched.job.id), cx),
            false => cx.cancel.check().and_then(|()| Self::result(&launched.job, launched.verdict(), cx)),
        }
    }

    pub fn with_verdict(self, verdict: Verdict) -> Self {
        Self { verdict, ..self }
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        self.verdict.clone()
    }

    fn text(&self, page: &mut Page) {
        match &self.notice {
            Some(notice) => page.item(self.job.summary.heading() + "  ", notice),
            None => self.job.show_result(page),
        }
    }
}
