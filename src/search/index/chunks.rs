//! Splits a file into chunks of whole lines: one for each function or type, and overlapping windows for the rest.

use std::ops::Range;

use sha2::{Digest, Sha256};

use super::{
    outline::{self, Definition, Kind, MAX_UNSPLIT_BYTES, Outline},
    source::Source,
};
use crate::sys::cancel::Cancel;

const WINDOW_BYTES: usize = 1400;
const OVERLAP_BYTES: usize = 250;
/// The size above which a constant or variable gets a chunk of its own. A smaller one stays with its neighbours.
const SMALL_VALUE_BYTES: usize = 200;

/// The unit that the index ranks.
pub struct Chunk {
    /// The chunk's range in the text of its [`Source`].
    pub bytes: Range<usize>,
    pub symbol: Option<String>,
    /// The names that the chunk defines.
    pub names: Vec<(Kind, String)>,
    pub is_test: bool,
}

/// Returns the first eight bytes of the text's SHA-256. The digest of a chunk's embedding text is its vector's key.
pub fn digest(text: &str) -> i64 {
    Sha256::digest(text).iter().take(8).fold(0, |digest, byte| digest << 8 | i64::from(*byte))
}

/// Returns the text to embed for a chunk. It has neither the path nor indentation, so moved code keeps its vector.
pub fn for_embedding(symbol: Option<&str>, text: &str) -> String {
    let lines = symbol.into_iter().chain(text.lines().map(str::trim).filter(|line| !line.is_empty()));
    lines.collect::<Vec<_>>().join("\n")
}

/// Splits a file into chunks. The extension of `path` selects the parser.
pub fn split(path: &str, source: &Source, cancel: &Cancel) -> Vec<Chunk> {
    let mut chunks = Vec::new();
    for section in source.sections() {
        let offset = section.bytes.start;
        let text = &source.text[section.bytes];
        let outline = if section.is_prose { Outline::default() } else { outline::outline(path, text, cancel) };
        let mut chunker = Chunker { text, position: 0, chunks: Vec::new() };
        chunker.split_until(text.len(), None, &outline.definitions);
        for definition in outline.missed {
            chunker.add_name(definition);
        }
        let in_source = |chunk: Chunk| Chunk { bytes: chunk.bytes.start + offset..chunk.bytes.end + offset, ..chunk };
        chunks.extend(chunker.chunks.into_iter().map(in_source));
    }
    chunks
}

struct Chunker<'a> {
    text: &'a str,
    /// The start of the first line that has not been chunked.
    position: usize,
    chunks: Vec<Chunk>,
}

