//! Turns a ranked chunk into a hit, with a snippet from the file as it is now.

use std::{
    collections::{HashMap, HashSet},
    ops::Range,
    path::{Path, PathBuf},
};

use schemars::JsonSchema;
use serde::Serialize;

use super::{Lookup, candidate::Candidate, chunks, source::Source};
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

/// Builds hits from the files on disk, each of which it reads once.
pub struct HitReader<'a> {
    query: Query,
    sources: HashMap<PathBuf, Option<Source>>,
    /// The lines that earlier hits cover. A very long line has many chunks, which would all show as the same hit.
    shown: HashSet<(&'a Path, usize, Range<usize>)>,
}

impl<'a> HitReader<'a> {
    pub fn new(query: &str) -> Self {
        Self { query: Query::new(query), sources: HashMap::new(), shown: HashSet::new() }
    }

    /// Returns `None` if the chunk has changed since the refresh, or an earlier hit has the same lines.
    pub(super) fn read(&mut self, lookup: &'a Lookup, chunk: &Candidate, score: f32) -> Option<Hit> {
        let query = &self.query;
        let path = &lookup.files[chunk.file].path;
        let source = self
            .sources
            .entry(lookup.root.join(path))
            .or_insert_with_key(|path| Source::read_indexed(path).ok())
            .as_ref()?;
        let body = source.text.get(chunk.bytes.clone())?;
        if chunks::digest(&chunks::for_embedding(chunk.symbol.as_deref(), body)) != chunk.key {
            return None;
        }

        let lines: Vec<&str> = body.lines().collect();
        let lines_before = memchr::memchr_iter(b'\n', &source.text.as_bytes()[..chunk.bytes.start]).count();
        if !self.shown.insert((&lookup.root, chunk.file, lines_before..lines_before + lines.len())) {
            return None;
        }

        let line_number = |index: usize| source.line_in_file(lines_before + index);
        let first = snippet_start(&lines, query);
        let snippet_lines = lines[first..].iter().take(SNIPPET_LINES);
        let snippet: Vec<String> = snippet_lines.map(|line| query.excerpt(line, SNIPPET_LINE_CHARS)).collect();
        Some(Hit {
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
