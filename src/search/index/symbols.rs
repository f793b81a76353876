//! Finds the symbols in a query, and scores the chunks that define them.

use super::outline::Kind;
use crate::search::fulltext;

/// The score for defining a query that is one symbol, in any spelling: `parseHeader` for `parse_header`.
const ANY_SPELLING_SCORE: f32 = 1.0;
/// The score for defining a query that can only be a symbol. It is larger than all other evidence together.
const CERTAIN_SCORE: f32 = 8.0;
/// The score for defining a query of one plain word, which may as well mean a subject.
const PLAIN_WORD_SCORE: f32 = 1.0;
/// The score for defining a symbol that a longer query mentions.
const MENTIONED_SCORE: f32 = 0.5;
const MAX_SYMBOLS: usize = 16;

pub struct Symbol<'a> {
    pub name: &'a str,
    /// The type or module before the name, such as `Index` in `Index::open`.
    owner: Option<&'a str>,
    is_whole_query: bool,
}

impl<'a> Symbol<'a> {
    /// Returns the symbol that is the whole query, if the query is one word.
    pub fn bare(query: &'a str) -> Option<Self> {
        let word = query.trim().trim_matches(['`', '"', '\'']).trim_end_matches("()");
        // Elixir writes a function with its number of arguments, as in `cast/4`.
        let word =
            word.rsplit_once('/').filter(|(_, arity)| arity.parse::<u8>().is_ok()).map_or(word, |(name, _)| name);
        let is_separator = |c| matches!(c, '.' | ':' | '#' | '\\');
        let mut parts = word.rsplit("->").flat_map(|part| part.rsplit(is_separator)).filter(|part| !part.is_empty());
        let name = parts.next().filter(|_| !word.contains(char::is_whitespace))?;
        Some(Self { name, owner: parts.next(), is_whole_query: true })
    }

    /// Returns the query as a symbol, or else those of its words that are capitalised or have several parts.
    pub fn all_in(query: &'a str) -> Vec<Self> {
        if let Some(symbol) = Self::bare(query) {
            return vec![symbol];
        }
        let words = query.split(|c: char| !c.is_alphanumeric() && c != '_');
        let is_capitalized = |word: &str| word.starts_with(char::is_uppercase) && word.contains(char::is_lowercase);
        let names = words.filter(|word| is_capitalized(word) || fulltext::words(word).contains(' '));
        names.take(MAX_SYMBOLS).map(|name| Self { name, owner: None, is_whole_query: false }).collect()
    }

    /// Scores a chunk whose names have this symbol's words. `qualified` is the chunk's own symbol.
    pub fn score(&self, names: &[(Kind, String)], qualified: &str) -> f32 {
        let has_owner = self.owner.map(|owner| qualified.split(['.', ':']).any(|part| part == owner));
        let is_plain_word = self.name.chars().all(char::is_lowercase);
        let exact_score = match (self.is_whole_query, has_owner) {
            (false, _) => MENTIONED_SCORE,
            (true, None | Some(false)) if is_plain_word => PLAIN_WORD_SCORE,
            (true, Some(false)) => CERTAIN_SCORE / 2.0,
            (true, _) => CERTAIN_SCORE,
        };
        let exact = names.iter().filter(|(_, name)| name == self.name).map(|(kind, _)| kind_weight(*kind));
        exact_score * exact.fold(0.0, f32::max) + if self.is_whole_query { ANY_SPELLING_SCORE } else { 0.0 }
    }
}

/// Ranks the things that share a name. A value of that name is often only an import or a declaration.
fn kind_weight(kind: Kind) -> f32 {
    match kind {
        Kind::Type => 1.0,
        Kind::Function => 0.8,
        Kind::Value | Kind::Container => 0.5,
    }
}
