//! Holds a text file as lines, so that an edit can replace some lines and keep every other byte.

use std::{borrow::Cow, ops::Range};

use encoding_rs::{Encoding, UTF_8};

use super::anchor::{Anchor, AnchoredLine, LineDigest};
use crate::sys::text;

const MAX_LINES: usize = 2_000_000;

/// The place where an edit puts its text. Lines are indexed from 0.
#[derive(Clone)]
pub enum EditLocation {
    Replace(Range<usize>),
    Before(usize),
    After(usize),
}

impl EditLocation {
    /// Returns the lines that the edit removes. For an insertion, this is an empty range at the insertion point.
    pub fn replaced_lines(&self) -> Range<usize> {
        match *self {
            Self::Replace(ref range) => range.clone(),
            Self::Before(index) => index..index,
            Self::After(index) => index + 1..index + 1,
        }
    }
}

/// A text file that is split into lines and remembers its encoding and line endings.
pub struct Document {
    format: FileFormat,
    /// The file's bytes after the byte order mark. UTF-16 is converted to UTF-8, so that a separator is one byte.
    body: Vec<u8>,
    /// The offset in `body` of each line, followed by the offset at which the last line ends.
    line_starts: Vec<usize>,
    /// The byte that ends a line: `\n`, or `\r` in a file that has `\r` and no `\n`.
    separator: u8,
}

/// The way in which a file is encoded on disk.
#[derive(Clone, Copy)]
struct FileFormat {
    encoding: &'static Encoding,
    has_byte_order_mark: bool,
    /// Whether some bytes are invalid in the encoding. Such a file can be shown but not edited.
    has_errors: bool,
}

impl Default for Document {
    fn default() -> Self {
        Self::new(FileFormat { encoding: UTF_8, has_byte_order_mark: false, has_errors: false }, Vec::new())
    }
}

impl Document {
    /// Parses a file's bytes. Fails for a binary file or one with too many lines. The error is the rest of a sentence
    /// that starts with the file's name.
    pub fn parse(bytes: &[u8]) -> Result<Self, &'static str> {
        let has_byte_order_mark = Encoding::for_bom(bytes).is_some();
        // A search reads many binary files, and detecting their encoding would be slow and useless.
        if !has_byte_order_mark && memchr::memchr(0, bytes).is_some() {
            return Err(text::HAS_NUL_REASON);
        }

