//! A session's file: a header line, then one line for each entry.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{self, BufRead, BufReader, Write},
    os::unix::fs::OpenOptionsExt,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{Entry, Session};
use crate::{
    error::{Code, Error, Result},
    sys::{store, text},
};

pub const VERSION: u32 = 1;
const MAX_BYTES: u64 = 512 << 20;

#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "type", rename = "session", rename_all = "camelCase")]
pub struct Header {
    pub version: u32,
    pub id: String,
    /// Which of chime's doors it went through.
    pub door: String,
    pub folder: String,
    pub created_at: String,
    /// The session that delegated to it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parent: Option<String>,
}

/// The file is made with the first entry, and locked for as long as it is open.
pub struct Writer {
    pub path: PathBuf,
    file: Option<File>,
}

impl Writer {
    pub fn at(path: PathBuf) -> Self {
        Self { path, file: None }
    }

    pub fn append(&mut self, header: &Header, entry: &Entry) -> Result<()> {
        let mut lines = line(entry);
        let file = match &mut self.file {
            Some(file) => file,
            None => {
                store::create_folder_for(&self.path)?;
                lines = line(header) + &lines;
                self.file.insert(lock(&self.path, File::options().create_new(true).mode(0o600))?)
            }
        };
        let length = file.metadata().map_err(|cause| Error::io("read", &self.path, &cause))?.len();
        file.write_all(lines.as_bytes()).and_then(|()| file.sync_data()).map_err(|cause| {
            // Half a line would spoil the next one.
            let _ = file.set_len(length);
            Error::io("write", &self.path, &cause)
        })
    }
}

fn line(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("an entry has only text keys") + "\n"
}

pub fn lock(path: &Path, options: &mut std::fs::OpenOptions) -> Result<File> {
    let file = options.append(true).open(path).map_err(|cause| Error::io("open", path, &cause))?;
    match file.try_lock() {
        Err(std::fs::TryLockError::WouldBlock) => {
            let message =
                format!("another chime has the session {} open", path.file_stem().unwrap_or_default().display());
            Err(Error::new(Code::Locked, message, "close that one, or start a new session"))
        }
        _ => Ok(file),
    }
}

/// Reads no more than the first line.
pub fn header(path: &Path) -> Result<Header> {
    let mut first = Vec::new();
    let read =
        File::open(path).and_then(|file| BufReader::new(io::Read::take(file, 1 << 16)).read_until(b'\n', &mut first));
    read.map_err(|cause| Error::io("read", path, &cause))?;
    value(&first).map_err(|why| damaged(path, 1, &why))
}

fn value<T: DeserializeOwned>(line: &[u8]) -> Result<T, String> {
    let line = text::decode(line).checked_unicode().map_err(|why| format!("it {why}"))?;
    serde_json::from_str(&line).map_err(|cause| cause.to_string())
}

fn damaged(path: &Path, line: usize, why: &str) -> Error {
    let message = format!("line {line} of {} is damaged: {}", path.display(), text::printable(why));
    Error::new(Code::BadFile, message, "correct that line, or start a new session; chime has not changed the file")
}

/// To read only. A last line that a crash tore is left out.
pub fn read(path: &Path) -> Result<Session> {
    parse(path).map(|(session, _)| session)
}

/// To go on with.
pub fn open(path: &Path) -> Result<Session> {
    let mut file = lock(path, &mut File::options())?;
    let (mut session, Tail { whole_bytes, needs_newline }) = parse(path)?;
    let mended = file.set_len(whole_bytes).and_then(|()| if needs_newline { file.write_all(b"\n") } else { Ok(()) });
    mended.map_err(|cause| Error::io("write", path, &cause))?;
    session.writer.file = Some(file);
    session.answer_open_calls().map(|()| session)
}

struct Tail {
    whole_bytes: u64,
    needs_newline: bool,
}

fn parse(path: &Path) -> Result<(Session, Tail)> {
    let bytes = crate::sys::input::read_path(path, MAX_BYTES, &Default::default())
        .map_err(|cause| Error::io("read", path, &cause))?;
    let mut lines =
        bytes.split_inclusive(|byte| *byte == b'\n').zip(1..).filter(|(line, _)| !line.trim_ascii().is_empty());
    let first = lines.next().map_or(&[][..], |(line, _)| line);
    if value::<serde_json::Value>(first).is_ok_and(|header| header["version"].as_u64() > Some(VERSION.into())) {
        return Err(Error::new(Code::BadFile, format!("a later chime wrote {}", path.display()), "upgrade chime"));
    }
    let header = value(first).map_err(|why| damaged(path, 1, &why))?;
    let (mut entries, mut whole) = (BTreeMap::new(), &bytes[..]);
    for (line, number) in lines {
        match value::<Entry>(line) {
            Ok(entry)
                if entry.parent.is_none_or(|parent| entries.contains_key(&parent))
                    && entries.keys().next_back() < Some(&entry.id) =>
            {
                entries.insert(entry.id, entry);
            }
            Ok(_) => return Err(damaged(path, number, "its id is out of order, or its parent is missing")),
            Err(_) if !line.ends_with(b"\n") => whole = &bytes[..bytes.len() - line.len()],
            Err(why) => return Err(damaged(path, number, &why)),
        }
    }
    let tail = Tail { whole_bytes: whole.len() as u64, needs_newline: !whole.ends_with(b"\n") };
    Ok((Session { header, entries, writer: Writer::at(path.to_owned()) }, tail))
}
