//! Builds a command's output.

use std::path::{Path, PathBuf};

use serde::Serialize;
use textwrap::core::Word;

use super::{Line, Styled, Theme, json_text, outcome::indented, table};
use crate::sys::{
    paths,
    text::{is_unprintable, printable},
};

/// Where the text is going.
#[derive(Clone, Copy)]
pub struct OutputOptions {
    /// `None` in a pipe, where one record stays on one line.
    pub width: Option<u16>,
    /// `None` means no colour.
    pub theme: Option<&'static Theme>,
    pub is_terminal: bool,
}

pub struct Page {
    pub text: String,
    /// Why the answer is no, where `text` is a payload and has no room to say so.
    pub refusals: Vec<String>,
    /// What a command said on its stderr, which goes to chime's.
    pub asides: String,
    medium: OutputOptions,
    home: Option<PathBuf>,
}

impl Page {
    pub fn new(medium: OutputOptions, home: Option<&Path>) -> Self {
        Self {
            text: String::new(),
            refusals: Vec::new(),
            asides: String::new(),
            medium,
            home: home.map(Path::to_owned),
        }
    }

    /// What `draw` draws, without colour or wrapping.
    pub fn plain(draw: &dyn Fn(&mut Self)) -> String {
        let mut page = Self::new(OutputOptions { width: None, theme: None, is_terminal: false }, None);
        draw(&mut page);
        page.text
    }

    pub fn is_terminal(&self) -> bool {
        self.medium.is_terminal
    }

    /// A path with `~` for the home folder.
    pub fn path(&self, path: impl AsRef<Path>) -> String {
        let inner = self
            .home
            .as_ref()
            .filter(|home| home.parent().is_some())
            .and_then(|home| path.as_ref().strip_prefix(home).ok());
        inner.map_or_else(|| paths::text(path.as_ref()), |inner| paths::text(&Path::new("~").join(inner)))
    }

    /// Never wrapped, so that a command can be copied.
    pub fn line(&mut self, line: impl Into<Line>) {
        line.into().paint(self.medium.theme, &mut self.text);
        self.text.truncate(self.text.trim_end_matches(' ').len());
        self.text.push('\n');
    }

    /// An empty line, unless there is nothing yet to set apart.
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

    /// `text` after `label`, wrapped at spaces to the right of it.
    pub fn item(&mut self, label: impl Into<Line>, text: &str) {
        let mut label = label.into();
        let (indent, text) = (label.width(), printable(text));
        let room = self.medium.width.map_or(usize::MAX, |width| usize::from(width).saturating_sub(indent).max(20));
        let options = textwrap::Options::new(room)
            .break_words(false)
            .word_splitter(textwrap::WordSplitter::NoHyphenation)
            .word_separator(textwrap::WordSeparator::Custom(words));
        for part in textwrap::wrap(&text, options) {
            self.line(std::mem::replace(&mut label, " ".repeat(indent).into()) + part);
        }
    }

    /// The same for text that has lines of its own.
    pub fn block(&mut self, label: impl Into<Line>, text: &str) {
        let mut label = label.into();
        let indent = " ".repeat(label.width());
        text.lines()
            .for_each(|line| self.item(std::mem::replace(&mut label, indent.plain()), &line.replace('\t', "    ")));
    }

    pub fn paragraph(&mut self, text: &str) {
        self.item("", text);
    }

    /// Labelled values, leaving out the missing ones.
    pub fn fields<'a>(&mut self, fields: impl IntoIterator<Item = (&'a str, Option<String>)>) {
        let fields: Vec<_> = fields.into_iter().filter_map(|(label, value)| Some((label, value?))).collect();
        let width = fields.iter().map(|(label, _)| label.len() + 2).max().unwrap_or(0);
        for (label, value) in fields {
            self.block("  ".plain() + label.faint().padded(width), &value);
        }
    }

    /// Nothing, if there are no rows.
    pub fn table<const N: usize>(&mut self, headers: [&str; N], rows: impl IntoIterator<Item = [Line; N]>) {
        let rows: Vec<[Line; N]> = std::iter::once(headers.map(Styled::faint)).chain(rows).collect();
        if rows.len() > 1 {
            table::write(&rows, self.medium, &mut self.text);
        }
    }

    /// Someone else's text, which keeps its bytes in a pipe and is made printable for a terminal.
    pub fn payload(&mut self, text: &str) {
        if !self.medium.is_terminal {
            return self.document(text);
        }
        for c in text.chars() {
            match is_unprintable(c) && !matches!(c, '\n' | '\t') {
                true => self.text.extend(c.escape_default()),
                false => self.text.push(c),
            }
        }
    }

    /// One line of it, after a label.
    pub fn labelled(&mut self, label: Line, text: &str) {
        label.paint(self.medium.theme, &mut self.text);
        self.payload(text);
        self.text.push('\n');
    }

    pub fn aside(&mut self, text: &str) {
        self.asides.push_str(text);
    }

    /// A JSON document, likewise.
    pub fn json(&mut self, document: &impl Serialize) {
        self.document(&if self.medium.is_terminal { json_text(document) } else { indented(document) });
    }

    pub fn refusal(&mut self, why: &str) {
        self.refusals.push(why.to_owned());
    }

    /// Text in a format of its own, which has already been made safe for that format.
    pub fn document(&mut self, text: &str) {
        self.text.push_str(text);
    }
}

/// A command between backticks is one word, so that it can be copied.
fn words(text: &str) -> Box<dyn Iterator<Item = Word<'_>> + '_> {
    let is_balanced = text.matches('`').count().is_multiple_of(2);
    let mut is_in_command = false;
    let ends_word = move |c| {
        is_in_command ^= c == '`' && is_balanced;
        c == ' ' && !is_in_command
    };
    Box::new(text.split_inclusive(ends_word).map(Word::from))
}
