//! Which chunks have vectors, and what the others would cost.

use std::{collections::HashSet, ops::Range};

use schemars::JsonSchema;
use serde::Serialize;

use super::{Index, rank::Role};
use crate::{
    config::Settings,
    error::{Code, Error, Result},
    llm::spend::Usd,
    search::embed::{Embedder, EmbedderConfig, Provider},
    sys::{
        paths,
        words::{count, display_as_json},
    },
};

/// Code has more tokens to the byte than prose.
const BYTES_PER_TOKEN: f64 = 3.5;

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
    /// So much changed at once that nothing is embedded until `update`.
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

pub(super) struct Wanted {
    pub path: String,
    pub key: i64,
    pub bytes: Range<usize>,
    pub symbol: Option<String>,
}

impl Index {
    pub fn choice(&self, flag: Option<Provider>, settings: &Settings) -> Result<EmbedderConfig> {
        EmbedderConfig::new(flag, self.state()?.choice, settings)
    }

    pub fn embedder<'a>(&self, flag: Option<Provider>, settings: &'a Settings) -> Result<Option<Embedder<'a>>> {
        let mut embedder = Embedder::new(self.choice(flag, settings)?, settings)?;
        embedder.iter_mut().for_each(|it| it.project = Some(paths::name(&self.root)));
        Ok(embedder)
    }

    pub fn require_same_model(&self, embedder: &Embedder) -> Result<()> {
        let Some(old) = self.state()?.model.filter(|old| *old != embedder.model()) else { return Ok(()) };
        let message = format!("the vectors were made by {old}, and the model is now {}", embedder.model());
        let hint = format!(
            "rebuild them with `{}`",
            self.command(&format!("build --embeddings {}", embedder.choice.provider))
        );
        Err(Error::new(Code::ModelChanged, message, hint))
    }

    pub fn has_consent(&self, embedder: &Embedder) -> Result<bool> {
        Ok(embedder.recipient().is_none() || embedder.recipient() == self.state()?.consent)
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
        let command = self.command(if state.model.is_some() { "update" } else { "build" });
        let why = if paused { ", and embedding is paused after a large change" } else { "" };
        let (vectors, notice) = match change {
            _ if embedder.is_none() => (VectorState::Off, None),
            Some(change) => (VectorState::OtherModel, Some(format!("{change}; {}", change.hint))),
            None if missing_vectors == 0 => (VectorState::Complete, None),
            None if covered == 0 => (
                VectorState::Missing,
                Some(format!("vectors are missing, so only keywords rank{why}; run `{command}`")),
            ),
            None => (VectorState::Partial, Some(format!("vectors are missing for {some}{why}; run `{command}`"))),
        };
        Ok(Coverage { vectors, chunks, missing_vectors, paused, notice })
    }

    /// One for each key, file by file. Tests come last, so that the rest is there sooner.
    pub(super) fn wanted(&self, model: &str) -> Result<Vec<Wanted>> {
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
            price_known: embedder.is_none_or(Embedder::is_price_known),
            remote: embedder.and_then(Embedder::remote_origin),
            download_bytes: embedder.map_or(0, Embedder::download_bytes),
        })
    }
}