        let decoded = text::decode(bytes);
        let body = if decoded.is_unicode() { decoded.text.as_bytes() } else { bytes };
        if memchr::memchr(0, body).is_some() {
            return Err(text::HAS_NUL_REASON);
        }
        if memchr::memchr2_iter(b'\n', b'\r', body).count() > 2 * MAX_LINES
            || memchr::memchr_iter(b'\n', body).count() > MAX_LINES
        {
            return Err("has over 2,000,000 lines");
        }
        let format = FileFormat { encoding: decoded.encoding, has_byte_order_mark, has_errors: decoded.has_errors };
        Ok(Self::new(format, body.to_vec()))
    }

    fn new(format: FileFormat, body: Vec<u8>) -> Self {
        let separator = if !body.contains(&b'\n') && body.contains(&b'\r') { b'\r' } else { b'\n' };
        let mut line_starts = vec![0];
        line_starts.extend(memchr::memchr_iter(separator, &body).map(|offset| offset + 1));
        if line_starts.last() != Some(&body.len()) {
            line_starts.push(body.len());
        }
        Self { format, body, line_starts, separator }
    }

    /// Returns the name of the file's encoding, or `None` for UTF-8.
    pub fn non_utf8_encoding(&self) -> Option<&'static str> {
        (self.format.encoding != UTF_8).then(|| self.format.encoding.name())
    }

    /// Describes the file's invalid bytes, if it has any, as the rest of a sentence that starts with its name.
    pub fn decode_problem(&self) -> Option<String> {
        self.format.has_errors.then(|| format!("has bytes that are not valid {}", self.format.encoding.name()))
    }

    /// Returns the encoding of `body`, which is UTF-8 for a UTF-16 file.
    fn body_encoding(&self) -> &'static Encoding {
        self.format.encoding.output_encoding()
    }

    /// Returns the bytes to write to disk, in the file's own encoding and with its byte order mark.
    pub fn to_bytes(&self) -> Vec<u8> {
        if !self.format.has_byte_order_mark {
            return self.body.clone();
        }
        let marked = format!("\u{feff}{}", String::from_utf8_lossy(&self.body));
        text::encode(&marked, self.format.encoding).expect("an encoding with a byte order mark has every character")
    }

    pub fn line_count(&self) -> usize {
        self.line_starts.len() - 1
    }

    /// Splits a line into its content and its ending.
    fn split_line(&self, index: usize) -> (&[u8], &[u8]) {
        let line = &self.body[self.line_starts[index]..self.line_starts[index + 1]];
        let ending_length = if line.ends_with(b"\r\n") { 2 } else { usize::from(line.ends_with(&[self.separator])) };
        line.split_at(line.len() - ending_length)
    }

    fn line_content(&self, index: usize) -> &[u8] {
        self.split_line(index).0
    }

    fn line_ending(&self, index: usize) -> &[u8] {
        self.split_line(index).1
    }

    /// Returns a line's text, without its ending.
    pub fn line_text(&self, index: usize) -> Cow<'_, str> {
        self.body_encoding().decode_without_bom_handling(self.line_content(index)).0
    }

    pub(super) fn line_digest(&self, index: usize) -> LineDigest {
        LineDigest::of(&self.line_text(index))
    }

    pub fn anchored_line(&self, index: usize) -> AnchoredLine {
        let anchor = Anchor { number: index + 1, hash: self.line_digest(index).anchor_hash() };
        AnchoredLine { anchor, text: self.line_text(index).into_owned(), cut: false }
    }

    /// Returns the whole text as UTF-8, with `\n` after each line.
    pub fn normalized_text(&self) -> String {
        (0..self.line_count()).flat_map(|index| [self.line_text(index), "\n".into()]).collect()
    }

    pub(super) fn lacks_final_ending(&self) -> bool {
        self.body.last().is_some_and(|byte| *byte != self.separator)
    }

    /// Returns the ending of this line, or of the line before if this line has none. The default is `\n`.
    fn ending_near(&self, index: usize) -> &[u8] {
        let mut endings = (0..self.line_count().min(index + 1)).rev().map(|index| self.line_ending(index));
        endings.find(|ending| !ending.is_empty()).unwrap_or(b"\n")
    }

    /// Returns whether the file was read in a single-byte encoding but has a line of valid, non-ASCII UTF-8.
    pub fn mixes_encodings(&self) -> bool {
        let is_utf8 = |content: &[u8]| !content.is_ascii() && str::from_utf8(content).is_ok();
        self.format.encoding.is_single_byte() && (0..self.line_count()).any(|index| is_utf8(self.line_content(index)))
    }

    /// Fails unless the file would still be valid in its own encoding with this text in it.
    fn require_writable(&self, text: &str) -> Result<(), String> {
        if let Some(problem) = self.decode_problem() {
            return Err(format!("it {problem}"));
        }
        if text.contains('\0') {
            return Err("the text has a NUL, which would make the file binary".to_owned());
        }
        if !text.is_ascii() && self.mixes_encodings() {
            return Err(format!("it mixes UTF-8 with {}, so only ASCII is safe in it", self.format.encoding.name()));
        }
        Ok(())
    }

    fn encode(&self, text: &str) -> Result<Vec<u8>, String> {
        text::encode(text, self.body_encoding())
            .map_err(|missing| format!("it is in {}, which has no `{missing}`", self.format.encoding.name()))
    }

    /// Returns a copy with the lines of `text` at `location`. Empty text deletes the replaced lines, or inserts one
    /// empty line.
    ///
    /// New lines take their neighbours' ending. If the file has no final line ending, a new last line gets none either.
    pub fn spliced(&self, location: &EditLocation, text: &str) -> Result<Self, String> {
        self.require_writable(text)?;
        let Range { start, end } = location.replaced_lines();
        let is_insertion = start == end;
        let neighbour = if let EditLocation::After(index) = location { *index } else { start };
        let ending = self.ending_near(neighbour);
        let new_lines: Vec<&str> = if text.is_empty() && is_insertion { vec![""] } else { text.lines().collect() };
        let lacks_final_ending = end == self.line_count() && self.lacks_final_ending();

        let mut body = self.body[..self.line_starts[start]].to_vec();
        if lacks_final_ending && is_insertion {
            body.extend(ending);
        }
        for (index, line) in new_lines.iter().enumerate() {
            body.extend(self.encode(line)?);
            let is_last = index + 1 == new_lines.len();
            // An empty last line still needs an ending, because without one it would not be a line at all.
            if is_last && lacks_final_ending && !line.is_empty() {
                break;
            }
            body.extend(if is_last && start < end { self.ending_near(end - 1) } else { ending });
        }
        body.extend(&self.body[self.line_starts[end]..]);
        Ok(Self::new(self.format, body))
    }

    /// Replaces `lines` as `spliced` does. If they are the last, `text` decides whether the file has a final ending.
    pub fn spliced_exactly(&self, lines: Range<usize>, text: &str) -> Result<Self, String> {
        let edited = self.spliced(&EditLocation::Replace(lines.clone()), text)?;
        if lines.end < self.line_count() || text.is_empty() {
            return Ok(edited);
        }
        let ending_length = edited.line_ending(edited.line_count() - 1).len();
        let mut body = edited.body[..edited.body.len() - ending_length].to_vec();
        if text.ends_with('\n') {
            body.extend(self.ending_near(lines.end));
        }
        Ok(Self::new(self.format, body))
    }

    /// Returns a document that holds `text` in this file's encoding. If all of this file's lines have the same ending
    /// and `text` has no `\r`, each `\n` becomes that ending.
    pub fn rewritten(&self, text: &str) -> Result<Self, String> {
        self.require_writable(text)?;
        let ending = self.ending_near(0);
        let has_uniform_endings = (0..self.line_count()).all(|index| self.ending_near(index) == ending);
        let text = if self.format.has_byte_order_mark { text.trim_start_matches('\u{feff}') } else { text };
        let text = if has_uniform_endings && !text.contains('\r') {
            &text.replace('\n', &String::from_utf8_lossy(ending))
        } else {
            text
        };
        Ok(Self::new(self.format, self.encode(text)?))
    }
}

