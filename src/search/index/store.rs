//! `~/.chime/index/<key>.db`, one for each project.

use std::{
    ffi::OsString,
    os::unix::ffi::OsStringExt,
    path::{Path, PathBuf},
    time::Duration,
};

use rusqlite::{Connection, ToSql};

use crate::{
    config::Settings,
    error::{Code, Error, Result},
    search::embed::EmbedderConfig,
    sys::{
        cancel::Cancel,
        database, paths,
        shell::quote,
        store::{self, Locked},
    },
};

const MIGRATIONS: &[&str] = &["
    CREATE TABLE state (
        root BLOB NOT NULL,
        choice TEXT, -- JSON, from the last that the person built with
        model TEXT, -- of the vectors
        consent TEXT, -- the model and the origin that code may go to
        is_paused INTEGER NOT NULL DEFAULT 0
    ) STRICT;
    CREATE TABLE files (
        id INTEGER PRIMARY KEY,
        path TEXT NOT NULL UNIQUE,
        stamp BLOB, -- null if the file was too young for it to prove anything
        digest INTEGER NOT NULL,
        left_out TEXT
    ) STRICT;
    CREATE TABLE chunks (
        id INTEGER PRIMARY KEY,
        file INTEGER NOT NULL,
        key INTEGER NOT NULL,
        is_test INTEGER NOT NULL,
        is_definition INTEGER NOT NULL,
        start_byte INTEGER NOT NULL,
        end_byte INTEGER NOT NULL,
        symbol TEXT
    ) STRICT;
    CREATE INDEX chunks_by_file ON chunks (file);
    CREATE VIRTUAL TABLE words USING fts5(names, path, body, tokenize = 'porter ascii');
    CREATE TABLE vectors (key INTEGER PRIMARY KEY, vector BLOB NOT NULL) STRICT;
"];
/// A power cut may cost the last changes, which the next refresh makes again.
const PRAGMAS: &str = "
    PRAGMA page_size = 16384; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
    PRAGMA cache_size = -32000; PRAGMA temp_store = MEMORY; PRAGMA secure_delete = FAST;
";
/// Another chime may be reading a large project for the first time.
const LOCK_TIMEOUT: Duration = Duration::from_secs(600);

pub struct Index {
    pub(super) database: Connection,
    pub path: PathBuf,
    pub root: PathBuf,
    /// Otherwise it lasts only as long as this value, and `path` is where it would be.
    pub is_stored: bool,
    /// It is not the current folder's, so a hint must name it.
    pub is_elsewhere: bool,
}

pub struct State {
    pub choice: Option<EmbedderConfig>,
    pub model: Option<String>,
    pub consent: Option<String>,
    pub is_paused: bool,
}

impl Index {
    pub fn place(root: &Path, settings: &Settings) -> Result<PathBuf> {
        Ok(settings.data_path("index")?.join(paths::key(root) + ".db"))
    }

    pub fn open(root: &Path, settings: &Settings, cancel: &Cancel) -> Result<Self> {
        let path = Self::place(root, settings)?;
        // SQLite does not wait for its turn to switch a new file to WAL.
        let _alone = Locked::acquire_within(&path, LOCK_TIMEOUT, cancel)?;
        let database = database::open(&path, PRAGMAS, MIGRATIONS, |cause| failed(&path, Some(root), &cause))?;
        Self { database, path, root: root.to_owned(), is_stored: true, is_elsewhere: false }.with_state()
    }

    /// For a look that should leave no index behind where there was none.
    pub fn open_or_draft(root: &Path, settings: &Settings, cancel: &Cancel) -> Result<Self> {
        let path = Self::place(root, settings)?;
        if path.exists() {
            return Self::open(root, settings, cancel);
        }
        // With no name, SQLite keeps it in a temporary file as far as it outgrows the cache.
        let draft = Connection::open("").and_then(|it| it.execute_batch(&MIGRATIONS.concat()).map(|()| it));
        let database = draft.map_err(|cause| failed(&path, Some(root), &cause))?;
        Self { database, path, root: root.to_owned(), is_stored: false, is_elsewhere: false }.with_state()
    }

    fn with_state(self) -> Result<Self> {
        if !self.read(|it| it.prepare("SELECT 1 FROM state")?.exists([]))? {
            self.read(|it| {
                it.execute("INSERT INTO state (root) VALUES (?1)", [self.root.as_os_str().as_encoded_bytes()])
            })?;
        }
        Ok(self)
    }

    /// By the person. A search makes an index too, whoever asks for it.
    pub fn is_built(root: &Path, settings: &Settings, cancel: &Cancel) -> Result<bool> {
        Ok(paths::exists(&Self::place(root, settings)?)?
            && Self::open(root, settings, cancel)?.state()?.choice.is_some())
    }

    /// The folder of each index, in order.
    pub fn roots(settings: &Settings, cancel: &Cancel) -> Result<Vec<Result<PathBuf>>> {
        let files = paths::list(&settings.data_path("index")?)?.into_iter();
        let root = |path: PathBuf| {
            let _alone = Locked::acquire_within(&path, LOCK_TIMEOUT, cancel)?;
            let read = || Connection::open(&path)?.query_row("SELECT root FROM state", [], |row| row.get(0));
            let bytes = path.exists().then(read).transpose().map_err(|cause| failed(&path, None, &cause))?;
            Ok(bytes.map(|bytes| PathBuf::from(OsString::from_vec(bytes))))
        };
        let databases = files.filter(|path| path.extension().is_some_and(|it| it == "db"));
        let mut roots = Vec::from_iter(databases.filter_map(|path| root(path).transpose()));
        roots.sort_by_key(|root| root.as_ref().ok().cloned());
        Ok(roots)
    }

    /// For a hint.
    pub fn command(&self, words: &str) -> String {
        let project = self.is_elsewhere.then(|| format!(" --project {}", quote(&self.root)));
        format!("chime index {words}{}", project.unwrap_or_default())
    }

    /// Gives the bytes that it took, if there was one. It works on a damaged index too.
    pub fn clear(root: &Path, settings: &Settings, cancel: &Cancel) -> Result<Option<u64>> {
        let path = Self::place(root, settings)?;
        if !path.exists() {
            return Ok(None);
        }
        let _alone = (Locked::acquire(&embedding_lock(&path), cancel)?, Locked::acquire(&path, cancel)?);
        let bytes = bytes_of(&path);
        parts(&path).iter().try_for_each(|part| store::remove(part)).map(|()| Some(bytes))
    }

    pub fn bytes(&self) -> u64 {
        bytes_of(&self.path)
    }

    /// The sole right to change its files and chunks.
    pub(super) fn lock(&self, cancel: &Cancel) -> Result<Option<Locked>> {
        self.is_stored.then(|| Locked::acquire_within(&self.path, LOCK_TIMEOUT, cancel)).transpose()
    }

    pub(super) fn embedding_lock(&self) -> PathBuf {
        embedding_lock(&self.path)
    }

    pub(super) fn read<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        work(&self.database).map_err(|cause| failed(&self.path, Some(&self.root), &cause))
    }

    /// All of it, or none.
    pub(super) fn change<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        self.read(|database| {
            let change = rusqlite::Transaction::new_unchecked(database, rusqlite::TransactionBehavior::Immediate)?;
            work(&change).and_then(|done| change.commit().map(|()| done))
        })
    }

    pub fn state(&self) -> Result<State> {
        let row = self
            .read(|it| it.query_row("SELECT choice, model, consent, is_paused FROM state", [], |row| row.try_into()))?;
        let (choice, model, consent, is_paused): (Option<String>, _, _, _) = row;
        Ok(State { choice: choice.and_then(|json| serde_json::from_str(&json).ok()), model, consent, is_paused })
    }

    pub fn remember(&self, choice: &EmbedderConfig) -> Result<()> {
        self.set("choice", serde_json::to_string(choice).ok())
    }

    pub fn set_consent(&self, recipient: Option<String>) -> Result<()> {
        self.set("consent", recipient)
    }

    /// An index with no vectors has nothing to pause: its first files are no burst.
    pub(super) fn pause(&self) -> Result<()> {
        self.read(|it| it.execute("UPDATE state SET is_paused = 1 WHERE model NOT NULL AND NOT is_paused", []))
            .map(drop)
    }

    pub fn resume(&self) -> Result<()> {
        self.set("is_paused", false)
    }

    /// It changes when any chunk does.
    pub(super) fn digest(&self) -> Result<i64> {
        self.read(|it| it.query_row("SELECT coalesce(sum(key >> 28), 0) FROM chunks", [], |row| row.get(0)))
    }

    fn set(&self, column: &'static str, value: impl ToSql) -> Result<()> {
        self.read(|it| it.execute(&format!("UPDATE state SET {column} = ?1 WHERE {column} IS NOT ?1"), [value]))
            .map(drop)
    }
}

fn embedding_lock(path: &Path) -> PathBuf {
    path.with_extension("vectors")
}

/// The log goes first, so that it can never be replayed into a new file.
fn parts(path: &Path) -> [PathBuf; 3] {
    ["db-wal", "db-shm", "db"].map(|extension| path.with_extension(extension))
}

fn bytes_of(path: &Path) -> u64 {
    parts(path).iter().filter_map(|part| part.metadata().ok()).map(|file| file.len()).sum()
}

fn failed(path: &Path, root: Option<&Path>, cause: &rusqlite::Error) -> Error {
    let message = format!("cannot use the index {}: {cause}", path.display());
    match root {
        Some(root) if database::is_damage(cause) => {
            Error::new(Code::BadFile, message, format!("run `chime index clear --project {}`", quote(root)))
        }
        Some(_) => Error::new(Code::Io, message, "check the disk and the file's permissions"),
        None => Error::new(Code::Incomplete, message, "remove that file, and build its project's index again"),
    }
}
