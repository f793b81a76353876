//! Reads and writes a session's file, which has one line of JSON for the header and one for each entry.

use std::{
    collections::BTreeMap,
    fs::{File, OpenOptions, TryLockError},
    io::{BufRead, BufReader, Read, Write},
    os::unix::fs::OpenOptionsExt,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{Entry, Session};
use crate::{
    error::{Code, Error, Result},
    sys::{input, store, text},
};

pub const VERSION: u32 = 1;
const MAX_FILE_BYTES: u64 = 512 << 20;
const MAX_HEADER_BYTES: u64 = 1 << 16;

/// The first line of a session's file.
#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "type", rename = "session", rename_all = "camelCase")]
pub struct Header {
    pub version: u32,
    pub id: String,
    /// The kind of session: `chat`, `code`, `agent` or `run`.
    #[serde(rename = "door")]
    pub kind: String,
    pub folder: String,
    pub created_at: String,
    /// The id of the parent session, if this is a subagent's session.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parent: Option<String>,
}

/// The writer of a session's file. It creates the file with the first entry, and locks it for as long as it is open.
pub struct Writer {
    pub path: PathBuf,
    file: Option<File>,
}

impl Writer {
    pub fn new(path: PathBuf) -> Self {
        Self { path, file: None }
    }

    pub fn append(&mut self, header: &Header, entry: &Entry) -> Result<()> {
        let mut lines = to_json_line(entry);
        let file = match &mut self.file {
            Some(file) => file,
            None => {
                store::create_folder_for(&self.path)?;
                lines = to_json_line(header) + &lines;
                self.file.insert(open_locked(&self.path, File::options().create_new(true).mode(0o600))?)
            }
        };

        let original_length = file.metadata().map_err(|cause| Error::io("read", &self.path, &cause))?.len();
        if let Err(cause) = file.write_all(lines.as_bytes()).and_then(|()| file.sync_data()) {
            // A partly written line would corrupt the next entry, so remove it.
            let _ = file.set_len(original_length);
            return Err(Error::io("write", &self.path, &cause));
        }
        Ok(())
    }
}

fn to_json_line(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("an entry has only text keys") + "\n"
}

/// Opens a session's file for appending, and locks it. Fails if another process holds the lock, and ignores any other
/// failure to lock.
pub fn open_locked(path: &Path, options: &mut OpenOptions) -> Result<File> {
    let file = options.append(true).open(path).map_err(|cause| Error::io("open", path, &cause))?;
    if let Err(TryLockError::WouldBlock) = file.try_lock() {
        let message = format!("another chime has the session {} open", path.file_stem().unwrap_or_default().display());
        return Err(Error::new(Code::Locked, message, "close that one, or start a new session"));
    }
    Ok(file)
}

/// Reads a session's header, without parsing the rest of its file.
pub fn read_header(path: &Path) -> Result<Header> {
    let read_error = |cause| Error::io("read", path, &cause);
    let file = File::open(path).map_err(read_error)?;
    let mut first_line = Vec::new();
    BufReader::new(file.take(MAX_HEADER_BYTES)).read_until(b'\n', &mut first_line).map_err(read_error)?;
    parse_line(&first_line).map_err(|reason| damaged_line_error(path, 1, &reason))
}

fn parse_line<T: DeserializeOwned>(line: &[u8]) -> Result<T, String> {
    let line = text::decode(line).into_unicode_text().map_err(|reason| format!("it {reason}"))?;
    serde_json::from_str(&line).map_err(|cause| cause.to_string())
}

fn damaged_line_error(path: &Path, line_number: usize, reason: &str) -> Error {
    let message = format!("line {line_number} of {} is damaged: {}", path.display(), text::escape_unprintable(reason));
    Error::new(Code::BadFile, message, "correct that line, or start a new session; chime has not changed the file")
}

/// Reads a session without locking or changing its file. Skips a last line that a crash left incomplete.
pub fn read(path: &Path) -> Result<Session> {
    let (session, _) = parse(path)?;
    Ok(session)
}

/// Opens a session to continue it. Locks the file, and repairs what a crash may have left: an incomplete last line,
/// and tool calls with no result.
pub fn resume(path: &Path) -> Result<Session> {
    let mut file = open_locked(path, &mut File::options())?;
    let (mut session, repair) = parse(path)?;

    let write_error = |cause| Error::io("write", path, &cause);
    file.set_len(repair.valid_bytes).map_err(write_error)?;
    if repair.needs_newline {
        file.write_all(b"\n").map_err(write_error)?;
    }

    session.writer.file = Some(file);
    session.close_unanswered_calls()?;
    Ok(session)
}

/// The changes that the end of a file needs before more entries can be appended.
struct TailRepair {
    /// The length of the file without an incomplete last line.
    valid_bytes: u64,
    needs_newline: bool,
}

fn parse(path: &Path) -> Result<(Session, TailRepair)> {
    let bytes =
        input::read_path(path, MAX_FILE_BYTES, &Default::default()).map_err(|cause| Error::io("read", path, &cause))?;
    let mut lines =
        bytes.split_inclusive(|byte| *byte == b'\n').zip(1..).filter(|(line, _)| !line.trim_ascii().is_empty());

    let first_line = lines.next().map(|(line, _)| line).unwrap_or_default();
    let version = parse_line::<serde_json::Value>(first_line).ok().and_then(|header| header["version"].as_u64());
    if version.is_some_and(|version| version > u64::from(VERSION)) {
        return Err(Error::new(Code::BadFile, format!("a later chime wrote {}", path.display()), "upgrade chime"));
    }
    let header = parse_line(first_line).map_err(|reason| damaged_line_error(path, 1, &reason))?;

    let mut entries: BTreeMap<u64, Entry> = BTreeMap::new();
    let mut valid_part = &bytes[..];
    for (line, line_number) in lines {
        match parse_line::<Entry>(line) {
            Ok(entry) => {
                let is_parent_known = entry.parent.is_none_or(|parent| entries.contains_key(&parent));
                let is_in_order = entries.keys().next_back().is_none_or(|last_id| *last_id < entry.id);
                if !is_parent_known || !is_in_order {
                    return Err(damaged_line_error(
                        path,
                        line_number,
                        "its id is out of order, or its parent is missing",
                    ));
                }
                entries.insert(entry.id, entry);
            }
            // Only the last line can lack a newline. If it does not parse either, its write was interrupted.
            Err(_) if !line.ends_with(b"\n") => valid_part = &bytes[..bytes.len() - line.len()],
            Err(reason) => return Err(damaged_line_error(path, line_number, &reason)),
        }
    }

    let repair = TailRepair { valid_bytes: valid_part.len() as u64, needs_newline: !valid_part.ends_with(b"\n") };
    Ok((Session { header, entries, writer: Writer::new(path.to_owned()) }, repair))
}
