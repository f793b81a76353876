//! What the two imports share: each thing is queued once.

use std::{collections::HashSet, path::PathBuf};

use schemars::JsonSchema;
use serde::Serialize;

use super::Listed;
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
    /// Those that were added.
    tasks: Vec<Listed>,
    /// How many are on the list already, or were done.
    already_queued: usize,
    skipped: Vec<Skipped>,
}

#[derive(Serialize, JsonSchema)]
pub struct Skipped {
    /// A project's, or a proposal's id.
    pub name: String,
    pub error: Error,
}

impl Report {
    pub fn by_queueing(wishes: Vec<TaskDraft>, skipped: Vec<Skipped>, cx: &Context) -> Result<Self> {
        let (registry, home, total) = (Registry::read(cx.settings)?, cx.settings.home()?, wishes.len());
        // A project may have been registered since it was imported by its path.
        let folder = |written: &String| -> PathBuf {
            let row = registry.row_named(written).map(|row| &registry.projects[row]);
            row.map_or_else(|| paths::resolve(written.as_ref(), home, Some(home)), |project| project.path.clone())
        };
        let key = |wish: &TaskDraft| {
            let project = wish.project.as_ref().filter(|_| matches!(wish.source, Some(Source::Doctor(_))));
            Some((wish.source.as_ref()?.to_string(), project.map(folder)))
        };
        let done = History::open(cx.settings)?.imported()?;
        let added = super::queue(cx, |inbox| {
            let mut known: HashSet<_> = inbox.tasks().map(|task| &task.draft).chain(&done).filter_map(key).collect();
            wishes.into_iter().filter(|wish| key(wish).is_some_and(|key| known.insert(key))).collect()
        })?;
        Ok(Self {
            already_queued: total - added.len(),
            tasks: Listed::all(&added, &History::open(cx.settings)?)?,
            skipped,
        })
    }
}

impl Render for Report {
    /// What is no repository has nothing to import. One that could not be read may have.
    fn verdict(&self) -> Verdict {
        let unread = self.skipped.iter().filter(|it| it.error.code.exit_code() > 2).count();
        let message = format!("no answer for {}", count(unread, "project"));
        (unread > 0).then(|| Error::new(Code::Incomplete, message, "the report gives each one's error")).into()
    }

    fn text(&self, page: &mut Page) {
        super::table(page, &self.tasks);
        page.gap();
        self.skipped.iter().for_each(|it| page.item("skipped  ".warn(), &format!("{}: {}", it.name, it.error)));
        let before = Some(self.already_queued)
            .filter(|count| *count > 0)
            .map(|count| format!("; {count} more had been queued already"));
        let next =
            if self.tasks.is_empty() { "" } else { " `chime estimate` predicts the cost, and `chime run` starts." };
        page.paragraph(&format!("Queued {}{}.{next}", count(self.tasks.len(), "task"), before.unwrap_or_default()));
    }
}
