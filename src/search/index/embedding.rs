//! Embeds the chunks that have no vector yet, and stores the vectors.

use std::time::Duration;

use rusqlite::{Connection, OptionalExtension, params};

use super::{Index, chunks, coverage::PendingChunk, source::Source};
use crate::{
    error::{Code, Error, Result},
    search::embed::{Embedder, Vector},
    sys::{store::LockedFile, task_control::TaskControl, words::abbreviated_list},
};

/// The allowance for unused vectors, which are kept because a branch may be checked out again. They are pruned once the
/// total exceeds twice the number of chunks by this many.
const SPARE_VECTORS: i64 = 5000;
const LOCK_TIMEOUT: Duration = Duration::from_secs(24 * 3600);
/// The number of consecutive refusals after which the server is taken to be the problem, and not the texts.
const MAX_REFUSALS_IN_A_ROW: usize = 10;

/// The action to take when the stored vectors were made by another model.
#[derive(Clone, Copy, PartialEq)]
pub enum OnModelChange {
    Refuse,
    /// Deletes the old vectors when the first new ones arrive.
    Replace,
}

struct EmbeddingRun<'a, 'settings> {
    index: &'a Index,
    embedder: &'a mut Embedder<'settings>,
    embedded: &'a mut usize,
    control: TaskControl<'a>,
    /// The path of each chunk that the server refused.
    refused_paths: Vec<&'a str>,
    last_refusal: Option<Error>,
    refusals_in_a_row: usize,
}

impl Index {
    pub fn is_being_embedded(&self) -> bool {
        LockedFile::is_held(&self.embedding_lock())
    }

    /// Gives every chunk a vector: from another index, or else by embedding it. Each embedded batch is stored and added
    /// to `embedded` as it arrives, so progress survives a failure.
    pub fn embed_missing(
        &self,
        embedder: &mut Embedder,
        on_model_change: OnModelChange,
        embedded: &mut usize,
        control: TaskControl,
    ) -> Result<()> {
        if self.is_being_embedded() {
            control.events.inform("waiting for another chime that is embedding this project");
        }
        // Two processes would each pay for every chunk. The checks follow the lock, because the other process may have
        // changed the model or the consent.
        let _lock = LockedFile::acquire_with_timeout(&self.embedding_lock(), LOCK_TIMEOUT, control.cancel)?;
        if on_model_change == OnModelChange::Refuse {
            self.require_same_model(embedder)?;
        }
        if !self.has_consent(embedder)? {
            let message =
                format!("there is no consent to send this code to {}", embedder.recipient().unwrap_or_default());
            return Err(Error::new(Code::NeedsConsent, message, format!("see `{}`", self.command("update"))));
        }

        let mut pending = self.pending_chunks(&embedder.model())?;
        let known = self.take_vectors_from_other_indexes(&mut pending, embedder, control.cancel);
        if !known.is_empty() && !self.transaction(|database| store_vectors(database, embedder, &known))? {
            return Err(self.dimension_error(embedder));
        }
        let batch_size = embedder.batch_size();
        let bytes = |chunks: &[PendingChunk]| chunks.iter().map(|chunk| chunk.bytes.len() as u64).sum();
        if pending.len() > batch_size {
            control.events.start_step("Embedding", Some(bytes(&pending)));
        }
        let mut run = EmbeddingRun {
            index: self,
            embedder,
            embedded,
            control,
            refused_paths: Vec::new(),
            last_refusal: None,
            refusals_in_a_row: 0,
        };
        for batch in pending.chunks(batch_size) {
            run.embed(&self.read_texts(batch))?;
            control.events.add_bytes(bytes(batch));
        }
        if !pending.is_empty() || !known.is_empty() {
            self.transaction(prune)?;
        }

        let Some(refusal) = run.last_refusal else { return Ok(()) };
        run.refused_paths.dedup();
        let hint = format!(
            "all is embedded but parts of {}; .indexignore can leave a file out",
            abbreviated_list(&run.refused_paths)
        );
        Err(refusal.with_hint(hint))
    }

