//! Keeps a command's output, and turns it into lines that are safe to show.

use std::{
    collections::VecDeque,
    fs::File,
    io::{self, Write},
    os::unix::fs::FileExt,
};

use crate::sys::text::strip_escapes;

/// The size of the pieces in which a long output moves from memory to temporary files.
const CHUNK_BYTES: usize = 1 << 20;
const MAX_CHUNKS: usize = 8;
/// How much of the end is searched for the last lines. It always stays in memory.
const TAIL_BYTES: usize = 8 << 10;

#[derive(Default)]
pub struct CommandLog {
    /// The older output, oldest first.
    chunks: VecDeque<Chunk>,
    /// The output that follows the chunks.
    bytes: Vec<u8>,
    newlines: usize,
    /// The number of lines at the start that are no longer kept.
    pub dropped_lines: usize,
}

struct Chunk {
    file: File,
    newlines: usize,
}

impl CommandLog {
    pub fn push(&mut self, bytes: &[u8]) {
        self.newlines += count_newlines(bytes);
        self.bytes.extend_from_slice(bytes);
        while self.bytes.len() >= CHUNK_BYTES + TAIL_BYTES {
            self.move_chunk_to_file();
        }
    }

    /// Moves the oldest bytes out of memory. If no file can be written, they are dropped with all that came before.
    fn move_chunk_to_file(&mut self) {
        let oldest = &self.bytes[..CHUNK_BYTES];
        let newlines = count_newlines(oldest);
        let kept_chunks = match tempfile::tempfile().and_then(|mut file| file.write_all(oldest).map(|()| file)) {
            Ok(file) => {
                self.chunks.push_back(Chunk { file, newlines });
                MAX_CHUNKS
            }
            Err(_) => {
                self.dropped_lines += newlines;
                0
            }
        };
        let excess = self.chunks.len().saturating_sub(kept_chunks);
        self.dropped_lines += self.chunks.drain(..excess).map(|chunk| chunk.newlines).sum::<usize>();
        self.bytes.drain(..CHUNK_BYTES);
    }

    pub fn size(&self) -> usize {
        self.chunks.len() * CHUNK_BYTES + self.bytes.len()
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

    /// Returns every line that is kept.
    pub fn lines(&self) -> io::Result<Vec<String>> {
        let mut all = vec![0; self.chunks.len() * CHUNK_BYTES];
        for (chunk, place) in self.chunks.iter().zip(all.chunks_mut(CHUNK_BYTES)) {
            chunk.file.read_exact_at(place, 0)?;
        }
        all.extend(&self.bytes);
        Ok(all.trim_ascii_end().split(|byte| *byte == b'\n').map(visible_text).collect())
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_output_keeps_its_end_and_counts_the_rest() {
        let mut log = CommandLog::default();
        for number in 0..12_000 {
            log.push(format!("{number:1000}\n").as_bytes());
        }
        let lines = log.lines().unwrap();
        assert!(log.dropped_lines > 0 && log.bytes.len() < CHUNK_BYTES + TAIL_BYTES);
        assert!(lines.iter().map(|line| line.trim().parse::<usize>().unwrap()).eq(log.dropped_lines..12_000));
        assert_eq!(log.tail(2).1, 11_998);
    }
}
