//! Reads and edits the board's file. A change is spliced into the text, so what other agents wrote keeps its bytes.

use std::{ops::Range, path::Path};

use jsonc_parser::{ast, common::Ranged};

use super::{Entry, Status, entry::NewEntry};
use crate::{
    error::{Code, Error, Result},
    sys::{jsonc, text},
};

const MAX_BYTES: u64 = 64 << 20;

/// The board's text and parsed entries, with the edits that are waiting to be applied.
pub struct BoardFile {
    text: String,
    /// An error if the text's encoding was guessed, in which case the file may not be written back.
    writable: Result<()>,
    pub entries: Vec<Entry>,
    /// The location of each entry's status in `text`.
    statuses: Vec<StatusLocation>,
    /// The offset just after the last entry, or after the opening bracket if there is none.
    end: usize,
    /// The pending edits, each as a range of `text` and its replacement.
    splices: Vec<(Range<usize>, String)>,
}

enum StatusLocation {
    /// The byte range of the status's value.
    Value(Range<usize>),
    /// The offset at which to insert a status, for an entry that has none.
    After(usize),
}

impl BoardFile {
    /// Reads the board. A missing file is an empty board.
    pub fn read(path: &Path) -> Result<Self> {
        let decoded = text::read_with_limit(path, MAX_BYTES)?;
        let writable = decoded.as_ref().map_or(Ok(()), |decoded| decoded.require_known_encoding(path));
        let text = decoded.map_or_else(|| "[]\n".to_owned(), |decoded| decoded.text);
        let readable = jsonc::without_lone_surrogates(&text);
        // An empty file may be another program's write in progress, so it is not treated as an empty board.
        let Some(ast::Value::Array(array)) = jsonc::syntax_tree(&readable, path)? else {
            let hint = "restore it, or move it aside to start a new board; chime has not changed the file";
            return Err(Error::new(
                Code::BadFile,
                format!("{} holds no JSON array, from line 1, column 1", path.display()),
                hint,
            ));
        };

        let end = array.elements.last().map_or(array.start() + 1, Ranged::end);
        let statuses = array.elements.iter().map(locate_status).collect();
        let entries = array.elements.into_iter().map(|element| serde_json::Value::from(element).into()).collect();
        drop(readable);
        Ok(Self { text, writable, entries, statuses, end, splices: Vec::new() })
    }

    /// Appends an entry. Call this at most once after each read.
    pub fn append(&mut self, entry: &NewEntry) {
        let value = serde_json::to_value(entry).expect("an entry holds only text");
        let is_first = self.entries.is_empty();
        let closing = if is_first && self.text[self.end..].starts_with(']') { "\n" } else { "" };
        let separator = if is_first { "" } else { "," };
        let indented = format!("\n{value:#}").replace('\n', "\n  ");
        let lines = format!("{separator}{indented}{closing}");
        let line_ending = if self.text.contains("\r\n") { "\r\n" } else { "\n" };
        self.splices.push((self.end..self.end, lines.replace('\n', line_ending)));
        self.entries.push(value.into());
    }

    /// Sets the status of an entry that was read from the file. Call this at most once for each entry.
    pub fn set_status(&mut self, index: usize, status: Status) {
        self.entries[index].set_status(status);
        self.splices.push(match &self.statuses[index] {
            StatusLocation::Value(range) => (range.clone(), format!("\"{status}\"")),
            StatusLocation::After(offset) => (*offset..*offset, format!(", \"status\": \"{status}\"")),
        });
    }

    /// Returns the text with the pending edits applied.
    pub fn into_text(mut self, path: &Path) -> Result<String> {
        self.writable?;
        self.splices.sort_by_key(|(range, _)| std::cmp::Reverse(range.start));
        for (range, replacement) in self.splices {
            self.text.replace_range(range, &replacement);
        }
        if self.text.len() as u64 > MAX_BYTES {
            let message = format!("{} would be larger than 64 MiB", path.display());
            return Err(Error::new(Code::BadFile, message, "move it aside to start a new board"));
        }
        Ok(self.text)
    }
}

fn locate_status(element: &ast::Value) -> StatusLocation {
    let properties = element.as_object().map_or(&[][..], |object| &object.properties);
    // If the key is duplicated, the last one counts.
    match properties.iter().rfind(|property| property.name.as_str() == "status") {
        Some(status) => StatusLocation::Value(status.value.start()..status.value.end()),
        None => StatusLocation::After(properties.last().map_or(element.start(), Ranged::end)),
    }
}
