//! Fuses the two scores of each chunk, and makes hits of the best.

use std::collections::{HashMap, HashSet};

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    Found, chunks,
    lookup::{Candidate, File},
};
use crate::{
    project::files,
    search::fulltext::Query,
    sys::{paths, text, words},
};

/// Every chunk is the nearest to something. Below this it is no hit, unless it has a keyword.
const LEAST_COSINE: f32 = 0.3;
/// The share of its score that a chunk keeps if it is in a test, beside the source, or defines nothing.
const TEST_WEIGHT: f32 = 0.5;
const ASIDE_WEIGHT: f32 = 0.65;
const USE_WEIGHT: f32 = 0.9;
/// A file's best chunk gains this share of the second's score, and `FADE` times less of each further one's.
const SUPPORT: f32 = 0.2;
const FADE: f32 = 0.5;
/// What a file's second chunk keeps, and twice over its further ones.
const REPEAT_WEIGHT: f32 = 0.6;
/// Only so many chunks are weighed with their files, whatever the limit.
const CONTENDERS: usize = 2000;
const SNIPPET_LINES: usize = 8;
const SNIPPET_LINE_CHARS: usize = 160;
const TEST_WORDS: &[&str] = &[
    "test", "tests", "testdata", "testutil", "conftest", "spec", "specs", "e2e", "fixture", "fixtures", "mock", "mocks",
];
const ASIDE_FOLDERS: &[&str] =
    &["example", "examples", "bench", "benches", "benchmark", "benchmarks", "doc", "docs", "fuzz"];
const PROSE_EXTENSIONS: &[&str] = &["md", "mdx", "markdown", "rst", "txt", "adoc", "html", "svg", "csv", "1", "snap"];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Source,
    /// Documents, examples and benchmarks.
    Aside,
    Test,
}

impl Role {
    pub fn of(path: &str) -> Self {
        let (folders, name) = files::split(path);
        let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
        if words::split(path).any(|word| TEST_WORDS.contains(&word.as_str()))
            || stem.ends_with("Test")
            || stem.ends_with("Tests")
        {
            Self::Test
        } else if PROSE_EXTENSIONS.contains(&extension) || folders.split('/').any(|name| ASIDE_FOLDERS.contains(&name))
        {
            Self::Aside
        } else {
            Self::Source
        }
    }
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "CodeHit")]
pub struct Hit {
    /// From the project's root.
    pub path: String,
    pub start_line: usize,
    pub end_line: usize,
    /// The function or type, after the name of its own type if it has one.
    pub symbol: Option<String>,
    /// Higher is better. It compares only with those of the same search.
    pub score: f64,
    /// Up to eight of its lines, where the query's words are.
    pub snippet: String,
    /// The line at which the snippet starts.
    pub snippet_line: usize,
    /// The project's folder, with --all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub project: Option<String>,
}

struct Scored<'a> {
    found: &'a Found,
    file: &'a File,
    chunk: &'a Candidate,
    score: f32,
}

/// Models differ in how alike unrelated texts are, so a cosine counts by its place between the median and the best.
fn cosine_scale(mut cosines: Vec<f32>) -> impl Fn(f32) -> f32 {
    let (best, middle) = (cosines.iter().copied().fold(0.0, f32::max), cosines.len() / 2);
    let median = (middle > 0).then(|| *cosines.select_nth_unstable_by(middle, |a, b| b.total_cmp(a)).1);
    let floor = median.filter(|median| *median < best).unwrap_or(0.0);
    move |cosine| ((cosine - floor) / (best - floor).max(f32::EPSILON)).max(0.01 * cosine.max(0.0))
}

fn fused<'a>(projects: &'a [Found], query: &str) -> Vec<Scored<'a>> {
    let all = || projects.iter().flat_map(|found| found.candidates.iter().map(move |chunk| (found, chunk)));
    let best_keywords = all().map(|(_, chunk)| chunk.keywords).fold(f32::MIN_POSITIVE, f32::max);
    let by_vectors = cosine_scale(all().filter_map(|(_, chunk)| chunk.cosine).collect());
    let wants_tests = words::split(query).any(|word| word == "test" || word == "tests");
    let is_hit = |chunk: &Candidate| chunk.keywords > 0.0 || chunk.cosine.is_some_and(|cosine| cosine >= LEAST_COSINE);
    let score = |(found, chunk): (&'a Found, &'a Candidate)| {
        let (file, keywords) = (&found.files[chunk.file], chunk.keywords / best_keywords);
        // Code that was written a moment ago must not rank lower for having no vector yet.
        let likeness = chunk.cosine.map_or(keywords, |cosine| f32::midpoint(by_vectors(cosine), keywords));
        let role = match if chunk.is_test { Role::Test } else { file.role } {
            Role::Source => 1.0,
            Role::Test if wants_tests => 1.0,
            Role::Test => TEST_WEIGHT,
            Role::Aside => ASIDE_WEIGHT,
        };
        let weight = role * if chunk.is_definition { 1.0 } else { USE_WEIGHT };
        Scored { found, file, chunk, score: weight * (likeness + f32::from(chunk.is_named)) }
    };
    all().filter(|(_, chunk)| is_hit(chunk)).map(score).collect()
}