    pub(super) fn dimension_error(&self, embedder: &Embedder) -> Error {
        let message = format!("{} now gives vectors of another length, so it is another model", embedder.model());
        Error::new(Code::ModelChanged, message, format!("run `{}`, and build it again", self.command("clear")))
    }

    /// Reads the text to embed for each chunk. Only the exact text that was checked for secrets may be sent, so a chunk
    /// that has changed since the refresh is skipped.
    fn read_texts<'a>(&self, batch: &'a [PendingChunk]) -> Vec<(&'a PendingChunk, String)> {
        let mut texts = Vec::new();
        for same_file in batch.chunk_by(|a, b| a.path == b.path) {
            let Ok(source) = Source::read_indexed(&self.root.join(&same_file[0].path)) else { continue };
            for chunk in same_file {
                let Some(body) = source.text.get(chunk.bytes.clone()) else { continue };
                let text = chunks::for_embedding(chunk.symbol.as_deref(), body);
                if chunks::digest(&text) == chunk.key {
                    texts.push((chunk, text));
                }
            }
        }
        texts
    }
}

impl<'a> EmbeddingRun<'a, '_> {
    /// Embeds and stores a batch. A batch that the server refuses is halved, so that one text cannot block the others.
    fn embed(&mut self, batch: &[(&'a PendingChunk, String)]) -> Result<()> {
        if batch.is_empty() {
            return Ok(());
        }
        let texts: Vec<&str> = batch.iter().map(|(_, text)| text.as_str()).collect();
        let vectors = match self.embedder.embed_documents(&texts, self.control) {
            Ok(vectors) => vectors,
            Err(error) if error.code == Code::ModelRefused && self.refusals_in_a_row < MAX_REFUSALS_IN_A_ROW => {
                return self.handle_refusal(batch, error);
            }
            Err(error) => return Err(error),
        };

        let keyed: Vec<(i64, Vector)> = batch.iter().map(|(chunk, _)| chunk.key).zip(vectors).collect();
        if !self.index.transaction(|database| store_vectors(database, self.embedder, &keyed))? {
            return Err(self.index.dimension_error(self.embedder));
        }
        *self.embedded += batch.len();
        self.refusals_in_a_row = 0;
        Ok(())
    }

    fn handle_refusal(&mut self, batch: &[(&'a PendingChunk, String)], refusal: Error) -> Result<()> {
        if let [(chunk, _)] = batch {
            self.refused_paths.push(&chunk.path);
            self.last_refusal = Some(refusal);
            self.refusals_in_a_row += 1;
            return Ok(());
        }
        let (first_half, second_half) = batch.split_at(batch.len().div_ceil(2));
        self.embed(first_half)?;
        self.embed(second_half)
    }
}

/// Stores vectors, after deleting those of any other model. Returns `false`, and stores none, if their length differs
/// from that of the stored ones.
fn store_vectors(database: &Connection, embedder: &Embedder, vectors: &[(i64, Vector)]) -> rusqlite::Result<bool> {
    let switch_model = "UPDATE state SET model = ?1, choice = ?2 WHERE model IS NOT ?1";
    if database.execute(switch_model, params![embedder.model(), serde_json::to_string(&embedder.config).ok()])? > 0 {
        database.execute("DELETE FROM vectors", [])?;
    }
    let length = database.query_row("SELECT length(vector) FROM vectors", [], |row| row.get::<_, u32>(0)).optional()?;
    if vectors.iter().any(|(_, vector)| length.is_some_and(|length| length as usize != vector.bytes().len())) {
        return Ok(false);
    }
    let mut insert = database.prepare_cached("INSERT OR REPLACE INTO vectors VALUES (?1, ?2)")?;
    for (key, vector) in vectors {
        insert.execute(params![key, vector.bytes()])?;
    }
    Ok(true)
}

fn prune(database: &Connection) -> rusqlite::Result<usize> {
    let unused = "
        DELETE FROM vectors WHERE (SELECT count(*) FROM vectors) > 2 * (SELECT count(*) FROM chunks) + ?1
        AND key NOT IN (SELECT key FROM chunks)";
    database.execute(unused, [SPARE_VECTORS])
}
