//! `chime trust journal`: lists every change of a level.

use schemars::JsonSchema;
use serde::Serialize;

use super::ScopeArgs;
use crate::{
    capability::{Action, Capability, Context, Effect, Page, Render, Styled, ToolPolicy},
    error::Result,
    unattended::trust::{JournalEntry, Trust},
};

/// List every change of a level, with who made it and why
#[derive(clap::Args)]
pub struct Journal {
    /// Show only the changes of this project, and those of the default
    #[arg(long, value_name = "PROJECT")]
    project: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    /// The changes, oldest first.
    entries: Vec<JournalEntry>,
}

impl Capability for Journal {
    const NAME: &'static str = "trust journal";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("See why a level was lowered", "chime trust journal")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        cx.authorize(Action::Search, "read the journal of trust", "chime trust journal")?;
        let scope = ScopeArgs { project: self.project }.scope(cx)?;
        let trust = Trust::read(cx.settings);
        if let Some(error) = trust.damage {
            return Err(error);
        }
        let is_wanted = |entry: &&JournalEntry| scope.is_none() || entry.project.is_none() || entry.project == scope;
        Ok(Report { entries: trust.journal().iter().filter(is_wanted).cloned().collect() })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        if self.entries.is_empty() {
            page.line("No level has been set.");
        }
        for JournalEntry { time, project, from, to, by, cause, .. } in &self.entries {
            let scope = project.as_ref().map_or("default".to_owned(), |path| page.path(path));
            let label = time.format_local("%Y-%m-%d %H:%M  ").faint() + format!("{from} → {to}  ").strong();
            page.item(label, &format!("{scope}, by {by}: {cause}"));
        }
    }
}
