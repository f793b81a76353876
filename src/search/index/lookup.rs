//! Scores one project's chunks against a query, by keywords and by vectors.

use std::{collections::HashMap, ops::Range, path::PathBuf, thread};

use rusqlite::Connection;
use schemars::JsonSchema;
use serde::Serialize;

use super::{Coverage, Filter, Index, OnModelChange, RefreshSummary, Scope, role::Role};
use crate::{
    error::{Error, Result},
    search::{
        embed::{Embedder, Provider, Vector},
        fulltext::Query,
    },
    sys::task_control::TaskControl,
};

/// The most chunks that a search embeds by itself. The built-in model does this many in a fraction of a second.
const MAX_EMBEDDED_DURING_SEARCH: usize = 16;

#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Ranking {
    Both,
    Keywords,
    Vectors,
}

/// The parameters of one search.
pub struct SearchRequest<'a> {
    pub query: &'a str,
    pub ranking: Ranking,
    pub filter: &'a Filter,
}

pub(super) struct IndexedFile {
    pub path: String,
    pub role: Role,
}

/// A chunk that passes the filter, with its raw scores.
pub(super) struct Candidate {
    id: i64,
    /// The index of the chunk's file in [`Lookup::files`].
    pub file: usize,
    pub key: i64,
    pub bytes: Range<usize>,
    pub symbol: Option<String>,
    pub is_test: bool,
    pub is_definition: bool,
    /// Whether the chunk defines an identifier that is in the query.
    pub defines_query_name: bool,
    /// The BM25 score, or zero if no keyword matches.
    pub keyword_score: f32,
    pub cosine: Option<f32>,
}

/// The result of searching one project, before ranking: every chunk that passes the filter.
pub struct Lookup {
    pub root: PathBuf,
    pub refreshed: RefreshSummary,
    pub coverage: Coverage,
    /// The reason why the stored vectors could not be used.
    pub failure: Option<Error>,
    pub used_vectors: bool,
    pub(super) files: Vec<IndexedFile>,
    pub(super) candidates: Vec<Candidate>,
}

impl Index {
    /// Refreshes the index and scores its chunks. The query is embedded on another thread meanwhile.
    pub fn look_up(
        &self,
        request: &SearchRequest,
        scope: &Scope,
        mut embedder: Option<Embedder>,
        control: TaskControl,
    ) -> Result<Lookup> {
        let SearchRequest { query, ranking, filter } = *request;
        let can_use_vectors = match &embedder {
            Some(embedder) => self.state()?.model == Some(embedder.model()) && self.has_consent(embedder)?,
            None => false,
        };
        let query_embedder = if can_use_vectors && ranking != Ranking::Keywords { embedder.as_mut() } else { None };
        let keyword_query = (ranking != Ranking::Vectors).then_some(query);

        let (query_vector, keyword_result) = thread::scope(|threads| {
            let embedding = threads.spawn(|| match query_embedder {
                Some(embedder) => embedder.embed_query(query, control),
                None => Ok(None),
            });
            let keyword_result = self.refresh(scope, control).and_then(|refreshed| {
                let (files, candidates) =
                    self.read(|database| load_candidates(database, keyword_query, filter, &refreshed))?;
                Ok((files, candidates, refreshed))
            });
            (embedding.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), keyword_result)
        });
        control.cancel.check()?;
        let (files, mut candidates, refreshed) = keyword_result?;

        let covered = match (query_vector, &mut embedder) {
            (Ok(Some(vector)), Some(embedder)) => self.add_cosines(&mut candidates, &vector, embedder, control),
            (Err(failure), _) => Err(failure),
            _ => Ok(0),
        };
        let used_vectors = covered.as_ref().is_ok_and(|covered| *covered > 0);
        let coverage = match covered {
            Ok(covered) if used_vectors => self.coverage_from_counts(candidates.len(), covered, embedder.as_ref())?,
            _ => self.coverage(embedder.as_ref())?,
        };
        Ok(Lookup {
            root: self.root.clone(),
            refreshed,
            coverage,
            failure: covered.err(),
            used_vectors,
            files,
            candidates,
        })
    }

    /// Sets the cosine of each candidate that has a vector, and returns how many have one. If only a few vectors are
    /// missing and the model is the built-in one, embeds those first.
    fn add_cosines(
        &self,
        candidates: &mut [Candidate],
        query_vector: &Vector,
        embedder: &mut Embedder,
        control: TaskControl,
    ) -> Result<usize> {
        let mismatch = self.dimension_error(embedder);
        let mut assign_cosines = || -> Result<usize> {
            let cosines = self.read(|database| load_cosines(database, query_vector))?;
            let cosines = cosines.ok_or_else(|| mismatch.clone())?;
            for candidate in candidates.iter_mut() {
                candidate.cosine = cosines.get(&candidate.key).copied();
            }
            Ok(candidates.iter().filter(|candidate| candidate.cosine.is_none()).count())
        };
        let mut missing = assign_cosines()?;
        let may_embed = missing > 0 && embedder.config.provider == Provider::Builtin && !self.state()?.is_paused;
        if may_embed
            && !self.is_being_embedded()
            && self.estimate(Some(embedder))?.chunks_to_embed <= MAX_EMBEDDED_DURING_SEARCH
        {
            self.embed_missing(embedder, OnModelChange::Refuse, &mut 0, control)?;
            missing = assign_cosines()?;
        }
        Ok(candidates.len() - missing)
    }
}

