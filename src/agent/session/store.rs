//! `~/.chime/sessions/`.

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

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Listing {
    pub id: String,
    pub door: String,
    pub folder: String,
    pub created_at: String,
    pub updated_at: String,
    /// The person's messages, on all branches.
    pub turns: usize,
    /// The start of the first.
    pub title: String,
    /// The session that delegated to it.
    pub parent: Option<String>,
}

impl Session {
    pub fn listing(&self) -> Listing {
        let Header { id, door, folder, created_at, parent, .. } = self.header.clone();
        let asked = || {
            self.entries
                .values()
                .filter_map(|entry| if let Content::User { text } = &entry.content { Some(text) } else { None })
        };
        Listing {
            updated_at: self.entries.values().next_back().map_or(&created_at, |entry| &entry.time).clone(),
            turns: asked().count(),
            title: asked().next().map(|text| words::first_line(text, 60)).unwrap_or_default(),
            id,
            door,
            folder,
            created_at,
            parent,
        }
    }

    /// It is written with the first entry.
    pub fn under(mut self, parent: Option<String>) -> Self {
        self.header.parent = parent;
        self
    }

    pub fn path(&self) -> &Path {
        &self.writer.path
    }
}

pub struct SessionStore(PathBuf);

impl SessionStore {
    pub fn new(settings: &Settings) -> Result<Self> {
        settings.data_path("sessions").map(Self)
    }

    /// Nothing is written until it has an entry.
    pub fn start(&self, door: &str, folder: &Path) -> Result<Session> {
        self.start_as(words::hex(&RandomState::new().hash_one(()).to_be_bytes()[..5]), door, folder)
    }

    /// For an id that was given out before its first entry was written.
    pub fn resume_or_start(&self, id: &str, door: &str, folder: &Path) -> Result<Session> {
        let path = self.0.join(format!("{id}.jsonl"));
        if path.metadata().is_ok_and(|file| file.len() > 0) {
            return file::open(&path);
        }
        store::remove(&path).and_then(|()| self.start_as(id.to_owned(), door, folder))
    }

    fn start_as(&self, id: String, door: &str, folder: &Path) -> Result<Session> {
        let writer = Writer::at(self.0.join(format!("{id}.jsonl")));
        let header = Header {
            version: VERSION,
            id,
            door: door.to_owned(),
            folder: paths::text(folder),
            created_at: Time::now()?.with_millis(),
            parent: None,
        };
        Ok(Session { header, entries: Default::default(), writer })
    }

    /// A new session with the present branch of `session`.
    pub fn fork(&self, session: &Session, leaf: Option<u64>, folder: &Path) -> Result<Session> {
        let mut fork = self.start(&session.header.door, folder)?;
        session.branch(leaf).into_iter().try_for_each(|entry| fork.append(entry.content.clone())).map(|()| fork)
    }

    /// The latest first.
    pub fn files(&self) -> Result<Vec<PathBuf>> {
        let mut files = paths::list(&self.0)?;
        files.retain(|path| path.extension() == Some("jsonl".as_ref()));
        let modified = |path: &Path| path.metadata().or_else(|_| path.symlink_metadata())?.modified();
        files.sort_by_cached_key(|path| Reverse((modified(path).ok(), path.clone())));
        Ok(files)
    }

    /// Whether the file is empty, as after a crash before its first write. It is then left out, with a warning.
    pub fn skips(path: &Path, events: &dyn Events) -> bool {
        let is_empty = path.metadata().is_ok_and(|file| file.len() == 0);
        if is_empty {
            events.warn(&format!("{} is empty, and so left out; you may delete it", path.display()));
        }
        is_empty
    }

    /// By its id, or a start of it that no other has.
    pub fn find(&self, wanted: &str) -> Result<PathBuf> {
        let (files, wanted) = (self.files()?, wanted.trim());
        let ids: Vec<&str> = files.iter().filter_map(|path| path.file_stem()?.to_str()).collect();
        match ids.iter().copied().filter(|id| !wanted.is_empty() && id.starts_with(wanted)).collect::<Vec<_>>()[..] {
            [id] => Ok(self.0.join(format!("{id}.jsonl"))),
            [] => Err(Error::unknown(Code::UnknownSession, "session", wanted, ids, "see `chime sessions list`")),
            ref many => Err(Error::new(
                Code::UnknownSession,
                format!("`{wanted}` could be {}", words::some_of(many)),
                "give more of the id",
            )),
        }
    }

    /// The session that `--continue` means. A later one whose header cannot be read may be that, so it is an error.
    pub fn latest(&self, door: &str, folder: &Path, events: &dyn Events) -> Result<PathBuf> {
        for path in self.files()?.into_iter().filter(|path| !Self::skips(path, events)) {
            let header = file::header(&path).map_err(|error| {
                let message = format!("cannot tell which session is the latest: {error}");
                Error::new(
                    error.code,
                    message,
                    "mend or remove that file, or give --resume an id from `chime sessions list`",
                )
            })?;
            if header.door == door && header.folder == paths::text(folder) {
                return Ok(path);
            }
        }
        let hint = "leave out --continue, or give --resume an id from `chime sessions list`";
        Err(Error::new(Code::UnknownSession, format!("no session was started in {}", folder.display()), hint))
    }

    pub fn read(&self, path: &Path) -> Result<Session> {
        file::read(path)
    }

    pub fn resume(&self, path: &Path) -> Result<Session> {
        file::open(path)
    }

    pub fn remove(&self, path: &Path) -> Result<()> {
        file::lock(path, &mut File::options()).and_then(|_held| store::remove(path))
    }
}
