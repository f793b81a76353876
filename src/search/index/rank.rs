//! Combines each chunk's keyword and vector scores, and turns the best chunks into hits.

use std::collections::{HashMap, HashSet};

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    Lookup, chunks,
    lookup::{Candidate, IndexedFile},
    role::Role,
};
use crate::{
    search::fulltext::Query,
    sys::{paths, text, words},
};

/// The cosine that a chunk without a keyword match needs. Some chunk is always the nearest, however unrelated it is.
const MIN_COSINE: f32 = 0.3;
/// The share of its score that a chunk keeps if it is in a test.
const TEST_WEIGHT: f32 = 0.5;
/// The share that a chunk keeps if it is in documentation, an example or a benchmark.
const AUXILIARY_WEIGHT: f32 = 0.65;
/// The share that a chunk keeps if it defines nothing.
const NON_DEFINITION_WEIGHT: f32 = 0.9;
/// The share of the score of a file's second-best chunk that is added to its best one.
const SUPPORT_WEIGHT: f32 = 0.2;
/// The factor by which that share shrinks for each further chunk.
const SUPPORT_DECAY: f32 = 0.5;
/// The share that a file's second-best chunk keeps. It is applied twice to the file's further chunks.
const REPEAT_WEIGHT: f32 = 0.6;
/// The number of top chunks that are reweighted by file, whatever the limit on hits.
const MAX_REWEIGHTED: usize = 2000;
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

struct Scored<'a> {
    lookup: &'a Lookup,
    file: &'a IndexedFile,
    chunk: &'a Candidate,
    score: f32,
}

/// Returns a function that rescales a cosine to its position between the median and the best. Raw cosines will not do,
/// because models differ in how similar they find unrelated texts.
fn cosine_scale(mut cosines: Vec<f32>) -> impl Fn(f32) -> f32 {
    let best = cosines.iter().copied().fold(0.0, f32::max);
    let middle = cosines.len() / 2;
    let median = (middle > 0).then(|| *cosines.select_nth_unstable_by(middle, |a, b| b.total_cmp(a)).1);
    let floor = median.filter(|median| *median < best).unwrap_or(0.0);
    move |cosine| ((cosine - floor) / (best - floor).max(f32::EPSILON)).max(0.01 * cosine.max(0.0))
}

/// Returns a combined score for each chunk that has a keyword match or a high enough cosine.
fn combine_scores<'a>(projects: &'a [Lookup], query: &str) -> Vec<Scored<'a>> {
    let all = || projects.iter().flat_map(|lookup| lookup.candidates.iter().map(move |chunk| (lookup, chunk)));
    let best_keyword_score = all().map(|(_, chunk)| chunk.keyword_score).fold(f32::MIN_POSITIVE, f32::max);
    let scale_cosine = cosine_scale(all().filter_map(|(_, chunk)| chunk.cosine).collect());
    let wants_tests = words::split(query).any(|word| word == "test" || word == "tests");
    let is_hit =
        |chunk: &Candidate| chunk.keyword_score > 0.0 || chunk.cosine.is_some_and(|cosine| cosine >= MIN_COSINE);
    let score = |(lookup, chunk): (&'a Lookup, &'a Candidate)| {
        let file = &lookup.files[chunk.file];
        let keyword_score = chunk.keyword_score / best_keyword_score;
        // Code that was written a moment ago must not rank lower for having no vector yet.
        let similarity =
            chunk.cosine.map_or(keyword_score, |cosine| f32::midpoint(scale_cosine(cosine), keyword_score));
        let role = if chunk.is_test { Role::Test } else { file.role };
        let role_weight = match role {
            Role::Source => 1.0,
            Role::Test if wants_tests => 1.0,
            Role::Test => TEST_WEIGHT,
            Role::Auxiliary => AUXILIARY_WEIGHT,
        };
        let weight = role_weight * if chunk.is_definition { 1.0 } else { NON_DEFINITION_WEIGHT };
        Scored { lookup, file, chunk, score: weight * (similarity + f32::from(chunk.defines_query_name)) }
    };
    all().filter(|(_, chunk)| is_hit(chunk)).map(score).collect()
}

