//! A text file as lines that can be swapped while every other byte stays.

use std::{borrow::Cow, ops::Range};

use encoding_rs::{Encoding, UTF_8};

use super::anchor::{Anchor, Digest, Shown};
use crate::sys::text;

const MAX_LINES: usize = 2_000_000;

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
    form: Form,
    /// The file's own bytes after the byte order mark. UTF-16 is held as UTF-8, in which a line ends at one byte.
    body: Vec<u8>,
    /// Where each line starts, and then where the last ends.
    starts: Vec<usize>,
    /// `\r` in a file that has no `\n`.
    separator: u8,
}

/// How a file was saved.
#[derive(Clone, Copy)]
struct Form {
    encoding: &'static Encoding,
    has_byte_order_mark: bool,
    /// Some of its bytes are not valid in the encoding, so it can be shown and not edited.
    has_errors: bool,
}

impl Default for Document {
    fn default() -> Self {
        Self::new(Form { encoding: UTF_8, has_byte_order_mark: false, has_errors: false }, Vec::new())
    }
}

impl Document {
    /// The error says what it is instead.
    pub fn parse(bytes: &[u8]) -> Result<Self, &'static str> {
        let has_byte_order_mark = Encoding::for_bom(bytes).is_some();
        // Searches meet many binary files, and naming their encoding would be slow and of no use.
        if !has_byte_order_mark && memchr::memchr(0, bytes).is_some() {
            return Err(text::HAS_NUL);
        }
        let decoded = text::decode(bytes);
        let body = if decoded.is_unicode() { decoded.text.as_bytes() } else { bytes };
        if memchr::memchr(0, body).is_some() {
            return Err(text::HAS_NUL);
        }
        if memchr::memchr2_iter(b'\n', b'\r', body).count() > 2 * MAX_LINES
            || memchr::memchr_iter(b'\n', body).count() > MAX_LINES
        {
            return Err("has over 2,000,000 lines");
        }
        let form = Form { encoding: decoded.encoding, has_byte_order_mark, has_errors: decoded.has_errors };
        Ok(Self::new(form, body.to_vec()))
    }

    fn new(form: Form, body: Vec<u8>) -> Self {
        let separator = if !body.contains(&b'\n') && body.contains(&b'\r') { b'\r' } else { b'\n' };
        let mut starts: Vec<usize> =
            [0].into_iter().chain(memchr::memchr_iter(separator, &body).map(|at| at + 1)).collect();
        if starts.last() != Some(&body.len()) {
            starts.push(body.len());
        }
        Self { form, body, starts, separator }
    }

    /// The name of the file's encoding, unless that is UTF-8.
    pub fn other_encoding(&self) -> Option<&'static str> {
        (self.form.encoding != UTF_8).then(|| self.form.encoding.name())
    }

    /// Why the file can be shown and not edited, as the rest of a sentence that starts with its name.
    pub fn damage(&self) -> Option<String> {
        self.form.has_errors.then(|| format!("has bytes that are not valid {}", self.form.encoding.name()))
    }

    fn body_encoding(&self) -> &'static Encoding {
        self.form.encoding.output_encoding()
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        if !self.form.has_byte_order_mark {
            return self.body.clone();
        }
        let marked = format!("\u{feff}{}", String::from_utf8_lossy(&self.body));
        text::encode(&marked, self.form.encoding).expect("an encoding with a byte order mark has every character")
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
        self.body_encoding().decode_without_bom_handling(self.parts(line).0).0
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

    /// Whether the file has a UTF-8 line, though its encoding is another that gives each byte a character.
    pub fn mixes_encodings(&self) -> bool {
        let is_utf8 = |content: &[u8]| !content.is_ascii() && str::from_utf8(content).is_ok();
        self.form.encoding.is_single_byte() && (0..self.len()).any(|line| is_utf8(self.parts(line).0))
    }

    /// Fails unless the file would still be valid in its own encoding with this text in it.
    fn require_writable(&self, text: &str) -> Result<(), String> {
        if let Some(damage) = self.damage() {
            return Err(format!("it {damage}"));
        }
        if text.contains('\0') {
            return Err("the text has a NUL, which would make the file binary".to_owned());
        }
        if !text.is_ascii() && self.mixes_encodings() {
            return Err(format!("it mixes UTF-8 with {}, so only ASCII is safe in it", self.form.encoding.name()));
        }
        Ok(())
    }

    fn encode(&self, text: &str) -> Result<Vec<u8>, String> {
        text::encode(text, self.body_encoding())
            .map_err(|lacking| format!("it is in {}, which has no `{lacking}`", self.form.encoding.name()))
    }

    /// With the lines of `text` at `place`. They take their neighbours' ending, and a last line that had none has none.
    pub fn spliced(&self, place: &Place, text: &str) -> Result<Self, String> {
        self.require_writable(text)?;
        let Range { start, end } = place.range();
        let ending = self.ending_near(if let Place::After(line) = place { *line } else { start });
        let lines: Vec<&str> = if text.is_empty() && start == end { vec![""] } else { text.lines().collect() };
        let lacks_final_ending = end == self.len() && end > 0 && self.parts(end - 1).1.is_empty();
        let mut body = self.body[..self.starts[start]].to_vec();
        if lacks_final_ending && start == end {
            body.extend(ending);
        }
        for (at, line) in lines.iter().enumerate() {
            body.extend(self.encode(line)?);
            body.extend(match at + 1 == lines.len() {
                // Without an ending, an empty line would be no line.
                true if lacks_final_ending && !line.is_empty() => b"",
                true if start < end => self.ending_near(end - 1),
                _ => ending,
            });
        }
        body.extend(&self.body[self.starts[end]..]);
        Ok(Self::new(self.form, body))
    }

    /// Other text in this file's encoding. If all its lines end alike, lines that end in `\n` take that ending.
    pub fn rewritten(&self, text: &str) -> Result<Self, String> {
        self.require_writable(text)?;
        let ending = self.ending_near(0);
        let is_uniform = (0..self.len()).all(|line| self.ending_near(line) == ending);
        let text = if self.form.has_byte_order_mark { text.trim_start_matches('\u{feff}') } else { text };
        let text = if is_uniform && !text.contains('\r') {
            &text.replace('\n', &String::from_utf8_lossy(ending))
        } else {
            text
        };
        Ok(Self::new(self.form, self.encode(text)?))
    }
}
