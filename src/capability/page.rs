//! Builds text for people. Everything that goes in is made printable, so a report cannot forget to.

use std::{ops::Add, path::Path};

use comfy_table::{ColumnConstraint, ContentArrangement, Table, presets};
use owo_colors::Style;
use textwrap::core::{Word, display_width};

use crate::sys::{paths, text::printable};

const COLUMN_GAP: u16 = 2;
const WRAPPING_ROOM: usize = 16;

/// Pieces of one line, each in its style. Join them with `+`.
#[derive(Clone, Default)]
pub struct Line(Vec<(Style, String)>);

impl Line {
    fn styled(text: &str, style: Style) -> Self {
        Self(vec![(style, printable(text).into_owned())])
    }

    pub fn join(lines: impl IntoIterator<Item = Self>, between: &str) -> Self {
        lines.into_iter().reduce(|all, next| all + between + next).unwrap_or_default()
    }

    pub fn width(&self) -> usize {
        self.0.iter().map(|(_, text)| display_width(text)).sum()
    }

    pub fn padded(self, width: usize) -> Self {
        let gap = " ".repeat(width.saturating_sub(self.width()));
        self + gap
    }

    pub fn into_plain(self) -> String {
        self.paint(false)
    }

    fn paint(&self, is_coloured: bool) -> String {
        let paint = |(style, text): &(Style, String)| {
            if is_coloured { style.style(text).to_string() } else { text.clone() }
        };
        self.0.iter().map(paint).collect()
    }
}

impl<T: AsRef<str>> From<T> for Line {
    fn from(text: T) -> Self {
        Self::styled(text.as_ref(), Style::new())
    }
}

impl<T: Into<Line>> Add<T> for Line {
    type Output = Self;

    fn add(mut self, more: T) -> Self {
        self.0.extend(more.into().0);
        self
    }
}

pub trait Tint: AsRef<str> {
    fn plain(&self) -> Line {
        Line::styled(self.as_ref(), Style::new())
    }
    fn strong(&self) -> Line {
        Line::styled(self.as_ref(), Style::new().bold())
    }
    fn faint(&self) -> Line {
        Line::styled(self.as_ref(), Style::new().dimmed())
    }
    fn good(&self) -> Line {
        Line::styled(self.as_ref(), Style::new().green())
    }
    fn warn(&self) -> Line {
        Line::styled(self.as_ref(), Style::new().yellow())
    }
    fn bad(&self) -> Line {
        Line::styled(self.as_ref(), Style::new().red().bold())
    }
    fn command(&self) -> Line {
        Line::styled(self.as_ref(), Style::new().cyan())
    }
}

impl<T: AsRef<str> + ?Sized> Tint for T {}

pub struct Page {
    text: String,
    /// `None` in a pipe, where one record stays on one line.
    width: Option<u16>,
    is_coloured: bool,
    home: Option<std::path::PathBuf>,
}

impl Page {
    pub fn new(width: Option<u16>, is_coloured: bool, home: Option<&Path>) -> Self {
        Self { text: String::new(), width, is_coloured, home: home.map(Path::to_owned) }
    }

    pub fn into_text(self) -> String {
        self.text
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
        self.text.push_str(line.into().paint(self.is_coloured).trim_end());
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
        let room = self.width.map_or(usize::MAX, |width| usize::from(width).saturating_sub(indent).max(20));
        let options = textwrap::Options::new(room)
            .break_words(false)
            .word_splitter(textwrap::WordSplitter::NoHyphenation)
            .word_separator(textwrap::WordSeparator::Custom(words));
        for part in textwrap::wrap(&text, options) {
            self.line(std::mem::replace(&mut label, " ".repeat(indent).into()) + part);
        }
    }

    pub fn paragraph(&mut self, text: &str) {
        self.item("", text);
    }

    /// Labelled values, leaving out the missing ones.
    pub fn fields<'a>(&mut self, fields: impl IntoIterator<Item = (&'a str, Option<String>)>) {
        let fields: Vec<_> = fields.into_iter().filter_map(|(label, value)| Some((label, value?))).collect();
        let width = fields.iter().map(|(label, _)| label.len() + 2).max().unwrap_or(0);
        for (label, value) in fields {
            self.item("  ".plain() + label.faint().padded(width), &value);
        }
    }

    pub fn table<const N: usize>(&mut self, headers: [&str; N], rows: impl IntoIterator<Item = [Line; N]>) {
        let mut table = Table::new();
        table
            .load_style(presets::NOTHING)
            .force_no_tty()
            .set_header(headers.map(|header| header.faint().paint(self.is_coloured)));
        table.add_rows(rows.into_iter().map(|row| row.map(|cell| cell.paint(self.is_coloured))));
        if table.is_empty() {
            return;
        }
        if let Some(width) = self.width {
            table.set_content_arrangement(ContentArrangement::Dynamic).set_width(width);
        }
        let kept_whole = self.whole_columns(&table.column_max_content_widths());
        for (at, column) in table.column_iter_mut().enumerate() {
            column.set_padding((0, if at + 1 < N { COLUMN_GAP } else { 0 }));
            if kept_whole.contains(&at) {
                column.set_constraint(ColumnConstraint::ContentWidth);
            }
        }
        self.text.push_str(&table.trim_fmt());
        self.text.push('\n');
    }

    /// The narrowest columns stay whole for as long as the others keep room to wrap in.
    fn whole_columns(&self, widths: &[u16]) -> Vec<usize> {
        let mut columns: Vec<usize> = (0..widths.len()).collect();
        columns.sort_by_key(|at| widths[*at]);
        let (mut room, mut others) = (usize::from(self.width.unwrap_or(u16::MAX)), widths.len());
        let fits = |at: &usize| {
            others -= 1;
            let left = room.checked_sub(usize::from(widths[*at].saturating_add(COLUMN_GAP)));
            room = left.unwrap_or(0);
            left.is_some_and(|left| left >= others * WRAPPING_ROOM)
        };
        columns.into_iter().take_while(fits).collect()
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
