//! Opens, locks and deletes a project's index, which is the SQLite database `~/.chime/index/<key>.db`.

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
        store::{self, LockedFile},
    },
};

const MIGRATIONS: &[&str] = &[
    "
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
",
    "
    -- The secret scanner knows more kinds of token, so every file is judged again.
    DELETE FROM files; DELETE FROM chunks; DELETE FROM words;
",
    "
    -- Files are chunked differently, and each chunk has the kinds and exact names of its definitions.
    DELETE FROM files; DELETE FROM chunks; DELETE FROM words;
    ALTER TABLE chunks ADD names BLOB;
",
];
/// The connection settings. With these, a power cut may lose the last changes, which the next refresh makes again.
const PRAGMAS: &str = "
    PRAGMA page_size = 16384; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
    PRAGMA cache_size = -32000; PRAGMA temp_store = MEMORY; PRAGMA secure_delete = FAST;
";
/// The time to wait for the lock, which another chime may hold while it reads a large project for the first time.
const LOCK_TIMEOUT: Duration = Duration::from_secs(600);

/// One project's open code index.
pub struct Index {
    pub(super) database: Connection,
    pub path: PathBuf,
    pub root: PathBuf,
    /// Whether the index is on disk. If not, it lasts only as long as this value, and `path` is where it would be.
    pub is_stored: bool,
    /// Whether the project is not the current folder's, so that a command in a hint needs `--project`.
    pub is_elsewhere: bool,
}

/// The single row of the `state` table.
pub struct State {
    /// The configuration with which the user last built the index.
    pub embedder_config: Option<EmbedderConfig>,
    /// The model that made the stored vectors.
    pub model: Option<String>,
    /// The model and origin to which the user has agreed to send code.
    pub consent: Option<String>,
    pub is_paused: bool,
}

impl Index {
    pub fn path_for(root: &Path, settings: &Settings) -> Result<PathBuf> {
        Ok(settings.data_path("index")?.join(paths::storage_key(root) + ".db"))
    }

    /// Opens a project's index, and creates it if there is none.
    pub fn open(root: &Path, settings: &Settings, cancel: &Cancel) -> Result<Self> {
        let path = Self::path_for(root, settings)?;
        // SQLite does not wait for other connections when it switches a new file to WAL, so chime takes its own lock.
        let _lock = LockedFile::acquire_with_timeout(&path, LOCK_TIMEOUT, cancel)?;
        let database = database::open(&path, PRAGMAS, MIGRATIONS, |cause| database_error(&path, Some(root), &cause))?;
        Self { database, path, root: root.to_owned(), is_stored: true, is_elsewhere: false }.with_state_row()
    }

    /// Opens a project's index, or a temporary one if there is none, so that inspecting a project leaves no index.
    pub fn open_or_temporary(root: &Path, settings: &Settings, cancel: &Cancel) -> Result<Self> {
        let path = Self::path_for(root, settings)?;
        if path.exists() {
            return Self::open(root, settings, cancel);
        }
        // SQLite keeps a database with no name in its cache, and spills the rest to a temporary file.
        let to_error = |cause| database_error(&path, Some(root), &cause);
        let database = Connection::open("").map_err(to_error)?;
        database.execute_batch(&MIGRATIONS.concat()).map_err(to_error)?;
        Self { database, path, root: root.to_owned(), is_stored: false, is_elsewhere: false }.with_state_row()
    }

    fn with_state_row(self) -> Result<Self> {
        if !self.read(|database| database.prepare("SELECT 1 FROM state")?.exists([]))? {
            self.read(|database| {
                database.execute("INSERT INTO state (root) VALUES (?1)", [self.root.as_os_str().as_encoded_bytes()])
            })?;
        }
        Ok(self)
    }

    /// Returns whether the user has built this index. Its existence does not show that, since any search creates one.
    pub fn is_built(root: &Path, settings: &Settings, cancel: &Cancel) -> Result<bool> {
        Ok(paths::exists(&Self::path_for(root, settings)?)?
            && Self::open(root, settings, cancel)?.state()?.embedder_config.is_some())
    }

    /// Returns the project folder of each index, sorted, after an error for each index that cannot be read.
    pub fn roots(settings: &Settings, cancel: &Cancel) -> Result<Vec<Result<PathBuf>>> {
        let databases = databases_in(&settings.data_path("index")?)?.into_iter();
        let root = |path: PathBuf| {
            let _lock = LockedFile::acquire_with_timeout(&path, LOCK_TIMEOUT, cancel)?;
            let read = || Connection::open(&path)?.query_row("SELECT root FROM state", [], |row| row.get(0));
            let bytes = path.exists().then(read).transpose().map_err(|cause| database_error(&path, None, &cause))?;
            Ok(bytes.map(|bytes| PathBuf::from(OsString::from_vec(bytes))))
        };
        let mut roots: Vec<_> = databases.filter_map(|path| root(path).transpose()).collect();
        roots.sort_by_key(|root| root.as_ref().ok().cloned());
        Ok(roots)
    }