fn best_first(a: &Scored, b: &Scored) -> std::cmp::Ordering {
    let by_location = || {
        (&a.lookup.root, &a.file.path, a.chunk.bytes.start).cmp(&(&b.lookup.root, &b.file.path, b.chunk.bytes.start))
    };
    b.score.total_cmp(&a.score).then_with(by_location)
}

/// Boosts each file's best chunk and demotes its others, because a file with several good chunks is likely to be the
/// right one, but should not fill the list. Drops a chunk that overlaps a better one. `scored` must be best first.
fn reweight_by_file(scored: &mut Vec<Scored>) {
    let mut files: HashMap<(&std::path::Path, usize), Vec<Scored>> = HashMap::new();
    for entry in scored.drain(..) {
        let same_file = files.entry((&entry.lookup.root, entry.chunk.file)).or_default();
        let bytes = &entry.chunk.bytes;
        let overlaps = |other: &Scored| other.chunk.bytes.start < bytes.end && bytes.start < other.chunk.bytes.end;
        if !same_file.iter().any(overlaps) {
            same_file.push(entry);
        }
    }

    for mut same_file in files.into_values() {
        let others = same_file.iter().skip(1).zip(0..);
        let support: f32 = others.map(|(entry, rank)| entry.score * SUPPORT_DECAY.powi(rank)).sum();
        same_file[0].score += SUPPORT_WEIGHT * support;
        for (entry, rank) in same_file.iter_mut().zip(0..) {
            entry.score *= REPEAT_WEIGHT.powi(rank.min(2));
        }
        scored.extend(same_file);
    }
}

/// Returns the best `limit` hits across the projects. With `include_project`, each hit names its project's folder.
pub fn top_hits(projects: &[Lookup], query: &str, limit: usize, include_project: bool) -> Vec<Hit> {
    let mut scored = combine_scores(projects, query);
    if scored.len() > MAX_REWEIGHTED {
        scored.select_nth_unstable_by(MAX_REWEIGHTED, best_first);
        scored.truncate(MAX_REWEIGHTED);
    }
    scored.sort_unstable_by(best_first);
    reweight_by_file(&mut scored);
    scored.sort_unstable_by(best_first);

    let query = Query::new(query);
    let hits = scored.iter().filter_map(|entry| entry.to_hit(&query, include_project));
    // A very long line is split into many chunks, which would all show as the same hit.
    let mut seen = HashSet::new();
    hits.filter(|hit| seen.insert((hit.project.clone(), hit.path.clone(), hit.start_line, hit.end_line)))
        .take(limit)
        .collect()
}

impl Scored<'_> {
    /// Builds a hit from the file on disk. Returns `None` if the chunk has changed since the refresh.
    fn to_hit(&self, query: &Query, include_project: bool) -> Option<Hit> {
        let chunk = self.chunk;
        let root = &self.lookup.root;
        let text = chunks::read(&root.join(&self.file.path), text::MAX_FILE_BYTES).ok()?;
        let body = text.get(chunk.bytes.clone())?;
        if chunks::digest(&chunks::for_embedding(chunk.symbol.as_deref(), body)) != chunk.key {
            return None;
        }

        let lines: Vec<&str> = body.lines().collect();
        let start_line = 1 + text[..chunk.bytes.start].matches('\n').count();
        let first = snippet_start(&lines, query);
        let snippet_lines = lines[first..].iter().take(SNIPPET_LINES);
        let snippet: Vec<String> = snippet_lines.map(|line| query.excerpt(line, SNIPPET_LINE_CHARS)).collect();
        Some(Hit {
            path: self.file.path.clone(),
            start_line,
            end_line: start_line + lines.len().saturating_sub(1),
            symbol: chunk.symbol.clone(),
            score: (f64::from(self.score) * 1e4).round() / 1e4,
            snippet: snippet.join("\n"),
            snippet_line: start_line + first,
            project: include_project.then(|| paths::to_text(root)),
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
