//! The text that the user is typing: readline's editing keys, folded pastes, and its rows on the screen.

use std::ops::{Range, RangeInclusive};

use owo_colors::Effect;
use rustyline::{
    At, Movement, Word,
    line_buffer::{ChangeListener, DeleteListener, Direction, LineBuffer, WordAction},
};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::input::Key;
use crate::{
    capability::{Line, Styled, wrap},
    sys::words::count,
};

/// Each folded paste is one of these private characters in the buffer, so that every key treats it as one piece.
const PASTE_MARKS: RangeInclusive<char> = '\u{100000}'..='\u{10FFFD}';
/// The most lines and bytes of a paste that is not folded.
const MAX_OPEN_LINES: usize = 8;
const MAX_OPEN_BYTES: usize = 800;
const MAX_RECALLED_BYTES: usize = 8 << 10;
const MAX_UNDO_STEPS: usize = 100;

pub struct Draft {
    buffer: LineBuffer,
    pastes: Vec<String>,
    /// The text that Ctrl-Y inserts.
    killed: String,
    /// The text and the cursor before each of the latest changes.
    undo_steps: Vec<(String, usize)>,
}

/// Collects the text that an operation on the buffer removes.
#[derive(Default)]
struct Removed(String);

impl DeleteListener for Removed {
    fn delete(&mut self, _: usize, text: &str, _: Direction) {
        self.0 += text;
    }
}

impl ChangeListener for Removed {
    fn insert_char(&mut self, _: usize, _: char) {}
    fn insert_str(&mut self, _: usize, _: &str) {}
    fn replace(&mut self, _: usize, _: &str, _: &str) {}
}

impl Default for Draft {
    fn default() -> Self {
        Self {
            buffer: LineBuffer::with_capacity(4096),
            pastes: Vec::new(),
            killed: String::new(),
            undo_steps: Vec::new(),
        }
    }
}

impl Draft {
    /// Returns the text with one mark in place of each folded paste.
    pub fn text(&self) -> &str {
        self.buffer.as_str()
    }

    pub fn before_cursor(&self) -> &str {
        &self.text()[..self.buffer.pos()]
    }

    pub fn is_empty(&self) -> bool {
        self.buffer.is_empty()
    }

    /// Returns `text` with each folded paste in place of its mark.
    pub fn expand(&self, text: &str) -> String {
        let mut expanded = String::new();
        for c in text.chars() {
            match self.paste_of(c) {
                Some((_, paste)) => expanded += paste,
                None => expanded.push(c),
            }
        }
        expanded
    }

    /// Returns the number, from 1, and the text of the paste that `mark` stands for.
    pub fn paste_of(&self, mark: char) -> Option<(usize, &str)> {
        let index = u32::from(mark).checked_sub(u32::from(*PASTE_MARKS.start()))? as usize;
        Some((index + 1, self.pastes.get(index)?))
    }

    /// Replaces a range of the text, and puts the cursor after it.
    pub fn replace(&mut self, range: Range<usize>, text: &str) {
        self.buffer.replace(range, text, &mut Removed::default());
    }

    /// Replaces all of the text, in a way that undo can take back.
    pub fn set(&mut self, text: &str) {
        self.push_undo_step(self.text().to_owned(), self.buffer.pos());
        self.replace(0..self.buffer.len(), text);
    }

    /// Returns an earlier message as it goes into the buffer. It stays open to editing unless it is very long.
    pub fn recalled(&mut self, text: &str) -> String {
        self.folded_if(text.len() > MAX_RECALLED_BYTES, text)
    }

    /// Returns text as it goes into the buffer: as a mark if it is long or cannot be shown as it is.
    fn folded_if(&mut self, is_long: bool, text: &str) -> String {
        if is_long || text.contains(|c: char| c.is_control() && !matches!(c, '\n' | '\t')) {
            return self.add_paste(text).to_string();
        }
        self.unfolded(text)
    }

    /// Returns text from elsewhere as it goes into the buffer, with only those characters folded that look like marks.
    pub fn unfolded(&mut self, text: &str) -> String {
        text.chars().map(|c| if PASTE_MARKS.contains(&c) { self.add_paste(&c.to_string()) } else { c }).collect()
    }

    fn add_paste(&mut self, text: &str) -> char {
        let index = self.pastes.iter().position(|known| known == text).unwrap_or_else(|| {
            self.pastes.push(text.to_owned());
            self.pastes.len() - 1
        });
        PASTE_MARKS.clone().nth(index).unwrap_or(char::REPLACEMENT_CHARACTER)
    }

    /// Applies an editing key, and ignores any other.
    pub fn edit(&mut self, key: &Key) {
        if *key == Key::Ctrl('_') {
            return self.undo();
        }
        let (text, cursor) = (self.text().to_owned(), self.buffer.pos());
        self.apply(key);
        let continues_word = matches!(key, Key::Char(_)) && text[..cursor].ends_with(char::is_alphanumeric);
        if self.text() != text && !continues_word {
            self.push_undo_step(text, cursor);
        }
    }

