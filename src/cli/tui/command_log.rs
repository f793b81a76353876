//! Keeps a command's output, and turns it into lines that are safe to show.

use crate::sys::text::strip_escapes;

/// The least that is kept of the end of a long output. Up to half as much again may be.
const MAX_BYTES: usize = 8 << 20;
/// How much of the end is searched for the last lines.
const TAIL_BYTES: usize = 8 << 10;

#[derive(Default)]
pub struct CommandLog {
    bytes: Vec<u8>,
    newlines: usize,
    /// The number of lines at the start that are no longer kept.
    pub dropped_lines: usize,
}

impl CommandLog {
    pub fn push(&mut self, bytes: &[u8]) {
        self.newlines += count_newlines(bytes);
        self.bytes.extend_from_slice(bytes);
        if self.bytes.len() > MAX_BYTES + MAX_BYTES / 2 {
            let excess = self.bytes.len() - MAX_BYTES;
            self.dropped_lines += count_newlines(&self.bytes[..excess]);
            self.bytes.drain(..excess);
        }
    }

    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    /// Returns the last `count` lines, and the number of lines before them. Blank lines at the end are left out.
    pub fn tail(&self, count: usize) -> (Vec<String>, usize) {
        let content = self.bytes.trim_ascii_end();
        if content.is_empty() {
            return (Vec::new(), 0);
        }
        let total = self.newlines - count_newlines(&self.bytes[content.len()..]) + 1;
        // A row that says "1 earlier line" would take the room of that line.
        let count = if total == count + 1 { total } else { count };
        let end = &content[content.len().saturating_sub(TAIL_BYTES)..];
        let mut lines: Vec<String> = end.rsplit(|byte| *byte == b'\n').take(count).map(visible_text).collect();
        lines.reverse();
        let earlier = total - lines.len();
        (lines, earlier)
    }

    pub fn lines(&self) -> impl Iterator<Item = String> {
        self.bytes.trim_ascii_end().split(|byte| *byte == b'\n').map(visible_text)
    }
}

fn count_newlines(bytes: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', bytes).count()
}

/// Returns a line without its escapes. Of a line that redraws itself, as a progress bar does, the last state is kept.
fn visible_text(line: &[u8]) -> String {
    let text = strip_escapes(&String::from_utf8_lossy(line));
    text.rsplit('\r').find(|state| !state.is_empty()).unwrap_or_default().replace('\t', "    ")
}
