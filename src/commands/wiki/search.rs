//! `chime wiki search`: searches the wiki and all notebooks together.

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
        notes::{self, Match, NotebookStore, SearchText},
    },
    sys::paths,
};

const DEFAULT_LIMIT: usize = 8;
const SNIPPET_CHARS: usize = 300;

/// Search the user's wiki and notebooks, best match first; exit 1 if nothing matches
///
/// Lists the notes that have every word. If there are none, lists the notes that have some of the words.
#[derive(clap::Args)]
pub struct Search {
    #[command(flatten)]
    query: text_args::Query,

    /// Show at most N hits [default: 8]
    #[arg(long, value_name = "N", value_parser = config::parse_count)]
    limit: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    hits: Vec<Hit>,
    /// True if no note has every word, so the hits have only some of them.
    partial: bool,
    #[serde(skip)]
    read_error: Option<Error>,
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
    /// The page's name, or the notebook's project.
    name: String,
    /// The page's title, or the notebook's section.
    title: String,
    path: String,
    /// The line of the snippet in the file, counted from 1.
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
        &[("Look in your own notes before searching the web", "chime wiki search 'how do we publish?'")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let query = self.query.text()?;
        let wiki = super::open(cx)?;
        let store = NotebookStore::new(cx.settings)?;
        let mut read_error = None;
        let pages = super::read_pages(&wiki, &mut read_error, cx)?;
        let notes = memory::read_notes(&store, store.names()?, &mut read_error, cx)?;

        // The pages come first, so a match's index tells whether it is a page or a note.
        let titles: Vec<String> = pages.iter().map(|page| format!("{} {}", page.name, page.title())).collect();
        let page_texts = pages.iter().zip(&titles).map(|(page, title)| SearchText { title, body: &page.text });
        let note_texts = notes.iter().map(|(_, note)| SearchText { title: "", body: &note.text });
        let texts: Vec<SearchText> = page_texts.chain(note_texts).collect();

        let mut matches = notes::search(&texts, &query, cx.cancel)?;
        let has_full_match = matches.iter().any(|found| found.has_every_word);
        matches.retain(|found| found.has_every_word == has_full_match);
        matches.sort_by(|a, b| b.score.total_cmp(&a.score));

        let to_hit = |&Match { index, score, .. }: &Match| {
            let (source, name, title, path, first_line) = match pages.get(index) {
                Some(page) => (Source::Wiki, &page.name, page.title(), page.path.clone(), 1),
                None => {
                    let (project, note) = &notes[index - pages.len()];
                    (Source::Notebook, project, note.section.clone(), store.path(project), note.line)
                }
            };
            let (line, snippet) = best_line(texts[index].body, &query);
            Hit {
                source,
                name: name.clone(),
                title,
                path: paths::to_text(&path),
                line: first_line + line,
                score,
                snippet,
            }
        };
        let hits: Vec<Hit> = matches.iter().take(self.limit.unwrap_or(DEFAULT_LIMIT)).map(to_hit).collect();
        Ok(Report { partial: !has_full_match && !hits.is_empty(), hits, read_error })
    }
}

/// Returns the index, from 0, and an excerpt of the line that matches the query best.
///
/// The title is shown anyway, so a title on the first line scores nothing, and other `# ` headings lose ties.
fn best_line(text: &str, query_text: &str) -> (usize, String) {
    let query = Query::new(query_text);
    let lowercase_query = query_text.to_lowercase();
    let rank = |index: usize, line: &str| {
        let is_heading = line.starts_with("# ");
        if index == 0 && is_heading {
            return (0, false);
        }
        let lowercase_line = line.to_lowercase();
        let substring_matches = lowercase_query.split_whitespace().filter(|word| lowercase_line.contains(word)).count();
        (query.score_line(line) + substring_matches, !is_heading)
    };
    let lines = text.lines().map(str::trim).enumerate().filter(|(_, line)| !line.is_empty());
    let best = lines.min_by_key(|&(index, line)| Reverse(rank(index, line)));
    best.map(|(index, line)| (index, query.excerpt(line, SNIPPET_CHARS))).unwrap_or_default()
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        self.read_error.clone().map_or((!self.hits.is_empty()).into(), Verdict::Incomplete)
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
            page.write_stderr("note: no note has every word; these have some\n");
        }
    }
}
