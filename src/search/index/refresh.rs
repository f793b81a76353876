//! Brings the chunks and the keywords up to date. It reads only the files whose stamp is new.

use std::{collections::HashMap, sync::mpsc, thread};

use rayon::prelude::*;
use rusqlite::{Connection, params};

use super::{
    Index, Reason, Scope, Tags,
    chunks::{self, Chunk},
    walk::{self, Entry},
};
use crate::{
    error::Result,
    project::{files, secrets::suspect},
    search::fulltext,
    sys::{clock, jsonc, stamp::Stamp, task_control::TaskControl},
};

/// More changed files than this pause the embedding.
pub(super) const MOST_AT_ONCE: usize = 50;
/// An interrupted refresh keeps what it has done, in steps of this many.
const FILES_PER_CHANGE: usize = 2000;
const FILES_IN_FLIGHT: usize = 256;

#[derive(Default)]
pub struct Refreshed {
    /// New or with other content.
    pub changed: Vec<String>,
    pub removed: usize,
    /// All that are indexed now.
    pub files: Vec<String>,
    pub tags: Tags,
    /// A folder ends in a slash.
    pub left_out: Vec<(Reason, String)>,
}

impl Refreshed {
    fn note(&mut self, path: String, reason: Option<Reason>) {
        match reason {
            Some(reason) => self.left_out.push((reason, path)),
            None => self.files.push(path),
        }
    }
}

struct Known {
    id: i64,
    stamp: Option<Stamp>,
    digest: i64,
    left_out: Option<Reason>,
}

struct Read {
    path: String,
    stamp: Option<Stamp>,
    known: Option<Known>,
    digest: i64,
    left_out: Option<Reason>,
    rows: Vec<Row>,
}

struct Row {
    chunk: Chunk,
    key: i64,
    /// The terms of its names, of its place and of its text.
    words: [String; 3],
}

impl Index {
    pub fn refresh(&self, scope: &Scope, work: TaskControl) -> Result<Refreshed> {
        let _alone = self.lock(work.cancel)?;
        let (started_ns, mut known) = (clock::system_ns(), self.read(known_files)?);
        let (mut refreshed, mut unread) = (Refreshed::default(), Vec::new());
        for entry in scope.walk(work)? {
            match entry {
                Entry::File(path, stamp) => match known.remove(&path) {
                    Some(known) if known.stamp == Some(stamp) => refreshed.note(path, known.left_out),
                    known => unread.push((path, stamp.was_settled_at(started_ns).then_some(stamp), known)),
                },
                Entry::LeftOut(reason, path) => refreshed.note(path, Some(reason)),
                Entry::Tag { tag, folder } => drop(refreshed.tags.0.entry(tag).or_default().insert(folder)),
            }
        }
        // As after a checkout of a branch that lacks `.indexignore`: what was held back must not go out unasked.
        let is_new = |(.., known): &(String, _, Option<Known>)| known.is_none();
        let mut touched = unread.iter().filter(|it| !is_new(it)).map(|(path, ..)| path).chain(known.keys());
        if touched.any(|path| walk::holds_rules(path)) && unread.iter().any(is_new) && self.state()?.consent.is_some() {
            self.pause()?;
        }
        if !known.is_empty() {
            self.change(|database| known.values().try_for_each(|gone| forget(database, gone.id)))?;
            refreshed.removed = known.values().filter(|gone| gone.left_out.is_none()).count();
        }
        if unread.len() > MOST_AT_ONCE {
            work.events.start(unread.len());
        }
        let (sender, receiver) = mpsc::sync_channel(FILES_IN_FLIGHT);
        thread::scope(|threads| {
            threads.spawn(move || {
                unread.into_par_iter().try_for_each(|(path, stamp, known)| {
                    let file = Read::of(path, stamp, known, scope, work);
                    // A parse that was cut short must not be kept.
                    work.cancel.check().ok().and_then(|()| sender.send(file).ok())
                })
            });
            self.keep_all(receiver, &mut refreshed, work)
        })?;
        work.cancel.check().map(|()| refreshed)
    }

