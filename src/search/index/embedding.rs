//! Makes the vectors that are missing.

use std::time::Duration;

use rusqlite::{Connection, OptionalExtension, params};

use super::{Index, chunks, coverage::Wanted};
use crate::{
    error::{Code, Error, Result},
    search::embed::{Embedder, Vector},
    sys::{store::Locked, task_control::TaskControl, text, words::some_of},
};

/// Vectors that no chunk uses are kept for a branch that may come back, up to this many more than those in use.
const SPARE_VECTORS: i64 = 5000;
const LOCK_TIMEOUT: Duration = Duration::from_secs(24 * 3600);
/// After so many, the fault is not the texts'.
const MAX_REFUSALS_IN_A_ROW: usize = 10;

/// What to do with the vectors of another model.
#[derive(Clone, Copy, PartialEq)]
pub enum OnModelChange {
    Refuse,
    /// Once the first of the new ones have come.
    Replace,
}

struct Run<'a, 'settings> {
    index: &'a Index,
    embedder: &'a mut Embedder<'settings>,
    embedded: &'a mut usize,
    work: TaskControl<'a>,
    /// The file of each chunk that the server did not take, and the last reason.
    refused: Vec<&'a str>,
    refusal: Option<Error>,
    refusals_in_a_row: usize,
}

impl Index {
    pub fn is_being_embedded(&self) -> bool {
        Locked::is_held(&self.embedding_lock())
    }

    /// Stores each batch as it comes, and counts it in `embedded`.
    pub fn embed_missing(
        &self,
        embedder: &mut Embedder,
        others: OnModelChange,
        embedded: &mut usize,
        work: TaskControl,
    ) -> Result<()> {
        if self.is_being_embedded() {
            work.events.inform("waiting for another chime that is embedding this project");
        }
        // Two at once would each pay for every chunk. The other may also have changed the model or the consent.
        let _alone = Locked::acquire_within(&self.embedding_lock(), LOCK_TIMEOUT, work.cancel)?;
        if others == OnModelChange::Refuse {
            self.require_same_model(embedder)?;
        }
        if !self.has_consent(embedder)? {
            let message =
                format!("there is no consent to send this code to {}", embedder.recipient().unwrap_or_default());
            return Err(Error::new(Code::NeedsConsent, message, format!("see `{}`", self.command("update"))));
        }
        let (wanted, batch_size) = (self.wanted(&embedder.model())?, embedder.batch_size());
        let bytes = |chunks: &[Wanted]| chunks.iter().map(|it| it.bytes.len() as u64).sum();
        if wanted.len() > batch_size {
            work.events.step("Embedding", Some(bytes(&wanted)));
        }
        let mut run =
            Run { index: self, embedder, embedded, work, refused: Vec::new(), refusal: None, refusals_in_a_row: 0 };
        for batch in wanted.chunks(batch_size) {
            run.embed(&self.texts(batch))?;
            work.events.moved(bytes(batch));
        }
        if !wanted.is_empty() {
            self.change(prune)?;
        }
        run.refused.dedup();
        let hint = format!("all is embedded but parts of {}; .indexignore can leave a file out", some_of(&run.refused));
        run.refusal.map_or(Ok(()), |refusal| Err(refusal.with_hint(hint)))
    }

    pub(super) fn other_dimensions(&self, embedder: &Embedder) -> Error {
        let message = format!("{} now gives vectors of another length, so it is another model", embedder.model());
        Error::new(Code::ModelChanged, message, format!("run `{}`, and build it again", self.command("clear")))
    }

    /// Only the very text that was checked for secrets may go out, so a chunk that has changed since has none.
    fn texts<'a>(&self, batch: &'a [Wanted]) -> Vec<(&'a Wanted, String)> {
        let of_file = |wanted: &'a [Wanted]| {
            let file = chunks::read(&self.root.join(&wanted[0].path), text::MAX_FILE_BYTES).unwrap_or_default();
            let text = move |it: &'a Wanted| {
                Some((it, chunks::for_embedding(it.symbol.as_deref(), file.get(it.bytes.clone())?)))
            };
            wanted.iter().filter_map(text).filter(|(it, text)| chunks::digest(text) == it.key)
        };
        batch.chunk_by(|one, next| one.path == next.path).flat_map(of_file).collect()
    }
}

impl<'a> Run<'a, '_> {
    /// Halves a batch that the server refuses, so that one text cannot hold up the others.
    fn embed(&mut self, batch: &[(&'a Wanted, String)]) -> Result<()> {
        if batch.is_empty() {
            return Ok(());
        }
        let texts = Vec::from_iter(batch.iter().map(|(_, text)| text.as_str()));
        match (self.embedder.documents(&texts, self.work), batch) {
            (Ok(vectors), _) => {
                let keyed = Vec::from_iter(batch.iter().map(|(wanted, _)| wanted.key).zip(vectors));
                if !self.index.change(|database| keep(database, self.embedder, &keyed))? {
                    return Err(self.index.other_dimensions(self.embedder));
                }
                (*self.embedded, self.refusals_in_a_row) = (*self.embedded + batch.len(), 0);
                Ok(())
            }
            (Err(error), _) if error.code != Code::ModelRefused || self.refusals_in_a_row >= MAX_REFUSALS_IN_A_ROW => {
                Err(error)
            }
            (Err(error), [(wanted, _)]) => {
                self.refused.push(&wanted.path);
                (self.refusal, self.refusals_in_a_row) = (Some(error), self.refusals_in_a_row + 1);
                Ok(())
            }
            (Err(_), _) => batch.chunks(batch.len().div_ceil(2)).try_for_each(|half| self.embed(half)),
        }
    }
}

/// Gives whether they have the length of those that are there.
fn keep(database: &Connection, embedder: &Embedder, vectors: &[(i64, Vector)]) -> rusqlite::Result<bool> {
    let switch = "UPDATE state SET model = ?1, choice = ?2 WHERE model IS NOT ?1";
    if database.execute(switch, params![embedder.model(), serde_json::to_string(&embedder.choice).ok()])? > 0 {
        database.execute("DELETE FROM vectors", [])?;
    }
    let length = database.query_row("SELECT length(vector) FROM vectors", [], |row| row.get::<_, u32>(0)).optional()?;
    if vectors.iter().any(|(_, vector)| length.is_some_and(|length| length as usize != vector.bytes().len())) {
        return Ok(false);
    }
    let mut add = database.prepare_cached("INSERT OR REPLACE INTO vectors VALUES (?1, ?2)")?;
    vectors.iter().try_for_each(|(key, vector)| add.execute(params![key, vector.bytes()]).map(drop)).map(|()| true)
}

fn prune(database: &Connection) -> rusqlite::Result<usize> {
    let unused = "
        DELETE FROM vectors WHERE (SELECT count(*) FROM vectors) > 2 * (SELECT count(*) FROM chunks) + ?1
        AND key NOT IN (SELECT key FROM chunks)";
    database.execute(unused, [SPARE_VECTORS])
}
