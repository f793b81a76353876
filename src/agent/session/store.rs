//! Creates, finds, lists and removes the sessions in `~/.chime/sessions/`.

use std::{
    cmp::Reverse,
    fs::File,
    hash::{BuildHasher, RandomState},
    path::{Path, PathBuf},
};

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    Content, Session,
    file::{self, Header, VERSION, Writer},
};
use crate::{
    config::Settings,
    error::{Code, Error, Result},
    sys::{clock::Time, events::Events, paths, store, words},
};

const MAX_TITLE_CHARS: usize = 60;
const ID_BYTES: usize = 5;

/// A session, described without its messages.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Listing")]
pub struct SessionSummary {
    pub id: String,
    /// The kind of session: `chat`, `code`, `agent` or `run`.
    #[serde(rename = "door")]
    pub kind: String,
    pub folder: String,
    pub created_at: String,
    pub updated_at: String,
    /// The number of messages from the user, on all branches.
    pub turns: usize,
    /// The start of the user's first message.
    pub title: String,
    /// The id of the parent session, if this is a subagent's session.
    pub parent: Option<String>,
}

impl Session {
    pub fn summary(&self) -> SessionSummary {
        let Header { id, kind, folder, created_at, parent, .. } = self.header.clone();
        let user_messages: Vec<&String> = self
            .entries
            .values()
            .filter_map(|entry| match &entry.content {
                Content::User { text, .. } => Some(text),
                _ => None,
            })
            .collect();
        SessionSummary {
            updated_at: self.entries.values().next_back().map_or(&created_at, |entry| &entry.time).clone(),
            turns: user_messages.len(),
            title: user_messages.first().map(|text| words::first_line(text, MAX_TITLE_CHARS)).unwrap_or_default(),
            id,
            kind,
            folder,
            created_at,
            parent,
        }
    }

    /// Sets the parent session's id. The header is written with the first entry, so a later change is not saved.
    pub fn with_parent(mut self, parent: Option<String>) -> Self {
        self.header.parent = parent;
        self
    }

    pub fn path(&self) -> &Path {
        &self.writer.path
    }
}

/// The folder that holds one file for each session.
pub struct SessionStore {
    folder: PathBuf,
}

impl SessionStore {
    pub fn new(settings: &Settings) -> Result<Self> {
        Ok(Self { folder: settings.data_path("sessions")? })
    }

    fn path_of(&self, id: &str) -> PathBuf {
        self.folder.join(format!("{id}.jsonl"))
    }

    /// Starts a session with a random id. Nothing is written until the session has an entry.
    pub fn start(&self, kind: &str, folder: &Path) -> Result<Session> {
        let random_bytes = RandomState::new().hash_one(()).to_be_bytes();
        self.start_with_id(words::hex(&random_bytes[..ID_BYTES]), kind, folder)
    }

    /// Resumes the session `id`, or starts it if the id was handed out but no entry was ever written.
    pub fn resume_or_start(&self, id: &str, kind: &str, folder: &Path) -> Result<Session> {
        let path = self.path_of(id);
        if path.metadata().is_ok_and(|metadata| metadata.len() > 0) {
            return file::resume(&path);
        }
        store::remove(&path)?;
        self.start_with_id(id.to_owned(), kind, folder)
    }

    fn start_with_id(&self, id: String, kind: &str, folder: &Path) -> Result<Session> {
        let writer = Writer::new(self.path_of(&id));
        let header = Header {
            version: VERSION,
            id,
            kind: kind.to_owned(),
            folder: paths::to_text(folder),
            created_at: Time::now()?.format_millis(),
            parent: None,
        };
        Ok(Session { header, entries: Default::default(), writer })
    }

    /// Starts a session with a copy of the branch of `session` that ends at `leaf`.
    pub fn fork(&self, session: &Session, leaf: Option<u64>, folder: &Path) -> Result<Session> {
        let mut fork = self.start(&session.header.kind, folder)?;
        for entry in session.branch(leaf) {
            fork.append(entry.content.clone())?;
        }
        Ok(fork)
    }

