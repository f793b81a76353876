use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy, Verdict},
    error::Result,
    search::notes::Note,
};

/// Take a note out of a project's notebook; exit 1 if none matches
///
/// It removes the note with exactly this text, or else the only one that contains it.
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
    /// The notes that were removed: several only if they were alike.
    notes: Vec<Note>,
}

impl Capability for Remove {
    const NAME: &'static str = "memory remove";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::on_demand().destructive();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Forget what is no longer true", "chime memory remove 'needs Node 18'")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let (shelf, project) = super::open(self.project.as_deref(), cx)?;
        let notes = shelf.change(&project.name, cx.cancel, |notebook| notebook.remove(&self.text))?;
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
        self.notes.iter().for_each(|note| page.block(format!("Removed from {}: ", note.section).faint(), &note.text));
    }
}
