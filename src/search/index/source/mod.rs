//! Reads a file as the text that is indexed. A chunk's range is in that text, which may differ from the file's.

mod data;
mod generated;
mod notebook;

use std::{ops::Range, path::Path};

use self::notebook::Notebook;
pub use self::{
    data::may_be_in_data,
    generated::{has_generated_name, looks_generated},
};
use super::SkipReason;
use crate::sys::text;

/// A file's text with Unix line endings, so that the result does not depend on how the file was saved.
pub struct Source {
    pub text: String,
    notebook: Option<Notebook>,
}

/// A part of the text that no chunk may cross: the whole file, or one cell of a notebook.
pub struct Section {
    pub bytes: Range<usize>,
    pub is_prose: bool,
}

/// Returns the size up to which a file is read. Most of a notebook is its outputs, so the limit is for its cells.
pub fn size_limit(path: &Path, max_bytes: u64) -> u64 {
    if notebook::is_notebook(path) { text::MAX_FILE_BYTES } else { max_bytes }
}

impl Source {
    /// Reads the text that the stored ranges of the file's chunks refer to.
    pub fn read_indexed(path: &Path) -> Result<Self, SkipReason> {
        Self::read(path, text::MAX_FILE_BYTES).map(Self::without_data)
    }

    pub fn read(path: &Path, max_bytes: u64) -> Result<Self, SkipReason> {
        // The path may have become a symlink since it was listed, and must never bring in a file from elsewhere.
        if path.canonicalize().is_ok_and(|canonical| canonical != path) {
            return Err(SkipReason::Link);
        }
        let bytes = text::read_regular_file(path, size_limit(path, max_bytes)).map_err(|_| SkipReason::Unreadable)?;
        let text = String::from(text::decode(&bytes).into_text().map_err(|_| SkipReason::Binary)?);
        if looks_binary(&text) {
            return Err(SkipReason::Binary);
        }

        let text = text::with_unix_endings(text);
        if !notebook::is_notebook(path) {
            return Ok(Self { text, notebook: None });
        }
        // A notebook that is not valid, as in a merge conflict, is still worth searching as plain text.
        let source = match Notebook::parse(&text) {
            Some((text, notebook)) => Self { text, notebook: Some(notebook) },
            None => Self { text: data::remove(text), notebook: None },
        };
        if source.text.len() as u64 > max_bytes { Err(SkipReason::TooLarge) } else { Ok(source) }
    }

    /// Removes embedded data, and keeps every other line's number.
    pub fn without_data(self) -> Self {
        Self { text: data::remove(self.text), ..self }
    }

    pub fn sections(&self) -> Vec<Section> {
        match &self.notebook {
            Some(notebook) => notebook.sections(&self.text),
            None => vec![Section { bytes: 0..self.text.len(), is_prose: false }],
        }
    }

    /// Returns the number that a line of the text, counted from zero, has in the file.
    pub fn line_in_file(&self, line: usize) -> usize {
        self.notebook.as_ref().and_then(|notebook| notebook.line_in_file(line)).unwrap_or(line + 1)
    }
}

/// Returns whether decoded text is a PDF, or starts with more than about 2% control characters.
fn looks_binary(text: &str) -> bool {
    let start = &text.as_bytes()[..text.len().min(4096)];
    let is_control = |byte: &&u8| **byte < b' ' && !b"\t\n\r\x0c\x1b".contains(byte);
    start.iter().filter(is_control).count() > 1 + start.len() / 50 || start.starts_with(b"%PDF-")
}
