//! `chime projects prune`: removes the rows whose folder is gone.

use std::collections::HashMap;

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy},
    error::Result,
    project::{self, NewRow, Project, Registry, SavedRoot, git::Git},
    sys::{paths, words::count},
};

/// Remove the registered projects whose folder is gone
///
/// A project stays if it has moved within a scanned folder, or if it has a URL that `chime health` can still check.
/// A dated copy of the registry as it was is kept beside it.
#[derive(clap::Args)]
pub struct Prune {
    /// Show what would be removed
    #[arg(long)]
    dry_run: bool,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// The projects that were removed, or that would be.
    projects: Vec<MissingProject>,
    /// The projects that stay although their folder is gone.
    kept: Vec<MissingProject>,
    /// The copy of the registry as it was; null if nothing was removed.
    backup: Option<String>,
    dry_run: bool,
}

#[derive(Serialize, JsonSchema)]
struct MissingProject {
    name: String,
    path: String,
    /// Why the project stays.
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
}

impl Capability for Prune {
    const NAME: &'static str = "projects prune";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Forget the deleted projects", "chime projects prune")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let registry = Registry::read(cx.settings)?;
        let mut moves = HashMap::new();
        for (folder, row) in registry.find_moves(&unregistered_rows(cx)?) {
            let along = registry.rows_that_moved_along(row, &folder);
            moves.extend(along.into_iter().map(|(inner_row, relative)| (inner_row, folder.join(relative))));
            moves.insert(row, folder);
        }
        let missing = registry.missing_rows().map(|(index, entry)| {
            let reason = match moves.get(&index) {
                Some(folder) => Some(format!("it has moved to {}; run `chime projects scan --save`", folder.display())),
                None => {
                    entry.deployed_url.as_ref().map(|_| "it has a URL; `chime projects remove` removes it".to_owned())
                }
            };
            MissingProject { name: entry.name.clone(), path: paths::to_text(&registry.projects[index].path), reason }
        });
        let (projects, kept): (Vec<_>, Vec<_>) = missing.partition(|project| project.reason.is_none());

        let mut backup = None;
        if !self.dry_run && !projects.is_empty() {
            let names: Vec<&str> = projects.iter().map(|project| project.name.as_str()).collect();
            backup = Some(paths::to_text(&Registry::prune(cx.settings, cx.cancel, &names)?));
        }
        Ok(Report { projects, kept, backup, dry_run: self.dry_run })
    }
}

/// Returns a row for each repository in the scanned folders that has none.
fn unregistered_rows(cx: &Context) -> Result<Vec<NewRow>> {
    let git = Git::new(cx.settings, cx.cancel)?;
    let mut rows = Vec::new();
    for folder in SavedRoot::unregistered_repositories(cx.settings, cx.cancel, cx.events)? {
        let project = Project::at(folder);
        match project.open(&git).and_then(|files| project::infer_entry(&project.name, &files, cx.settings.home()?)) {
            Ok(entry) => rows.push(NewRow { folder: project.path, entry }),
            Err(error) => cx.events.warn(&error.message),
        }
    }
    Ok(rows)
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        for project in &self.projects {
            page.line(project.name.strong() + "  " + page.path(&project.path).faint());
        }
        for project in &self.kept {
            page.item(project.name.strong() + " stays: ", project.reason.as_deref().unwrap_or_default());
        }
        let rows = count(self.projects.len(), "row");
        page.gap();
        page.paragraph(&match &self.backup {
            Some(backup) => format!("Removed {rows}. The registry as it was is in {}.", page.path(backup)),
            None if self.projects.is_empty() => "There is nothing to remove.".to_owned(),
            None => format!("Would remove {rows}."),
        });
    }
}
