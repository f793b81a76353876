//! Parses server-sent events from bytes that arrive in chunks of any size.
//!
//! The `event` field is ignored, because every protocol that chime speaks names the event inside its data.

use std::{mem, time::Duration};

use crate::sys::text;

#[derive(Default)]
pub struct Parser {
    /// The bytes of the current, unfinished line.
    line: Vec<u8>,
    /// The data lines of the current, unfinished event.
    data: String,
    is_after_cr: bool,
    /// The latest `id` field, which counts only once its event is complete.
    pending_id: Option<String>,
    /// The id from which to resume the stream if it breaks.
    pub last_id: Option<String>,
    /// The delay that the server asks for before the stream is resumed.
    pub retry: Option<Duration>,
}

impl Parser {
    /// Returns the trimmed data of each event that `bytes` completes. Events with blank data are skipped.
    pub fn feed(&mut self, bytes: &[u8]) -> Vec<String> {
        let mut events = Vec::new();
        for &byte in bytes {
            match byte {
                // The CR of this CRLF has already ended the line.
                b'\n' if self.is_after_cr => {}
                b'\n' | b'\r' => events.extend(self.end_line()),
                _ => self.line.push(byte),
            }
            self.is_after_cr = byte == b'\r';
        }
        events
    }

    /// Returns a parser for the stream that resumes this one. It keeps the id and the delay, and drops a partial event.
    pub fn resumed(&self) -> Self {
        Self { pending_id: self.last_id.clone(), last_id: self.last_id.clone(), retry: self.retry, ..Self::default() }
    }

    /// Handles the current line. Returns an event's data if the line is the empty one that ends the event.
    fn end_line(&mut self) -> Option<String> {
        let line = mem::take(&mut self.line);
        if line.is_empty() {
            self.last_id.clone_from(&self.pending_id);
            return non_blank(&mem::take(&mut self.data));
        }

        match text::utf8(&line).split_once(':') {
            Some(("data", data)) => {
                // One space after the colon belongs to the syntax, not to the data.
                self.data.push_str(data.strip_prefix(' ').unwrap_or(data));
                self.data.push('\n');
            }
            Some(("id", id)) => self.pending_id = non_blank(id),
            Some(("retry", millis)) => {
                if let Ok(millis) = millis.trim().parse() {
                    self.retry = Some(Duration::from_millis(millis));
                }
            }
            _ => {}
        }
        None
    }
}

/// Returns `text` trimmed, or `None` if nothing is left.
fn non_blank(text: &str) -> Option<String> {
    let text = text.trim();
    (!text.is_empty()).then(|| text.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn line_endings_comments_and_chunk_boundaries_make_no_difference() {
        for ending in ["\n", "\r\n", "\r"] {
            let stream = ": hello\n\nevent: a\ndata: é\n\ndata:\n\ndata:1\ndata:2\n\ndata: torn".replace('\n', ending);
            for cut in 0..stream.len() {
                let mut parser = Parser::default();
                let (head, tail) = stream.as_bytes().split_at(cut);
                assert_eq!([parser.feed(head), parser.feed(tail)].concat(), ["é", "1\n2"]);
            }
        }
    }

    #[test]
    fn one_leading_space_is_dropped_from_each_data_line() {
        assert_eq!(Parser::default().feed(b"data: a\ndata: b\ndata:  c\n\n"), ["a\nb\n c"]);
    }
}
