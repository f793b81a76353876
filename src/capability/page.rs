//! `Page` collects a command's text output: lines, wrapped paragraphs, tables and JSON.

use std::path::{Path, PathBuf};

use serde::Serialize;
use textwrap::core::Word;

use super::{Line, OutputOptions, Styled, Theme, json::indented, json_text, table};
use crate::{
    config::Palette,
    sys::{
        paths,
        text::{escape_unprintable, is_unprintable},
    },
};

/// The output of one report. The front end prints it once it is complete.
pub struct Page {
    /// The text for stdout.
    pub text: String,
    /// Reasons why the answer is no, for stderr. A report uses them when `text` must hold only its data.
    pub refusals: Vec<String>,
    /// Other text for stderr, such as what a child process wrote to its own.
    pub stderr: String,
    options: OutputOptions,
    home: Option<PathBuf>,
}

impl Page {
    pub fn new(options: OutputOptions, home: Option<&Path>) -> Self {
        Self {
            text: String::new(),
            refusals: Vec::new(),
            stderr: String::new(),
            options,
            home: home.map(Path::to_owned),
        }
    }

    /// Returns what `draw` writes, without colour or wrapping.
    pub fn plain(draw: &dyn Fn(&mut Self)) -> String {
        let mut page = Self::new(OutputOptions { width: None, theme: None, is_terminal: false }, None);
        draw(&mut page);
        page.text
    }

    pub fn is_terminal(&self) -> bool {
        self.options.is_terminal
    }

    /// Paints what follows in these colours, if the page is coloured at all.
    pub fn use_palette(&mut self, palette: &Palette) {
        self.options.theme = self.options.theme.map(|theme| Theme::new(palette, theme.depth));
    }

    /// Returns a path as text, with `~` for the home folder.
    pub fn path(&self, path: impl AsRef<Path>) -> String {
        let path = path.as_ref();
        // If the home folder is `/`, every path would start with `~`.
        let home = self.home.as_ref().filter(|home| home.parent().is_some());
        match home.and_then(|home| path.strip_prefix(home).ok()) {
            Some(inner) => paths::to_text(&Path::new("~").join(inner)),
            None => paths::to_text(path),
        }
    }

    /// Writes one line. It is never wrapped, so that a command in it can be copied.
    pub fn line(&mut self, line: impl Into<Line>) {
        line.into().paint(self.options.theme.as_ref(), &mut self.text);
        self.text.truncate(self.text.trim_end_matches(' ').len());
        self.text.push('\n');
    }

    /// Writes an empty line, unless the page is empty or already ends with one.
    pub fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    pub fn gap_if(&mut self, is_wanted: bool) {
        if is_wanted {
            self.gap();
        }
    }

    /// Writes `label` and then `text`, which wraps in a column to the right of the label.
    pub fn item(&mut self, label: impl Into<Line>, text: &str) {
        let mut label = label.into();
        let indent = label.width();
        let text = escape_unprintable(text);
        let room = self.options.width.map_or(usize::MAX, |width| usize::from(width).saturating_sub(indent).max(20));
        let wrapping = textwrap::Options::new(room)
            .break_words(false)
            .word_splitter(textwrap::WordSplitter::NoHyphenation)
            .word_separator(textwrap::WordSeparator::Custom(words));
        for part in textwrap::wrap(&text, wrapping) {
            self.line(label + part);
            label = " ".repeat(indent).into();
        }
    }

    /// Does the same as `item` for text that has a style.
    pub fn styled_item(&mut self, label: Line, text: Line) {
        match self.options.width {
            Some(width) => text.hanging(label, width.into()).into_iter().for_each(|row| self.line(row)),
            None => self.line(label + text),
        }
    }

    /// Does the same as `item` for text with several lines.
    pub fn block(&mut self, label: impl Into<Line>, text: &str) {
        let mut label = label.into();
        let indent = " ".repeat(label.width());
        for line in text.lines() {
            self.item(label, &line.replace('\t', "    "));
            label = indent.plain();
        }
    }

    pub fn paragraph(&mut self, text: &str) {
        self.item("", text);
    }

    /// Writes labelled values in two columns, and skips those that are `None`.
    pub fn fields<'a>(&mut self, fields: impl IntoIterator<Item = (&'a str, Option<String>)>) {
        let fields: Vec<_> = fields.into_iter().filter_map(|(label, value)| Some((label, value?))).collect();
        let width = fields.iter().map(|(label, _)| label.len() + 2).max().unwrap_or(0);
        for (label, value) in fields {
            self.block("  ".plain() + label.faint().padded(width), &value);
        }
    }

    /// Writes a table, or nothing if there are no rows.
    pub fn table<const N: usize>(&mut self, headers: [&str; N], rows: impl IntoIterator<Item = [Line; N]>) {
        self.table_with_optional(headers, &[], rows);
    }

    /// Writes a table without those of the `optional` columns that are empty. More of them are left out, in that order,
    /// if the table would not fit the terminal.
    pub fn table_with_optional<const N: usize>(
        &mut self,
        headers: [&str; N],
        optional: &[&str],
        rows: impl IntoIterator<Item = [Line; N]>,
    ) {
        let mut rows: Vec<Vec<Line>> = std::iter::once(headers.map(Styled::faint)).chain(rows).map(Vec::from).collect();
        if rows.len() > 1 {
            table::drop_columns(&mut rows, optional, self.options);
            table::write(&rows, self.options, &mut self.text);
        }
    }

    /// Writes untrusted text. It keeps its bytes in a pipe, and has its control characters escaped on a terminal.
    pub fn untrusted_text(&mut self, text: &str) {
        if !self.options.is_terminal {
            return self.document(text);
        }
        for c in text.chars() {
            if is_unprintable(c) && !matches!(c, '\n' | '\t') {
                self.text.extend(c.escape_default());
            } else {
                self.text.push(c);
            }
        }
    }

    /// Writes a label and then one line of untrusted text.
    pub fn labelled(&mut self, label: Line, text: &str) {
        label.paint(self.options.theme.as_ref(), &mut self.text);
        self.untrusted_text(text);
        self.text.push('\n');
    }

    pub fn write_stderr(&mut self, text: &str) {
        self.stderr.push_str(text);
    }

    /// Writes a JSON document. On a terminal, every control character in it is escaped.
    pub fn json(&mut self, document: &impl Serialize) {
        self.document(&if self.options.is_terminal { json_text(document) } else { indented(document) });
    }

    pub fn refusal(&mut self, why: &str) {
        self.refusals.push(why.to_owned());
    }

    /// Writes text unchanged. The caller must have escaped it for its format.
    pub fn document(&mut self, text: &str) {
        self.text.push_str(text);
    }
}

/// Splits text into words for wrapping. A command between backticks is one word, so that it can be copied.
fn words(text: &str) -> Box<dyn Iterator<Item = Word<'_>> + '_> {
    let is_balanced = text.matches('`').count().is_multiple_of(2);
    let mut is_in_command = false;
    let ends_word = move |c| {
        is_in_command ^= c == '`' && is_balanced;
        c == ' ' && !is_in_command
    };
    Box::new(text.split_inclusive(ends_word).map(Word::from))
}
