//! Turns code and notes into the terms that FTS5 stores, and any text into a query for them.
//!
//! FTS5 itself only splits at spaces and stems words. The terms are stored in the code index, so a change to them
//! makes existing indexes miss matches.

use std::{borrow::Cow, collections::HashSet};

use unicode_normalization::UnicodeNormalization;

/// The FTS5 tokenizer for a column that holds the output of [`terms`].
pub const TOKENIZER: &str = "porter ascii";
const MAX_TERM_BYTES: usize = 64;
const MAX_QUERY_TERMS: usize = 100;
/// Common words that a query drops, unless it has no other word.
const STOP_WORDS: &[&str] = &[
    "a", "an", "and", "are", "as", "at", "be", "by", "can", "do", "does", "for", "from", "how", "i", "if", "in",
    "into", "is", "it", "its", "of", "on", "or", "s", "so", "that", "the", "their", "this", "to", "was", "we", "what",
    "when", "where", "which", "who", "why", "with",
];

#[derive(Clone, Copy, PartialEq)]
enum TermKind {
    /// A word, one part of an identifier, or a lone character of a script without spaces.
    Word,
    /// All the parts of an identifier, joined.
    Identifier,
    /// One of several adjacent characters in a script without spaces.
    Character,
    /// Two adjacent characters in a script without spaces.
    Bigram,
}

/// Returns whether `c` is Thai, Lao, Burmese, Khmer, Chinese, Japanese or Korean, whose words spaces do not delimit.
fn is_unspaced_script(c: char) -> bool {
    matches!(c, '\u{E00}'..='\u{EFF}' | '\u{1000}'..='\u{109F}' | '\u{1780}'..='\u{17FF}' | '\u{3005}'..='\u{3007}')
        || matches!(c, '\u{3040}'..='\u{9FFF}' | '\u{AC00}'..='\u{D7AF}' | '\u{20000}'..='\u{323AF}')
}

/// Removes accents, and replaces ligatures and full-width forms with ordinary letters.
fn normalize(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let mut normalized = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        if line.is_ascii() {
            normalized.push_str(line);
        } else {
            normalized.extend(line.nfkd().filter(|c| !('\u{300}'..='\u{36F}').contains(c)).nfc());
        }
    }
    normalized.into()
}

/// Calls `visit` with each term of `text`, in order.
fn visit_terms(text: &str, mut visit: impl FnMut(TermKind, &str)) {
    let text = normalize(text);
    let mut buffer = String::new();
    for mut rest in text.split(|c: char| !c.is_alphanumeric() && c != '_') {
        while let Some(first) = rest.chars().next() {
            let is_unspaced = is_unspaced_script(first);
            let script_change =
                if rest.is_ascii() { None } else { rest.find(|c| is_unspaced_script(c) != is_unspaced) };
            let (run, after_run) = rest.split_at(script_change.unwrap_or(rest.len()));
            rest = after_run;
            if is_unspaced {
                visit_characters(run, &mut visit);
            } else {
                visit_identifier(run, &mut buffer, &mut visit);
            }
        }
    }
}

/// Visits each character, and each pair of adjacent characters, of a run in a script without spaces.
fn visit_characters(run: &str, visit: &mut impl FnMut(TermKind, &str)) {
    let mut previous_start = None;
    for (offset, c) in run.char_indices() {
        let end = offset + c.len_utf8();
        let kind = if c.len_utf8() == run.len() { TermKind::Word } else { TermKind::Character };
        visit(kind, &run[offset..end]);
        if let Some(start) = previous_start {
            visit(TermKind::Bigram, &run[start..end]);
        }
        previous_start = Some(offset);
    }
}

/// Visits the parts of an identifier in lower case, and then their concatenation if there are several.
///
/// `parseHTTPHeader` and `parse_http_header` produce the same terms. `whole` is a buffer that is reused between calls.
fn visit_identifier(run: &str, whole: &mut String, visit: &mut impl FnMut(TermKind, &str)) {
    let mut visit = |kind, text: &str| visit(kind, &text[..text.floor_char_boundary(MAX_TERM_BYTES)]);
    let mut start = 0;
    let mut previous = '_';
    whole.clear();
    for (offset, c) in run.char_indices() {
        // The `H` of `HTTPHeader` starts a word, but the `L` of `URLs` does not.
        let ends_acronym = || {
            let after = &run[offset + c.len_utf8()..];
            after.starts_with(char::is_lowercase) && after != "s"
        };
        let starts_word = previous == '_' || c.is_uppercase() && (!previous.is_uppercase() || ends_acronym());
        if c != '_' && starts_word && start < whole.len() {
            visit(TermKind::Word, &whole[start..]);
            start = whole.len();
        }
        match c {
            '_' => {}
            _ if c.is_ascii() => whole.push(c.to_ascii_lowercase()),
            _ => whole.extend(c.to_lowercase()),
        }
        previous = c;
    }
    if start < whole.len() {
        visit(TermKind::Word, &whole[start..]);
    }
    if start > 0 {
        visit(TermKind::Identifier, whole);
    }
}

