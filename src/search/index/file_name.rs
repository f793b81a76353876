//! Scores a file's name against a query. People name a file for its subject, so the name is a summary of it.

use std::collections::HashMap;

use rust_stemmers::{Algorithm, Stemmer};

use super::symbols::Symbol;
use crate::{
    project::files,
    search::fulltext::{self, Query},
};

/// The score added if the names of the file and its folder have all of the query's words.
const QUERY_IN_NAME_WEIGHT: f32 = 0.4;
/// The score added if the query has all of the name's words.
const NAME_IN_QUERY_WEIGHT: f32 = 0.3;
/// The score added if the query is one symbol, and the file is named after it.
const NAMED_AFTER_SYMBOL_WEIGHT: f32 = 0.5;
/// The names of a file that stands for its folder.
const FOLDER_FILES: &[&str] = &["index", "mod", "init", "__init__"];
/// The length from which a word counts as an abbreviation of a longer one, as `req` is of `request`.
const MIN_ABBREVIATION_BYTES: usize = 3;
/// The length from which a stem counts within a longer word, as `list` does in `quicklist`.
const MIN_STEM_BYTES: usize = 4;

struct Word {
    text: String,
    stem: String,
}

pub struct NameMatcher {
    stemmer: Stemmer,
    words: Vec<Word>,
    /// The words of the symbol that is the whole query, joined.
    symbol: Option<String>,
    /// The query's words that each word of a name matches, as one bit for each. Names share most of their words.
    matches: HashMap<String, u128>,
}

impl NameMatcher {
    pub fn new(query: &str) -> Self {
        let stemmer = Stemmer::create(Algorithm::English);
        let word = |text: &str| Word { text: text.to_owned(), stem: stemmer.stem(text).into_owned() };
        let words = Query::from_word_parts(query).terms().take(u128::BITS as usize).map(word).collect();
        let symbol = Symbol::bare(query).map(|symbol| fulltext::words(symbol.name).replace(' ', ""));
        Self { stemmer, words, symbol, matches: HashMap::new() }
    }

    pub fn score(&mut self, path: &str) -> f32 {
        let (folders, name) = files::split(path);
        let (_, folder) = files::split(folders.trim_end_matches('/'));
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        let name = fulltext::words(if FOLDER_FILES.contains(&stem) && !folder.is_empty() { folder } else { stem });

        let in_name: Vec<u128> = name.split_whitespace().map(|word| self.matched_by(word)).collect();
        let in_folder: Vec<u128> =
            fulltext::words(folder).split_whitespace().map(|word| self.matched_by(word)).collect();
        let joined = name.replace(' ', "");
        let found = in_name.iter().chain(&in_folder).fold(self.endings_of(&joined), |all, bits| all | bits);
        let query_share = found.count_ones() as f32 / self.words.len().max(1) as f32;
        let name_share = in_name.iter().filter(|bits| **bits != 0).count() as f32 / in_name.len().max(1) as f32;
        let is_named_after_symbol =
            self.symbol.as_ref().is_some_and(|symbol| symbol.trim_end_matches('s') == joined.trim_end_matches('s'));

        // Squared, half of a name counts for little: `json_parser` is no answer to every query about JSON.
        QUERY_IN_NAME_WEIGHT * query_share
            + NAME_IN_QUERY_WEIGHT * name_share.powi(2)
            + NAMED_AFTER_SYMBOL_WEIGHT * f32::from(is_named_after_symbol)
    }

    fn matched_by(&mut self, name_word: &str) -> u128 {
        if let Some(bits) = self.matches.get(name_word) {
            return *bits;
        }
        let stem = self.stemmer.stem(name_word);
        let abbreviates = |short: &str, long: &str| short.len() >= MIN_ABBREVIATION_BYTES && long.starts_with(short);
        let bits = self.bits_where(|word| {
            word.stem == stem
                || abbreviates(name_word, &word.text)
                || abbreviates(&word.text, name_word)
                || (word.stem.len() >= MIN_STEM_BYTES && name_word.starts_with(&word.stem))
        });
        self.matches.insert(name_word.to_owned(), bits);
        bits
    }

    /// Returns the query's words that a name ends in, for names that are written without separators.
    fn endings_of(&self, joined: &str) -> u128 {
        let singular = joined.strip_suffix('s').unwrap_or(joined);
        let is_ending = |text: &str| joined.ends_with(text) || singular.ends_with(text);
        self.bits_where(|word| word.text.len() >= MIN_STEM_BYTES && is_ending(&word.text))
    }

    fn bits_where(&self, is_set: impl Fn(&Word) -> bool) -> u128 {
        self.words.iter().enumerate().filter(|(_, word)| is_set(word)).map(|(index, _)| 1 << index).sum()
    }
}
