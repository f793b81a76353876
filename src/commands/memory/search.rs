//! `chime memory search`: finds the notes that contain all of the given words.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Caller, Capability, Context, Effect, Page, Render, Styled, ToolPolicy, Verdict},
    config,
    error::{Error, Result},
    project::Registry,
    search::notes::{self, Note, NotebookStore, SearchText},
};

/// Search all notebooks for notes that have every given word; exit 1 if none does
#[derive(clap::Args)]
pub struct Search {
    /// The words to find, in any case and order
    #[arg(required = true)]
    words: Vec<String>,

    /// Search only this project's notebook, given by registry name or path
    #[arg(long, value_hint = clap::ValueHint::DirPath)]
    project: Option<PathBuf>,

    /// Show only the best N hits [default: all]
    #[arg(long, value_name = "N", value_parser = config::parse_count)]
    limit: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    hits: Vec<Hit>,
    #[serde(skip)]
    read_error: Option<Error>,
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
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Check whether any project has had this problem", "chime memory search upload timeout")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let store = NotebookStore::new(cx.settings)?;
        let names = match &self.project {
            Some(project) => {
                let (_, project) = super::open(Some(project), cx)?;
                vec![project.name]
            }
            None if cx.caller == Caller::Remote => {
                Registry::read(cx.settings)?.projects.into_iter().map(|project| project.name).collect()
            }
            None => store.names()?,
        };
        let mut read_error = None;
        let notes = super::read_notes(&store, names, &mut read_error, cx)?;
        let texts: Vec<SearchText> = notes.iter().map(|(_, note)| SearchText { title: "", body: &note.text }).collect();

        // The limit keeps the best matches, which are then listed in the notebooks' order.
        let mut matches = notes::search(&texts, &self.words.join(" "), cx.cancel)?;
        matches.retain(|found| found.has_every_word);
        matches.sort_by(|a, b| b.score.total_cmp(&a.score));
        matches.truncate(self.limit.unwrap_or(usize::MAX));
        matches.sort_by_key(|found| found.index);

        let matching_notes = matches.iter().map(|found| notes[found.index].clone());
        let hits = matching_notes.map(|(project, note)| Hit { project, note }).collect();
        Ok(Report { hits, read_error })
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        self.read_error.clone().map_or((!self.hits.is_empty()).into(), Verdict::Incomplete)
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
