//! Reads and rewrites the Markdown that both the user and chime edit: notebooks, wiki pages and the task list.

use std::path::Path;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

use super::text::{self, Decoded};
use crate::error::Result;

/// The number of non-ASCII bytes that detection needs. With fewer, it takes `naïve` for Latvian and `£4` for Polish.
const MIN_BYTES_FOR_DETECTION: usize = 8;

/// The text of a Markdown file, with the encoding in which to write it back.
#[derive(Default)]
pub struct NotesFile {
    pub text: String,
    /// The file's encoding, if the whole file is in one encoding that is not Unicode.
    legacy_encoding: Option<&'static Encoding>,
}

impl NotesFile {
    /// Reads and decodes the file, or returns `None` if it is missing.
    pub fn read(path: &Path) -> Result<Option<Self>> {
        let Some(bytes) = text::read_bytes(path, text::MAX_FILE_BYTES)? else { return Ok(None) };
        let (text, encoding, has_errors) = detect_encoding(&bytes).decode(&bytes);
        let decoded = Decoded { text, encoding, has_errors };
        // A note may quote a NUL, so only one in the first line marks the file as binary.
        if decoded.text.lines().next().is_some_and(|line| line.contains('\0')) {
            return Err(text::not_text_error(path, text::HAS_NUL_REASON));
        }

        let is_legacy = !decoded.is_unicode();
        let may_be_mixed = is_legacy || (decoded.encoding == UTF_8 && decoded.has_errors);
        if may_be_mixed && let Some(text) = decode_mixed_encodings(&bytes) {
            return Ok(Some(Self { text, legacy_encoding: None }));
        }

        if decoded.has_errors
            && let Some(reason) = decoded.binary_reason()
        {
            return Err(text::not_text_error(path, &reason));
        }
        Ok(Some(Self { legacy_encoding: is_legacy.then_some(decoded.encoding), text: decoded.text.into_owned() }))
    }

    /// Encodes the file's new text. Keeps a legacy encoding if that can represent the text, and otherwise uses UTF-8.
    pub fn encode(&self, new_text: &str) -> Vec<u8> {
        let legacy_bytes = self.legacy_encoding.and_then(|encoding| text::encode(new_text, encoding).ok());
        legacy_bytes.unwrap_or_else(|| new_text.as_bytes().to_vec())
    }
}

/// Detects the encoding. A close call goes to Windows-1252, because chime 0.1 read these files that way.
fn detect_encoding(bytes: &[u8]) -> &'static Encoding {
    let is_close_call = bytes.iter().filter(|byte| !byte.is_ascii()).count() < MIN_BYTES_FOR_DETECTION;
    text::detect_encoding(bytes, is_close_call.then_some(b"uk"))
}

/// Decodes a file in which chime 0.1 added UTF-8 lines among lines in a legacy encoding. Returns `None` if the file is
/// not such a mixture.
fn decode_mixed_encodings(bytes: &[u8]) -> Option<String> {
    let lines = || bytes.split_inclusive(|byte| b"\r\n".contains(byte));
    let is_utf8 = |line: &[u8]| str::from_utf8(line).is_ok();
    let (utf8_lines, legacy_lines): (Vec<&[u8]>, Vec<&[u8]>) =
        lines().filter(|line| !line.is_ascii()).partition(|line| is_utf8(line));
    if utf8_lines.is_empty() {
        return None;
    }

    let has_one_invalid_byte = |line: &&[u8]| line.utf8_chunks().map(|chunk| chunk.invalid().len()).sum::<usize>() == 1;
    let legacy_encoding = if legacy_lines.iter().all(has_one_invalid_byte) {
        WINDOWS_1252
    } else {
        detect_encoding(&legacy_lines.concat())
    };

    // A short line of Chinese or Japanese can be valid UTF-8 by chance, and then the whole file is in one encoding.
    let may_be_utf8_by_chance =
        |line: &&[u8]| !legacy_encoding.is_single_byte() && line.iter().all(|byte| *byte < 0xE0);
    if utf8_lines.iter().all(may_be_utf8_by_chance) && detect_encoding(bytes) == legacy_encoding {
        return None;
    }

    let mut text = String::new();
    for line in lines() {
        if is_utf8(line) || legacy_encoding == WINDOWS_1252 {
            // A line of UTF-8 may itself have a stray byte, which chime 0.1 read as Windows-1252.
            for chunk in line.utf8_chunks() {
                text += chunk.valid();
                text += &WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0;
            }
        } else {
            text += &legacy_encoding.decode_without_bom_handling_and_without_replacement(line)?;
        }
    }
    Some(text)
}
