//! The board's text. A change is spliced in, so what other agents wrote keeps its very bytes.

use std::{ops::Range, path::Path};

use jsonc_parser::{ast, common::Ranged};

use super::{Entry, Status, entry::Written};
use crate::{
    error::{Code, Error, Result},
    sys::{jsonc, text},
};

const MAX_BYTES: u64 = 64 << 20;

pub struct BoardFile {
    text: String,
    /// Why the text may not be written back, if it may not.
    writable: Result<()>,
    pub entries: Vec<Entry>,
    /// For each entry, where its status is written.
    statuses: Vec<StatusPlace>,
    /// Just after the last entry, or the opening bracket.
    end: usize,
    splices: Vec<(Range<usize>, String)>,
}

enum StatusPlace {
    Value(Range<usize>),
    /// It has none, and one would follow this byte.
    After(usize),
}

impl BoardFile {
    pub fn read(path: &Path) -> Result<Self> {
        let saved = text::read_saved(path, MAX_BYTES)?;
        let writable = saved.as_ref().map_or(Ok(()), |saved| saved.require_certain(path));
        let text = saved.map_or_else(|| "[]\n".to_owned(), |saved| saved.text);
        let readable = jsonc::without_lone_surrogates(&text);
        // An empty file may be another program's write in progress, so it is no empty board.
        let Some(ast::Value::Array(array)) = jsonc::syntax_tree(&readable, path)? else {
            let hint = "restore it, or move it aside to start a new board; chime has not changed the file";
            return Err(Error::new(
                Code::BadFile,
                format!("{} holds no JSON array, from line 1, column 1", path.display()),
                hint,
            ));
        };
        let end = array.elements.last().map_or(array.start() + 1, Ranged::end);
        let statuses = array.elements.iter().map(status_place).collect();
        let entries = array.elements.into_iter().map(|element| serde_json::Value::from(element).into()).collect();
        drop(readable);
        Ok(Self { text, writable, entries, statuses, end, splices: Vec::new() })
    }

    /// At most once for each read.
    pub fn append(&mut self, written: &Written) {
        let value = serde_json::to_value(written).expect("an entry holds only text");
        let is_first = self.entries.is_empty();
        let closing = if is_first && self.text[self.end..].starts_with(']') { "\n" } else { "" };
        let lines =
            format!("{}{}{closing}", if is_first { "" } else { "," }, format!("\n{value:#}").replace('\n', "\n  "));
        let ending = if self.text.contains("\r\n") { "\r\n" } else { "\n" };
        self.splices.push((self.end..self.end, lines.replace('\n', ending)));
        self.entries.push(value.into());
    }

    /// At most once for each entry that was read.
    pub fn set_status(&mut self, at: usize, status: Status) {
        self.entries[at].set_status(status);
        self.splices.push(match &self.statuses[at] {
            StatusPlace::Value(range) => (range.clone(), format!("\"{status}\"")),
            StatusPlace::After(last) => (*last..*last, format!(", \"status\": \"{status}\"")),
        });
    }

    pub fn into_text(mut self, path: &Path) -> Result<String> {
        self.writable?;
        self.splices.sort_by_key(|(range, _)| std::cmp::Reverse(range.start));
        self.splices.into_iter().for_each(|(range, new)| self.text.replace_range(range, &new));
        if self.text.len() as u64 > MAX_BYTES {
            let message = format!("{} would be larger than 64 MiB", path.display());
            return Err(Error::new(Code::BadFile, message, "move it aside to start a new board"));
        }
        Ok(self.text)
    }
}

fn status_place(element: &ast::Value) -> StatusPlace {
    let properties = element.as_object().map_or(&[][..], |object| &object.properties);
    // Of duplicate keys the last one counts.
    match properties.iter().rfind(|property| property.name.as_str() == "status") {
        Some(status) => StatusPlace::Value(status.value.start()..status.value.end()),
        None => StatusPlace::After(properties.last().map_or(element.start(), Ranged::end)),
    }
}
