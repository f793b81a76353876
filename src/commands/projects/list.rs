//! `chime projects list`: lists the registered projects.

use schemars::JsonSchema;
use serde::Serialize;

use super::summary::ProjectSummary;
use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy, Verdict},
    error::Result,
    fleet::{
        rows::{self, Row},
        selection,
    },
    project::{Project, Registry, SelectionRequest},
};

/// List the registered projects
#[derive(clap::Args)]
pub struct List {
    /// List only projects with this tag; repeat for any of several
    #[arg(long)]
    tag: Vec<String>,

    /// Print only names, one a line
    #[arg(long)]
    names: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    projects: Vec<Row<ProjectSummary>>,
    #[serde(skip)]
    only_names: bool,
}

impl Capability for List {
    const NAME: &'static str = "projects list";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::up_front();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("List the projects tagged work", "chime projects list --tag work")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let projects = if self.tag.is_empty() {
            let projects = Registry::read(cx.settings)?.projects;
            if !self.names {
                for warning in projects.iter().flat_map(Project::warnings) {
                    cx.events.warn(&warning);
                }
            }
            projects
        } else {
            selection::select(&SelectionRequest { tags: &self.tag, ..SelectionRequest::default() }, cx)?.projects
        };
        let rows =
            projects.iter().map(|project| Row::new(project, project.entry_or_default().map(ProjectSummary::from)));
        Ok(Report { projects: rows.collect(), only_names: self.names })
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        rows::verdict(&self.projects, Verdict::Yes)
    }

    fn text(&self, page: &mut Page) {
        if self.only_names {
            for (row, _) in rows::successful(&self.projects) {
                page.line(&row.name);
            }
            return;
        }
        if self.projects.is_empty() {
            page.paragraph(
                "no projects yet: register some with `chime projects scan DIR --save` or `chime projects add PATH`",
            );
            return;
        }

        let cells = rows::successful(&self.projects).map(|(row, project)| {
            let tags: String = project.tags.iter().map(|tag| format!(" #{tag}")).collect();
            let summary = project.summary.as_deref().unwrap_or("-").plain() + tags.faint();
            [row.name.strong(), project.kind.as_deref().unwrap_or("-").plain(), page.path(&row.path).faint(), summary]
        });
        page.table(["PROJECT", "KIND", "PATH", "SUMMARY"], cells.collect::<Vec<_>>());
        rows::show_errors(page, &self.projects);
    }
}
