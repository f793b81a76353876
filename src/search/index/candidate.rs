//! Holds what a search knows about each file and chunk before it ranks them.

use std::ops::Range;

pub struct IndexedFile {
    pub path: String,
    pub chunks: usize,
    /// The BM25 score of the whole file.
    pub keyword_score: f32,
}

/// A chunk that passes the filter, with its raw scores.
pub struct Candidate {
    pub id: i64,
    /// The index of the chunk's file in its lookup's files.
    pub file: usize,
    pub key: i64,
    pub bytes: Range<usize>,
    pub symbol: Option<String>,
    pub is_test: bool,
    pub is_definition: bool,
    /// The score for defining a symbol that is in the query.
    pub definition_score: f32,
    /// The BM25 score, or zero if no keyword matches.
    pub keyword_score: f32,
    pub cosine: Option<f32>,
}
