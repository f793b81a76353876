//! Finds vectors in the user's other indexes, so that a second clone or worktree embeds only what differs.

use std::{path::Path, time::Duration};

use rusqlite::{Connection, OpenFlags, OptionalExtension};

use super::{Index, coverage::PendingChunk, store};
use crate::{
    search::embed::{Embedder, EmbedderConfig, Vector},
    sys::{cancel::Cancel, store::LockedFile},
};

/// The time to wait for another index. It is long enough for a search there to end.
const LOCK_TIMEOUT: Duration = Duration::from_secs(2);

impl Index {
    /// Removes from `pending` the chunks that another index has embedded in the same way, and returns their vectors.
    ///
    /// An index that cannot be read is passed over, since that only costs embedding a chunk again.
    pub(super) fn take_vectors_from_other_indexes(
        &self,
        pending: &mut Vec<PendingChunk>,
        embedder: &Embedder,
        cancel: &Cancel,
    ) -> Vec<(i64, Vector)> {
        let all = self.path.parent().and_then(|folder| store::databases_in(folder).ok()).unwrap_or_default();
        let mut found = Vec::new();
        for path in all.iter().filter(|path| **path != self.path) {
            if pending.is_empty() {
                break;
            }
            let Some(database) = open_if_comparable(path, embedder, cancel) else { continue };
            let Ok(mut select) = database.prepare("SELECT vector FROM vectors WHERE key = ?1") else { continue };
            pending.retain(|chunk| match select.query_row([chunk.key], |row| row.get(0)).optional() {
                Ok(Some(bytes)) => {
                    found.push((chunk.key, Vector::from_stored(bytes)));
                    false
                }
                Ok(None) | Err(_) => true,
            });
        }
        found
    }
}

/// Opens an index in a read transaction, if its vectors are from the same model on the same server.
fn open_if_comparable(path: &Path, embedder: &Embedder, cancel: &Cancel) -> Option<Connection> {
    // The lock keeps this reader from failing a chime that is creating that index.
    let _lock = LockedFile::acquire_with_timeout(path, LOCK_TIMEOUT, cancel).ok()?;
    let database = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE).ok()?;
    database.execute_batch("BEGIN").ok()?;
    let (model, config): (String, String) =
        database.query_row("SELECT model, choice FROM state", [], |row| row.try_into()).ok()?;
    let config: EmbedderConfig = serde_json::from_str(&config).ok()?;
    (model == embedder.model() && config.endpoint == embedder.config.endpoint).then_some(database)
}
