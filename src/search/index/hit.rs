//! Turns a ranked chunk into a hit, with a snippet from the file as it is now.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Lookup, chunks, lookup::Candidate, source::Source};
use crate::search::fulltext::Query;

const SNIPPET_LINES: usize = 8;
const SNIPPET_LINE_CHARS: usize = 160;

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "CodeHit")]
pub struct Hit {
    /// The file's path, relative to the project's root.
    pub path: String,
    pub start_line: usize,
    pub end_line: usize,
    /// The name of the function or type, qualified by its enclosing type if it has one.
    pub symbol: Option<String>,
    /// The relevance, where higher is better. Scores are comparable only within one search.
    pub score: f64,
    /// Up to eight lines of the chunk, chosen to show the query's words.
    pub snippet: String,
    /// The line at which the snippet starts.
    pub snippet_line: usize,
    /// The project's folder, with --all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub project: Option<String>,
}

impl Hit {
    /// Builds a hit from the file on disk. Returns `None` if the chunk has changed since the refresh.
    pub(super) fn read(lookup: &Lookup, chunk: &Candidate, score: f32, query: &Query) -> Option<Self> {
        let path = &lookup.files[chunk.file].path;
        let source = Source::read_indexed(&lookup.root.join(path)).ok()?;
        let body = source.text.get(chunk.bytes.clone())?;
        if chunks::digest(&chunks::for_embedding(chunk.symbol.as_deref(), body)) != chunk.key {
            return None;
        }

        let lines: Vec<&str> = body.lines().collect();
        let lines_before = source.text[..chunk.bytes.start].matches('\n').count();
        let line_number = |index: usize| source.line_in_file(lines_before + index);
        let first = snippet_start(&lines, query);
        let snippet_lines = lines[first..].iter().take(SNIPPET_LINES);
        let snippet: Vec<String> = snippet_lines.map(|line| query.excerpt(line, SNIPPET_LINE_CHARS)).collect();
        Some(Self {
            path: path.clone(),
            start_line: line_number(0),
            end_line: line_number(lines.len().saturating_sub(1)),
            symbol: chunk.symbol.clone(),
            score: (f64::from(score) * 1e4).round() / 1e4,
            snippet: snippet.join("\n"),
            snippet_line: line_number(first),
            project: None,
        })
    }
}

/// Returns the index of the first line of the snippet that matches the query best.
fn snippet_start(lines: &[&str], query: &Query) -> usize {
    let scores: Vec<usize> = lines.iter().map(|line| query.score_line(line).pow(2)).collect();
    let snippet_score = |first: usize| scores[first..].iter().take(SNIPPET_LINES).sum::<usize>();
    let starts = (0..lines.len()).filter(|first| *first == 0 || scores[*first] > 0);
    let best = starts.min_by_key(|first| std::cmp::Reverse(snippet_score(*first))).unwrap_or(0);
    best.min(lines.len().saturating_sub(SNIPPET_LINES))
}