    fn keep_all(&self, files: mpsc::Receiver<Read>, refreshed: &mut Refreshed, work: TaskControl) -> Result<()> {
        let mut files = files.into_iter().peekable();
        while files.peek().is_some() {
            self.change(|database| {
                for file in files.by_ref().take(FILES_PER_CHANGE) {
                    file.keep(database)?;
                    work.events.advance(&file.path);
                    match file.left_out {
                        None if !file.is_as_known() => refreshed.changed.push(file.path.clone()),
                        Some(_) if file.known.is_some_and(|it| it.left_out.is_none()) => refreshed.removed += 1,
                        _ => {}
                    }
                    refreshed.note(file.path, file.left_out);
                }
                Ok(())
            })?;
            if refreshed.changed.len() > MOST_AT_ONCE {
                self.pause()?;
            }
        }
        Ok(())
    }
}

fn known_files(database: &Connection) -> rusqlite::Result<HashMap<String, Known>> {
    let file = |row: &rusqlite::Row| {
        let stamp = row.get_ref(2)?.as_blob().ok().and_then(|bytes| postcard::from_bytes(bytes).ok());
        let left_out = row.get::<_, Option<String>>(4)?.and_then(|name| jsonc::typed(&name.into()).ok());
        Ok((row.get(0)?, Known { id: row.get(1)?, stamp, digest: row.get(3)?, left_out }))
    };
    database.prepare("SELECT path, id, stamp, digest, left_out FROM files")?.query_map([], file)?.collect()
}

fn forget(database: &Connection, file: i64) -> rusqlite::Result<()> {
    [
        "DELETE FROM words WHERE rowid IN (SELECT id FROM chunks WHERE file = ?1)",
        "DELETE FROM chunks WHERE file = ?1",
        "DELETE FROM files WHERE id = ?1",
    ]
    .iter()
    .try_for_each(|statement| database.prepare_cached(statement)?.execute([file]).map(drop))
}

impl Read {
    fn of(path: String, stamp: Option<Stamp>, known: Option<Known>, scope: &Scope, work: TaskControl) -> Self {
        let text = chunks::read(&scope.root.join(&path), scope.most_file_bytes)
            .and_then(|text| if suspect::is_in(files::split(&path).1, &text) { Err(Reason::Secret) } else { Ok(text) });
        let (digest, left_out) = (text.as_deref().map_or(0, chunks::digest), text.as_ref().err().copied());
        // What failed may work the next time, with no change to the file.
        let stamp = stamp.filter(|_| !matches!(left_out, Some(Reason::Unreadable | Reason::Link)));
        let mut file = Self { path, stamp, known, digest, left_out, rows: Vec::new() };
        if let Some(text) = text.ok().filter(|_| !file.is_as_known()) {
            let place = fulltext::terms(&file.path);
            let row = |chunk: Chunk| {
                let (body, symbol) = (&text[chunk.bytes.clone()], chunk.symbol.as_deref());
                let place = [&place, " ", &fulltext::terms(symbol.unwrap_or_default())].concat();
                let words = [fulltext::terms(&chunk.names), place, fulltext::terms(body)];
                Row { key: chunks::digest(&chunks::for_embedding(symbol, body)), chunk, words }
            };
            file.rows = chunks::cut(&file.path, &text, work.cancel).into_iter().map(row).collect();
        }
        file
    }

    fn is_as_known(&self) -> bool {
        self.known.as_ref().is_some_and(|known| (known.digest, known.left_out) == (self.digest, self.left_out))
    }

    fn keep(&self, database: &Connection) -> rusqlite::Result<()> {
        let stamp = self.stamp.and_then(|stamp| postcard::to_stdvec(&stamp).ok());
        match &self.known {
            Some(known) if self.is_as_known() => {
                let mut restamp = database.prepare_cached("UPDATE files SET stamp = ?2 WHERE id = ?1")?;
                return restamp.execute(params![known.id, stamp]).map(drop);
            }
            Some(known) => forget(database, known.id)?,
            None => {}
        }
        let file = database
            .prepare_cached("INSERT INTO files (path, stamp, digest, left_out) VALUES (?1, ?2, ?3, ?4)")?
            .insert(params![self.path, stamp, self.digest, self.left_out.map(|reason| reason.to_string())])?;
        let mut add_chunk = database.prepare_cached("INSERT INTO chunks VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?7)")?;
        let mut add_words =
            database.prepare_cached("INSERT INTO words (rowid, names, path, body) VALUES (?1, ?2, ?3, ?4)")?;
        for Row { chunk, key, words: [names, place, body] } in &self.rows {
            let (start, end) = (chunk.bytes.start as i64, chunk.bytes.end as i64);
            let id =
                add_chunk.insert(params![file, key, chunk.is_test, !names.is_empty(), start, end, chunk.symbol])?;
            add_words.execute(params![id, names, place, body])?;
        }
        Ok(())
    }
}
