//! Turns jobs into the reports and tables that commands print.

use schemars::JsonSchema;
use serde::Serialize;

use super::Launched;
use crate::{
    agent::jobs::{Job, JobId, MissionId, PatchState, PatchStatus, Question, State},
    capability::{Context, Line, Mode, Page, Render, Styled, Verdict},
    error::{Error, Result},
    llm::spend::{SpendLog, Usd},
    sys::{
        clock::{self, Time},
        paths,
        words::{abbreviated_list, list_up_to},
    },
};

const MAX_FILES_FOR_MODEL: usize = 50;

/// A job, without its result.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Job")]
pub struct JobSummary {
    pub id: JobId,
    pub agent: String,
    pub state: State,
    /// The start of the job's task.
    pub title: String,
    pub mission: Option<MissionId>,
    /// The job's own session, once it has begun.
    pub session: Option<String>,
    /// The session that delegated the job, or null if the user started it.
    pub parent: Option<String>,
    pub project: String,
    pub mode: Mode,
    pub background: bool,
    /// The id of the process that is running the job, if any. For a foreground job, that is the parent's process.
    pub pid: Option<u32>,
    pub created_at: Time,
    pub ended_at: Option<Time>,
    /// The job's cost, not counting its own subagents.
    pub cost_usd: Usd,
    /// The job's exit code, or null while it is running.
    pub exit_code: Option<u8>,
    pub question: Option<Question>,
    /// The job's patch, or null unless it has changed files in a copy.
    pub patch: Option<PatchStatus>,
}

/// A job with its result.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "JobResult")]
pub struct JobDetail {
    #[serde(flatten)]
    pub summary: JobSummary,
    pub model: Option<String>,
    /// The job's last reply before it ended.
    pub text: String,
    /// The reason why the job failed.
    pub failure: Option<Error>,
    /// The files that the job changed, relative to the project's root.
    pub changed_files: Vec<String>,
}

/// The report of a command that acts on one job.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "JobReport")]
pub struct JobReport {
    #[serde(flatten)]
    job: JobDetail,
    #[serde(skip)]
    verdict: Verdict,
    /// A message to print in place of the job's result.
    #[serde(skip)]
    notice: Option<String>,
}

/// Returns a summary of each job, with its cost from the spend log.
pub fn summaries(jobs: &[Job], cx: &Context) -> Result<Vec<JobSummary>> {
    let spend_log = SpendLog::open_if_exists(cx.settings)?;
    jobs.iter().map(|job| JobSummary::of(job, spend_log.as_ref())).collect()
}

impl JobSummary {
    fn of(job: &Job, spend_log: Option<&SpendLog>) -> Result<Self> {
        let Job { id, spec, progress } = job;
        let cost_usd = match (spend_log, &progress.session) {
            (Some(spend_log), Some(session)) => spend_log.spent_by_session(session)?,
            _ => Usd::default(),
        };
        let exit_code = job.incomplete_error().map_or(0, |error| error.code.exit_code());
        Ok(Self {
            id: *id,
            agent: spec.agent.clone(),
            state: progress.state,
            title: spec.title(),
            mission: spec.mission,
            session: progress.session.clone(),
            parent: spec.parent.clone(),
            project: paths::to_text(&spec.project),
            mode: spec.grants.mode,
            background: spec.is_background,
            pid: if progress.is_live() { progress.pid } else { None },
            created_at: spec.created_at,
            ended_at: progress.ended_at,
            cost_usd,
            exit_code: (progress.state != State::Running).then_some(exit_code),
            question: progress.question.clone(),
            patch: progress.patch.clone(),
        })
    }

    /// Returns the job's state as a word. A finished job whose patch is outstanding is "conflict" or "unapplied".
    pub fn state_label(&self) -> String {
        match (self.state, self.patch.as_ref().map(|patch| patch.state)) {
            (State::Done, Some(PatchState::Conflict)) => "conflict".to_owned(),
            (State::Done, Some(PatchState::Ready)) => "unapplied".to_owned(),
            (state, _) => state.to_string(),
        }
    }

    fn styled_state(&self) -> Line {
        match (self.state, self.patch.as_ref().map(|patch| patch.state)) {
            (State::Running, _) => self.state_label().plain(),
            (State::Failed | State::Interrupted, _) | (_, Some(PatchState::Conflict)) => self.state_label().bad(),
            (State::Waiting | State::Stopped, _) | (_, Some(PatchState::Ready)) => self.state_label().warn(),
            (State::Done, _) => self.state_label().good(),
        }
    }

    pub fn heading(&self) -> Line {
        self.id.to_string().strong() + "  " + &self.agent + "  " + self.styled_state()
    }
}

/// Prints a table with one row for each job.
pub fn table(page: &mut Page, jobs: &[JobSummary], now: Time) {
    let cells = |job: &JobSummary| {
        let age = clock::format_short_age(now.seconds_since(job.created_at));
        let id = job.id.to_string().strong();
        let cost = job.cost_usd.to_string().plain();
        [
            id,
            job.agent.plain(),
            job.styled_state(),
            age.plain(),
            cost,
            paths::file_name(job.project.as_ref()).plain(),
            job.title.plain(),
        ]
    };
    page.table(["JOB", "AGENT", "STATE", "AGE", "COST", "PROJECT", "TASK"], jobs.iter().map(cells));
}

