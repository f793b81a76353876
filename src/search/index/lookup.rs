//! Scores one project's chunks against a query, by keywords and by vectors.

use std::{collections::HashMap, ops::Range, path::PathBuf, thread};

use rusqlite::Connection;
use schemars::JsonSchema;
use serde::Serialize;

use super::{Coverage, Filter, Index, OnModelChange, Refreshed, Scope, rank::Role};
use crate::{
    error::{Error, Result},
    search::{
        embed::{Embedder, Provider, Vector},
        fulltext::Query,
    },
    sys::task_control::TaskControl,
};

/// The model in process makes this many in a fraction of a second, so a search need not go without them.
const EMBEDDED_IN_PASSING: usize = 16;

#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Ranking {
    Both,
    Keywords,
    Vectors,
}

pub(super) struct File {
    pub path: String,
    pub role: Role,
}

pub(super) struct Candidate {
    id: i64,
    /// Its place in `Found::files`.
    pub file: usize,
    pub key: i64,
    pub bytes: Range<usize>,
    pub symbol: Option<String>,
    pub is_test: bool,
    pub is_definition: bool,
    /// It defines a name that the query spells out.
    pub is_named: bool,
    /// BM25, or zero.
    pub keywords: f32,
    pub cosine: Option<f32>,
}

/// Every chunk that passes the filter.
pub struct Found {
    pub root: PathBuf,
    pub refreshed: Refreshed,
    pub coverage: Coverage,
    /// Why the vectors that are there did not count.
    pub failure: Option<Error>,
    pub used_vectors: bool,
    pub(super) files: Vec<File>,
    pub(super) candidates: Vec<Candidate>,
}

impl Index {
    /// Refreshes the index first. The query is embedded meanwhile.
    pub fn look_up(
        &self,
        (text, ranking, filter): (&str, Ranking, &Filter),
        scope: &Scope,
        mut embedder: Option<Embedder>,
        work: TaskControl,
    ) -> Result<Found> {
        let is_usable = match &embedder {
            Some(embedder) => self.state()?.model == Some(embedder.model()) && self.has_consent(embedder)?,
            None => false,
        };
        let asker = embedder.as_mut().filter(|_| is_usable && ranking != Ranking::Keywords);
        let (meaning, by_keywords) = thread::scope(|threads| {
            let asking = threads.spawn(|| asker.map(|it| it.query(text, work)).transpose().map(Option::flatten));
            let by_keywords = self.refresh(scope, work).and_then(|refreshed| {
                let query = (ranking != Ranking::Vectors).then_some(text);
                Ok((self.read(|database| candidates(database, query, filter, &refreshed))?, refreshed))
            });
            (asking.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), by_keywords)
        });
        work.cancel.check()?;
        let ((files, mut candidates), refreshed) = by_keywords?;
        let covered = match (&meaning, &mut embedder) {
            (Ok(Some(meaning)), Some(embedder)) => self.add_cosines(&mut candidates, meaning, embedder, work),
            (Err(failure), _) => Err(failure.clone()),
            _ => Ok(0),
        };
        let used_vectors = covered.as_ref().is_ok_and(|covered| *covered > 0);
        let coverage = match covered {
            Ok(covered) if used_vectors => self.coverage_of(candidates.len(), covered, embedder.as_ref()),
            _ => self.coverage(embedder.as_ref()),
        }?;
        Ok(Found {
            root: self.root.clone(),
            refreshed,
            coverage,
            failure: covered.err(),
            used_vectors,
            files,
            candidates,
        })
    }

    /// Gives how many got one.
    fn add_cosines(
        &self,
        candidates: &mut [Candidate],
        meaning: &Vector,
        embedder: &mut Embedder,
        work: TaskControl,
    ) -> Result<usize> {
        let mismatch = self.other_dimensions(embedder);
        let mut add = || -> Result<usize> {
            let cosines = self.read(|database| cosines(database, meaning))?;
            let cosines = cosines.ok_or_else(|| mismatch.clone())?;
            for candidate in candidates.iter_mut() {
                candidate.cosine = cosines.get(&candidate.key).copied();
            }
            Ok(candidates.iter().filter(|it| it.cosine.is_none()).count())
        };
        let mut missing = add()?;
        let may_embed = missing > 0 && embedder.choice.provider == Provider::Builtin && !self.state()?.is_paused;
        if may_embed
            && !self.is_being_embedded()
            && self.estimate(Some(embedder))?.chunks_to_embed <= EMBEDDED_IN_PASSING
        {
            self.embed_missing(embedder, OnModelChange::Refuse, &mut 0, work)?;
            missing = add()?;
        }
        Ok(candidates.len() - missing)
    }
}

