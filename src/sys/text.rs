//! Decodes bytes as text, reads the user's text files, and makes text safe to show on a terminal.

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

/// The usual size limit for a text file that is read whole.
pub const MAX_FILE_BYTES: u64 = 16 << 20;

/// Text, with the encoding that its bytes were in.
pub struct Decoded<'a> {
    /// The text, without a byte order mark.
    pub text: Cow<'a, str>,
    pub encoding: &'static Encoding,
    /// Whether any bytes were invalid in the encoding. U+FFFD replaces them.
    pub has_errors: bool,
}

/// Decodes bytes whose encoding is unknown. A byte order mark overrides the detected encoding.
pub fn decode(bytes: &[u8]) -> Decoded<'_> {
    let (text, encoding, has_errors) = detect_encoding(bytes, None).decode(bytes);
    Decoded { text, encoding, has_errors }
}

/// Detects the encoding with chardetng, preferring encodings that are usual under the top-level domain `tld`.
pub fn detect_encoding(bytes: &[u8], tld: Option<&[u8]>) -> &'static Encoding {
    // chardetng gives the same answer for valid UTF-8, but takes a hundred times as long.
    if str::from_utf8(bytes).is_ok() {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(tld, Utf8Detection::Allow)
}

impl<'a> Decoded<'a> {
    /// Returns whether the encoding is UTF-8 or UTF-16. Only those are known for certain, from a byte order mark or
    /// because the bytes are valid UTF-8.
    pub fn is_unicode(&self) -> bool {
        [UTF_8, UTF_16LE, UTF_16BE].contains(&self.encoding)
    }

    /// Returns why the bytes are not text, if they are not. The reason is worded to follow the name of their source.
    pub fn binary_reason(&self) -> Option<String> {
        if self.text.contains('\0') {
            Some(HAS_NUL_REASON.to_owned())
        } else if self.has_errors {
            Some(format!("has bytes that are not valid {}", self.encoding.name()))
        } else {
            None
        }
    }

    /// Returns the text, or the reason why the bytes are not text.
    pub fn into_text(self) -> Result<Cow<'a, str>, String> {
        match self.binary_reason() {
            Some(reason) => Err(reason),
            None => Ok(self.text),
        }
    }

    /// Returns the text if it is valid UTF-8 or UTF-16, or else the reason. Use this for formats that require Unicode.
    pub fn into_unicode_text(self) -> Result<Cow<'a, str>, String> {
        if self.is_unicode() { self.into_text() } else { Err("is not UTF-8 or UTF-16".to_owned()) }
    }
}

/// The reason for refusing a file with NUL bytes, worded to follow the file's name.
pub const HAS_NUL_REASON: &str = "has NUL bytes, so it is binary, UTF-32, or UTF-16 without a byte order mark";

/// Encodes text in an encoding that `decode` detected. The error is the first character that the encoding lacks.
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
        Some((unmappable, _)) => Err(unmappable),
        None => Ok(bytes.into_owned()),
    }
}

/// Decodes bytes that a protocol defines as UTF-8. Drops a byte order mark, and replaces invalid bytes with U+FFFD.
pub fn decode_utf8(bytes: &[u8]) -> Cow<'_, str> {
    UTF_8.decode_with_bom_removal(bytes).0
}

/// Reads a text file, such as a settings file, or returns `None` if it is missing. Accepts a pipe too, for `<(…)`.
pub fn read(path: &Path) -> Result<Option<String>> {
    Ok(read_with_limit(path, MAX_FILE_BYTES)?.map(|file| file.text))
}

/// A file's text, and whether its encoding had to be guessed.
#[derive(Default)]
pub struct FileText {
    pub text: String,
    is_guessed: bool,
}

impl FileText {
    /// Fails if the encoding was guessed. A guess is good enough to read a file that must be Unicode, but not to
    /// rewrite it.
    pub fn require_known_encoding(&self, path: &Path) -> Result<()> {
        if self.is_guessed {
            return Err(not_text_error(path, "is not UTF-8 or UTF-16, so changing it could garble it"));
        }
        Ok(())
    }
}

/// Reads and decodes a text file of at most `limit` bytes, or returns `None` if it is missing.
pub fn read_with_limit(path: &Path, limit: u64) -> Result<Option<FileText>> {
    let Some(bytes) = read_bytes(path, limit)? else { return Ok(None) };
    let decoded = decode(&bytes);
    let is_guessed = !decoded.is_unicode();
    let text = decoded.into_text().map_err(|reason| not_text_error(path, &reason))?;
    Ok(Some(FileText { text: text.into_owned(), is_guessed }))
}

/// Builds the error for a file that cannot be used as text.
pub fn not_text_error(path: &Path, reason: &str) -> Error {
    Error::new(Code::BadFile, format!("{} {reason}", path.display()), "save it as UTF-8")
}