fn best_first(a: &Scored, b: &Scored) -> std::cmp::Ordering {
    let by_place =
        || (&a.found.root, &a.file.path, a.chunk.bytes.start).cmp(&(&b.found.root, &b.file.path, b.chunk.bytes.start));
    b.score.total_cmp(&a.score).then_with(by_place)
}

/// A file with several good chunks is likelier to be the right one, but should not fill the list.
fn by_file(scored: &mut Vec<Scored>) {
    let mut files: HashMap<(&std::path::Path, usize), Vec<Scored>> = HashMap::new();
    for it in scored.drain(..) {
        let kept = files.entry((&it.found.root, it.chunk.file)).or_default();
        let overlaps = |other: &Scored| {
            other.chunk.bytes.start < it.chunk.bytes.end && it.chunk.bytes.start < other.chunk.bytes.end
        };
        if !kept.iter().any(overlaps) {
            kept.push(it);
        }
    }
    for mut kept in files.into_values() {
        let others: f32 = kept.iter().skip(1).zip(0..).map(|(it, rank)| it.score * FADE.powi(rank)).sum();
        kept[0].score += SUPPORT * others;
        kept.iter_mut().zip(0..).for_each(|(it, rank)| it.score *= REPEAT_WEIGHT.powi(rank.min(2)));
        scored.extend(kept);
    }
}

pub fn best(projects: &[Found], query: &str, limit: usize, names_projects: bool) -> Vec<Hit> {
    let mut scored = fused(projects, query);
    if scored.len() > CONTENDERS {
        scored.select_nth_unstable_by(CONTENDERS, best_first);
        scored.truncate(CONTENDERS);
    }
    scored.sort_unstable_by(best_first);
    by_file(&mut scored);
    scored.sort_unstable_by(best_first);
    let query = Query::new(query);
    let (hits, mut seen) = (scored.iter().filter_map(|it| it.hit(&query, names_projects)), HashSet::new());
    // One endless line has many chunks.
    hits.filter(|hit| seen.insert((hit.project.clone(), hit.path.clone(), hit.start_line, hit.end_line)))
        .take(limit)
        .collect()
}

impl Scored<'_> {
    /// From the file as it is now, and `None` if that has changed since the refresh.
    fn hit(&self, query: &Query, names_project: bool) -> Option<Hit> {
        let (chunk, root) = (self.chunk, &self.found.root);
        let text = chunks::read(&root.join(&self.file.path), text::MAX_FILE_BYTES).ok()?;
        let body = text.get(chunk.bytes.clone())?;
        if chunks::digest(&chunks::for_embedding(chunk.symbol.as_deref(), body)) != chunk.key {
            return None;
        }
        let (lines, start_line) = (Vec::from_iter(body.lines()), 1 + text[..chunk.bytes.start].matches('\n').count());
        let counts = Vec::from_iter(lines.iter().map(|line| query.count_in(line).pow(2)));
        let worth = |first: &usize| std::cmp::Reverse(counts[*first..].iter().take(SNIPPET_LINES).sum::<usize>());
        let starts = (0..lines.len()).filter(|first| *first == 0 || counts[*first] > 0);
        let first = starts.min_by_key(worth).unwrap_or(0).min(lines.len().saturating_sub(SNIPPET_LINES));
        let shown = lines[first..].iter().take(SNIPPET_LINES).map(|line| query.excerpt(line, SNIPPET_LINE_CHARS));
        Some(Hit {
            path: self.file.path.clone(),
            start_line,
            end_line: start_line + lines.len().saturating_sub(1),
            symbol: chunk.symbol.clone(),
            score: (f64::from(self.score) * 1e4).round() / 1e4,
            snippet: Vec::from_iter(shown).join("\n"),
            snippet_line: start_line + first,
            project: names_project.then(|| paths::text(root)),
        })
    }
}