/// Loads the files and chunks that pass the filter, with keyword scores if there is a query.
fn load_candidates(
    database: &Connection,
    query: Option<&str>,
    filter: &Filter,
    refreshed: &RefreshSummary,
) -> rusqlite::Result<(Vec<IndexedFile>, Vec<Candidate>)> {
    // The transaction makes all the queries see the same version of the index.
    let _transaction = database.unchecked_transaction()?;
    let mut files = Vec::new();
    let mut file_positions = HashMap::new();
    let mut statement = database.prepare("SELECT id, path FROM files")?;
    for row in statement.query_map([], |row| <(i64, String)>::try_from(row))? {
        let (id, path) = row?;
        if filter.includes(&path, &refreshed.tags) {
            file_positions.insert(id, files.len());
            files.push(IndexedFile { role: Role::of(&path), path });
        }
    }

    let mut candidates = Vec::new();
    let mut statement = database.prepare("SELECT * FROM chunks ORDER BY id")?;
    for row in statement.query_map([], |row| <(i64, i64, i64, bool, bool, u32, u32, Option<String>)>::try_from(row))? {
        let (id, file, key, is_test, is_definition, start, end, symbol) = row?;
        let Some(&file) = file_positions.get(&file) else { continue };
        let bytes = start as usize..end as usize;
        candidates.push(Candidate {
            id,
            file,
            key,
            bytes,
            symbol,
            is_test,
            is_definition,
            defines_query_name: false,
            keyword_score: 0.0,
            cosine: None,
        });
    }

    if let Some(query) = query {
        let any_term = Query::new(query).match_any();
        visit_matches(database, any_term, &mut candidates, |candidate, score| candidate.keyword_score = score)?;
        let any_name = Query::from_identifiers(query).match_any().map(|any| format!("names: ({any})"));
        visit_matches(database, any_name, &mut candidates, |candidate, _| candidate.defines_query_name = true)?;
    }
    Ok((files, candidates))
}

/// Calls `visit` with each candidate that matches the FTS5 expression, and its score. `candidates` must be sorted by
/// id.
fn visit_matches(
    database: &Connection,
    expression: Option<String>,
    candidates: &mut [Candidate],
    mut visit: impl FnMut(&mut Candidate, f32),
) -> rusqlite::Result<()> {
    let Some(expression) = expression else { return Ok(()) };
    let mut statement = database.prepare("SELECT rowid, -bm25(words, 2, 2, 1) FROM words(?1) ORDER BY rowid")?;
    let mut rest = candidates.iter_mut().peekable();
    for row in statement.query_map([expression], |row| <(i64, f32)>::try_from(row))? {
        let (id, score) = row?;
        while rest.next_if(|candidate| candidate.id < id).is_some() {}
        if let Some(candidate) = rest.next_if(|candidate| candidate.id == id) {
            visit(candidate, score);
        }
    }
    Ok(())
}

/// Returns the cosine of each stored vector by key, or `None` if the stored vectors have a different length.
fn load_cosines(database: &Connection, query_vector: &Vector) -> rusqlite::Result<Option<HashMap<i64, f32>>> {
    let cosine = |row: &rusqlite::Row| {
        let key = row.get(0)?;
        let cosine = query_vector.cosine(row.get_ref(1)?.as_blob()?);
        Ok(cosine.map(|cosine| (key, cosine)))
    };
    database.prepare("SELECT key, vector FROM vectors")?.query_map([], cosine)?.collect()
}

impl Lookup {
    pub fn is_empty(&self) -> bool {
        self.candidates.is_empty()
    }
}
