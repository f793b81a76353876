//! Combines the evidence for each chunk into one score, and picks the best chunks.
//!
//! The evidence is how well the chunk matches, how well its whole file and that file's name match, and whether it
//! defines a symbol of the query. `docs/performance.md` says what the weights were tuned on.

use std::{collections::HashMap, path::Path};

use super::{
    Hit, Lookup,
    candidate::{Candidate, IndexedFile},
    file_name::NameMatcher,
    hit::HitReader,
    role::Role,
};
use crate::sys::{paths, words};

/// The cosine that a chunk without a keyword match needs. Some chunk is always the nearest, however unrelated it is.
const MIN_COSINE: f32 = 0.3;
/// The share of a chunk's own match that comes from its vector. The rest comes from its keywords.
const VECTOR_SHARE: f32 = 0.6;
/// The score for the file that matches the keywords best as a whole.
const FILE_KEYWORDS_WEIGHT: f32 = 0.4;
/// The score for the file whose chunks are nearest to the query on average.
const FILE_VECTORS_WEIGHT: f32 = 0.2;
/// The share that a file's keywords and name keep once there are vectors, which judge the same thing better.
const FILE_WORDS_SHARE_WITH_VECTORS: f32 = 0.5;
/// The number of unrelated chunks added to each file's average, so that one lucky chunk does not make a file the best.
const AVERAGE_PADDING: f32 = 3.0;
/// The share that a chunk keeps if it defines nothing.
const NON_DEFINITION_WEIGHT: f32 = 0.9;
/// The share of the score of a file's second-best chunk that is added to its best one.
const SUPPORT_WEIGHT: f32 = 0.1;
/// The factor by which that share shrinks for each further chunk.
const SUPPORT_DECAY: f32 = 0.5;
/// The share that a file's second-best chunk keeps. It is applied twice to the file's further chunks.
const REPEAT_WEIGHT: f32 = 0.6;
/// The number of top chunks that are reweighted by file, whatever the limit on hits.
const MAX_REWEIGHTED: usize = 2000;

struct Scored<'a> {
    lookup: &'a Lookup,
    chunk: &'a Candidate,
    score: f32,
}

impl Scored<'_> {
    fn location(&self) -> (&Path, &str, usize) {
        (&self.lookup.root, &self.lookup.files[self.chunk.file].path, self.chunk.bytes.start)
    }
}

/// The best raw scores of a search, against which each is scaled to at most one.
struct Scales {
    best_chunk_keywords: f32,
    best_file_keywords: f32,
    /// The cosine of an unrelated chunk. Raw cosines will not do, because models differ in how high this is.
    median_cosine: f32,
    best_cosine: f32,
}

impl Scales {
    fn new(projects: &[Lookup]) -> Self {
        let chunks = || projects.iter().flat_map(|lookup| &lookup.candidates);
        let mut cosines: Vec<f32> = chunks().filter_map(|chunk| chunk.cosine).collect();
        let best_cosine = largest(cosines.iter().copied());
        let middle = cosines.len() / 2;
        let median = (middle > 0).then(|| *cosines.select_nth_unstable_by(middle, |a, b| b.total_cmp(a)).1);
        Self {
            best_chunk_keywords: largest(chunks().map(|chunk| chunk.keyword_score)),
            best_file_keywords: largest(
                projects.iter().flat_map(|lookup| &lookup.files).map(|file| file.keyword_score),
            ),
            median_cosine: median.filter(|median| *median < best_cosine).unwrap_or(0.0),
            best_cosine,
        }
    }

    /// Returns how well a chunk itself matches.
    fn chunk_score(&self, chunk: &Candidate) -> f32 {
        let by_keywords = chunk.keyword_score / self.best_chunk_keywords;
        // Code that was written a moment ago must not rank lower for having no vector yet.
        let Some(cosine) = chunk.cosine else { return by_keywords };
        let by_vector = (cosine - self.median_cosine) / (self.best_cosine - self.median_cosine).max(f32::EPSILON);
        VECTOR_SHARE * by_vector.max(0.01 * cosine.max(0.0)) + (1.0 - VECTOR_SHARE) * by_keywords
    }

