//! Which chunks have vectors, and making those that are missing.

use std::{collections::HashSet, ops::Range, time::Duration};

use rusqlite::{Connection, OptionalExtension, params};
use schemars::JsonSchema;
use serde::Serialize;

use super::{Index, chunks, rank::Role};
use crate::{
    config::Settings,
    embed::{Embedder, Provider, Vector},
    error::{Code, Error, Result},
    spend::Usd,
    sys::{
        paths,
        store::Locked,
        text,
        words::{count, display_as_json},
        work::Work,
    },
};

/// Code has more tokens to the byte than prose.
const BYTES_PER_TOKEN: f64 = 3.5;
/// Vectors that no chunk uses are kept for a branch that may come back, up to this many more than those in use.
const SPARE_VECTORS: i64 = 5000;
const LOCK_PATIENCE: Duration = Duration::from_secs(24 * 3600);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum VectorState {
    /// The embeddings are `none`.
    Off,
    Complete,
    Partial,
    Missing,
    /// They are another model's, and cannot be used.
    OtherModel,
}
display_as_json!(VectorState);

#[derive(Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Coverage {
    pub vectors: VectorState,
    pub chunks: usize,
    /// The chunks that have no vector of the chosen model.
    pub missing_vectors: usize,
    /// So many files changed at once that nothing is embedded until `update`.
    pub paused: bool,
    /// What is missing and how to get it, in words.
    pub notice: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Estimate {
    /// The different chunks that have no vector.
    pub chunks_to_embed: usize,
    pub tokens: u64,
    pub cost_usd: Usd,
    /// Where it is false, the cost is a cautious guess.
    pub price_known: bool,
    /// Where the code would go, or null if it stays on this machine.
    pub remote: Option<String>,
    pub download_bytes: u64,
}

struct Wanted {
    path: String,
    key: i64,
    bytes: Range<usize>,
    symbol: Option<String>,
}

