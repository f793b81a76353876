//! A text file as lines that can be swapped while every other byte stays.

use std::{borrow::Cow, ops::Range};

use encoding_rs::WINDOWS_1252;

use super::anchor::{Anchor, Digest, Shown};

const MAX_LINES: usize = 2_000_000;
const UTF8_MARK: &[u8] = b"\xEF\xBB\xBF";

#[derive(Clone, Copy, PartialEq)]
enum Encoding {
    /// Any bytes that are not valid stay as they are.
    Utf8,
    /// Latin-1 as Windows extends it.
    Windows1252,
    Utf16 {
        is_little_endian: bool,
    },
}

/// Where text goes, by the index of lines.
#[derive(Clone)]
pub enum Place {
    Instead(Range<usize>),
    Before(usize),
    After(usize),
}

impl Place {
    /// The lines that go.
    pub fn range(&self) -> Range<usize> {
        match *self {
            Self::Instead(ref range) => range.clone(),
            Self::Before(line) => line..line,
            Self::After(line) => line + 1..line + 1,
        }
    }
}

pub struct Document {
    mark: &'static [u8],
    encoding: Encoding,
    /// UTF-16 is held as UTF-8, which loses nothing.
    body: Vec<u8>,
    /// Where each line starts, and then where the last ends.
    starts: Vec<usize>,
    /// `\r` in a file that has no `\n`.
    separator: u8,
}

impl Default for Document {
    fn default() -> Self {
        Self::new(b"", Encoding::Utf8, Vec::new())
    }
}

impl Document {
    /// The error says what it is instead.
    pub fn parse(bytes: &[u8]) -> Result<Self, &'static str> {
        let (mark, encoding, body): (&[u8], _, _) = match bytes {
            [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => return Err("is UTF-32, which chime does not edit"),
            [0xFF, 0xFE, rest @ ..] => {
                (b"\xFF\xFE", Encoding::Utf16 { is_little_endian: true }, from_utf16(rest, u16::from_le_bytes)?)
            }
            [0xFE, 0xFF, rest @ ..] => {
                (b"\xFE\xFF", Encoding::Utf16 { is_little_endian: false }, from_utf16(rest, u16::from_be_bytes)?)
            }
            [0xEF, 0xBB, 0xBF, rest @ ..] => (UTF8_MARK, Encoding::Utf8, rest.to_vec()),
            _ if str::from_utf8(bytes).is_err() && bytes.utf8_chunks().all(|chunk| chunk.valid().is_ascii()) => {
                (b"", Encoding::Windows1252, bytes.to_vec())
            }
            _ => (b"", Encoding::Utf8, bytes.to_vec()),
        };
        match memchr::memchr(0, &body) {
            Some(_) => Err("is binary, or UTF-16 without a byte order mark"),
            None if memchr::memchr2_iter(b'\n', b'\r', &body).count() > 2 * MAX_LINES
                || memchr::memchr_iter(b'\n', &body).count() > MAX_LINES =>
            {
                Err("has over 2,000,000 lines")
            }
            None => Ok(Self::new(mark, encoding, body)),
        }
    }

    fn new(mark: &'static [u8], encoding: Encoding, body: Vec<u8>) -> Self {
        let separator = if !body.contains(&b'\n') && body.contains(&b'\r') { b'\r' } else { b'\n' };
        let mut starts: Vec<usize> =
            [0].into_iter().chain(memchr::memchr_iter(separator, &body).map(|at| at + 1)).collect();
        if starts.last() != Some(&body.len()) {
            starts.push(body.len());
        }
        Self { mark, encoding, body, starts, separator }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let Encoding::Utf16 { is_little_endian } = self.encoding else { return [self.mark, &self.body].concat() };
        let unit = if is_little_endian { u16::to_le_bytes } else { u16::to_be_bytes };
        self.mark.iter().copied().chain(String::from_utf8_lossy(&self.body).encode_utf16().flat_map(unit)).collect()
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// Its content and its ending.
    fn parts(&self, line: usize) -> (&[u8], &[u8]) {
        let whole = &self.body[self.starts[line]..self.starts[line + 1]];
        let ending = if whole.ends_with(b"\r\n") { 2 } else { usize::from(whole.ends_with(&[self.separator])) };
        whole.split_at(whole.len() - ending)
    }

    pub fn text(&self, line: usize) -> Cow<'_, str> {
        let (content, _) = self.parts(line);
        let piece = |chunk: std::str::Utf8Chunk| {
            chunk.valid().to_owned() + &WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0
        };
        str::from_utf8(content).map_or_else(|_| content.utf8_chunks().map(piece).collect::<String>().into(), Cow::from)
    }

