//! Cuts a file into chunks of whole lines: one for each function or type, and overlapping windows for the rest.

use std::{ops::Range, path::Path};

use sha2::{Digest, Sha256};

use super::{
    Reason,
    syntax::{self, Definition, Kind},
};
use crate::sys::{cancel::Cancel, text};

/// Anything longer becomes windows.
pub const WHOLE_BYTES: usize = 2000;
const WINDOW_BYTES: usize = 1400;
const OVERLAP_BYTES: usize = 250;
/// A shorter constant stays with its neighbours.
const OWN_VALUE_BYTES: usize = 200;

pub struct Chunk {
    /// In the text that `read` gives.
    pub bytes: Range<usize>,
    pub symbol: Option<String>,
    /// What it defines, with spaces between.
    pub names: String,
    pub is_test: bool,
}

/// A file's text, the same however it was saved.
pub fn read(path: &Path, most_bytes: u64) -> Result<String, Reason> {
    // It was none when it was listed, but a link must never bring in a file from elsewhere.
    if path.canonicalize().is_ok_and(|real| real != path) {
        return Err(Reason::Link);
    }
    let bytes = text::read_regular(path, most_bytes).map_err(|_| Reason::Unreadable)?;
    let is_control = |byte: &&u8| **byte < b' ' && !b"\t\n\r\x0c\x1b".contains(byte);
    let is_text = |text: &String| {
        let start = &text.as_bytes()[..text.len().min(4096)];
        start.iter().filter(is_control).count() <= 1 + start.len() / 50 && !start.starts_with(b"%PDF-")
    };
    let text = text::decode(&bytes).checked().ok().map(String::from);
    text.filter(is_text).map(text::with_unix_endings).ok_or(Reason::Binary)
}

pub fn digest(text: &str) -> i64 {
    Sha256::digest(text).iter().take(8).fold(0, |digest, byte| digest << 8 | i64::from(*byte))
}

/// What is embedded. It has neither the path nor the indentation, so moved code keeps its vector.
pub fn for_embedding(symbol: Option<&str>, text: &str) -> String {
    let lines = symbol.into_iter().chain(text.lines().map(str::trim).filter(|line| !line.is_empty()));
    Vec::from_iter(lines).join("\n")
}

pub fn cut(path: &str, text: &str, cancel: &Cancel) -> Vec<Chunk> {
    let mut cutter = Cutter { text, done: 0, chunks: Vec::new() };
    cutter.span(text.len(), None, &syntax::outline(path, text, cancel));
    cutter.chunks
}

struct Cutter<'a> {
    text: &'a str,
    /// All before this, which is the start of a line, is in chunks.
    done: usize,
    chunks: Vec<Chunk>,
}

impl Cutter<'_> {
    /// Up to `end`. What no member covers belongs to the owner.
    fn span(&mut self, end: usize, owner: Option<&Definition>, members: &[Definition]) {
        let own_name = owner.filter(|it| it.kind != Kind::Holder).map(|it| (it.bytes.start, it.name.as_str()));
        let mut names = Vec::from_iter(own_name);
        for member in members {
            let Some(start) =
                self.line_start(member).filter(|_| member.kind != Kind::Value || member.bytes.len() > OWN_VALUE_BYTES)
            else {
                names.extend((member.kind != Kind::Holder).then_some((member.bytes.start, member.name.as_str())));
                continue;
            };
            self.emit(start, owner, &mut names);
            self.span(self.line_end(member.bytes.end).min(end), Some(member), &member.members);
        }
        self.emit(end, owner, &mut names);
    }

    /// `None` if it shares its first line with other code.
    fn line_start(&self, definition: &Definition) -> Option<usize> {
        let before = self.text.get(self.done..definition.bytes.start)?.trim_end_matches([' ', '\t']);
        (before.is_empty() || before.ends_with('\n')).then_some(self.done + before.len())
    }

    fn line_end(&self, after: usize) -> usize {
        let from = after.saturating_sub(1).min(self.text.len());
        memchr::memchr(b'\n', &self.text.as_bytes()[from..]).map_or(self.text.len(), |at| from + at + 1)
    }

    /// Each name, which comes with its place, goes to the first window that reaches it.
    fn emit(&mut self, end: usize, owner: Option<&Definition>, names: &mut Vec<(usize, &str)>) {
        let all = self.done..end.max(self.done);
        self.done = all.end;
        let mut names = names.drain(..).peekable();
        for bytes in windows(self.text, all) {
            let own = Vec::from_iter(std::iter::from_fn(|| names.next_if(|(at, _)| *at < bytes.end)).map(|it| it.1));
            let symbol = owner.map(|it| it.symbol.clone()).or_else(|| (own.len() == 1).then(|| own[0].to_owned()));
            self.chunks.push(Chunk {
                bytes,
                symbol,
                names: own.join(" "),
                is_test: owner.is_some_and(|it| it.is_test),
            });
        }
    }
}

/// Each starts and ends with a line that has something on it. Only an endless line is cut.
fn windows(text: &str, all: Range<usize>) -> Vec<Range<usize>> {
    let most = if all.len() <= WHOLE_BYTES { WHOLE_BYTES } else { WINDOW_BYTES };
    let (mut windows, mut start) = (Vec::new(), all.start);
    while start < all.end {
        let reach = &text[start..text.floor_char_boundary(all.end.min(start + most))];
        let is_last = start + reach.len() == all.end;
        let late = |at: &usize| *at >= most / 2;
        let cut = || {
            ["\n\n", "\n"]
                .iter()
                .find_map(|gap| reach.rfind(gap).filter(late))
                .or(reach.rfind('\n'))
                .or(reach.rfind(' ').filter(late))
        };
        let window = &reach[..if is_last { reach.len() } else { cut().map_or(reach.len(), |at| at + 1) }];
        if window.contains(char::is_alphanumeric) {
            let blank = window[..window.len() - window.trim_start().len()].rfind('\n').map_or(0, |at| at + 1);
            windows.push(start + blank..start + window.trim_end().len());
        }
        let shared = window.ceil_char_boundary(window.len().saturating_sub(OVERLAP_BYTES).max(most / 3));
        let next = window[shared..].find(if window.ends_with('\n') { '\n' } else { ' ' }).map(|at| shared + at + 1);
        start += next.filter(|_| !is_last).unwrap_or(window.len());
    }
    windows
}