    /// Returns a `chime index` command line for this project, for use in a hint.
    pub fn command(&self, arguments: &str) -> String {
        let project = self.is_elsewhere.then(|| format!(" --project {}", quote(&self.root)));
        format!("chime index {arguments}{}", project.unwrap_or_default())
    }

    /// Deletes a project's index, even a damaged one. Returns the bytes freed, or `None` if there was no index.
    pub fn clear(root: &Path, settings: &Settings, cancel: &Cancel) -> Result<Option<u64>> {
        let path = Self::path_for(root, settings)?;
        if !path.exists() {
            return Ok(None);
        }
        let _embedding_lock = LockedFile::acquire(&embedding_lock(&path), cancel)?;
        let _lock = LockedFile::acquire(&path, cancel)?;
        let bytes = size_on_disk(&path);
        for file in database_files(&path) {
            store::remove(&file)?;
        }
        Ok(Some(bytes))
    }

    pub fn bytes(&self) -> u64 {
        size_on_disk(&self.path)
    }

    /// Takes the lock that is needed to change files and chunks. A temporary index needs none.
    pub(super) fn lock(&self, cancel: &Cancel) -> Result<Option<LockedFile>> {
        self.is_stored.then(|| LockedFile::acquire_with_timeout(&self.path, LOCK_TIMEOUT, cancel)).transpose()
    }

    pub(super) fn embedding_lock(&self) -> PathBuf {
        embedding_lock(&self.path)
    }

    /// Runs `action` on the database without a transaction, and converts its error.
    pub(super) fn read<T>(&self, action: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        action(&self.database).map_err(|cause| self.error(&cause))
    }

    /// Opens a second connection to a stored index. Its cache stays small, which is faster for reading a table once.
    pub(super) fn open_reader(&self) -> Result<Connection> {
        Connection::open(&self.path).map_err(|cause| self.error(&cause))
    }

    pub(super) fn error(&self, cause: &rusqlite::Error) -> Error {
        database_error(&self.path, Some(&self.root), cause)
    }

    /// Runs `action` in a write transaction, which is rolled back if `action` fails.
    pub(super) fn transaction<T>(&self, action: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        self.read(|database| {
            let transaction = rusqlite::Transaction::new_unchecked(database, rusqlite::TransactionBehavior::Immediate)?;
            let value = action(&transaction)?;
            transaction.commit()?;
            Ok(value)
        })
    }

    pub fn state(&self) -> Result<State> {
        let row = self.read(|database| {
            database.query_row("SELECT choice, model, consent, is_paused FROM state", [], |row| row.try_into())
        })?;
        let (config, model, consent, is_paused): (Option<String>, _, _, _) = row;
        let embedder_config = config.and_then(|json| serde_json::from_str(&json).ok());
        Ok(State { embedder_config, model, consent, is_paused })
    }

    pub fn save_embedder_config(&self, config: &EmbedderConfig) -> Result<()> {
        self.set("choice", serde_json::to_string(config).ok())
    }

    pub fn set_consent(&self, recipient: Option<String>) -> Result<()> {
        self.set("consent", recipient)
    }

    /// Pauses embedding. An index with no vectors is never paused, since its first files are not a large change.
    pub(super) fn pause(&self) -> Result<()> {
        self.read(|database| {
            database.execute("UPDATE state SET is_paused = 1 WHERE model NOT NULL AND NOT is_paused", [])
        })?;
        Ok(())
    }

    pub fn resume(&self) -> Result<()> {
        self.set("is_paused", false)
    }

    /// Returns a checksum of the chunks, which changes when any chunk does.
    pub(super) fn digest(&self) -> Result<i64> {
        self.read(|database| database.query_row("SELECT coalesce(sum(key >> 28), 0) FROM chunks", [], |row| row.get(0)))
    }

    fn set(&self, column: &'static str, value: impl ToSql) -> Result<()> {
        self.read(|database| {
            database.execute(&format!("UPDATE state SET {column} = ?1 WHERE {column} IS NOT ?1"), [value])
        })?;
        Ok(())
    }
}

pub(super) fn databases_in(folder: &Path) -> Result<Vec<PathBuf>> {
    paths::children_with_extension(folder, "db")
}

fn embedding_lock(path: &Path) -> PathBuf {
    path.with_extension("vectors")
}

/// Returns the database's files in the order in which to delete them. The write-ahead log goes first, so that it can
/// never be replayed into a new database.
fn database_files(path: &Path) -> [PathBuf; 3] {
    ["db-wal", "db-shm", "db"].map(|extension| path.with_extension(extension))
}

fn size_on_disk(path: &Path) -> u64 {
    database_files(path).iter().filter_map(|file| file.metadata().ok()).map(|file| file.len()).sum()
}

fn database_error(path: &Path, root: Option<&Path>, cause: &rusqlite::Error) -> Error {
    let message = format!("cannot use the index {}: {cause}", path.display());
    match root {
        Some(root) if database::is_corruption(cause) => {
            Error::new(Code::BadFile, message, format!("run `chime index clear --project {}`", quote(root)))
        }
        Some(_) => Error::new(Code::Io, message, "check the disk and the file's permissions"),
        None => Error::new(Code::Incomplete, message, "remove that file, and build its project's index again"),
    }
}