fn candidates(
    database: &Connection,
    query: Option<&str>,
    filter: &Filter,
    refreshed: &Refreshed,
) -> rusqlite::Result<(Vec<File>, Vec<Candidate>)> {
    let _one_view = database.unchecked_transaction()?;
    let (mut files, mut places, mut candidates) = (Vec::new(), HashMap::new(), Vec::new());
    let mut statement = database.prepare("SELECT id, path FROM files")?;
    for row in statement.query_map([], |row| <(i64, String)>::try_from(row))? {
        let (id, path) = row?;
        if filter.keeps(&path, &refreshed.tags) {
            places.insert(id, files.len());
            files.push(File { role: Role::of(&path), path });
        }
    }
    let mut statement = database.prepare("SELECT * FROM chunks ORDER BY id")?;
    for row in statement.query_map([], |row| <(i64, i64, i64, bool, bool, u32, u32, Option<String>)>::try_from(row))? {
        let (id, file, key, is_test, is_definition, start, end, symbol) = row?;
        let bytes = start as usize..end as usize;
        candidates.extend(places.get(&file).map(|&file| Candidate {
            id,
            file,
            key,
            bytes,
            symbol,
            is_test,
            is_definition,
            is_named: false,
            keywords: 0.0,
            cosine: None,
        }));
    }
    if let Some(query) = query {
        let any = Query::new(query).any();
        each_match(database, any, &mut candidates, |candidate, score| candidate.keywords = score)?;
        let named = Query::of_identifiers(query).any().map(|any| format!("names: ({any})"));
        each_match(database, named, &mut candidates, |candidate, _| candidate.is_named = true)?;
    }
    Ok((files, candidates))
}

/// `candidates` are in the order of their ids.
fn each_match(
    database: &Connection,
    expression: Option<String>,
    candidates: &mut [Candidate],
    mut note: impl FnMut(&mut Candidate, f32),
) -> rusqlite::Result<()> {
    let Some(expression) = expression else { return Ok(()) };
    let mut statement = database.prepare("SELECT rowid, -bm25(words, 2, 2, 1) FROM words(?1) ORDER BY rowid")?;
    let mut rest = candidates.iter_mut().peekable();
    for row in statement.query_map([expression], |row| <(i64, f32)>::try_from(row))? {
        let (id, score) = row?;
        while rest.next_if(|candidate| candidate.id < id).is_some() {}
        rest.next_if(|candidate| candidate.id == id).into_iter().for_each(|candidate| note(candidate, score));
    }
    Ok(())
}

/// By key, or `None` if the stored vectors have another length.
fn cosines(database: &Connection, meaning: &Vector) -> rusqlite::Result<Option<HashMap<i64, f32>>> {
    let cosine = |row: &rusqlite::Row| Ok(Some(row.get(0)?).zip(meaning.cosine(row.get_ref(1)?.as_blob()?)));
    database.prepare("SELECT key, vector FROM vectors")?.query_map([], cosine)?.collect()
}

impl Found {
    pub fn is_empty(&self) -> bool {
        self.candidates.is_empty()
    }
}
