//! `chime sessions remove`: deletes saved conversations.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    agent::session::SessionStore,
    capability::{Capability, Context, Effect, Page, Render, ToolPolicy},
    error::Result,
};

/// Delete saved conversations, but keep the record of what they cost
#[derive(clap::Args)]
pub struct Remove {
    /// Each session's id, or a unique prefix of it
    #[arg(required = true)]
    ids: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    /// The ids of the deleted sessions.
    removed: Vec<String>,
}

impl Capability for Remove {
    const NAME: &'static str = "sessions remove";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Delete a conversation", "chime sessions remove 3fa8")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let store = SessionStore::new(cx.settings)?;
        // Resolve every id first, so that nothing is deleted if one is wrong.
        let paths = self.ids.iter().map(|id| store.find(id)).collect::<Result<BTreeSet<_>>>()?;

        let mut removed = Vec::new();
        for path in paths {
            store.remove(&path)?;
            removed.push(path.file_stem().unwrap_or_default().display().to_string());
        }
        Ok(Report { removed })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        for id in &self.removed {
            page.line(format!("Removed {id}"));
        }
    }
}
