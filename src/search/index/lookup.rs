//! Scores one project's chunks against a query, by keywords and by vectors.

use std::{path::PathBuf, thread};

use foldhash::{HashMap, HashMapExt};
use rusqlite::Connection;
use schemars::JsonSchema;
use serde::Serialize;

use super::{
    Coverage, Filter, Index, OnModelChange, RefreshSummary, Scope,
    candidate::{Candidate, IndexedFile},
    keywords,
};
use crate::{
    error::{Error, Result},
    search::embed::{Embedder, Provider, Vector},
    sys::task_control::TaskControl,
};

/// The most chunks that a search embeds by itself. The built-in model does this many in a fraction of a second.
const MAX_EMBEDDED_DURING_SEARCH: usize = 16;

/// The cosine between the query and each stored vector, by the vector's key.
type Cosines = HashMap<i64, f32>;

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

/// The result of searching one project, before ranking: every chunk that passes the filter.
pub struct Lookup {
    pub root: PathBuf,
    pub refreshed: RefreshSummary,
    pub coverage: Coverage,
    /// The reason why the stored vectors could not be used.
    pub failure: Option<Error>,
    pub used_vectors: bool,
    pub(super) used_keywords: bool,
    pub(super) files: Vec<IndexedFile>,
    pub(super) candidates: Vec<Candidate>,
}

impl Index {
    /// Refreshes the index and scores its chunks. The vectors are scored on another thread meanwhile.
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
        let vector_search = match query_embedder {
            Some(embedder) => Some((embedder, self.open_reader()?)),
            None => None,
        };

        let (cosines, keyword_result) = thread::scope(|threads| {
            let embedding = threads.spawn(move || {
                let Some((embedder, reader)) = vector_search else { return Ok(None) };
                let vector = embedder.embed_query(query, control)?;
                Ok(vector.map(|vector| (load_cosines(&reader, &vector), vector)))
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

        let covered = match (cosines, &mut embedder) {
            (Ok(Some((cosines, vector))), Some(embedder)) => {
                self.add_cosines(&mut candidates, cosines, &vector, embedder, control)
            }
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
            used_keywords: keyword_query.is_some(),
            files,
            candidates,
        })
    }

    /// Sets the cosine of each candidate that has a vector, and returns how many have one. If only a few vectors are
    /// missing and the model is the built-in one, embeds those first.
    fn add_cosines(
        &self,
        candidates: &mut [Candidate],
        cosines: rusqlite::Result<Option<Cosines>>,
        query_vector: &Vector,
        embedder: &mut Embedder,
        control: TaskControl,
    ) -> Result<usize> {
        let mismatch = self.dimension_error(embedder);
        let mut assign_cosines = |cosines: rusqlite::Result<Option<Cosines>>| -> Result<usize> {
            let cosines = cosines.map_err(|cause| self.error(&cause))?.ok_or_else(|| mismatch.clone())?;
            for candidate in candidates.iter_mut() {
                candidate.cosine = cosines.get(&candidate.key).copied();
            }
            Ok(candidates.iter().filter(|candidate| candidate.cosine.is_none()).count())
        };
        let mut missing = assign_cosines(cosines)?;
        let may_embed = missing > 0 && embedder.config.provider == Provider::Builtin && !self.state()?.is_paused;
        if may_embed
            && !self.is_being_embedded()
            && self.pending_chunks(&embedder.model())?.len() <= MAX_EMBEDDED_DURING_SEARCH
        {
            self.embed_missing(embedder, OnModelChange::Refuse, &mut 0, control)?;
            missing = assign_cosines(load_cosines(&self.database, query_vector))?;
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
            files.push(IndexedFile { path, chunks: 0, keyword_score: 0.0 });
        }
    }

    let mut candidates = Vec::new();
    let mut statement = database.prepare(
        "SELECT id, file, key, is_test, is_definition, start_byte, end_byte, symbol FROM chunks ORDER BY id",
    )?;
    for row in statement.query_map([], |row| <(i64, i64, i64, bool, bool, u32, u32, Option<String>)>::try_from(row))? {
        let (id, file, key, is_test, is_definition, start, end, symbol) = row?;
        let Some(&file) = file_positions.get(&file) else { continue };
        files[file].chunks += 1;
        let bytes = start as usize..end as usize;
        candidates.push(Candidate {
            id,
            file,
            key,
            bytes,
            symbol,
            is_test,
            is_definition,
            definition_score: 0.0,
            keyword_score: 0.0,
            cosine: None,
        });
    }

    if let Some(query) = query {
        keywords::score_terms(database, query, &mut files, &mut candidates)?;
        keywords::score_symbols(database, query, &mut candidates)?;
    }
    Ok((files, candidates))
}

/// Compares every stored vector with the query's. Returns `None` if they have a different length.
fn load_cosines(database: &Connection, query_vector: &Vector) -> rusqlite::Result<Option<Cosines>> {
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
