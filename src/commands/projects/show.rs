//! `chime projects show`: shows one project's row in the registry.

use schemars::JsonSchema;
use serde::Serialize;

use super::summary::{self, ProjectSummary};
use crate::{
    capability::{Capability, Context, Effect, Page, Render, ToolPolicy},
    error::Result,
    fleet::rows::Row,
    project::Registry,
};

/// Show a registered project's details: kind, summary, mantra, remotes, URL and gates
#[derive(clap::Args)]
pub struct Show {
    /// The project's name in the registry
    name: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    /// The project, as a list of one row.
    pub(super) projects: [Row<ProjectSummary>; 1],
}

impl Capability for Show {
    const NAME: &'static str = "projects show";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Show one project's details", "chime projects show web")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let registry = Registry::read(cx.settings)?;
        let project = &registry.projects[registry.require_row_named(&self.name)?];
        Ok(Report { projects: [Row::new(project, Ok(project.entry_or_default()?.into()))] })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        summary::show(page, &self.projects[0]);
    }
}
