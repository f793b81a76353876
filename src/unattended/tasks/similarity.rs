//! Decides whether two task texts are worded alike, from the words that they share.

use std::collections::HashSet;

use crate::search::fulltext;

/// The fraction of all their distinct words that two similar texts must have in common.
const MIN_SHARED_FRACTION: f64 = 0.6;
const STOP_WORDS: [&str; 14] =
    ["a", "an", "the", "to", "of", "in", "on", "for", "and", "it", "is", "that", "this", "please"];

/// Returns the distinct words of `text` in lower case, without stop words.
pub fn keywords(text: &str) -> HashSet<String> {
    let terms = fulltext::terms(text).to_lowercase();
    terms.split_whitespace().filter(|word| !STOP_WORDS.contains(word)).map(str::to_owned).collect()
}

/// Returns whether two sets of keywords overlap enough.
pub fn are_similar(left: &HashSet<String>, right: &HashSet<String>) -> bool {
    overlap(left, right) >= MIN_SHARED_FRACTION
}

/// Returns the Jaccard index of two sets of keywords, or 0 if both are empty.
pub fn overlap(left: &HashSet<String>, right: &HashSet<String>) -> f64 {
    let shared = left.intersection(right).count();
    shared as f64 / (left.len() + right.len() - shared).max(1) as f64
}
