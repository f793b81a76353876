//! Reports which chunks have vectors, and estimates the cost of embedding the rest.

use std::{collections::HashSet, ops::Range};

use schemars::JsonSchema;
use serde::Serialize;

use super::{Index, role::Role};
use crate::{
    config::Settings,
    error::{Code, Error, Result},
    llm::spend::Usd,
    search::embed::{Embedder, EmbedderConfig, Provider},
    sys::{
        cancel::Cancel,
        paths,
        words::{count, display_as_json},
    },
};

/// The average for code, which has more tokens for each byte than prose.
const BYTES_PER_TOKEN: f64 = 3.5;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum VectorState {
    /// The embeddings provider is `none`.
    Off,
    Complete,
    Partial,
    Missing,
    /// The vectors were made by another model, and cannot be used.
    OtherModel,
}
display_as_json!(VectorState);

#[derive(Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Coverage {
    pub vectors: VectorState,
    pub chunks: usize,
    /// The number of chunks that have no vector from the chosen model.
    pub missing_vectors: usize,
    /// True if so much changed at once that nothing is embedded until `chime index update`.
    pub paused: bool,
    /// A sentence that says what is missing and how to get it.
    pub notice: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Estimate {
    /// The number of distinct chunks that have no vector, in this index or in another.
    pub chunks_to_embed: usize,
    pub tokens: u64,
    pub cost_usd: Usd,
    /// False if the model's price is unknown, in which case the cost is a cautious guess.
    pub price_known: bool,
    /// The origin to which the code would be sent, or null if it stays on this machine.
    pub remote: Option<String>,
    pub download_bytes: u64,
}

/// A chunk that needs a vector.
pub(super) struct PendingChunk {
    pub path: String,
    pub key: i64,
    pub bytes: Range<usize>,
    pub symbol: Option<String>,
}

impl Index {
    /// Resolves the embeddings configuration from `flag`, the settings, and the one that this index has stored.
    pub fn embedder_config(&self, flag: Option<Provider>, settings: &Settings) -> Result<EmbedderConfig> {
        EmbedderConfig::new(flag, self.state()?.embedder_config, settings)
    }

    /// Returns this project's embedder, or `None` for keywords only.
    pub fn embedder<'a>(&self, flag: Option<Provider>, settings: &'a Settings) -> Result<Option<Embedder<'a>>> {
        let mut embedder = Embedder::new(self.embedder_config(flag, settings)?, settings)?;
        if let Some(embedder) = &mut embedder {
            embedder.project = Some(paths::file_name(&self.root));
        }
        Ok(embedder)
    }

    pub fn require_same_model(&self, embedder: &Embedder) -> Result<()> {
        let Some(old) = self.state()?.model.filter(|old| *old != embedder.model()) else { return Ok(()) };
        let message = format!("the vectors were made by {old}, and the model is now {}", embedder.model());
        let hint = format!(
            "rebuild them with `{}`",
            self.command(&format!("build --embeddings {}", embedder.config.provider))
        );
        Err(Error::new(Code::ModelChanged, message, hint))
    }

    /// Returns whether code may go to the embedder: either it is local, or the user has agreed to its model and origin.
    pub fn has_consent(&self, embedder: &Embedder) -> Result<bool> {
        Ok(embedder.recipient().is_none() || embedder.recipient() == self.state()?.consent)
    }

    pub fn coverage(&self, embedder: Option<&Embedder>) -> Result<Coverage> {
        let counts = match embedder {
            Some(_) => "SELECT count(*), count(vectors.key) FROM chunks LEFT JOIN vectors USING (key)",
            None => "SELECT count(*), 0 FROM chunks",
        };
        let (chunks, covered): (u32, u32) =
            self.read(|database| database.query_row(counts, [], |row| row.try_into()))?;
        self.coverage_from_counts(chunks as usize, covered as usize, embedder)
    }

    pub(super) fn coverage_from_counts(
        &self,
        chunks: usize,
        covered: usize,
        embedder: Option<&Embedder>,
    ) -> Result<Coverage> {
        let state = self.state()?;
        let model_change = embedder.and_then(|embedder| self.require_same_model(embedder).err());
        let missing_vectors = if model_change.is_some() || embedder.is_none() { chunks } else { chunks - covered };
        let paused = state.is_paused && embedder.is_some();

        let missing = count(missing_vectors, "chunk");
        let command = self.command(if state.model.is_some() { "update" } else { "build" });
        let pause_note = if paused { ", and embedding is paused after a large change" } else { "" };
        let (vectors, notice) = match model_change {
            _ if embedder.is_none() => (VectorState::Off, None),
            Some(model_change) => (VectorState::OtherModel, Some(format!("{model_change}; {}", model_change.hint))),
            None if missing_vectors == 0 => (VectorState::Complete, None),
            None if covered == 0 => (
                VectorState::Missing,
                Some(format!("vectors are missing, so only keywords rank{pause_note}; run `{command}`")),
            ),
            None => {
                (VectorState::Partial, Some(format!("vectors are missing for {missing}{pause_note}; run `{command}`")))
            }
        };
        Ok(Coverage { vectors, chunks, missing_vectors, paused, notice })
    }

    /// Returns one chunk for each key that has no vector from `model`, grouped by file. Tests come last, so that the
    /// rest becomes searchable sooner.
    pub(super) fn pending_chunks(&self, model: &str) -> Result<Vec<PendingChunk>> {
        let query = "
            SELECT path, key, start_byte, end_byte, symbol FROM files JOIN chunks ON file = files.id
            WHERE (SELECT model FROM state) IS NOT ?1 OR key NOT IN (SELECT key FROM vectors) ORDER BY path, start_byte";
        let from_row = |row: &rusqlite::Row| {
            let (path, key, start, end, symbol): (_, _, u32, u32, _) = row.try_into()?;
            Ok(PendingChunk { path, key, bytes: start as usize..end as usize, symbol })
        };
        let mut pending: Vec<PendingChunk> =
            self.read(|database| database.prepare(query)?.query_map([model], from_row)?.collect())?;
        pending.sort_by_cached_key(|chunk| Role::of(&chunk.path));
        let mut seen = HashSet::new();
        pending.retain(|chunk| seen.insert(chunk.key));
        Ok(pending)
    }

    pub fn estimate(&self, embedder: Option<&Embedder>, cancel: &Cancel) -> Result<Estimate> {
        let pending = match embedder {
            Some(embedder) => {
                let mut pending = self.pending_chunks(&embedder.model())?;
                self.take_vectors_from_other_indexes(&mut pending, embedder, cancel);
                pending
            }
            None => Vec::new(),
        };
        let bytes: usize = pending.iter().map(|chunk| chunk.bytes.len()).sum();
        let tokens = (bytes as f64 / BYTES_PER_TOKEN).ceil() as u64;
        Ok(Estimate {
            chunks_to_embed: pending.len(),
            tokens,
            cost_usd: embedder.map(|embedder| embedder.cost(tokens)).unwrap_or_default(),
            price_known: embedder.is_none_or(Embedder::is_price_known),
            remote: embedder.and_then(Embedder::remote_origin),
            download_bytes: embedder.map_or(0, Embedder::download_bytes),
        })
    }
}
