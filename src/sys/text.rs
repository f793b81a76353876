//! The one reader for files that people save, and the one filter for text bound for a terminal.

use std::{
    borrow::Cow,
    collections::HashMap,
    fs::File,
    io::{self, Read},
    path::Path,
};

use rustix::fs::{Mode, OFlags};

use crate::error::{Code, Error, Result};

pub const MAX_FILE_BYTES: u64 = 16 << 20;

/// A settings file's text, or `None` if there is no such file. A pipe is read too, for `<(…)`.
pub fn read(path: &Path) -> Result<Option<String>> {
    Ok(read_saved(path, MAX_FILE_BYTES)?.map(|saved| saved.text))
}

/// A file's text, with what it takes to write it back unharmed.
#[derive(Default)]
pub struct Saved {
    pub text: String,
    /// The file's bytes, if its encoding had to be guessed.
    guessed_from: Option<Vec<u8>>,
}

impl Saved {
    /// For a file that must be Unicode, a guess is good enough to read and not to change.
    pub fn require_certain(&self, path: &Path) -> Result<()> {
        let message = || format!("{} is not UTF-8 or UTF-16, so changing it could garble it", path.display());
        self.guessed_from.as_ref().map_or(Ok(()), |_| Err(Error::new(Code::BadFile, message(), "save it as UTF-8")))
    }

    /// `new` as UTF-8, but that each line whose encoding was guessed keeps its old bytes.
    pub fn encode(&self, new: &str) -> Vec<u8> {
        let old_lines = self.guessed_from.iter().flat_map(|bytes| bytes.split(|byte| b"\r\n".contains(byte)));
        let guessed = old_lines.filter(|line| str::from_utf8(line).is_err());
        let old_bytes: HashMap<String, &[u8]> = guessed.filter_map(|line| Some((windows_1252(line)?, line))).collect();
        let pieces = new.split_inclusive(['\r', '\n']).flat_map(|line| {
            let (content, ending) = line.split_at(line.trim_end_matches(['\r', '\n']).len());
            [old_bytes.get(content).copied().unwrap_or(content.as_bytes()), ending.as_bytes()]
        });
        pieces.collect::<Vec<_>>().concat()
    }
}

pub fn read_saved(path: &Path, limit: u64) -> Result<Option<Saved>> {
    let refuse = |why: &str, hint| Error::new(Code::BadFile, format!("{} {why}", path.display()), hint);
    match File::open(path).and_then(|file| read_bounded(file, limit)) {
        Ok(bytes) => match decode(&bytes) {
            Some(text) => Ok(Some(Saved { text: text.into_owned(), guessed_from: None })),
            None => {
                let text = windows_1252(&bytes).ok_or_else(|| refuse("is not text", "save it as UTF-8"))?;
                Ok(Some(Saved { text, guessed_from: Some(bytes) }))
            }
        },
        Err(cause) => match cause.kind() {
            io::ErrorKind::NotFound => Ok(None),
            io::ErrorKind::FileTooLarge => {
                Err(refuse(&format!("is larger than {} MiB", limit >> 20), "check that it is the right file"))
            }
            io::ErrorKind::IsADirectory => Err(refuse("is a folder", "a file is needed here")),
            _ => Err(Error::io("read", path, &cause)),
        },
    }
}

/// The same for bytes from a pipe.
pub fn from_bytes(bytes: &[u8]) -> Option<String> {
    decode(bytes).map(Cow::into_owned).or_else(|| windows_1252(bytes)).filter(|text| !text.contains('\0'))
}

/// A lone `\r` ends a line only in a text that has no `\n`.
pub fn with_unix_endings(text: String) -> String {
    match (text.contains('\r'), text.contains('\n')) {
        (false, _) => text,
        (true, true) => text.replace("\r\n", "\n"),
        (true, false) => text.replace('\r', "\n"),
    }
}

/// What older Windows editors save, perhaps after lines that were UTF-8. Text has no NUL.
fn windows_1252(bytes: &[u8]) -> Option<String> {
    let chunks = bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes).utf8_chunks();
    let pieces = chunks.flat_map(|chunk| {
        [chunk.valid().into(), encoding_rs::WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0]
    });
    (!bytes.contains(&0)).then(|| pieces.collect())
}

/// The bytes of a regular file in a project, where a name may also be a pipe or a device.
pub fn read_regular(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::CLOEXEC;
    let file = File::from(rustix::fs::open(path, flags, Mode::empty())?);
    if !file.metadata()?.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    read_bounded(file, limit)
}

fn read_bounded(file: File, limit: u64) -> io::Result<Vec<u8>> {
    let size = file.metadata()?.len();
    if size <= limit {
        let mut bytes = Vec::with_capacity(size as usize + 1);
        if file.take(limit + 1).read_to_end(&mut bytes)? as u64 <= limit {
            return Ok(bytes);
        }
    }
    Err(io::ErrorKind::FileTooLarge.into())
}

/// UTF-8 or UTF-16, with or without a byte order mark.
pub fn decode(bytes: &[u8]) -> Option<Cow<'_, str>> {
    match bytes {
        [0xEF, 0xBB, 0xBF, rest @ ..] => str::from_utf8(rest).ok().map(Cow::from),
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [1..=0x7F, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0, 1..=0x7F, ..] => utf16(bytes, u16::from_be_bytes),
        _ => str::from_utf8(bytes).ok().map(Cow::from),
    }
}

/// Like `decode`, for text that is only examined and never written back.
pub fn decode_lossy(bytes: &[u8]) -> Cow<'_, str> {
    decode(bytes).unwrap_or_else(|| String::from_utf8_lossy(bytes))
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Option<Cow<'static, str>> {
    let (pairs, []) = bytes.as_chunks() else { return None };
    let units: Vec<u16> = pairs.iter().copied().map(unit).collect();
    String::from_utf16(&units).ok().map(Cow::from)
}

/// Control characters, and those that reorder what a terminal shows.
pub fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// The text on one line, with each unprintable character spelled out.
pub fn printable(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|byte| (b' '..=b'~').contains(&byte)) || !text.contains(is_unprintable) {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if is_unprintable(c) {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown.into()
}

/// For text that a person is asked to judge: what takes no room on a screen, and a model still reads, is spelled out.
pub fn with_hidden_shown(text: &str) -> String {
    let is_hidden = |c| {
        matches!(c, '\u{AD}' | '\u{34F}' | '\u{61C}' | '\u{180E}' | '\u{200B}'..='\u{200F}' | '\u{2060}'..='\u{2064}')
            || matches!(c, '\u{3164}' | '\u{FE00}'..='\u{FE0F}' | '\u{FEFF}' | '\u{E0000}'..='\u{E0FFF}')
    };
    text.chars().map(|c| if is_hidden(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}

/// Drops the sequences that colour text and move the cursor.
pub fn without_styles(text: &str) -> String {
    let mut pieces = text.split("\u{1b}[");
    let first = pieces.next().unwrap_or_default();
    let plain = pieces.map(|piece| piece.split_once(|c| ('@'..='~').contains(&c)).map_or(piece, |(_, rest)| rest));
    std::iter::once(first).chain(plain).collect()
}