    /// Returns, for each file, by how much its chunks' cosines exceed the median on average. It is `None` for a file
    /// that has no vector.
    fn mean_cosines(&self, lookup: &Lookup) -> Vec<Option<f32>> {
        let mut totals = vec![(0.0, 0.0); lookup.files.len()];
        for chunk in &lookup.candidates {
            let Some(cosine) = chunk.cosine else { continue };
            let (sum, count) = &mut totals[chunk.file];
            *sum += cosine - self.median_cosine;
            *count += 1.0;
        }
        totals
            .into_iter()
            .map(|(sum, count)| (count > 0.0).then(|| (sum / (count + AVERAGE_PADDING)).max(0.0)))
            .collect()
    }
}

fn largest(scores: impl Iterator<Item = f32>) -> f32 {
    scores.fold(f32::MIN_POSITIVE, f32::max)
}

/// Returns a combined score for each chunk that has a keyword match or a high enough cosine.
fn combine_scores<'a>(projects: &'a [Lookup], query: &str) -> Vec<Scored<'a>> {
    let scales = Scales::new(projects);
    let mean_cosines: Vec<_> = projects.iter().map(|lookup| scales.mean_cosines(lookup)).collect();
    let best_mean_cosine = largest(mean_cosines.iter().flatten().flatten().copied());
    let uses_vectors = projects.iter().any(|lookup| lookup.used_vectors);
    let wants_tests = words::split(query).any(|word| word == "test" || word == "tests");
    let mut names = NameMatcher::new(query);

    let mut scored = Vec::new();
    for (lookup, mean_cosines) in projects.iter().zip(mean_cosines) {
        let mut file_score = |file: &IndexedFile, mean_cosine: Option<f32>| {
            let by_keywords = file.keyword_score / scales.best_file_keywords;
            let by_name = if lookup.used_keywords { names.score(&file.path) } else { 0.0 };
            let by_words = FILE_KEYWORDS_WEIGHT * by_keywords + by_name;
            if !uses_vectors {
                return by_words;
            }
            let by_vectors = mean_cosine.map_or(by_keywords, |mean| mean / best_mean_cosine);
            FILE_WORDS_SHARE_WITH_VECTORS * by_words + FILE_VECTORS_WEIGHT * by_vectors
        };
        // A file is judged only if it has a hit, and then once.
        let mut judged_files = vec![None; lookup.files.len()];
        for chunk in &lookup.candidates {
            if chunk.keyword_score <= 0.0 && chunk.cosine.is_none_or(|cosine| cosine < MIN_COSINE) {
                continue;
            }
            let file = &lookup.files[chunk.file];
            let (file_score, file_role) = *judged_files[chunk.file]
                .get_or_insert_with(|| (file_score(file, mean_cosines[chunk.file]), Role::of(&file.path)));
            let role = if chunk.is_test { Role::Test } else { file_role };
            let role_weight = if role == Role::Test && wants_tests { 1.0 } else { role.weight() };
            let weight = role_weight * if chunk.is_definition { 1.0 } else { NON_DEFINITION_WEIGHT };
            let score = weight * (scales.chunk_score(chunk) + file_score + chunk.definition_score);
            scored.push(Scored { lookup, chunk, score });
        }
    }
    scored
}

fn best_first(a: &Scored, b: &Scored) -> std::cmp::Ordering {
    b.score.total_cmp(&a.score).then_with(|| a.location().cmp(&b.location()))
}

/// Boosts each file's best chunk and demotes its others, because a file with several good chunks is likely to be the
/// right one, but should not fill the list. Drops a chunk that overlaps a better one. `scored` must be best first.
fn reweight_by_file(scored: &mut Vec<Scored>) {
    let mut files: HashMap<(&Path, usize), Vec<Scored>> = HashMap::new();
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

    let mut reader = HitReader::new(query);
    let hits = scored.iter().filter_map(|entry| {
        let hit = reader.read(entry.lookup, entry.chunk, entry.score)?;
        Some(Hit { project: include_project.then(|| paths::to_text(&entry.lookup.root)), ..hit })
    });
    hits.take(limit).collect()
}