/// Returns the terms of the wanted kinds, separated by spaces.
fn join_terms(text: &str, is_wanted: impl Fn(TermKind) -> bool) -> String {
    let mut terms = String::with_capacity(text.len());
    visit_terms(text, |kind, term| {
        if is_wanted(kind) {
            terms.push_str(term);
            terms.push(' ');
        }
    });
    terms.pop();
    terms
}

/// Returns every term of `text`, separated by spaces, as it is stored in an FTS5 column.
pub fn terms(text: &str) -> String {
    join_terms(text, |_| true)
}

/// Returns the words of `text` without punctuation, so that code looks like the prose that a small model knows.
pub fn words(text: &str) -> String {
    join_terms(text, |kind| matches!(kind, TermKind::Word | TermKind::Character))
}

/// Returns [`words`] with each word only where it first occurs.
pub fn distinct_words(text: &str) -> String {
    let mut seen = HashSet::new();
    words(text).split(' ').filter(|word| seen.insert(*word)).collect::<Vec<_>>().join(" ")
}

/// The terms to search for. They are quoted, so nothing that the user types is FTS5 syntax.
pub struct Query(Vec<String>);

impl Query {
    pub fn new(text: &str) -> Self {
        Self::from_terms(text, |kind| kind != TermKind::Character)
    }

    /// Builds a query of the terms that any text containing `word` has, whether in camel case or snake case.
    pub fn from_word_parts(word: &str) -> Self {
        Self::from_terms(word, |kind| matches!(kind, TermKind::Word | TermKind::Bigram))
    }

    /// Builds a query of the identifiers in `text`: those with several parts, or the word if `text` has only one.
    pub fn from_identifiers(text: &str) -> Self {
        let is_one_word = !words(text).contains(' ');
        Self::from_terms(text, |kind| kind == TermKind::Identifier || is_one_word)
    }

    fn from_terms(text: &str, is_wanted: impl Fn(TermKind) -> bool) -> Self {
        let all_terms = join_terms(text, is_wanted);
        let drops_stop_words = all_terms.split(' ').any(|term| !is_stop_word(term));
        let mut seen = HashSet::new();
        let terms = all_terms
            .split_terminator(' ')
            .filter(|term| !(drops_stop_words && is_stop_word(term)))
            .filter(|term| seen.insert(*term));
        Self(terms.take(MAX_QUERY_TERMS).map(str::to_owned).collect())
    }

    /// Returns an FTS5 expression that matches any of the terms, or `None` if the text had no letter or digit.
    pub fn match_any(&self) -> Option<String> {
        self.expression(" OR ")
    }

    /// Returns an FTS5 expression that needs all of the terms, or `None` if the text had no letter or digit.
    pub fn match_all(&self) -> Option<String> {
        self.expression(" AND ")
    }

    /// Returns one FTS5 expression for each term.
    pub fn match_each(&self) -> impl Iterator<Item = String> {
        self.terms().map(|term| format!("\"{term}\""))
    }

    pub fn terms(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }

    fn expression(&self, operator: &str) -> Option<String> {
        (!self.0.is_empty()).then(|| self.match_each().collect::<Vec<_>>().join(operator))
    }

    /// Scores a line for use in a snippet: two points for each term that it has, and one if it has only a word with
    /// the same prefix.
    pub fn score_line(&self, line: &str) -> usize {
        let line = format!(" {} ", terms(line));
        let mut score = 0;
        for term in &self.0 {
            let prefix_chars = term.chars().count().saturating_sub(3).max(4);
            let prefix: String = term.chars().take(prefix_chars).collect();
            score += usize::from(line.contains(&format!(" {prefix}")));
            score += usize::from(line.contains(&format!(" {term} ")));
        }
        score
    }

    /// Returns the best-matching part of a line, of at most `max_chars` characters, with `…` wherever it was cut.
    pub fn excerpt(&self, line: &str, max_chars: usize) -> String {
        if line.chars().nth(max_chars).is_none() {
            return line.to_owned();
        }

        // The candidates overlap by half: each runs from one boundary to the next but one.
        let offsets = line.char_indices().map(|(offset, _)| offset);
        let boundaries: Vec<usize> = offsets.step_by(max_chars / 2).chain([line.len(); 2]).collect();
        let candidates = boundaries.windows(3).map(|window| (window[0], window[2]));
        let best = candidates.min_by_key(|&(start, end)| std::cmp::Reverse(self.score_line(&line[start..end])));
        let (start, end) = best.unwrap_or((0, 0));

        let ellipsis = |is_cut| if is_cut { "…" } else { "" };
        [ellipsis(start > 0), &line[start..end], ellipsis(end < line.len())].concat()
    }
}

fn is_stop_word(word: &str) -> bool {
    STOP_WORDS.contains(&word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn identifiers_accents_and_unspaced_scripts_become_terms() {
        for (text, expected) in [
            ("parseHTTPHeader", "parse http header parsehttpheader"),
            ("__parse_http_header__()", "parse http header parsehttpheader"),
            ("MAX_URLs utf8Decode", "max urls maxurls utf8 decode utf8decode"),
            ("Cafe\u{301} CAFÉ ｆｕｌｌ", "cafe cafe full"),
            ("用Redis缓存。", "用 redis 缓 存 缓存"),
            ("_ -> \"*\"", ""),
        ] {
            assert_eq!(terms(text), expected);
        }
    }
}
