//! Turns the doctor's findings into tasks, and keeps an imported task from being queued twice.

use std::collections::{BTreeSet, HashSet};

use super::{
    cycle,
    tasks::{History, Source, TaskDraft, TaskList},
    trust::{self, Level, Trust},
};
use crate::{
    capability::Context,
    error::Result,
    fleet::doctor::{self, DoctorOptions, FindingId},
    project::{Project, Registry, files::ProjectFiles, git::Git},
    sys::{paths, random},
};

/// The findings that an edit can safely fix, each with the text of its task.
const FIXABLE_FINDINGS: [(FindingId, &str); 3] = [
    (FindingId::Gitignore, "Add a .gitignore for build output, dependencies and secrets"),
    (FindingId::Readme, "Write a short README: what the project is, and how to run it"),
    (FindingId::Ci, "Set up continuous integration that runs the gate on every push"),
];

/// Returns text that identifies `project` from any folder: its registry name, or else its full path.
pub fn project_reference(project: &Project) -> String {
    if project.entry.is_some() { project.name.clone() } else { paths::to_text(&project.path) }
}

/// Makes a task for each of a project's findings that can be fixed. Fails if a cycle could not work on the project.
pub fn drafts_for(project: &Project, files: &ProjectFiles, cx: &Context) -> Result<Vec<TaskDraft>> {
    cycle::repository_of(project, cx)?;
    let options = DoctorOptions::only(FIXABLE_FINDINGS.map(|(id, _)| id).into(), cx.cancel)?;
    let findings = doctor::examine(project, files, &options, cx.events)?.findings;
    let found = FIXABLE_FINDINGS.into_iter().filter(|(id, _)| findings.iter().any(|finding| finding.id == *id));
    let to_draft = |(id, text): (FindingId, &str)| TaskDraft {
        text: text.to_owned(),
        project: Some(project_reference(project)),
        source: Some(Source::Doctor(id)),
        ..TaskDraft::default()
    };
    Ok(found.map(to_draft).collect())
}

/// Tells which imported tasks are the same.
pub struct ImportKeys<'a> {
    registry: Registry,
    home: &'a std::path::Path,
    /// The imported tasks that were completed, whether or not they are still on the list.
    done: Vec<TaskDraft>,
}

impl<'a> ImportKeys<'a> {
    pub fn read(history: &History, cx: &Context<'a>) -> Result<Self> {
        Ok(Self {
            registry: Registry::read(cx.settings)?,
            home: cx.settings.home()?,
            done: history.completed_imports()?,
        })
    }

    /// A proposal's id is unique by itself, but the same finding can occur in many projects. Those are compared by
    /// folder, because one that was imported by its path may since have been registered.
    fn key(&self, draft: &TaskDraft) -> Option<String> {
        let source = draft.source.as_ref()?;
        let (Source::Doctor(_), Some(name)) = (source, &draft.project) else { return Some(source.to_string()) };
        let folder = match self.registry.row_named(name) {
            Some(index) => self.registry.projects[index].path.clone(),
            None => paths::resolve(name.as_ref(), self.home, Some(self.home)),
        };
        Some(format!("{source} {}", folder.display()))
    }

    /// Returns those `drafts` that are neither on the list nor done.
    pub fn new_drafts(&self, drafts: Vec<TaskDraft>, task_list: &TaskList) -> Vec<TaskDraft> {
        let earlier = task_list.tasks().map(|task| &task.draft).chain(&self.done);
        let mut known: HashSet<String> = earlier.filter_map(|draft| self.key(draft)).collect();
        drafts.into_iter().filter(|draft| self.key(draft).is_some_and(|key| known.insert(key))).collect()
    }
}

/// Queues the findings of each project at T3 or above. Each is queued once, so that one which the user removes from the
/// list stays away.
pub fn queue_trusted_findings(history: &History, cx: &Context) -> Result<()> {
    let trust = Trust::read(cx.settings);
    if !trust.levels().any(|(_, level)| level >= Level::T3) {
        return Ok(());
    }
    let keys = ImportKeys::read(history, cx)?;
    let registered = keys.registry.projects.iter().map(|row| paths::to_text(&row.path));
    let folders: BTreeSet<String> =
        registered.chain(trust.levels().filter_map(|(scope, _)| Some(scope?.to_owned()))).collect();

    let git = Git::new(cx.settings, cx.cancel)?;
    let mut drafts = Vec::new();
    for folder in folders.iter().filter(|folder| trust.level(Some(&trust::repository_at(folder.as_ref()))) >= Level::T3)
    {
        let project = keys.registry.project(folder, cx.settings, cx.cancel);
        match project.and_then(|project| drafts_for(&project, &project.open(&git)?, cx)) {
            Ok(found) => drafts.extend(found),
            Err(error) => cx.events.warn(&format!("the doctor's findings for {folder} are not queued: {error}")),
        }
        cx.cancel.check()?;
    }

    let mut unhandled = Vec::new();
    for draft in drafts {
        if !history.is_handled(&keys.key(&draft).unwrap_or_default())? {
            unhandled.push(draft);
        }
    }
    let salt = random::token()?;
    TaskList::edit(cx.settings, cx.cancel, |task_list| {
        task_list.add(&keys.new_drafts(unhandled.clone(), task_list), &salt)
    })?;
    unhandled.iter().filter_map(|draft| keys.key(draft)).try_for_each(|key| history.mark_handled(&key))
}
