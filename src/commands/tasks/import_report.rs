//! Queues imported tasks without duplicates, and reports the outcome, for both `chime tasks import` commands.

use schemars::JsonSchema;
use serde::Serialize;

use super::{ListedTask, listed_task::show_table};
use crate::{
    capability::{Context, Page, Render, Styled, Verdict},
    error::{Code, Error, Result},
    sys::words::count,
    unattended::{
        imports::ImportKeys,
        tasks::{History, TaskDraft},
    },
};

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Imported")]
pub struct Report {
    /// The tasks that were added.
    tasks: Vec<ListedTask>,
    /// The number of tasks that were not added, because they are on the list or were done before.
    already_queued: usize,
    skipped: Vec<Skipped>,
}

/// A project or proposal that could not be imported.
#[derive(Serialize, JsonSchema)]
pub struct Skipped {
    /// The project's name, or the proposal's id.
    pub name: String,
    pub error: Error,
}

/// Queues those `drafts` that are neither on the list nor done, and builds the report.
pub fn queue_new(drafts: Vec<TaskDraft>, skipped: Vec<Skipped>, cx: &Context) -> Result<Report> {
    let total = drafts.len();
    let keys = ImportKeys::read(&History::open(cx.settings)?, cx)?;
    let added = super::queue(cx, |task_list| keys.new_drafts(drafts, task_list))?;
    let tasks = ListedTask::all(&added, &History::open(cx.settings)?)?;
    Ok(Report { tasks, already_queued: total - added.len(), skipped })
}

impl Render for Report {
    /// Reports the import as incomplete if a project could not be read, because it may have had tasks to import. An
    /// error with an exit code up to 2, as for a folder that is not a repository, means that there was nothing to
    /// import.
    fn verdict(&self) -> Verdict {
        let unreadable = self.skipped.iter().filter(|skipped| skipped.error.code.exit_code() > 2).count();
        if unreadable == 0 {
            return Verdict::Yes;
        }
        let message = format!("no answer for {}", count(unreadable, "project"));
        Verdict::Incomplete(Error::new(Code::Incomplete, message, "the report gives each one's error"))
    }

    fn text(&self, page: &mut Page) {
        show_table(page, &self.tasks);
        page.gap();
        for Skipped { name, error } in &self.skipped {
            page.item("skipped  ".warn(), &format!("{name}: {error}"));
        }

        let mut summary = format!("Queued {}", count(self.tasks.len(), "task"));
        if self.already_queued > 0 {
            summary += &format!("; {} more had been queued already", self.already_queued);
        }
        summary.push('.');
        if !self.tasks.is_empty() {
            summary += " `chime estimate` predicts the cost, and `chime run` starts.";
        }
        page.paragraph(&summary);
    }
}
