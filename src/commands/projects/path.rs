//! `chime projects path`: prints a registered project's folder.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, Context, Effect, Page, Render, ToolPolicy},
    error::Result,
    project::{Registry, files},
    sys::paths,
};

/// Print a registered project's folder, for `cd`
#[derive(clap::Args)]
pub struct ShowPath {
    /// The project's name in the registry
    name: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    name: String,
    path: String,
}

impl Capability for ShowPath {
    const NAME: &'static str = "projects path";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Print a project's folder", "chime projects path web")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let registry = Registry::read(cx.settings)?;
        let project = &registry.projects[registry.require_row_named(&self.name)?];
        project.require_no_problem()?;
        files::require_folder(&project.path)?;
        Ok(Report { name: self.name, path: paths::to_text(&project.path) })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        page.labelled(Default::default(), &self.path);
    }
}
