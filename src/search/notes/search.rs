//! Searches notes with FTS5. The table lives in memory for one search, so hand edits can never leave it stale.

use std::collections::{HashMap, HashSet};

use rusqlite::{Connection, params};

use crate::{
    error::{Code, Error, Result},
    search::fulltext::{self, Query},
    sys::cancel::Cancel,
};

const MAX_WORDS: usize = 100;
const SENTENCE_MARKS: &str = "?!.,;\"。？！，、；“”";

pub struct Text<'a> {
    pub title: &'a str,
    pub body: &'a str,
}

pub struct Match {
    /// Its place among the texts.
    pub at: usize,
    /// BM25. It is zero where the query's words are there only inside other words, or are only punctuation.
    pub score: f64,
    pub has_every_word: bool,
}

/// The texts that have any of the query's terms or all of its words, in their order.
pub fn search(texts: &[Text], query: &str, cancel: &Cancel) -> Result<Vec<Match>> {
    let words = Vec::from_iter(query.split_whitespace().take(MAX_WORDS));
    if words.is_empty() {
        return Err(Error::new(Code::Usage, "there is no word to look for", "give at least one"));
    }
    let matches = matches(texts, query, &words, cancel);
    cancel.check()?;
    matches.map_err(|cause| Error::new(Code::Io, format!("cannot search the notes: {cause}"), "free some memory"))
}

fn matches(texts: &[Text], query: &str, words: &[&str], cancel: &Cancel) -> rusqlite::Result<Vec<Match>> {
    let database = Connection::open_in_memory()?;
    let columns = format!("title, body, content = '', tokenize = '{}'", fulltext::TOKENIZER);
    database.execute_batch(&format!("CREATE VIRTUAL TABLE notes USING fts5({columns}); BEGIN"))?;
    let mut add = database.prepare("INSERT INTO notes (rowid, title, body) VALUES (?1, ?2, ?3)")?;
    for (text, at) in texts.iter().zip(0_u32..).take_while(|_| !cancel.requested()) {
        add.execute(params![at, fulltext::terms(text.title), fulltext::terms(text.body)])?;
    }
    let mut find = database.prepare("SELECT rowid, -bm25(notes, 4, 1) FROM notes(?1)")?;
    let mut scores = |expression: Option<String>| -> rusqlite::Result<HashMap<usize, f64>> {
        let Some(expression) = expression else { return Ok(HashMap::new()) };
        find.query_map([expression], |row| Ok((row.get::<_, u32>(0)? as usize, row.get(1)?)))?.collect()
    };
    let lower = Vec::from_iter(texts.iter().map(|text| [text.title, "\n", text.body].concat().to_lowercase()));
    let mut complete = HashSet::<usize>::from_iter(0..texts.len());
    for word in words {
        let word = Some(word.trim_matches(|c| SENTENCE_MARKS.contains(c))).filter(|it| !it.is_empty()).unwrap_or(word);
        // In `C++` or `--force` the punctuation is meant.
        let is_plain = word.chars().all(|c| c.is_alphanumeric() || c == '_');
        let (by_terms, word) = (scores(Query::of_parts(word).all().filter(|_| is_plain))?, word.to_lowercase());
        complete.retain(|at| by_terms.contains_key(at) || lower[*at].contains(&word));
    }
    let any = scores(Query::new(query).any())?;
    let found = (0..texts.len()).filter(|at| any.contains_key(at) || complete.contains(at));
    Ok(found
        .map(|at| Match { at, score: any.get(&at).copied().unwrap_or(0.0), has_every_word: complete.contains(&at) })
        .collect())
}
