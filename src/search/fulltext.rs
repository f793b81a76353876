//! Turns code and notes into the terms that FTS5 stores, and any text into a query for them.
//!
//! FTS5 itself only splits at spaces and finds stems.

use std::{borrow::Cow, collections::HashSet};

use unicode_normalization::UnicodeNormalization;

pub const TOKENIZER: &str = "porter ascii";
const MAX_TERM_BYTES: usize = 64;
const MAX_QUERY_TERMS: usize = 100;
const FILLER_WORDS: &[&str] = &[
    "a", "an", "and", "are", "as", "at", "be", "by", "can", "do", "does", "for", "from", "how", "i", "if", "in",
    "into", "is", "it", "its", "of", "on", "or", "s", "so", "that", "the", "their", "this", "to", "was", "we", "what",
    "when", "where", "which", "who", "why", "with",
];

#[derive(Clone, Copy, PartialEq)]
enum Term {
    /// Or one part of an identifier.
    Word,
    /// All the parts of an identifier, joined.
    Whole,
    /// In a script without spaces: one character of several, and two neighbours.
    Letter,
    Pair,
}

fn has_no_spaces(c: char) -> bool {
    matches!(c, '\u{E00}'..='\u{EFF}' | '\u{1000}'..='\u{109F}' | '\u{1780}'..='\u{17FF}' | '\u{3005}'..='\u{3007}')
        || matches!(c, '\u{3040}'..='\u{9FFF}' | '\u{AC00}'..='\u{D7AF}' | '\u{20000}'..='\u{323AF}')
}

/// Without accents, ligatures and wide forms.
fn plain(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let lines = text.split_inclusive('\n').map(|line| match line.is_ascii() {
        true => Cow::from(line),
        false => line.nfkd().filter(|c| !('\u{300}'..='\u{36F}').contains(c)).nfc().collect(),
    });
    lines.collect::<String>().into()
}

fn each_term(text: &str, mut take: impl FnMut(Term, &str)) {
    let (text, mut whole) = (plain(text), String::new());
    for mut rest in text.split(|c: char| !c.is_alphanumeric() && c != '_') {
        while let Some(first) = rest.chars().next() {
            let is_unspaced = has_no_spaces(first);
            let other = (!rest.is_ascii()).then(|| rest.find(|c| has_no_spaces(c) != is_unspaced)).flatten();
            let run;
            (run, rest) = rest.split_at(other.unwrap_or(rest.len()));
            if is_unspaced { letters(run, &mut take) } else { identifier(run, &mut whole, &mut take) }
        }
    }
}

fn letters(run: &str, take: &mut impl FnMut(Term, &str)) {
    let mut earlier = None;
    for (at, c) in run.char_indices() {
        let end = at + c.len_utf8();
        take(if c.len_utf8() == run.len() { Term::Word } else { Term::Letter }, &run[at..end]);
        if let Some(start) = earlier.replace(at) {
            take(Term::Pair, &run[start..end]);
        }
    }
}

/// `parseHTTPHeader` and `parse_http_header` give the same terms.
fn identifier(run: &str, whole: &mut String, take: &mut impl FnMut(Term, &str)) {
    let mut take = |term, text: &str| take(term, &text[..text.floor_char_boundary(MAX_TERM_BYTES)]);
    let (mut start, mut previous) = (0, '_');
    whole.clear();
    for (at, c) in run.char_indices() {
        let ends_acronym = || {
            let after = &run[at + c.len_utf8()..];
            after.starts_with(char::is_lowercase) && after != "s"
        };
        let starts_word = previous == '_' || c.is_uppercase() && (!previous.is_uppercase() || ends_acronym());
        if c != '_' && starts_word && start < whole.len() {
            take(Term::Word, &whole[start..]);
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
        take(Term::Word, &whole[start..]);
    }
    if start > 0 {
        take(Term::Whole, whole);
    }
}

fn joined(text: &str, is_wanted: impl Fn(Term) -> bool) -> String {
    let mut terms = String::with_capacity(text.len());
    each_term(text, |kind, term| terms.extend([term, " "].into_iter().filter(|_| is_wanted(kind))));
    terms.pop();
    terms
}

/// What goes into an FTS5 column.
pub fn terms(text: &str) -> String {
    joined(text, |_| true)
}

/// Code as the prose that a small model knows: its words, with no punctuation.
pub fn words(text: &str) -> String {
    joined(text, |kind| matches!(kind, Term::Word | Term::Letter))
}

/// The terms to look for. No character of the text has a meaning to FTS5.
pub struct Query(Vec<String>);

impl Query {
    pub fn new(text: &str) -> Self {
        Self::of_terms(text, |kind| kind != Term::Letter)
    }

    /// Only those that a text must have to hold this word, in whatever spelling of an identifier.
    pub fn of_parts(word: &str) -> Self {
        Self::of_terms(word, |kind| matches!(kind, Term::Word | Term::Pair))
    }

    /// Of the identifiers that it spells out: those with several parts, or else its only word.
    pub fn of_identifiers(text: &str) -> Self {
        let is_one_word = !words(text).contains(' ');
        Self::of_terms(text, |kind| kind == Term::Whole || is_one_word)
    }

    fn of_terms(text: &str, is_wanted: impl Fn(Term) -> bool) -> Self {
        let (all, mut seen) = (joined(text, is_wanted), HashSet::new());
        let has_substance = all.split(' ').any(|term| !is_filler(term));
        let terms = all.split_terminator(' ').filter(|term| !(has_substance && is_filler(term)) && seen.insert(*term));
        Self(terms.take(MAX_QUERY_TERMS).map(str::to_owned).collect())
    }

    /// `None` if the text had no letter or digit.
    pub fn any(&self) -> Option<String> {
        self.expression(" OR ")
    }

    pub fn all(&self) -> Option<String> {
        self.expression(" AND ")
    }

    fn expression(&self, operator: &str) -> Option<String> {
        (!self.0.is_empty()).then(|| Vec::from_iter(self.0.iter().map(|term| format!("\"{term}\""))).join(operator))
    }

    /// For choosing which lines to show: two for each term that a line has, and one for a word that starts alike.
    pub fn count_in(&self, line: &str) -> usize {
        let line = format!(" {} ", terms(line));
        let stem = |term: &String| term.chars().take(term.chars().count().saturating_sub(3).max(4)).collect::<String>();
        let worth = |term| {
            usize::from(line.contains(&format!(" {}", stem(term)))) + usize::from(line.contains(&format!(" {term} ")))
        };
        self.0.iter().map(worth).sum()
    }

    /// At most `most` characters of a line, from a little before the first term in it.
    pub fn excerpt(&self, line: &str, most: usize) -> String {
        if line.chars().nth(most).is_none() {
            return line.to_owned();
        }
        let starts = Vec::from_iter(line.char_indices().map(|(at, _)| at).step_by(most / 2).chain([line.len(); 2]));
        let best = starts.windows(3).min_by_key(|it| std::cmp::Reverse(self.count_in(&line[it[0]..it[2]])));
        let (start, end) = best.map_or((0, 0), |it| (it[0], it[2]));
        let mark = |is_cut| if is_cut { "…" } else { "" };
        [mark(start > 0), &line[start..end], mark(end < line.len())].concat()
    }
}

fn is_filler(word: &str) -> bool {
    FILLER_WORDS.contains(&word)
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
