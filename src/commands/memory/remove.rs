//! `chime memory remove`: removes a note from a project's notebook.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy, Verdict},
    error::Result,
    search::notes::Note,
};

/// Remove a note from a project's notebook; exit 1 if none matches
///
/// Removes every note with exactly this text, or else the only note that contains it.
#[derive(clap::Args)]
pub struct Remove {
    /// The note's text, or a part that no other note has
    #[arg(allow_hyphen_values = true)]
    text: String,

    /// A registry name or a path [default: the repository around the current folder]
    #[arg(long, value_hint = clap::ValueHint::DirPath)]
    project: Option<PathBuf>,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    project: String,
    /// The notes that were removed. There are several only if they had the same text.
    notes: Vec<Note>,
}

impl Capability for Remove {
    const NAME: &'static str = "memory remove";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::on_demand().destructive();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Remove a note that is out of date", "chime memory remove 'needs Node 18'")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let (store, project) = super::open(self.project.as_deref(), cx)?;
        let notes = store.update(&project.name, cx.cancel, |notebook| notebook.remove(&self.text))?;
        Ok(Report { project: project.name, notes })
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        (!self.notes.is_empty()).into()
    }

    fn text(&self, page: &mut Page) {
        if self.notes.is_empty() {
            page.refusal(&format!("no note of {} has that text; see `chime memory show`", self.project));
        }
        for note in &self.notes {
            page.block(format!("Removed from {}: ", note.section).faint(), &note.text);
        }
    }
}