impl JobDetail {
    pub fn of(job: &Job, cx: &Context) -> Result<Self> {
        let progress = job.progress.clone();
        Ok(Self {
            summary: JobSummary::of(job, SpendLog::open_if_exists(cx.settings)?.as_ref())?,
            model: progress.model,
            text: progress.text,
            failure: progress.failure,
            changed_files: progress.changed_files,
        })
    }

    /// Describes what happened to the job's changes, and what the user can do next. Returns `None` if there are none.
    pub fn changes(&self) -> Option<String> {
        let id = self.summary.id;
        let files = abbreviated_list(&self.changed_files);
        let diff_command = format!("`chime jobs show {id} --diff`");
        Some(match self.summary.patch.as_ref().map(|patch| (patch.state, &patch.conflicts)) {
            None if files.is_empty() => return None,
            None | Some((PatchState::Applied, _)) => format!("changed {files}; `chime undo` takes back the last turn"),
            Some((PatchState::Discarded, _)) => format!("its changes to {files} were discarded"),
            Some((PatchState::Ready, _)) => {
                format!("changed {files} in its copy; see {diff_command}, then `chime jobs apply {id}`")
            }
            Some((PatchState::Conflict, conflicts)) => format!(
                "nothing was applied, as {} changed meanwhile or is over 16 MiB; see {diff_command}, merge that by hand, and run `chime jobs apply {id} --except FILE`",
                abbreviated_list(conflicts)
            ),
        })
    }

    /// Returns the job's state and report for its parent, with what the parent can do next.
    pub fn model_text(&self) -> String {
        let JobSummary { id, agent, state, question, patch, .. } = &self.summary;
        let mut lines = vec![format!("[{id} {agent}: {}]", self.summary.state_label())];
        match question {
            Some(question) => lines.push(format!("It asks: {}", question.text)),
            None if *state == State::Running => {
                lines.push("You are told when it ends. jobs_wait waits for it.".to_owned())
            }
            None => lines.extend(Some(self.text.trim().to_owned()).filter(|text| !text.is_empty())),
        }
        lines.extend(self.failure.as_ref().map(|failure| format!("[It failed: {failure}]")));

        let files = list_up_to(MAX_FILES_FOR_MODEL, &self.changed_files);
        match patch.as_ref().map(|patch| (patch.state, &patch.conflicts)) {
            None if files.is_empty() => {}
            None | Some((PatchState::Applied, _)) => lines.push(format!("[It changed {files}.]")),
            Some((PatchState::Discarded, _)) => lines.push(format!("[Its changes to {files} were discarded.]")),
            Some((PatchState::Ready, _)) => {
                lines.push(format!("[It changed {files} in its copy. jobs_apply applies that.]"))
            }
            Some((PatchState::Conflict, conflicts)) => lines.push(format!(
                "[Its changes to {files} are not applied, as {} changed meanwhile. jobs_show has the diff.]",
                list_up_to(MAX_FILES_FOR_MODEL, conflicts)
            )),
        }
        lines.join("\n")
    }

    /// Prints the job's reply on stdout, where a script can capture it, and then a note on its changes.
    pub fn show_result(&self, page: &mut Page) {
        if !self.text.trim().is_empty() && self.summary.state != State::Running {
            page.untrusted_text(&format!("{}\n", self.text.trim_end()));
        }
        self.show_changes(page);
    }

    pub fn show_changes(&self, page: &mut Page) {
        if let Some(changes) = self.changes() {
            page.write_stderr(&format!("{}: {changes}\n", self.summary.id));
        }
    }
}

impl JobReport {
    /// Returns a report that prints the job's result.
    pub fn result(job: &Job, verdict: Verdict, cx: &Context) -> Result<Self> {
        Ok(Self { job: JobDetail::of(job, cx)?, verdict, notice: None })
    }

    /// Returns a successful report that prints the job's heading and `notice`.
    pub fn notice(job: &Job, notice: impl Into<String>, cx: &Context) -> Result<Self> {
        Ok(Self { notice: Some(notice.into()), ..Self::result(job, Verdict::Yes, cx)? })
    }

    /// Returns the result of a job that has run, or says how to wait for one that is in the background.
    pub fn of_launched(launched: &Launched, cx: &Context) -> Result<Self> {
        if launched.is_detached() {
            return Self::notice(&launched.job, format!("see `chime jobs wait {}`", launched.job.id), cx);
        }
        cx.cancel.check()?;
        Self::result(&launched.job, launched.verdict(), cx)
    }

    pub fn with_verdict(self, verdict: Verdict) -> Self {
        Self { verdict, ..self }
    }
}

impl Render for JobReport {
    fn verdict(&self) -> Verdict {
        self.verdict.clone()
    }

    fn text(&self, page: &mut Page) {
        match &self.notice {
            Some(notice) => page.item(self.job.summary.heading() + "  ", notice),
            None => self.job.show_result(page),
        }
    }

    fn model_text(&self) -> Option<String> {
        Some(self.job.model_text())
    }
}
