use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Caller, Capability, Context, Effect, Exposure, Page, Render, Tint, Verdict},
    error::{Code, Error, Result},
    notes::{Note, Shelf},
    projects::Registry,
};

/// Find the notes, in any notebook, that have all of these words; exit 1 if there is none
#[derive(clap::Args)]
pub struct Search {
    /// The words, in any case and order
    #[arg(required = true)]
    words: Vec<String>,

    /// Only this project's notebook: a registry name or a path
    #[arg(long, value_hint = clap::ValueHint::DirPath)]
    project: Option<PathBuf>,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    hits: Vec<Hit>,
    #[serde(skip)]
    unread: Option<Error>,
}

#[derive(Serialize, JsonSchema)]
struct Hit {
    project: String,
    #[serde(flatten)]
    note: Note,
}

impl Capability for Search {
    const NAME: &'static str = "memory search";
    const EFFECT: Effect = Effect::Read;
    const EXPOSURE: Exposure = Exposure::OnDemand;
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Has any project met this before?", "chime memory search upload timeout")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let words: Vec<String> =
            self.words.iter().flat_map(|words| words.split_whitespace()).map(str::to_lowercase).collect();
        if words.is_empty() {
            return Err(Error::new(Code::Usage, "there is no word to look for", "give at least one"));
        }
        let shelf = Shelf::new(cx.settings)?;
        let names = match &self.project {
            Some(project) => vec![super::open(Some(project), cx)?.1.name],
            None if cx.caller == Caller::Remote => {
                Registry::read(cx.settings)?.projects.into_iter().map(|project| project.name).collect()
            }
            None => shelf.names()?,
        };
        let has_all = |note: &Note| {
            let text = note.text.to_lowercase();
            words.iter().all(|word| text.contains(word))
        };
        let mut report = Report { hits: Vec::new(), unread: None };
        for name in names {
            cx.cancel.check()?;
            match shelf.read(&name) {
                Ok(notebook) => {
                    let notes = notebook.iter().flat_map(|notebook| notebook.notes()).filter(has_all);
                    report.hits.extend(notes.map(|note| Hit { project: name.clone(), note }));
                }
                Err(error) => {
                    let earlier = report.unread.replace(Error { code: Code::Incomplete, ..error });
                    earlier.iter().for_each(|earlier| cx.events.warn(&earlier.message));
                }
            }
        }
        Ok(report)
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        self.unread.clone().map_or((!self.hits.is_empty()).into(), Verdict::Incomplete)
    }

    fn text(&self, page: &mut Page) {
        if self.hits.is_empty() {
            page.paragraph("No note has all of those words.");
        }
        for Hit { project, note } in &self.hits {
            page.block(project.strong() + "  " + note.section.faint() + "  ", &note.text);
        }
    }
}
