//! Reads and rewrites the Markdown that both people and chime edit: notebooks, wiki pages and the task list.

use std::path::Path;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

use super::text::{self, Decoded};
use crate::error::Result;

/// With fewer bytes than this outside ASCII, a guess takes `naïve` for Latvian and `£4` for Polish.
const ENOUGH_TO_GUESS: usize = 8;

#[derive(Default)]
pub struct NotesFile {
    pub text: String,
    /// The encoding of a file that is wholly in one from before Unicode.
    legacy_encoding: Option<&'static Encoding>,
}

impl NotesFile {
    /// `None` if there is no such file.
    pub fn read(path: &Path) -> Result<Option<Self>> {
        let Some(bytes) = text::read_bytes(path, text::MAX_FILE_BYTES)? else { return Ok(None) };
        let (text, encoding, has_errors) = encoding_of(&bytes).decode(&bytes);
        let decoded = Decoded { text, encoding, has_errors };
        // A note may quote a NUL, so only one in the first line marks the file as binary.
        if decoded.text.lines().next().is_some_and(|line| line.contains('\0')) {
            return Err(text::not_text(path, text::HAS_NUL));
        }
        let is_legacy = !decoded.is_unicode();
        let may_be_mixed = is_legacy || (decoded.encoding == UTF_8 && decoded.has_errors);
        if may_be_mixed && let Some(text) = in_two_encodings(&bytes) {
            return Ok(Some(Self { text, legacy_encoding: None }));
        }
        if let Some(why) = decoded.problem().filter(|_| decoded.has_errors) {
            return Err(text::not_text(path, &why));
        }
        Ok(Some(Self { legacy_encoding: is_legacy.then_some(decoded.encoding), text: decoded.text.into_owned() }))
    }

    /// The bytes of the file's next version. A legacy encoding stays for as long as it can hold the text.
    pub fn encode(&self, new: &str) -> Vec<u8> {
        let in_legacy = self.legacy_encoding.and_then(|encoding| text::encode(new, encoding).ok());
        in_legacy.unwrap_or_else(|| new.as_bytes().to_vec())
    }
}

/// chime 0.1 read these files as Windows-1252, so a close call must still go that way.
fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    let is_close_call = bytes.iter().filter(|byte| !byte.is_ascii()).count() < ENOUGH_TO_GUESS;
    text::encoding_of(bytes, is_close_call.then_some(b"uk"))
}

/// Reads a file to which chime 0.1 added UTF-8 lines, while it kept the bytes of the lines in another encoding.
fn in_two_encodings(bytes: &[u8]) -> Option<String> {
    let lines = || bytes.split_inclusive(|byte| b"\r\n".contains(byte));
    let is_utf8 = |line: &[u8]| str::from_utf8(line).is_ok();
    let (added, kept): (Vec<&[u8]>, Vec<&[u8]>) = lines().filter(|line| !line.is_ascii()).partition(|it| is_utf8(it));
    if added.is_empty() {
        return None;
    }
    let is_stray = |line: &&[u8]| line.utf8_chunks().map(|chunk| chunk.invalid().len()).sum::<usize>() == 1;
    let other = if kept.iter().all(is_stray) { WINDOWS_1252 } else { encoding_of(&kept.concat()) };
    // A short line of Chinese or Japanese can be valid UTF-8 by chance, and then the whole file is in one encoding.
    let is_by_chance =
        |line: &&[u8]| !other.is_single_byte() && line.iter().filter(|it| !it.is_ascii()).all(|it| *it < 0xE0);
    if added.iter().all(is_by_chance) && encoding_of(bytes) == other {
        return None;
    }
    let mut text = String::new();
    for line in lines() {
        if is_utf8(line) || other == WINDOWS_1252 {
            // A line of UTF-8 may itself have a stray byte, which chime 0.1 read in this way.
            for chunk in line.utf8_chunks() {
                text += chunk.valid();
                text += &WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0;
            }
        } else {
            text += &other.decode_without_bom_handling_and_without_replacement(line)?;
        }
    }
    Some(text)
}
