use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    agent::session::SessionStore,
    capability::{Capability, Context, Effect, Page, Render, ToolPolicy},
    error::Result,
};

/// Delete saved conversations; what they cost stays on record
#[derive(clap::Args)]
pub struct Remove {
    /// Each session's id, or its start
    #[arg(required = true)]
    ids: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    removed: Vec<String>,
}

impl Capability for Remove {
    const NAME: &'static str = "sessions remove";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("Delete one", "chime sessions remove 3fa8")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let shelf = SessionStore::new(cx.settings)?;
        let paths = self.ids.iter().map(|id| shelf.find(id)).collect::<Result<std::collections::BTreeSet<_>>>()?;
        let remove = |path: &std::path::PathBuf| {
            shelf.remove(path).map(|()| path.file_stem().unwrap_or_default().display().to_string())
        };
        Ok(Report { removed: paths.iter().map(remove).collect::<Result<_>>()? })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        self.removed.iter().for_each(|id| page.line(format!("Removed {id}")));
    }
}
