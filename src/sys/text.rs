//! Turns bytes into text, reads the files that people save, and filters text that is bound for a terminal.

use std::{
    borrow::Cow,
    fs::File,
    io::{self, Read},
    path::Path,
};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use rustix::fs::{Mode, OFlags};

use super::paths;
use crate::error::{Code, Error, Result};

pub const MAX_FILE_BYTES: u64 = 16 << 20;

/// Text, with the encoding that its bytes were in.
pub struct Decoded<'a> {
    /// The text has no byte order mark.
    pub text: Cow<'a, str>,
    pub encoding: &'static Encoding,
    /// Some bytes are not valid in the encoding, and U+FFFD stands for them.
    pub has_errors: bool,
}

/// Decodes a file or a pipe. A byte order mark overrules the encoding that `encoding_of` names.
pub fn decode(bytes: &[u8]) -> Decoded<'_> {
    let (text, encoding, has_errors) = encoding_of(bytes, None).decode(bytes);
    Decoded { text, encoding, has_errors }
}

/// The encoding that chardetng names for these bytes. It prefers those that are usual under the domain `country`.
pub fn encoding_of(bytes: &[u8], country: Option<&[u8]>) -> &'static Encoding {
    // chardetng says the same of valid UTF-8, but takes a hundred times as long.
    if str::from_utf8(bytes).is_ok() {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(country, Utf8Detection::Allow)
}

impl<'a> Decoded<'a> {
    /// The encoding is known for certain, from a byte order mark or because the bytes are valid UTF-8.
    pub fn is_unicode(&self) -> bool {
        [UTF_8, UTF_16LE, UTF_16BE].contains(&self.encoding)
    }

    /// Why the bytes are not text, as the rest of a sentence that starts with their name.
    pub fn problem(&self) -> Option<String> {
        if self.text.contains('\0') {
            Some(HAS_NUL.to_owned())
        } else if self.has_errors {
            Some(format!("has bytes that are not valid {}", self.encoding.name()))
        } else {
            None
        }
    }

    /// The text, or the `problem`.
    pub fn checked(self) -> Result<Cow<'a, str>, String> {
        self.problem().map_or(Ok(self.text), Err)
    }

    /// Like `checked`, for a format that allows only Unicode.
    pub fn checked_unicode(self) -> Result<Cow<'a, str>, String> {
        if self.is_unicode() { self.checked() } else { Err("is not UTF-8 or UTF-16".to_owned()) }
    }
}

pub const HAS_NUL: &str = "has NUL bytes, so it is binary, UTF-32, or UTF-16 without a byte order mark";

/// Encodes text in an encoding that `decode` named, or gives the first character that the encoding lacks.
pub fn encode(text: &str, encoding: &'static Encoding) -> Result<Vec<u8>, char> {
    // encoding_rs has no encoder for UTF-16.
    if encoding == UTF_16LE {
        return Ok(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
    }
    if encoding == UTF_16BE {
        return Ok(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
    }
    // An encoder may write another character in place of one that it lacks, so the bytes are read back.
    let bytes = encoding.encode(text).0;
    let read_back = encoding.decode_without_bom_handling(&bytes).0;
    match text.chars().zip(read_back.chars()).find(|(wanted, written)| wanted != written) {
        Some((lacking, _)) => Err(lacking),
        None => Ok(bytes.into_owned()),
    }
}

/// Decodes what a protocol defines as UTF-8.
pub fn utf8(bytes: &[u8]) -> Cow<'_, str> {
    UTF_8.decode_with_bom_removal(bytes).0
}

/// A settings file's text, or `None` if there is no such file. A pipe is read too, for `<(…)`.
pub fn read(path: &Path) -> Result<Option<String>> {
    Ok(read_saved(path, MAX_FILE_BYTES)?.map(|saved| saved.text))
}

/// A file's text, and whether its encoding had to be guessed.
#[derive(Default)]
pub struct FileText {
    pub text: String,
    is_guessed: bool,
}

impl FileText {
    /// For a file that must be Unicode, a guess is good enough to read and not to change.
    pub fn require_certain(&self, path: &Path) -> Result<()> {
        if self.is_guessed {
            return Err(not_text(path, "is not UTF-8 or UTF-16, so changing it could garble it"));
        }
        Ok(())
    }
}

pub fn read_saved(path: &Path, limit: u64) -> Result<Option<FileText>> {
    let Some(bytes) = read_bytes(path, limit)? else { return Ok(None) };
    let decoded = decode(&bytes);
    let is_guessed = !decoded.is_unicode();
    let text = decoded.checked().map_err(|why| not_text(path, &why))?;
    Ok(Some(FileText { text: text.into_owned(), is_guessed }))
}

pub fn not_text(path: &Path, why: &str) -> Error {
    Error::new(Code::BadFile, format!("{} {why}", path.display()), "save it as UTF-8")
}

/// The bytes of a file that people save, or `None` if there is no such file.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Option<Vec<u8>>> {
    let refuse = |why: &str, hint| Error::new(Code::BadFile, format!("{} {why}", path.display()), hint);
    match File::open(path).and_then(|file| read_bounded(file, limit)) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(cause) => match cause.kind() {
            io::ErrorKind::NotFound => paths::refuse_broken_link(path).map(|()| None),
            io::ErrorKind::FileTooLarge => {
                Err(refuse(&format!("is larger than {} MiB", limit >> 20), "check that it is the right file"))
            }
            io::ErrorKind::IsADirectory => Err(refuse("is a folder", "a file is needed here")),
            _ => Err(Error::io("read", path, &cause)),
        },
    }
}

/// A lone `\r` ends a line only in a text that has no `\n`.
pub fn with_unix_endings(text: String) -> String {
    match (text.contains('\r'), text.contains('\n')) {
        (false, _) => text,
        (true, true) => text.replace("\r\n", "\n"),
        (true, false) => text.replace('\r', "\n"),
    }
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
