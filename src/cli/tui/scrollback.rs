//! Collects finished output until the next frame prints it above the live region.

use owo_colors::Effect;

use crate::{
    capability::{Line, OutputOptions, Page, Styled, Theme},
    config::ColourKey,
    sys::{env, paths},
};

pub struct Scrollback {
    /// The painted lines that are not printed yet.
    pub pending: String,
    pub theme: Theme,
    pub width: usize,
    /// Whether the last line was blank, or there has been none.
    is_after_gap: bool,
}

impl Scrollback {
    pub fn new(theme: Theme, width: usize) -> Self {
        Self { pending: String::new(), theme, width, is_after_gap: true }
    }

    pub fn is_after_gap(&self) -> bool {
        self.is_after_gap
    }

    /// Adds a blank line, unless the last one was blank.
    pub fn gap(&mut self) {
        if !self.is_after_gap {
            self.pending.push('\n');
            self.is_after_gap = true;
        }
    }

    /// Adds lines, which the terminal wraps if they are too wide. Empty ones in a row become one.
    pub fn lines(&mut self, lines: impl IntoIterator<Item = Line>) {
        for line in lines {
            if line.width() == 0 {
                self.gap();
            } else {
                line.paint(Some(&self.theme), &mut self.pending);
                self.pending.push('\n');
                self.is_after_gap = false;
            }
        }
    }

    /// Puts lines before all that is not printed yet.
    pub fn prepend(&mut self, lines: &[Line]) {
        self.is_after_gap &= lines.is_empty();
        let text: String = lines.iter().map(|line| line.painted(Some(&self.theme)) + "\n").collect();
        self.pending.insert_str(0, &text);
    }

    /// Adds lines with a blank one before them.
    pub fn block(&mut self, lines: impl IntoIterator<Item = Line>) {
        self.gap();
        self.lines(lines);
    }

    /// Returns an empty page with this screen's width and colours.
    pub fn new_page(&self) -> Page {
        let options =
            OutputOptions { width: u16::try_from(self.width).ok(), theme: Some(self.theme), is_terminal: true };
        Page::new(options, env::home().map(|home| paths::canonical_or_same(&home)).as_deref())
    }

    /// Adds the text of a page, with a blank line before it.
    pub fn painted(&mut self, text: &str) {
        if !text.is_empty() {
            self.gap();
            self.pending.extend([text.trim_end_matches('\n'), "\n"]);
            self.is_after_gap = false;
        }
    }

    /// Adds one of the user's messages.
    pub fn message(&mut self, lines: &[Line], prompt: &Line) {
        let mut rows = Vec::new();
        for line in lines {
            let label = if rows.is_empty() { prompt.clone() } else { " ".repeat(prompt.width()).plain() };
            // Without a background, the message needs another way to stand out.
            let line = if self.theme.colour(ColourKey::Surface).is_some() {
                line.clone()
            } else {
                line.clone().with(Effect::Bold)
            };
            rows.extend(line.hanging(label, self.width));
        }
        let widest = rows.iter().map(Line::width).max().unwrap_or(0);
        let padded_width = (widest + 1).min(self.width);
        self.block(rows.into_iter().map(|row| row.padded(padded_width).on(ColourKey::Surface)));
        self.gap();
    }
}
