//! Queues imported tasks without duplicates, and reports the outcome, for both `chime tasks import` commands.

use std::{collections::HashSet, path::PathBuf};

use schemars::JsonSchema;
use serde::Serialize;

use super::{ListedTask, listed_task::show_table};
use crate::{
    capability::{Context, Page, Render, Styled, Verdict},
    error::{Code, Error, Result},
    project::Registry,
    sys::{paths, words::count},
    unattended::tasks::{History, Source, TaskDraft},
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
    let registry = Registry::read(cx.settings)?;
    let home = cx.settings.home()?;
    // Projects are compared by folder, because one that was imported by its path may since have been registered.
    let project_folder = |name: &String| -> PathBuf {
        match registry.row_named(name) {
            Some(index) => registry.projects[index].path.clone(),
            None => paths::resolve(name.as_ref(), home, Some(home)),
        }
    };
    // A proposal's id is unique by itself, but the same finding can occur in many projects.
    let import_key = |draft: &TaskDraft| {
        let source = draft.source.as_ref()?;
        let folder = match source {
            Source::Doctor(_) => draft.project.as_ref().map(project_folder),
            Source::Handoff(_) => None,
        };
        Some((source.to_string(), folder))
    };

    let total = drafts.len();
    let done = History::open(cx.settings)?.completed_imports()?;
    let added = super::queue(cx, |task_list| {
        let mut known: HashSet<_> =
            task_list.tasks().map(|task| &task.draft).chain(&done).filter_map(import_key).collect();
        drafts.into_iter().filter(|draft| import_key(draft).is_some_and(|key| known.insert(key))).collect()
    })?;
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
