use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Caller, Capability, Context, Effect, Page, Render, Styled, ToolPolicy, Verdict},
    config,
    error::{Error, Result},
    project::Registry,
    search::notes::{self, Note, NotebookStore, Text},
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

    /// At most this many hits, the best ones [default: all]
    #[arg(long, value_name = "N", value_parser = config::parse_count)]
    limit: Option<usize>,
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
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Has any project met this before?", "chime memory search upload timeout")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let shelf = NotebookStore::new(cx.settings)?;
        let names = match &self.project {
            Some(project) => vec![super::open(Some(project), cx)?.1.name],
            None if cx.caller == Caller::Remote => {
                Registry::read(cx.settings)?.projects.into_iter().map(|project| project.name).collect()
            }
            None => shelf.names()?,
        };
        let mut unread = None;
        let notes = super::notes(&shelf, names, &mut unread, cx)?;
        let texts = Vec::from_iter(notes.iter().map(|(_, note)| Text { title: "", body: &note.text }));
        let mut matches = notes::search(&texts, &self.words.join(" "), cx.cancel)?;
        matches.retain(|it| it.has_every_word);
        matches.sort_by(|a, b| b.score.total_cmp(&a.score));
        matches.truncate(self.limit.unwrap_or(usize::MAX));
        matches.sort_by_key(|it| it.at);
        let hits = matches.iter().map(|it| notes[it.at].clone()).map(|(project, note)| Hit { project, note }).collect();
        Ok(Report { hits, unread })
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