impl Index {
    /// Of the flag or the setting, or else the one that was last chosen for this index.
    pub fn embedder<'a>(&self, asked: Option<Provider>, settings: &'a Settings) -> Result<Option<Embedder<'a>>> {
        let provider = Provider::asked_for(asked, settings)?.or(self.state()?.provider).unwrap_or(Provider::Builtin);
        let mut embedder = Embedder::new(provider, settings)?;
        embedder.iter_mut().for_each(|it| it.project = Some(paths::name(&self.root)));
        Ok(embedder)
    }

    pub fn require_same_model(&self, embedder: &Embedder) -> Result<()> {
        let Some(old) = self.state()?.model.filter(|old| *old != embedder.model()) else { return Ok(()) };
        let message = format!("the vectors were made by {old}, and the model is now {}", embedder.model());
        let hint = format!("rebuild them with `chime index build --embeddings {}`", embedder.provider);
        Err(Error::new(Code::ModelChanged, message, hint))
    }

    pub fn has_consent(&self, embedder: &Embedder) -> Result<bool> {
        Ok(embedder.remote_origin().is_none() || embedder.remote_origin() == self.state()?.consent)
    }

    pub fn coverage(&self, embedder: Option<&Embedder>) -> Result<Coverage> {
        let counts = "SELECT count(*), count(vectors.key) FROM chunks LEFT JOIN vectors USING (key)";
        let (chunks, covered): (u32, u32) = self.read(|it| it.query_row(counts, [], |row| row.try_into()))?;
        self.coverage_of(chunks as usize, covered as usize, embedder)
    }

    pub(super) fn coverage_of(&self, chunks: usize, covered: usize, embedder: Option<&Embedder>) -> Result<Coverage> {
        let state = self.state()?;
        let change = embedder.and_then(|it| self.require_same_model(it).err());
        let missing_vectors = if change.is_some() || embedder.is_none() { chunks } else { chunks - covered };
        let (paused, some) = (state.is_paused && embedder.is_some(), count(missing_vectors, "chunk"));
        let verb = if state.model.is_some() { "update" } else { "build" };
        let why = if paused { ", as many files changed at once" } else { "" };
        let (vectors, notice) = match change {
            _ if embedder.is_none() => (VectorState::Off, None),
            Some(change) => (VectorState::OtherModel, Some(format!("{change}; {}", change.hint))),
            None if missing_vectors == 0 => (VectorState::Complete, None),
            None if covered == 0 => (
                VectorState::Missing,
                Some(format!("vectors are missing, so only keywords rank; run `chime index {verb}`")),
            ),
            None => {
                (VectorState::Partial, Some(format!("vectors are missing for {some}{why}; run `chime index update`")))
            }
        };
        Ok(Coverage { vectors, chunks, missing_vectors, paused, notice })
    }

    /// One for each key, file by file. Tests come last, so that the rest is there sooner.
    fn wanted(&self, model: &str) -> Result<Vec<Wanted>> {
        let query = "
            SELECT path, key, start_byte, end_byte, symbol FROM files JOIN chunks ON file = files.id
            WHERE (SELECT model FROM state) IS NOT ?1 OR key NOT IN (SELECT key FROM vectors) ORDER BY path, start_byte";
        let wanted = |row: &rusqlite::Row| {
            let (path, key, start, end, symbol): (_, _, u32, u32, _) = row.try_into()?;
            Ok(Wanted { path, key, bytes: start as usize..end as usize, symbol })
        };
        let mut all: Vec<Wanted> = self.read(|it| it.prepare(query)?.query_map([model], wanted)?.collect())?;
        all.sort_by_cached_key(|it| Role::of(&it.path));
        let mut seen = HashSet::new();
        all.retain(|it| seen.insert(it.key));
        Ok(all)
    }

    pub fn estimate(&self, embedder: Option<&Embedder>) -> Result<Estimate> {
        let wanted = embedder.map(|it| self.wanted(&it.model())).transpose()?.unwrap_or_default();
        let tokens = (wanted.iter().map(|it| it.bytes.len()).sum::<usize>() as f64 / BYTES_PER_TOKEN).ceil() as u64;
        Ok(Estimate {
            chunks_to_embed: wanted.len(),
            tokens,
            cost_usd: embedder.map(|it| it.cost(tokens)).unwrap_or_default(),
            price_known: embedder.is_none_or(|it| it.is_price_known),
            remote: embedder.and_then(Embedder::remote_origin),
            download_bytes: embedder.map_or(0, Embedder::download_bytes),
        })
    }

    pub fn is_being_embedded(&self) -> bool {
        Locked::is_held(&self.embedding_lock())
    }

    /// Stores each batch as it comes, and counts it in `embedded`. The first one of a new model replaces the old ones.
    pub fn embed_missing(&self, embedder: &mut Embedder, embedded: &mut usize, work: Work) -> Result<()> {
        if self.is_being_embedded() {
            work.events.inform("waiting for another chime that is embedding this project");
        }
        // Two at once would each pay for every chunk.
        let _alone = Locked::acquire_within(&self.embedding_lock(), LOCK_PATIENCE, work.cancel)?;
        if !self.has_consent(embedder)? {
            let message = format!("there is no consent to send this code to {}", embedder.provider);
            return Err(Error::new(Code::NeedsConsent, message, "run `chime index update --confirm`"));
        }
        let (model, mut open) = (embedder.model(), ("", String::new()));
        let wanted = self.wanted(&model)?;
        if wanted.len() > embedder.batch_size() {
            work.events.step("Embedding", Some(wanted.iter().map(|it| it.bytes.len() as u64).sum()));
        }
        for batch in wanted.chunks(embedder.batch_size()) {
            let (mut keys, mut texts) = (Vec::new(), Vec::new());
            for Wanted { path, key, bytes, symbol } in batch {
                if open.0 != path {
                    open = (path, chunks::read(&self.root.join(path), text::MAX_FILE_BYTES).unwrap_or_default());
                }
                // Only the very text that was checked for secrets may go out.
                let text = chunks::for_embedding(symbol.as_deref(), open.1.get(bytes.clone()).unwrap_or_default());
                if chunks::digest(&text) == *key {
                    keys.push(*key);
                    texts.push(text);
                }
            }
            if !texts.is_empty() {
                let vectors = embedder.documents(&Vec::from_iter(texts.iter().map(String::as_str)), work)?;
                if !self.change(|database| keep(database, embedder, &keys, &vectors))? {
                    return Err(other_dimensions(&model));
                }
                *embedded += keys.len();
            }
            work.events.moved(batch.iter().map(|it| it.bytes.len() as u64).sum());
        }
        let prune = "
            DELETE FROM vectors WHERE (SELECT count(*) FROM vectors) > 2 * (SELECT count(*) FROM chunks) + ?1
            AND key NOT IN (SELECT key FROM chunks)";
        if wanted.is_empty() { Ok(()) } else { self.change(|it| it.execute(prune, [SPARE_VECTORS])).map(drop) }
    }
}

pub(super) fn other_dimensions(model: &str) -> Error {
    let message = format!("{model} now gives vectors of another length, so it is another model");
    Error::new(Code::ModelChanged, message, "rebuild with `chime index clear` and `chime index build`")
}

/// Gives whether they have the length of those that are there.
fn keep(database: &Connection, embedder: &Embedder, keys: &[i64], vectors: &[Vector]) -> rusqlite::Result<bool> {
    let switch = "UPDATE state SET model = ?1, provider = ?2 WHERE model IS NOT ?1";
    if database.execute(switch, [embedder.model(), embedder.provider.to_string()])? > 0 {
        database.execute("DELETE FROM vectors", [])?;
    }
    let length = database.query_row("SELECT length(vector) FROM vectors", [], |row| row.get::<_, u32>(0)).optional()?;
    if vectors.iter().any(|vector| length.is_some_and(|length| length as usize != vector.bytes().len())) {
        return Ok(false);
    }
    let mut add = database.prepare_cached("INSERT OR REPLACE INTO vectors VALUES (?1, ?2)")?;
    keys.iter().zip(vectors).try_for_each(|(key, vector)| add.execute(params![key, vector.bytes()]).map(drop))?;
    Ok(true)
}