    /// Returns the paths of all session files, with the most recently modified first.
    pub fn files(&self) -> Result<Vec<PathBuf>> {
        let mut files = paths::sorted_children(&self.folder)?;
        files.retain(|path| path.extension() == Some("jsonl".as_ref()));
        let modified = |path: &Path| path.metadata().or_else(|_| path.symlink_metadata())?.modified();
        files.sort_by_cached_key(|path| Reverse((modified(path).ok(), path.clone())));
        Ok(files)
    }

    /// Returns whether a session's file is empty, and if so warns that it is skipped. A crash before the first write
    /// leaves such a file.
    pub fn warn_if_empty(path: &Path, events: &dyn Events) -> bool {
        let is_empty = path.metadata().is_ok_and(|metadata| metadata.len() == 0);
        if is_empty {
            events.warn(&format!("{} is empty, and so left out; you may delete it", path.display()));
        }
        is_empty
    }

    /// Returns the path of the one session whose id starts with `prefix`.
    pub fn find(&self, prefix: &str) -> Result<PathBuf> {
        let prefix = prefix.trim();
        let files = self.files()?;
        let ids: Vec<&str> = files.iter().filter_map(|path| path.file_stem()?.to_str()).collect();
        let matches: Vec<&str> =
            ids.iter().copied().filter(|id| !prefix.is_empty() && id.starts_with(prefix)).collect();
        match matches[..] {
            [id] => Ok(self.path_of(id)),
            [] => Err(Error::unknown(Code::UnknownSession, "session", prefix, ids, "see `chime sessions list`")),
            _ => {
                let message = format!("`{prefix}` could be {}", words::abbreviated_list(&matches));
                Err(Error::new(Code::UnknownSession, message, "give more of the id"))
            }
        }
    }

    /// Returns the path of the latest session of this kind that was started in `folder`, for `--continue`.
    ///
    /// Fails if a more recent file has an unreadable header, because that file might be the right session.
    pub fn latest(&self, kind: &str, folder: &Path, events: &dyn Events) -> Result<PathBuf> {
        for path in self.files()? {
            if Self::warn_if_empty(&path, events) {
                continue;
            }
            let header = file::read_header(&path).map_err(|error| {
                let message = format!("cannot tell which session is the latest: {error}");
                let hint = "fix or remove that file, or give --resume an id from `chime sessions list`";
                Error::new(error.code, message, hint).with_source(error)
            })?;
            if header.kind == kind && header.folder == paths::to_text(folder) {
                return Ok(path);
            }
        }
        let hint = "leave out --continue, or give --resume an id from `chime sessions list`";
        Err(Error::new(Code::UnknownSession, format!("no session was started in {}", folder.display()), hint))
    }

    /// Describes the latest sessions of this kind that were started in `folder`. Warns of any that cannot be read.
    pub fn recent(&self, kind: &str, folder: &Path, limit: usize, events: &dyn Events) -> Result<Vec<SessionSummary>> {
        let summarise = |path: &Path| {
            let header = file::read_header(path)?;
            let is_wanted = header.kind == kind && header.folder == paths::to_text(folder) && header.parent.is_none();
            is_wanted.then(|| Ok(file::read(path)?.summary())).transpose()
        };
        let files = self.files()?.into_iter().filter(|path| !Self::warn_if_empty(path, events));
        let summaries =
            files.filter_map(|path| summarise(&path).inspect_err(|error: &Error| events.warn(&error.message)).ok()?);
        Ok(summaries.take(limit).collect())
    }

    /// Reads a session without locking or changing its file.
    pub fn read(&self, path: &Path) -> Result<Session> {
        file::read(path)
    }

    /// Opens and locks a session in order to continue it.
    pub fn resume(&self, path: &Path) -> Result<Session> {
        file::resume(path)
    }

    /// Deletes a session's file. Fails if another process has the session open.
    pub fn remove(&self, path: &Path) -> Result<()> {
        let _lock = file::open_locked(path, &mut File::options())?;
        store::remove(path)
    }
}
