//! Takes the cells out of a Jupyter notebook, without their outputs and attachments.

use std::path::Path;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::Section;
use crate::sys::text;

#[derive(Deserialize)]
struct StoredNotebook<'a> {
    #[serde(borrow)]
    cells: Vec<StoredCell<'a>>,
}

#[derive(Deserialize)]
struct StoredCell<'a> {
    cell_type: String,
    /// One string, or a list of them. It is kept unparsed, because its address says where in the file it is.
    #[serde(borrow)]
    source: &'a RawValue,
}

struct Cell {
    line_count: usize,
    is_code: bool,
}

/// The layout of a notebook's text. It counts lines, as those stay the same when embedded data is removed.
pub struct Notebook {
    cells: Vec<Cell>,
    /// The line of the file on which each line of the text is stored.
    file_lines: Vec<usize>,
}

pub fn is_notebook(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ipynb"))
}

impl Notebook {
    /// Returns the text of all the cells with its layout, or `None` if `json` is not a notebook of format 4.
    pub fn parse(json: &str) -> Option<(String, Self)> {
        let stored: StoredNotebook = serde_json::from_str(json).ok()?;
        let newlines: Vec<usize> = memchr::memchr_iter(b'\n', json.as_bytes()).collect();
        let mut all_text = String::new();
        let mut notebook = Self { cells: Vec::new(), file_lines: Vec::new() };
        for cell in stored.cells {
            let first_line = notebook.file_lines.len();
            let pieces: Vec<&RawValue> = serde_json::from_str(cell.source.get()).unwrap_or(vec![cell.source]);
            for piece in pieces {
                let offset = piece.get().as_ptr().addr() - json.as_ptr().addr();
                let file_line = 1 + newlines.partition_point(|newline| *newline < offset);
                let piece = text::with_unix_endings(serde_json::from_str(piece.get()).ok()?);
                for line in piece.split_inclusive('\n') {
                    if all_text.is_empty() || all_text.ends_with('\n') {
                        notebook.file_lines.push(file_line);
                    }
                    all_text.push_str(line);
                }
            }
            if !all_text.is_empty() && !all_text.ends_with('\n') {
                all_text.push('\n');
            }
            let line_count = notebook.file_lines.len() - first_line;
            notebook.cells.push(Cell { line_count, is_code: cell.cell_type == "code" });
        }
        Some((all_text, notebook))
    }

    pub fn sections(&self, text: &str) -> Vec<Section> {
        let mut lines = text.split_inclusive('\n');
        let mut end = 0;
        let section = |cell: &Cell| {
            let start = end;
            end += lines.by_ref().take(cell.line_count).map(str::len).sum::<usize>();
            Section { bytes: start..end, is_prose: !cell.is_code }
        };
        self.cells.iter().map(section).collect()
    }

    pub fn line_in_file(&self, line: usize) -> Option<usize> {
        self.file_lines.get(line).copied()
    }
}
