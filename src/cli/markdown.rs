//! Renders Markdown that arrives in pieces, a line at a time. A table waits until it is whole.

use termimad::MadSkin;

use crate::{
    capability::{OutputOptions, Page, Styled},
    sys::text::printable,
};

#[derive(Default)]
pub struct Markdown {
    /// The line that has not ended yet.
    pub partial: String,
    table: String,
    is_in_code: bool,
}

impl Markdown {
    /// What can be printed now.
    pub fn feed(&mut self, piece: &str, medium: OutputOptions) -> String {
        self.partial += piece;
        let Some(end) = piece.rfind('\n').map(|at| self.partial.len() - piece.len() + at + 1) else {
            return String::new();
        };
        let lines: String = self.partial.drain(..end).collect();
        lines.lines().map(|line| self.line(&printable(&line.replace('\t', "    ")), medium)).collect()
    }

    /// The rest.
    pub fn finish(mut self, medium: OutputOptions) -> String {
        let last = if self.partial.is_empty() { String::new() } else { self.feed("\n", medium) };
        last + &render(&self.table, medium)
    }

    fn line(&mut self, line: &str, medium: OutputOptions) -> String {
        if !self.is_in_code && line.trim_start().starts_with('|') {
            self.table.extend([line.trim_start(), "\n"]);
            return String::new();
        }
        let table = render(&std::mem::take(&mut self.table), medium);
        if line.trim_start().starts_with("```") {
            self.is_in_code ^= true;
            return table;
        }
        if !self.is_in_code && !line.trim().is_empty() {
            // With more indentation, a nested item would be taken for code.
            let indent = (line.len() - line.trim_start_matches(' ').len()).min(3);
            return table
                + &render(
                    &format!("{}{}", " ".repeat(indent), with_literal_stars(line.trim_start_matches(' '))),
                    medium,
                );
        }
        // Code is never wrapped, so that it can be copied.
        let mut page = Page::new(medium, None);
        page.line("  ".plain() + line.command());
        table + &page.text
    }
}

/// termimad would take the stars of `2 * 3 * 4` for emphasis. A first one that stands alone is a bullet.
fn with_literal_stars(line: &str) -> String {
    let mut is_in_code = false;
    let word = |(at, word): (usize, &str)| {
        is_in_code ^= word.matches('`').count() % 2 == 1;
        if word == "*" && at > 0 && !is_in_code { "\\*".to_owned() } else { word.to_owned() }
    };
    line.split(' ').enumerate().map(word).collect::<Vec<_>>().join(" ")
}

fn render(markdown: &str, medium: OutputOptions) -> String {
    let mut skin = MadSkin::no_style();
    if medium.theme.is_some() {
        skin = MadSkin::default();
        skin.inline_code = termimad::CompoundStyle::with_fg(termimad::crossterm::style::Color::DarkCyan);
        skin.headers.iter_mut().for_each(|header| header.align = termimad::Alignment::Left);
    }
    skin.text(markdown, medium.width.map(|width| usize::from(width).max(20))).to_string()
}
