//! Searches notes with FTS5. The table lives in memory for one search, so hand edits can never leave it stale.

use std::collections::{HashMap, HashSet};

use rusqlite::{Connection, params};

use crate::{
    error::{Code, Error, Result},
    search::fulltext::{self, Query},
    sys::cancel::Cancel,
};

const MAX_WORDS: usize = 100;
const SENTENCE_PUNCTUATION: &str = "?!.,;\"。？！，、；“”";

/// A note or a wiki page to search. A match in the title weighs four times as much as one in the body.
pub struct SearchText<'a> {
    pub title: &'a str,
    pub body: &'a str,
}

/// A text that matches a query.
pub struct Match {
    /// The text's position in the slice that was searched.
    pub index: usize,
    /// The BM25 score. It is zero if the query's words occur only inside other words, or are only punctuation.
    pub score: f64,
    pub has_every_word: bool,
}

/// Returns the texts that have any of the query's terms or all of its words, in their original order.
pub fn search(texts: &[SearchText], query: &str, cancel: &Cancel) -> Result<Vec<Match>> {
    let words: Vec<&str> = query.split_whitespace().take(MAX_WORDS).collect();
    if words.is_empty() {
        return Err(Error::new(Code::Usage, "there is no word to look for", "give at least one"));
    }
    let matches = find_matches(texts, query, &words, cancel);
    cancel.check()?;
    matches.map_err(|cause| {
        Error::new(Code::Io, format!("cannot search the notes: {cause}"), "free some memory").with_source(cause)
    })
}

fn find_matches(texts: &[SearchText], query: &str, words: &[&str], cancel: &Cancel) -> rusqlite::Result<Vec<Match>> {
    let database = Connection::open_in_memory()?;
    let columns = format!("title, body, content = '', tokenize = '{}'", fulltext::TOKENIZER);
    database.execute_batch(&format!("CREATE VIRTUAL TABLE notes USING fts5({columns}); BEGIN"))?;
    let mut insert = database.prepare("INSERT INTO notes (rowid, title, body) VALUES (?1, ?2, ?3)")?;
    for (text, index) in texts.iter().zip(0_u32..).take_while(|_| !cancel.is_requested()) {
        insert.execute(params![index, fulltext::terms(text.title), fulltext::terms(text.body)])?;
    }

    let mut select = database.prepare("SELECT rowid, -bm25(notes, 4, 1) FROM notes(?1)")?;
    let mut scores_for = |expression: Option<String>| -> rusqlite::Result<HashMap<usize, f64>> {
        let Some(expression) = expression else { return Ok(HashMap::new()) };
        select.query_map([expression], |row| Ok((row.get::<_, u32>(0)? as usize, row.get(1)?)))?.collect()
    };

    // A text has a word if it has all of the word's terms, or contains the word as a substring.
    let lowercase_texts: Vec<String> =
        texts.iter().map(|text| [text.title, "\n", text.body].concat().to_lowercase()).collect();
    let mut with_every_word: HashSet<usize> = (0..texts.len()).collect();
    for &word in words {
        let trimmed = word.trim_matches(|c| SENTENCE_PUNCTUATION.contains(c));
        let word = if trimmed.is_empty() { word } else { trimmed };
        // The punctuation in `C++` or `--force` matters, so such a word matches only as a substring.
        let is_plain = word.chars().all(|c| c.is_alphanumeric() || c == '_');
        let term_matches = scores_for(if is_plain { Query::from_word_parts(word).match_all() } else { None })?;
        let word = word.to_lowercase();
        with_every_word.retain(|index| term_matches.contains_key(index) || lowercase_texts[*index].contains(&word));
    }

    let scores = scores_for(Query::new(query).match_any())?;
    let mut matches = Vec::new();
    for index in 0..texts.len() {
        let score = scores.get(&index).copied();
        let has_every_word = with_every_word.contains(&index);
        if score.is_some() || has_every_word {
            matches.push(Match { index, score: score.unwrap_or(0.0), has_every_word });
        }
    }
    Ok(matches)
}