/// Reads a file of at most `limit` bytes, or returns `None` if it is missing.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Option<Vec<u8>>> {
    let bad_file = |reason: &str, hint| Error::new(Code::BadFile, format!("{} {reason}", path.display()), hint);
    match File::open(path).and_then(|file| read_bounded(file, limit)) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(cause) => match cause.kind() {
            io::ErrorKind::NotFound => {
                paths::refuse_broken_link(path)?;
                Ok(None)
            }
            io::ErrorKind::FileTooLarge => {
                Err(bad_file(&format!("is larger than {} MiB", limit >> 20), "check that it is the right file"))
            }
            io::ErrorKind::IsADirectory => Err(bad_file("is a folder", "a file is needed here")),
            _ => Err(Error::io("read", path, &cause)),
        },
    }
}

/// Converts line endings to `\n`. A lone `\r` ends a line only in a text that has no `\n`.
pub fn with_unix_endings(text: String) -> String {
    if !text.contains('\r') {
        return text;
    }
    if text.contains('\n') { text.replace("\r\n", "\n") } else { text.replace('\r', "\n") }
}

/// Reads a regular file. A path in a project may also be a pipe or a device, which this refuses without blocking.
pub fn read_regular_file(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::CLOEXEC;
    let file = File::from(rustix::fs::open(path, flags, Mode::empty())?);
    if !file.metadata()?.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    read_bounded(file, limit)
}

fn read_bounded(file: File, limit: u64) -> io::Result<Vec<u8>> {
    let size = file.metadata()?.len();
    if size > limit {
        return Err(io::ErrorKind::FileTooLarge.into());
    }
    // The limit is checked again, because a pipe has no size and a file may grow.
    let mut bytes = Vec::with_capacity(size as usize + 1);
    let length = file.take(limit + 1).read_to_end(&mut bytes)?;
    if length as u64 > limit {
        return Err(io::ErrorKind::FileTooLarge.into());
    }
    Ok(bytes)
}

/// Returns whether a character is a control character, a line separator, or one that reorders text on a terminal.
pub fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// Escapes each unprintable character, which also puts the text on one line.
pub fn escape_unprintable(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|byte| (b' '..=b'~').contains(&byte)) || !text.contains(is_unprintable) {
        return text.into();
    }
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if is_unprintable(c) {
            escaped.extend(c.escape_default());
        } else {
            escaped.push(c);
        }
    }
    escaped.into()
}

/// Escapes invisible characters, which a model reads but the user cannot see. Use this on text for the user to judge.
pub fn escape_invisible(text: &str) -> String {
    let is_invisible = |c| {
        matches!(c, '\u{AD}' | '\u{34F}' | '\u{61C}' | '\u{180E}' | '\u{200B}'..='\u{200F}' | '\u{2060}'..='\u{2064}')
            || matches!(c, '\u{3164}' | '\u{FE00}'..='\u{FE0F}' | '\u{FEFF}' | '\u{E0000}'..='\u{E0FFF}')
    };
    text.chars().map(|c| if is_invisible(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}

/// Removes terminal escape sequences, such as colours, cursor movements and links, and ASCII control characters other
/// than NUL, tab, newline, form feed and carriage return. NUL stays because it separates the output of `find -print0`.
pub fn strip_escapes(text: &str) -> String {
    // `strip_str` drops everything after an unterminated sequence such as `ESC ]`, and truncated output may well have
    // one. So each piece between these separators is stripped alone.
    const SEPARATORS: [char; 4] = ['\0', '\t', '\n', '\r'];
    let mut plain = String::with_capacity(text.len());
    for piece in text.split_inclusive(SEPARATORS) {
        let content = piece.trim_end_matches(SEPARATORS);
        plain.extend(anstream::adapter::strip_str(content));
        plain.push_str(&piece[content.len()..]);
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stripping_keeps_white_space_and_unicode() {
        let text = "a\tb\r\n50%\r100%\n\n\x0cnaïve 日本語 🦀\t";
        assert_eq!(strip_escapes(text), text);
    }

    #[test]
    fn stripping_removes_colours_and_cursor_movements() {
        assert_eq!(strip_escapes("\x1b[1;31merror\x1b[0m:\t\x1b[2K\x1b[?25lé\x1b(B\x1b[m\n"), "error:\té\n");
    }

    #[test]
    fn stripping_keeps_only_the_label_of_a_link() {
        assert_eq!(strip_escapes("see \x1b]8;;file:///é.rs\x1b\\here\x1b]8;;\x1b\\."), "see here.");
        assert_eq!(strip_escapes("see \x1b]8;;file:///é.rs\x07here\x1b]8;;\x07."), "see here.");
    }

    #[test]
    fn stripping_removes_other_control_characters() {
        assert_eq!(strip_escapes("a\0b\x07c\x08d\x0be\x7ff"), "a\0bcdef");
    }

    #[test]
    fn an_unterminated_sequence_hides_no_tab_or_line() {
        for start in ["\x1b", "\x1b[3", "\x1b]8;;file", "\x1bPdata", "\x1b_data"] {
            assert_eq!(strip_escapes(&format!("a{start}\tb{start}\r\nc{start}\nd")), "a\tb\r\nc\nd", "{start:?}");
        }
    }
}