    fn apply(&mut self, key: &Key) {
        let removed = &mut Removed::default();
        match key {
            Key::Char(c) => self.paste(&c.to_string()),
            Key::Paste(text) => self.paste(text),
            Key::Newline | Key::AltEnter => self.insert("\n"),
            Key::Left => _ = self.buffer.move_backward(1),
            Key::Right => _ = self.buffer.move_forward(1),
            Key::Home => _ = self.buffer.move_home(),
            Key::End => _ = self.buffer.move_end(),
            Key::Alt('b') => _ = self.buffer.move_to_prev_word(Word::Emacs, 1),
            Key::Alt('f') => _ = self.buffer.move_to_next_word(At::AfterEnd, Word::Emacs, 1),
            Key::Backspace => _ = self.buffer.backspace(1, removed),
            Key::Delete | Key::Ctrl('d') => _ = self.buffer.delete(1, removed),
            Key::Ctrl('w') => self.kill(&Movement::BackwardWord(1, Word::Big)),
            Key::AltBackspace => self.kill(&Movement::BackwardWord(1, Word::Emacs)),
            Key::Alt('d') => self.kill(&Movement::ForwardWord(1, At::AfterEnd, Word::Emacs)),
            Key::Ctrl('u') => self.kill(&Movement::BeginningOfLine),
            Key::Ctrl('k') => self.kill(&Movement::EndOfLine),
            Key::Ctrl('y') => self.insert(&self.killed.clone()),
            Key::Ctrl('t') => _ = self.buffer.transpose_chars(removed),
            Key::Alt('u') => _ = self.buffer.edit_word(WordAction::Uppercase, removed),
            Key::Alt('l') => _ = self.buffer.edit_word(WordAction::Lowercase, removed),
            Key::Alt('c') => _ = self.buffer.edit_word(WordAction::Capitalize, removed),
            _ => {}
        }
    }

    fn paste(&mut self, text: &str) {
        let folded = self.folded_if(text.len() > MAX_OPEN_BYTES || text.lines().count() > MAX_OPEN_LINES, text);
        self.insert(&folded);
    }

    fn insert(&mut self, text: &str) {
        self.replace(self.buffer.pos()..self.buffer.pos(), text);
    }

    fn kill(&mut self, movement: &Movement) {
        let mut removed = Removed::default();
        if self.buffer.kill(movement, &mut removed) && !removed.0.is_empty() {
            self.killed = removed.0;
        }
    }

    fn push_undo_step(&mut self, text: String, cursor: usize) {
        if self.undo_steps.len() == MAX_UNDO_STEPS {
            self.undo_steps.remove(0);
        }
        self.undo_steps.push((text, cursor));
    }

    fn undo(&mut self) {
        if let Some((text, cursor)) = self.undo_steps.pop() {
            self.replace(0..self.buffer.len(), &text);
            self.buffer.set_pos(cursor);
        }
    }

    /// Moves the cursor up or down by `step` rows of `width` columns. Returns false if there is no such row.
    pub fn move_rows(&mut self, step: isize, width: usize) -> bool {
        let (text, cursor) = (self.text(), self.buffer.pos());
        let mut rows = Vec::new();
        let mut start = 0;
        for line in text.split('\n') {
            rows.extend(
                wrap::rows(line, width, wrap::Urls::Broken).iter().map(|row| start + row.start..start + row.end),
            );
            start += line.len() + 1;
        }
        let current = rows.iter().rposition(|row| row.start <= cursor).unwrap_or(0);
        let Some(target) = current.checked_add_signed(step).and_then(|index| rows.get(index)) else { return false };
        let column = text[rows[current].start..cursor].width();
        let offset = wrap::fitting_length(text[target.clone()].trim_end(), column);
        self.buffer.set_pos(target.start + offset);
        true
    }

    /// Returns one line of text with a label in place of each mark.
    pub fn display(&self, text: &str) -> Line {
        let mut line = Line::default();
        for piece in text.split_inclusive(|c| self.paste_of(c).is_some()) {
            let mark = piece.chars().next_back().and_then(|c| self.paste_of(c));
            line = line + piece.trim_end_matches(|c| self.paste_of(c).is_some()).replace('\t', "    ");
            if let Some((number, paste)) = mark {
                let lines = paste.lines().count();
                let size = if lines > 1 { count(lines, "line") } else { count(paste.chars().count(), "character") };
                line = line + format!("[paste #{number} +{size}]").accent();
            }
        }
        line
    }

    /// Returns at most `height` rows around the cursor, which is drawn as a reversed character.
    pub fn rows(&self, width: usize, height: usize) -> Vec<Line> {
        let mut rows = Vec::new();
        let mut cursor_row = 0;
        let mut start = 0;
        for text in self.text().split('\n') {
            let cursor = self.buffer.pos().checked_sub(start).filter(|offset| *offset <= text.len());
            start += text.len() + 1;
            let (before, rest) = text.split_at(cursor.unwrap_or(text.len()));
            let mut line = self.display(before);
            let cursor_offset = line.to_plain().len();
            if cursor.is_some() {
                let (under, after) = rest.split_at(rest.graphemes(true).next().map_or(0, str::len));
                let under = if under.is_empty() { " ".plain() } else { self.display(under) };
                line = line + under.with(Effect::Reversed) + self.display(after);
            }
            for row in wrap::rows(&line.to_plain(), width, wrap::Urls::Broken) {
                if cursor.is_some() && row.contains(&cursor_offset) {
                    cursor_row = rows.len();
                }
                rows.push(line.slice(row));
            }
        }
        let first = cursor_row.saturating_sub(height / 2).min(rows.len().saturating_sub(height));
        rows.into_iter().skip(first).take(height).collect()
    }
}
