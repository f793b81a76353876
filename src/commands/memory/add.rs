//! `chime memory add`: adds a note to a project's notebook.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy},
    commands::text_args,
    error::Result,
    search::notes::{Note, Section},
    sys::paths,
};

/// Add a note to a project's notebook, to remember it in later sessions
#[derive(clap::Args)]
pub struct Add {
    /// The note, which may have several lines; `-` reads stdin
    #[arg(allow_hyphen_values = true, value_parser = text_args::parse)]
    text: String,

    /// Further words of an unquoted note
    #[arg(hide = true)]
    more: Vec<String>,

    /// A registry name or a path [default: the repository around the current folder]
    #[arg(long, value_hint = clap::ValueHint::DirPath)]
    project: Option<PathBuf>,

    /// The section: Verified Facts, Failed Attempts, Last Session or Next Run
    #[arg(long, default_value = "facts", ignore_case = true)]
    section: Section,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    project: String,
    /// The path of the notebook.
    path: String,
    #[serde(flatten)]
    note: Note,
}

impl Capability for Add {
    const NAME: &'static str = "memory add";
    const ALIASES: &'static [&'static str] = &["note"];
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::up_front();
    const PEOPLE_ONLY: &'static [&'static str] = &["more"];
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Record an approach that failed", "chime memory add 'Raising the timeout did not help' --section failed")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let (store, project) = super::open(self.project.as_deref(), cx)?;
        let mut words = vec![self.text];
        words.extend(self.more);
        let text = text_args::or_stdin(words.join(" "), cx)?;
        let note = store.update(&project.name, cx.cancel, |notebook| notebook.add(self.section, &text))?;
        Ok(Report { path: paths::to_text(&store.path(&project.name)), project: project.name, note })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        page.line(
            format!("Noted for {} under {}  ", self.project, self.note.section).plain() + page.path(&self.path).faint(),
        );
    }
}
