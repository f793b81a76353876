//! Brings the chunks and keywords up to date. Only files whose stamp (their metadata) has changed are read.

use std::{collections::HashMap, sync::mpsc, thread};

use rayon::prelude::*;
use rusqlite::{Connection, params};

use super::{
    Index, Scope, SkipReason, Tags,
    chunks::{self, Chunk},
    source::{self, Source},
    walk::{self, Entry},
};
use crate::{
    error::Result,
    project::{files, secrets::suspect},
    search::fulltext,
    sys::{clock, file_stamp::FileStamp, jsonc, task_control::TaskControl},
};

/// The number of changed files above which embedding is paused.
pub(super) const PAUSE_THRESHOLD: usize = 50;
/// The number of files in one transaction. An interrupted refresh keeps the transactions that it has committed.
const FILES_PER_TRANSACTION: usize = 2000;
const FILES_IN_FLIGHT: usize = 256;

/// The files that a refresh found, and what changed.
#[derive(Default)]
pub struct RefreshSummary {
    /// The files that are new or have different content.
    pub changed: Vec<String>,
    pub removed: usize,
    /// Every file that is indexed after the refresh.
    pub files: Vec<String>,
    pub tags: Tags,
    /// The paths that are not indexed. A folder's path ends in a slash.
    pub skipped: Vec<(SkipReason, String)>,
}

impl RefreshSummary {
    fn record(&mut self, path: String, reason: Option<SkipReason>) {
        match reason {
            Some(reason) => self.skipped.push((reason, path)),
            None => self.files.push(path),
        }
    }
}

/// A file's row from the previous refresh.
struct StoredFile {
    id: i64,
    stamp: Option<FileStamp>,
    digest: i64,
    skip_reason: Option<SkipReason>,
}

impl StoredFile {
    fn is_now_included(&self, path: &str, scope: &Scope) -> bool {
        self.skip_reason.is_some_and(|reason| scope.includes_file(path, reason))
    }
}

/// A file that must be read, because it is new or its stamp differs from the stored one.
struct StaleFile {
    path: String,
    /// The stamp to store, or `None` if the file changed too recently for its stamp to prove anything.
    stamp: Option<FileStamp>,
    stored: Option<StoredFile>,
}

/// A file that has been read and chunked, ready to store. It has no rows if it is skipped or unchanged.
struct ParsedFile {
    path: String,
    stamp: Option<FileStamp>,
    stored: Option<StoredFile>,
    digest: i64,
    skip_reason: Option<SkipReason>,
    rows: Vec<ChunkRow>,
}

struct ChunkRow {
    chunk: Chunk,
    key: i64,
    /// The terms of the chunk's names, of its path and symbol, and of its text.
    words: [String; 3],
}

impl Index {
    /// Updates the index to match the project's files. It makes no vectors.
    pub fn refresh(&self, scope: &Scope, control: TaskControl) -> Result<RefreshSummary> {
        let _lock = self.lock(control.cancel)?;
        let started_ns = clock::system_time_ns();
        let mut unseen = self.read(load_stored_files)?;
        let mut summary = RefreshSummary::default();
        let mut stale = Vec::new();
        for entry in scope.walk(control)? {
            match entry {
                Entry::File(path, stamp) => match unseen.remove(&path) {
                    Some(stored) if stored.stamp == Some(stamp) && !stored.is_now_included(&path, scope) => {
                        summary.record(path, stored.skip_reason);
                    }
                    stored => {
                        let stamp = stamp.is_older_than(started_ns).then_some(stamp);
                        stale.push(StaleFile { path, stamp, stored });
                    }
                },
                Entry::Skipped(reason, path) => summary.record(path, Some(reason)),
                Entry::Tag { tag, folder } => {
                    summary.tags.0.entry(tag).or_default().insert(folder);
                }
            }
        }
        let removed = unseen;

        // A changed or removed ignore file can expose files, for example after checking out a branch that lacks
        // `.indexignore`. Such files must not go to a remote provider until the user asks for that.
        let modified = stale.iter().filter(|file| file.stored.is_some()).map(|file| &file.path);
        let rules_changed = modified.chain(removed.keys()).any(|path| walk::is_ignore_file(path));
        let has_new_files = stale.iter().any(|file| file.stored.is_none());
        if rules_changed && has_new_files && self.state()?.consent.is_some() {
            self.pause()?;
        }

        if !removed.is_empty() {
            self.transaction(|database| {
                for file in removed.values() {
                    delete_file(database, file.id)?;
                }
                Ok(())
            })?;
            summary.removed = removed.values().filter(|file| file.skip_reason.is_none()).count();
        }

        if stale.len() > PAUSE_THRESHOLD {
            control.events.start_items(stale.len());
        }
        let (sender, receiver) = mpsc::sync_channel(FILES_IN_FLIGHT);
        thread::scope(|threads| {
            threads.spawn(move || {
                stale.into_par_iter().try_for_each(|file| {
                    let file = ParsedFile::read(file, scope, control);
                    // A parse that was cut short must not be stored.
                    control.cancel.check().ok()?;
                    sender.send(file).ok()
                })
            });
            self.store_files(receiver, &mut summary, control)
        })?;
        control.cancel.check()?;
        Ok(summary)
    }

    fn store_files(
        &self,
        files: mpsc::Receiver<ParsedFile>,
        summary: &mut RefreshSummary,
        control: TaskControl,
    ) -> Result<()> {
        let mut files = files.into_iter().peekable();
        while files.peek().is_some() {
            self.transaction(|database| {
                for file in files.by_ref().take(FILES_PER_TRANSACTION) {
                    file.store(database)?;
                    control.events.finish_item(&file.path);
                    let was_indexed = file.stored.as_ref().is_some_and(|stored| stored.skip_reason.is_none());
                    match file.skip_reason {
                        None if !file.is_unchanged() => summary.changed.push(file.path.clone()),
                        Some(_) if was_indexed => summary.removed += 1,
                        _ => {}
                    }
                    summary.record(file.path, file.skip_reason);
                }
                Ok(())
            })?;
            if summary.changed.len() > PAUSE_THRESHOLD {
                self.pause()?;
            }
        }
        Ok(())
    }
}

