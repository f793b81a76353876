//! Server-sent events, from bytes that arrive in any pieces. Every protocol here names its events in their data.

use std::time::Duration;

use crate::sys::text;

#[derive(Default)]
pub struct Parser {
    line: Vec<u8>,
    data: String,
    is_after_cr: bool,
    id: Option<String>,
    /// Where a broken stream would go on.
    pub last_id: Option<String>,
    /// How long to wait before that.
    pub retry: Option<Duration>,
}

impl Parser {
    /// The data of each event that these bytes end.
    pub fn feed(&mut self, bytes: &[u8]) -> Vec<String> {
        let mut events = Vec::new();
        for &byte in bytes {
            match (byte, std::mem::replace(&mut self.is_after_cr, byte == b'\r')) {
                (b'\n', true) => {}
                (b'\n' | b'\r', _) => events.extend(self.end_line()),
                _ => self.line.push(byte),
            }
        }
        events
    }

    /// For the stream that takes this one's place.
    pub fn resumed(&self) -> Self {
        Self { id: self.last_id.clone(), last_id: self.last_id.clone(), retry: self.retry, ..Self::default() }
    }

    fn end_line(&mut self) -> Option<String> {
        let line = std::mem::take(&mut self.line);
        if line.is_empty() {
            self.last_id.clone_from(&self.id);
            let data = std::mem::take(&mut self.data);
            return Some(data.trim().to_owned()).filter(|data| !data.is_empty());
        }
        let line = text::utf8(&line);
        match line.split_once(':')? {
            ("data", data) => self.data.extend([data, "\n"]),
            ("id", id) => self.id = Some(id.trim().to_owned()).filter(|id| !id.is_empty()),
            ("retry", millis) => self.retry = Some(Duration::from_millis(millis.trim().parse().ok()?)),
            _ => {}
        }
        None
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn line_endings_comments_and_the_cut_between_pieces_make_no_difference() {
        for ending in ["\n", "\r\n", "\r"] {
            let stream = ": hello\n\nevent: a\ndata: é\n\ndata:\n\ndata:1\ndata:2\n\ndata: torn".replace('\n', ending);
            for cut in 0..stream.len() {
                let (mut parser, (head, tail)) = (super::Parser::default(), stream.as_bytes().split_at(cut));
                assert_eq!([parser.feed(head), parser.feed(tail)].concat(), ["é", "1\n2"]);
            }
        }
    }
}
