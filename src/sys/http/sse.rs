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

        match text::decode_utf8(&line).split_once(':') {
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

#[cfg(test)]
mod properties {
    use proptest::{
        collection::vec,
        option,
        prelude::*,
        sample::{Index, select},
        test_runner::RngSeed,
    };

    use super::*;

    /// An event as a server means it, and the way in which the server writes it.
    #[derive(Clone, Debug)]
    struct WrittenEvent {
        data_lines: Vec<DataLine>,
        id: Option<String>,
        retry_millis: Option<u64>,
    }

    #[derive(Clone, Debug)]
    struct DataLine {
        text: String,
        has_space_after_colon: bool,
        /// A comment or an `event` field to write before the data.
        ignored_line: Option<String>,
    }

    /// Everything that a caller can observe after feeding a stream.
    #[derive(Debug, Default, PartialEq)]
    struct Parsed {
        events: Vec<String>,
        last_id: Option<String>,
        retry: Option<Duration>,
    }

    fn parse<'a>(chunks: impl IntoIterator<Item = &'a [u8]>) -> Parsed {
        let mut parser = Parser::default();
        let mut events = Vec::new();
        for chunk in chunks {
            events.extend(parser.feed(chunk));
        }
        Parsed { events, last_id: parser.last_id, retry: parser.retry }
    }

    /// Splits `bytes` at each of `cuts`. Cuts may coincide, which makes an empty chunk.
    fn split<'a>(bytes: &'a [u8], cuts: &[Index]) -> Vec<&'a [u8]> {
        let mut offsets: Vec<usize> = cuts.iter().map(|cut| cut.index(bytes.len() + 1)).collect();
        offsets.extend([0, bytes.len()]);
        offsets.sort_unstable();
        offsets.windows(2).map(|pair| &bytes[pair[0]..pair[1]]).collect()
    }

    /// Writes events as the specification describes, ending each line with the next of `endings`.
    fn write_stream(events: &[WrittenEvent], endings: &[&str]) -> String {
        let mut lines = Vec::new();
        for event in events {
            lines.extend(event.id.as_ref().map(|id| format!("id: {id}")));
            for line in &event.data_lines {
                lines.extend(line.ignored_line.clone());
                // Data that starts with a space needs the optional space too, or the reader would drop its own.
                let space = if line.has_space_after_colon || line.text.starts_with(' ') { " " } else { "" };
                lines.push(format!("data:{space}{}", line.text));
            }
            lines.extend(event.retry_millis.map(|millis| format!("retry: {millis}")));
            lines.push(String::new());
        }

        let mut stream = String::new();
        for (line, &ending) in lines.iter().zip(endings.iter().cycle()) {
            stream += line;
            // An LF straight after a CR would be read as one CRLF, and so could not end an empty line.
            let is_ambiguous = ending == "\n" && stream.ends_with('\r');
            stream += if is_ambiguous { "\r\n" } else { ending };
        }
        stream
    }

    fn written_event() -> impl Strategy<Value = WrittenEvent> {
        let text = "[ -~\té世🦀]{0,12}|( |:|data: |id:|x){0,4}";
        let ignored_line = option::of("(:|:data: |event: )[ -~]{0,8}");
        let data_line = (text, any::<bool>(), ignored_line).prop_map(|(text, has_space_after_colon, ignored_line)| {
            DataLine { text, has_space_after_colon, ignored_line }
        });
        (vec(data_line, 0..4), option::of("[!-~]{1,6}"), option::of(any::<u64>()))
            .prop_map(|(data_lines, id, retry_millis)| WrittenEvent { data_lines, id, retry_millis })
    }

    /// Generates random bytes mixed with pieces of the syntax, since random bytes alone almost never form an event.
    fn noisy_stream() -> impl Strategy<Value = Vec<u8>> {
        let syntax = select(vec!["data:", "\ndata: ", "\nid:", "\nretry:", ":", " ", "7", "é", "\u{feff}"]);
        let ending = select(vec!["\n", "\r", "\r\n", "\n\n", "\r\r", "\r\n\r\n"]);
        let piece = prop_oneof![syntax.prop_map(Vec::from), ending.prop_map(Vec::from), vec(any::<u8>(), 0..4)];
        vec(piece, 0..60).prop_map(|pieces| pieces.concat())
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            cases: 256,
            ..Default::default()
        })]

        #[test]
        fn any_split_into_chunks_gives_the_same_events(bytes in noisy_stream(), cuts in vec(any::<Index>(), 0..12)) {
            let whole = parse([bytes.as_slice()]);
            prop_assert_eq!(&parse(split(&bytes, &cuts)), &whole);
            prop_assert_eq!(&parse(bytes.chunks(1)), &whole);
        }

        #[test]
        fn written_events_are_read_back(
            events in vec(written_event(), 0..5),
            endings in vec(select(vec!["\n", "\r", "\r\n"]), 1..4),
            cuts in vec(any::<Index>(), 0..6),
        ) {
            let mut expected = Parsed::default();
            for event in &events {
                let lines: Vec<&str> = event.data_lines.iter().map(|line| line.text.as_str()).collect();
                let data = lines.join("\n");
                if !data.trim().is_empty() {
                    expected.events.push(data.trim().to_owned());
                }
                expected.last_id = event.id.clone().or(expected.last_id);
                expected.retry = event.retry_millis.map(Duration::from_millis).or(expected.retry);
            }

            let stream = write_stream(&events, &endings);
            prop_assert_eq!(parse(split(stream.as_bytes(), &cuts)), expected);
        }

        #[test]
        fn arbitrary_bytes_never_panic_or_spoil_the_next_event(
            bytes in prop_oneof![vec(any::<u8>(), 0..512), noisy_stream()],
        ) {
            // Two line endings finish whatever line and event are in progress.
            let parsed = parse([bytes.as_slice(), b"\n\ndata: next\n\n"]);
            prop_assert_eq!(parsed.events.last().map(String::as_str), Some("next"));
            for event in &parsed.events {
                prop_assert!(!event.is_empty());
                prop_assert!(!event.contains('\r'));
            }
        }
    }
}