impl Chunker<'_> {
    /// Chunks the text up to `end`. Whatever is not in a member's own chunk belongs to `owner`.
    fn split_until(&mut self, end: usize, owner: Option<&Definition>, members: &[Definition]) {
        let mut names = Vec::new();
        names.extend(owner);
        for member in members {
            let is_small_value = member.kind == Kind::Value && member.bytes.len() <= SMALL_VALUE_BYTES;
            match self.line_start(member) {
                Some(start) if !is_small_value => {
                    self.emit(start, owner, &mut names);
                    self.split_until(self.line_end(member.bytes.end).min(end), Some(member), &member.members);
                }
                _ => names.push(member),
            }
        }
        self.emit(end, owner, &mut names);
    }

    /// Records a definition in the first of its chunks that has its name, and moves no chunk's bounds.
    fn add_name(&mut self, definition: Definition) {
        let first = self.chunks.partition_point(|chunk| chunk.bytes.end <= definition.bytes.start);
        let mut within = self.chunks[first..].iter_mut().take_while(|chunk| chunk.bytes.start < definition.bytes.end);
        if let Some(chunk) = within.find(|chunk| self.text[chunk.bytes.clone()].contains(&definition.name)) {
            if chunk.symbol.is_none() || definition.kind == Kind::Type {
                chunk.symbol = Some(definition.symbol);
            }
            chunk.names.push((definition.kind, definition.name));
        }
    }

    /// Returns the start of the definition's first line, or `None` if other code comes before it on that line.
    fn line_start(&self, definition: &Definition) -> Option<usize> {
        let before = self.text.get(self.position..definition.bytes.start)?.trim_end_matches([' ', '\t']);
        (before.is_empty() || before.ends_with('\n')).then_some(self.position + before.len())
    }

    fn line_end(&self, after: usize) -> usize {
        let from = after.saturating_sub(1).min(self.text.len());
        memchr::memchr(b'\n', &self.text.as_bytes()[from..]).map_or(self.text.len(), |offset| from + offset + 1)
    }

    /// Adds chunks for the text up to `end`, and empties `names`. Each name goes to the first chunk that ends after
    /// the start of its definition.
    fn emit(&mut self, end: usize, owner: Option<&Definition>, names: &mut Vec<&Definition>) {
        let range = self.position..end.max(self.position);
        self.position = range.end;
        let mut names = names.drain(..).filter(|definition| definition.kind != Kind::Container).peekable();
        for bytes in windows(self.text, range) {
            let mut chunk_names = Vec::new();
            while let Some(definition) = names.next_if(|definition| definition.bytes.start < bytes.end) {
                chunk_names.push((definition.kind, definition.name.clone()));
            }
            let symbol = match (owner, &chunk_names[..]) {
                (Some(owner), _) => Some(owner.symbol.clone()),
                (None, [(_, only)]) => Some(only.clone()),
                (None, _) => None,
            };
            self.chunks.push(Chunk {
                bytes,
                symbol,
                names: chunk_names,
                is_test: owner.is_some_and(|owner| owner.is_test),
            });
        }
    }
}

/// Splits `range` into overlapping windows, or returns one window if it is short. Each window starts and ends with a
/// non-blank line, and a line is cut only if it is too long for a window.
fn windows(text: &str, range: Range<usize>) -> Vec<Range<usize>> {
    let max_bytes = if range.len() <= MAX_UNSPLIT_BYTES { MAX_UNSPLIT_BYTES } else { WINDOW_BYTES };
    let mut windows = Vec::new();
    let mut start = range.start;
    while start < range.end {
        let longest = &text[start..text.floor_char_boundary(range.end.min(start + max_bytes))];
        let is_last = start + longest.len() == range.end;
        let window = if is_last { longest } else { &longest[..window_length(longest, max_bytes)] };
        if window.contains(char::is_alphanumeric) {
            let leading_space = &window[..window.len() - window.trim_start().len()];
            let blank_line_bytes = leading_space.rfind('\n').map_or(0, |newline| newline + 1);
            windows.push(start + blank_line_bytes..start + window.trim_end().len());
        }
        start += if is_last { window.len() } else { next_window_offset(window, max_bytes) };
    }
    windows
}

/// Chooses where a window ends: at a paragraph break in its second half, or else at its last line break, or else at a
/// space in its second half.
fn window_length(longest: &str, max_bytes: usize) -> usize {
    let in_second_half = |offset: &usize| *offset >= max_bytes / 2;
    longest
        .rfind("\n\n")
        .filter(in_second_half)
        .or_else(|| longest.rfind('\n'))
        .or_else(|| longest.rfind(' ').filter(in_second_half))
        .map_or(longest.len(), |offset| offset + 1)
}

/// Returns the offset in `window` at which the next window starts. That is the first line that starts within the
/// overlap, or the first word if `window` ends within a line.
fn next_window_offset(window: &str, max_bytes: usize) -> usize {
    let overlap_start = window.ceil_char_boundary(window.len().saturating_sub(OVERLAP_BYTES).max(max_bytes / 3));
    let separator = if window.ends_with('\n') { '\n' } else { ' ' };
    window[overlap_start..].find(separator).map_or(window.len(), |offset| overlap_start + offset + 1)
}