#[cfg(test)]
mod tests {
    use proptest::{
        collection::vec,
        prelude::*,
        sample::{Index, select},
        test_runner::RngSeed,
    };

    use super::*;

    #[derive(Clone, Copy, Debug)]
    enum TestEncoding {
        Utf8,
        Utf8WithBom,
        Utf16Le,
        Utf16Be,
        Windows1252,
        ShiftJis,
    }

    impl TestEncoding {
        const ALL: &[Self] =
            &[Self::Utf8, Self::Utf8WithBom, Self::Utf16Le, Self::Utf16Be, Self::Windows1252, Self::ShiftJis];

        /// Returns the pieces from which lines are built. In UTF-16, `Ċ` and `č` contain the bytes of `\n` and `\r`.
        /// In Shift_JIS, `表` ends in the byte of a backslash.
        fn words(self) -> &'static [&'static str] {
            match self {
                Self::Windows1252 => &["x = 1", "\t", " ", " café ", " très ", " garçon "],
                Self::ShiftJis => &["x = 1", "\t", " ", "日本語", "表示", "です"],
                _ => &["x = 1", "\t", " ", "é", "日本", "🦀", "Ċč", "\u{2028}", "\u{85}", "a\u{feff}"],
            }
        }

        /// Returns a line that is long enough for a legacy encoding to be detected reliably.
        fn detectable_line(self) -> Option<&'static str> {
            match self {
                Self::Windows1252 => Some("L'été dernier, le garçon a déjà préféré une crème brûlée très légère."),
                Self::ShiftJis => Some("これは日本語で書かれたファイルです。文字コードを正しく判定してください。"),
                _ => None,
            }
        }

        /// Encodes a whole file without using the code under test.
        fn encode(self, text: &str) -> Vec<u8> {
            let with_bom = format!("\u{feff}{text}");
            match self {
                Self::Utf8 => text.into(),
                Self::Utf8WithBom => with_bom.into(),
                Self::Utf16Le => with_bom.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                Self::Utf16Be => with_bom.encode_utf16().flat_map(u16::to_be_bytes).collect(),
                Self::Windows1252 => text.chars().map(|letter| u8::try_from(letter).unwrap()).collect(),
                Self::ShiftJis => encoding_rs::SHIFT_JIS.encode(text).0.into_owned(),
            }
        }
    }

    /// A file as a plain list of lines, each with its text and its ending.
    #[derive(Clone, Debug)]
    struct TestFile {
        encoding: TestEncoding,
        lines: Vec<(String, &'static str)>,
    }

    impl TestFile {
        fn to_bytes(&self) -> Vec<u8> {
            let text: String = self.lines.iter().flat_map(|(text, ending)| [text.as_str(), ending]).collect();
            self.encoding.encode(&text)
        }

        fn assert_matches(&self, document: &Document) {
            let expected: Vec<&str> = self.lines.iter().map(|(text, _)| text.as_str()).collect();
            let actual: Vec<_> = (0..document.line_count()).map(|index| document.line_text(index)).collect();
            assert_eq!(actual, expected);
            assert_eq!(document.to_bytes(), self.to_bytes());
        }
    }

    fn any_line(encoding: TestEncoding) -> impl Strategy<Value = String> {
        vec(select(encoding.words()), 0..4).prop_map(|words| words.concat())
    }

    /// Generates a file with LF, CRLF or mixed endings, with or without a final newline.
    fn any_file(encoding: TestEncoding, min_lines: usize) -> impl Strategy<Value = TestFile> {
        let lines = select(vec![vec!["\n"], vec!["\r\n"], vec!["\n", "\r\n"]])
            .prop_flat_map(move |endings| vec((any_line(encoding), select(endings)), min_lines..8));
        (lines, any::<Index>(), any::<bool>()).prop_map(move |(mut lines, position, has_final_newline)| {
            if let Some(text) = encoding.detectable_line()
                && !lines.is_empty()
            {
                position.get_mut(&mut lines).0 = text.to_owned();
            }
            if let Some((text, ending)) = lines.last_mut()
                && !has_final_newline
                && !text.is_empty()
            {
                *ending = "";
            }
            TestFile { encoding, lines }
        })
    }

    /// Generates a file with at least one line, and `count` new lines that its encoding can hold.
    fn any_file_and_new_lines(count: Range<usize>) -> impl Strategy<Value = (TestFile, Vec<String>)> {
        select(TestEncoding::ALL)
            .prop_flat_map(move |encoding| (any_file(encoding, 1), vec(any_line(encoding), count.clone())))
    }

    /// Makes one edit both in a `Document` and in the plain list, where it replaces `range`, and compares every byte.
    fn assert_edit_matches_list(file: &TestFile, location: EditLocation, range: Range<usize>, new_lines: &[String]) {
        let text: String = new_lines.iter().map(|line| format!("{line}\n")).collect();
        let document = Document::parse(&file.to_bytes()).unwrap();
        let edited = document.spliced(&location, &text).unwrap();

        let mut expected = file.clone();
        expected.lines.splice(range, new_lines.iter().map(|line| (line.clone(), "")));
        assert_eq!(edited.line_count(), expected.lines.len());

        // Each line without an ending needs one, unless it is the non-empty last line of a file that had no final
        // newline. It may take any ending that the file uses, so a file with uniform endings leaves no choice.
        let had_final_newline = file.lines.last().is_some_and(|(_, ending)| !ending.is_empty());
        let mut allowed_endings: Vec<&str> = file.lines.iter().map(|(_, ending)| *ending).collect();
        allowed_endings.retain(|ending| !ending.is_empty());
        if allowed_endings.is_empty() {
            allowed_endings.push("\n");
        }
        for (index, (text, ending)) in expected.lines.iter_mut().enumerate() {
            let stays_unterminated = index + 1 == edited.line_count() && !had_final_newline && !text.is_empty();
            if ending.is_empty() && !stays_unterminated {
                let used = allowed_endings.iter().find(|allowed| allowed.as_bytes() == edited.line_ending(index));
                *ending = used.expect("a new line has an ending that the file already uses");
            }
        }
        expected.assert_matches(&edited);

        // The newline at the end of the new text is optional, unless it is what makes an empty last line a line.
        if new_lines.last().is_some_and(|line| !line.is_empty()) {
            expected.assert_matches(&document.spliced(&location, &new_lines.join("\n")).unwrap());
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1252),
            failure_persistence: None,
            cases: 256,
            ..Default::default()
        })]

        #[test]
        fn parsing_and_writing_back_keeps_every_byte(
            file in select(TestEncoding::ALL).prop_flat_map(|encoding| any_file(encoding, 0)),
        ) {
            file.assert_matches(&Document::parse(&file.to_bytes()).unwrap());
        }

        #[test]
        fn a_replace_matches_a_plain_list_and_keeps_the_other_lines_bytes(
            (file, new_lines) in any_file_and_new_lines(0..4),
            first: Index,
            length: Index,
        ) {
            let start = first.index(file.lines.len());
            let end = start + 1 + length.index(file.lines.len() - start);
            assert_edit_matches_list(&file, EditLocation::Replace(start..end), start..end, &new_lines);
        }

        #[test]
        fn an_insert_matches_a_plain_list_and_keeps_the_other_lines_bytes(
            (file, new_lines) in any_file_and_new_lines(1..4),
            line: Index,
        ) {
            let index = line.index(file.lines.len());
            assert_edit_matches_list(&file, EditLocation::Before(index), index..index, &new_lines);
            assert_edit_matches_list(&file, EditLocation::After(index), index + 1..index + 1, &new_lines);
        }
    }
}
