use std::cmp::Reverse;

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy, Verdict},
    commands::{memory, text_args},
    config,
    error::{Error, Result},
    search::{
        fulltext::Query,
        notes::{self, Match, NotebookStore, Text},
    },
    sys::paths,
};

const SNIPPET_CHARS: usize = 300;

/// Search the person's wiki and notebooks, best first; exit 1 if nothing fits
///
/// It gives the notes that have every word, or if there is none, those that have some.
#[derive(clap::Args)]
pub struct Search {
    #[command(flatten)]
    query: text_args::Query,

    /// At most this many hits [default: 8]
    #[arg(long, value_name = "N", value_parser = config::parse_count)]
    limit: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    hits: Vec<Hit>,
    /// No note has every word, so these have only some.
    partial: bool,
    #[serde(skip)]
    unread: Option<Error>,
}

#[derive(Clone, Copy, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "NoteSource")]
enum Source {
    Wiki,
    Notebook,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "NoteHit")]
struct Hit {
    source: Source,
    /// The page, or the notebook's project.
    name: String,
    /// The page's title, or the notebook's section.
    title: String,
    path: String,
    /// Of the snippet, from 1.
    line: usize,
    score: f64,
    snippet: String,
}

impl Capability for Search {
    const NAME: &'static str = "wiki search";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const PEOPLE_ONLY: &'static [&'static str] = &["more"];
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Before you ask the web", "chime wiki search 'how do we publish?'")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let (query, wiki, shelf, mut unread) =
            (self.query.text()?, super::open(cx)?, NotebookStore::new(cx.settings)?, None);
        let pages = super::pages(&wiki, &mut unread, cx)?;
        let notes = memory::notes(&shelf, shelf.names()?, &mut unread, cx)?;
        let titles = Vec::from_iter(pages.iter().map(|page| format!("{} {}", page.name, page.title())));
        let of_pages = pages.iter().zip(&titles).map(|(page, title)| Text { title, body: &page.text });
        let texts = Vec::from_iter(of_pages.chain(notes.iter().map(|(_, note)| Text { title: "", body: &note.text })));
        let mut matches = notes::search(&texts, &query, cx.cancel)?;
        let is_any_complete = matches.iter().any(|it| it.has_every_word);
        matches.retain(|it| it.has_every_word == is_any_complete);
        matches.sort_by(|a, b| b.score.total_cmp(&a.score));
        let hit = |&Match { at, score, .. }: &Match| {
            let (source, name, title, path, first_line) = match pages.get(at) {
                Some(page) => (Source::Wiki, &page.name, page.title(), page.path.clone(), 1),
                None => {
                    let (project, note) = &notes[at - pages.len()];
                    (Source::Notebook, project, note.section.clone(), shelf.path(project), note.line)
                }
            };
            let (line, snippet) = best_line(texts[at].body, &query);
            Hit { source, name: name.clone(), title, path: paths::text(&path), line: first_line + line, score, snippet }
        };
        let hits = Vec::from_iter(matches.iter().take(self.limit.unwrap_or(8)).map(hit));
        Ok(Report { partial: !is_any_complete && !hits.is_empty(), hits, unread })
    }
}

/// The title is shown anyway, so any other line that fits as well is better.
fn best_line(text: &str, written: &str) -> (usize, String) {
    let (query, written) = (Query::new(written), written.to_lowercase());
    let worth = |line: &str| {
        let lower = line.to_lowercase();
        (
            query.count_in(line) + written.split_whitespace().filter(|word| lower.contains(word)).count(),
            !line.starts_with("# "),
        )
    };
    let lines = text.lines().map(str::trim).enumerate().filter(|(_, line)| !line.is_empty());
    let best = lines
        .min_by_key(|(at, line)| Reverse(if *at == 0 && line.starts_with("# ") { (0, false) } else { worth(line) }));
    best.map(|(at, line)| (at, query.excerpt(line, SNIPPET_CHARS))).unwrap_or_default()
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        self.unread.clone().map_or((!self.hits.is_empty()).into(), Verdict::Incomplete)
    }

    fn text(&self, page: &mut Page) {
        if self.hits.is_empty() {
            page.paragraph("No note has any of those words.");
        }
        for hit in &self.hits {
            let title = match hit.source {
                Source::Wiki => hit.title.clone(),
                Source::Notebook => format!("notebook: {}", hit.title),
            };
            page.line(hit.name.strong() + "  " + title.faint());
            page.item("  ", &hit.snippet.replace('\t', " "));
        }
        if self.partial {
            page.aside("note: no note has every word; these have some\n");
        }
    }
}
