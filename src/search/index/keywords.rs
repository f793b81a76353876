//! Scores chunks, and whole files, by a query's keywords and symbols.

use rusqlite::Connection;

use super::{
    candidate::{Candidate, IndexedFile},
    outline::Kind,
    symbols::Symbol,
};
use crate::search::fulltext::Query;

/// BM25's `k1` for a file, which says how soon further chunks with a term stop counting.
const FILE_SATURATION: f32 = 2.0;
/// BM25's `b` for a file. It is low, because a long file is often long for being the main one.
const FILE_LENGTH_PENALTY: f32 = 0.4;

/// Sets each keyword score. A file's is BM25 too, with its chunks in place of words. `candidates` is sorted by id.
pub fn score_terms(
    database: &Connection,
    query: &str,
    files: &mut [IndexedFile],
    candidates: &mut [Candidate],
) -> rusqlite::Result<()> {
    let file_count = files.len() as f32;
    let average_chunks = candidates.len() as f32 / file_count;
    let mut statement = database.prepare("SELECT rowid, -bm25(words, 2, 2, 1) FROM words(?1) ORDER BY rowid")?;
    for term in Query::new(query).match_each() {
        let mut matches_by_file = vec![0.0; files.len()];
        let mut rest = candidates.iter_mut().peekable();
        for row in statement.query_map([term], |row| <(i64, f32)>::try_from(row))? {
            let (id, score) = row?;
            while rest.next_if(|candidate| candidate.id < id).is_some() {}
            if let Some(candidate) = rest.next_if(|candidate| candidate.id == id) {
                candidate.keyword_score += score;
                matches_by_file[candidate.file] += 1.0;
            }
        }

        let with_term = matches_by_file.iter().filter(|matches| **matches > 0.0).count() as f32;
        let rarity = ((file_count - with_term + 0.5) / (with_term + 0.5)).ln_1p();
        for (file, matches) in files.iter_mut().zip(matches_by_file).filter(|(_, matches)| *matches > 0.0) {
            let length = 1.0 - FILE_LENGTH_PENALTY + FILE_LENGTH_PENALTY * file.chunks as f32 / average_chunks;
            file.keyword_score += rarity * matches / (matches + FILE_SATURATION * length);
        }
    }
    Ok(())
}

/// Sets the definition score of each candidate that defines a symbol of the query. `candidates` is sorted by id.
pub fn score_symbols(database: &Connection, query: &str, candidates: &mut [Candidate]) -> rusqlite::Result<()> {
    let mut statement =
        database.prepare("SELECT id, chunks.names, symbol FROM words(?1) JOIN chunks ON id = words.rowid")?;
    for symbol in Symbol::all_in(query) {
        let Some(expression) = Query::from_identifiers(symbol.name).match_any() else { continue };
        let mut rows = statement.query([format!("names: ({expression})")])?;
        while let Some(row) = rows.next()? {
            let (id, names, qualified): (i64, Vec<u8>, Option<String>) = row.try_into()?;
            let Ok(index) = candidates.binary_search_by_key(&id, |candidate| candidate.id) else { continue };
            let names: Vec<(Kind, String)> = postcard::from_bytes(&names).unwrap_or_default();
            let score = symbol.score(&names, &qualified.unwrap_or_default());
            candidates[index].definition_score = candidates[index].definition_score.max(score);
        }
    }
    Ok(())
}