fn load_stored_files(database: &Connection) -> rusqlite::Result<HashMap<String, StoredFile>> {
    let file = |row: &rusqlite::Row| {
        let stamp = row.get_ref(2)?.as_blob().ok().and_then(|bytes| postcard::from_bytes(bytes).ok());
        let skip_reason = row.get::<_, Option<String>>(4)?.and_then(|name| jsonc::from_value(&name.into()).ok());
        Ok((row.get(0)?, StoredFile { id: row.get(1)?, stamp, digest: row.get(3)?, skip_reason }))
    };
    database.prepare("SELECT path, id, stamp, digest, left_out FROM files")?.query_map([], file)?.collect()
}

fn delete_file(database: &Connection, file_id: i64) -> rusqlite::Result<()> {
    for statement in [
        "DELETE FROM words WHERE rowid IN (SELECT id FROM chunks WHERE file = ?1)",
        "DELETE FROM chunks WHERE file = ?1",
        "DELETE FROM files WHERE id = ?1",
    ] {
        database.prepare_cached(statement)?.execute([file_id])?;
    }
    Ok(())
}

/// Reads a file without its embedded data. Also returns whether it is indexed only because the settings include it.
fn read_source(path: &str, scope: &Scope) -> Result<(Source, bool), SkipReason> {
    let (_, name) = files::split(path);
    let source = Source::read(&scope.root.join(path), scope.max_file_bytes)?;
    // A private key is embedded data too, so the scan comes first.
    let secret = suspect::contains_secret(name, &source.text).then_some(SkipReason::Secret);
    let source = source.without_data();
    let generated = source::looks_generated(name, &source.text).then_some(SkipReason::Generated);
    match secret.into_iter().chain(generated).find(|reason| !scope.includes_file(path, *reason)) {
        Some(reason) => Err(reason),
        None => Ok((source, secret.or(generated).is_some())),
    }
}

impl ParsedFile {
    fn read(StaleFile { path, stamp, stored }: StaleFile, scope: &Scope, control: TaskControl) -> Self {
        let read = read_source(&path, scope);
        let digest = read.as_ref().map_or(0, |(source, _)| chunks::digest(&source.text));
        let skip_reason = read.as_ref().err().copied();
        // A failed read may succeed next time, and a setting may change, with no change to the file. No stamp is stored
        // in those cases, so that the file is judged again.
        let may_change = match &read {
            Ok((_, is_included_by_setting)) => *is_included_by_setting,
            Err(reason) => matches!(reason, SkipReason::Unreadable | SkipReason::Link | SkipReason::TooLarge),
        };
        let stamp = if may_change { None } else { stamp };

        let mut file = Self { path, stamp, stored, digest, skip_reason, rows: Vec::new() };
        if let Ok((source, _)) = read
            && !file.is_unchanged()
        {
            let path_terms = fulltext::terms(&file.path);
            let row = |chunk: Chunk| {
                let body = &source.text[chunk.bytes.clone()];
                let symbol = chunk.symbol.as_deref();
                let names: Vec<&str> = chunk.names.iter().map(|(_, name)| name.as_str()).collect();
                let location = [&path_terms, " ", &fulltext::terms(symbol.unwrap_or_default())].concat();
                let words = [fulltext::terms(&names.join(" ")), location, fulltext::terms(body)];
                ChunkRow { key: chunks::digest(&chunks::for_embedding(symbol, body)), chunk, words }
            };
            file.rows = chunks::split(&file.path, &source, control.cancel).into_iter().map(row).collect();
        }
        file
    }

    fn is_unchanged(&self) -> bool {
        self.stored
            .as_ref()
            .is_some_and(|stored| (stored.digest, stored.skip_reason) == (self.digest, self.skip_reason))
    }

    fn store(&self, database: &Connection) -> rusqlite::Result<()> {
        let stamp = self.stamp.and_then(|stamp| postcard::to_stdvec(&stamp).ok());
        match &self.stored {
            Some(stored) if self.is_unchanged() => {
                let mut restamp = database.prepare_cached("UPDATE files SET stamp = ?2 WHERE id = ?1")?;
                restamp.execute(params![stored.id, stamp])?;
                return Ok(());
            }
            Some(stored) => delete_file(database, stored.id)?,
            None => {}
        }
        let file = database
            .prepare_cached("INSERT INTO files (path, stamp, digest, left_out) VALUES (?1, ?2, ?3, ?4)")?
            .insert(params![self.path, stamp, self.digest, self.skip_reason.map(|reason| reason.to_string())])?;
        let mut add_chunk =
            database.prepare_cached("INSERT INTO chunks VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)")?;
        let mut add_words =
            database.prepare_cached("INSERT INTO words (rowid, names, path, body) VALUES (?1, ?2, ?3, ?4)")?;
        for ChunkRow { chunk, key, words: [names, location, body] } in &self.rows {
            let start = chunk.bytes.start as i64;
            let end = chunk.bytes.end as i64;
            let definitions = postcard::to_stdvec(&chunk.names).unwrap_or_default();
            let row = params![file, key, chunk.is_test, !names.is_empty(), start, end, chunk.symbol, definitions];
            let id = add_chunk.insert(row)?;
            add_words.execute(params![id, names, location, body])?;
        }
        Ok(())
    }
}