    pub(super) fn digest(&self, line: usize) -> Digest {
        Digest::of(&self.text(line))
    }

    pub fn shown(&self, line: usize) -> Shown {
        let anchor = Anchor { number: line + 1, hash: self.digest(line).short() };
        Shown { anchor, text: self.text(line).into_owned(), cut: false }
    }

    /// As UTF-8, with `\n` after each line.
    pub fn plain(&self) -> String {
        (0..self.len()).flat_map(|line| [self.text(line), "\n".into()]).collect()
    }

    /// The ending of this line, or of the one before it if it has none.
    fn ending_near(&self, line: usize) -> &[u8] {
        let mut endings = (0..self.len().min(line + 1)).rev().map(|line| self.parts(line).1);
        endings.find(|ending| !ending.is_empty()).unwrap_or(b"\n")
    }

    fn encode<'a>(&self, text: &'a str) -> Result<Cow<'a, [u8]>, String> {
        if text.contains('\0') {
            return Err("the text has a NUL, which would make the file binary".to_owned());
        }
        if self.encoding != Encoding::Windows1252 {
            return Ok(text.as_bytes().into());
        }
        match text.chars().find(|c| !c.is_ascii() && WINDOWS_1252.encode(c.encode_utf8(&mut [0; 4])).2) {
            Some(c) => Err(format!("the file is Latin-1, which has no `{c}`")),
            None => Ok(WINDOWS_1252.encode(text).0),
        }
    }

    /// With the lines of `text` at `place`. They take their neighbours' ending, and a last line that had none has none.
    pub fn spliced(&self, place: &Place, text: &str) -> Result<Self, String> {
        let Range { start, end } = place.range();
        let ending = self.ending_near(if let Place::After(line) = place { *line } else { start });
        let lines: Vec<&str> = if text.is_empty() && start == end { vec![""] } else { text.lines().collect() };
        let lacks_final_ending = end == self.len() && end > 0 && self.parts(end - 1).1.is_empty();
        let mut body = self.body[..self.starts[start]].to_vec();
        if lacks_final_ending && start == end {
            body.extend(ending);
        }
        for (at, line) in lines.iter().enumerate() {
            body.extend(&*self.encode(line)?);
            body.extend(match at + 1 == lines.len() {
                // Without an ending, an empty line would be no line.
                true if lacks_final_ending && !line.is_empty() => b"",
                true if start < end => self.ending_near(end - 1),
                _ => ending,
            });
        }
        body.extend(&self.body[self.starts[end]..]);
        Ok(Self::new(self.mark, self.encoding, body))
    }

    /// Other text in this file's encoding. If all its lines end alike, lines that end in `\n` take that ending.
    pub fn rewritten(&self, text: &str) -> Result<Self, String> {
        let ending = self.ending_near(0);
        let is_uniform = (0..self.len()).all(|line| self.ending_near(line) == ending);
        let text = if self.mark.is_empty() { text } else { text.trim_start_matches('\u{feff}') };
        let text = if is_uniform && !text.contains('\r') {
            &text.replace('\n', &String::from_utf8_lossy(ending))
        } else {
            text
        };
        Ok(Self::new(self.mark, self.encoding, self.encode(text)?.into_owned()))
    }
}

fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<Vec<u8>, &'static str> {
    let (pairs, rest) = bytes.as_chunks();
    let text = String::from_utf16(&Vec::from_iter(pairs.iter().copied().map(unit))).ok().filter(|_| rest.is_empty());
    text.map(String::into_bytes).ok_or("is damaged UTF-16")
}
