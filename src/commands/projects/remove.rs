//! `chime projects remove`: removes a project from the registry.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, Context, Effect, Page, Render, ToolPolicy},
    error::Result,
    project::Registry,
    sys::paths,
};

/// Remove a project from the registry, leaving its folder untouched
#[derive(clap::Args)]
pub struct Remove {
    /// The project's name in the registry
    name: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    /// The one project that was removed.
    projects: [Removed; 1],
}

#[derive(Serialize, JsonSchema)]
struct Removed {
    name: String,
    path: String,
}

impl Capability for Remove {
    const NAME: &'static str = "projects remove";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("Unregister a project", "chime projects remove web")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let project = Registry::remove(cx.settings, cx.cancel, &self.name)?;
        Ok(Report { projects: [Removed { name: project.name, path: paths::to_text(&project.path) }] })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        page.paragraph(&format!("Removed {} from the registry. Its folder is untouched.", self.projects[0].name));
    }
}
