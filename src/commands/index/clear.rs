//! `chime index clear`: deletes a project's index.

use schemars::JsonSchema;
use serde::Serialize;

use super::ProjectArg;
use crate::{
    capability::{Capability, Context, Effect, Page, Render, ToolPolicy},
    error::Result,
    search::index::Index,
    sys::{paths, size},
};

/// Remove this project's index, with its vectors and your consent to a remote provider
#[derive(clap::Args)]
pub struct Clear {
    #[command(flatten)]
    project: ProjectArg,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// The project's folder.
    project: String,
    /// False if there was no index.
    cleared: bool,
    freed_bytes: u64,
}

impl Capability for Clear {
    const NAME: &'static str = "index clear";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only().destructive();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("Free the disk space", "chime index clear")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let root = self.project.root(cx)?;
        let freed = Index::clear(&root, cx.settings, cx.cancel)?;
        Ok(Report { project: paths::to_text(&root), cleared: freed.is_some(), freed_bytes: freed.unwrap_or(0) })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        if self.cleared {
            page.line(format!(
                "Removed the index of {} ({})",
                page.path(&self.project),
                size::format(self.freed_bytes)
            ));
        } else {
            page.line(format!("{} has no index", page.path(&self.project)));
        }
    }
}
