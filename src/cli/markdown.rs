//! Renders Markdown as it streams in, one line at a time. A table is held back until its last row has arrived.

use pulldown_cmark::{Event, Parser, Tag};
use termimad::MadSkin;

use crate::{
    capability::{OutputOptions, Page, Styled, Theme},
    sys::text::escape_unprintable,
};

#[derive(Default)]
pub struct Markdown {
    /// The line that has not ended yet.
    pub partial: String,
    /// The rows so far of a table that has not ended yet.
    table: String,
    /// The opening fence of a code block that has not ended yet.
    code_block: Option<String>,
}

impl Markdown {
    /// Adds the next piece of text, and returns what can be printed now.
    pub fn feed(&mut self, piece: &str, options: OutputOptions) -> String {
        self.partial += piece;
        let Some(last_newline) = piece.rfind('\n') else { return String::new() };
        let end = self.partial.len() - piece.len() + last_newline + 1;
        let lines: String = self.partial.drain(..end).collect();
        lines.lines().map(|line| self.line(&escape_unprintable(&line.replace('\t', "    ")), options)).collect()
    }

    /// Returns what is still held back.
    pub fn finish(mut self, options: OutputOptions) -> String {
        let last = if self.partial.is_empty() { String::new() } else { self.feed("\n", options) };
        last + &render(&self.table, options)
    }

    fn line(&mut self, line: &str, options: OutputOptions) -> String {
        if self.code_block.is_none() && line.trim_start().starts_with('|') {
            self.table.extend([line.trim_start(), "\n"]);
            return String::new();
        }
        let table = render(&std::mem::take(&mut self.table), options);
        if self.track_fence(line.trim_start()) {
            return table;
        }
        if self.code_block.is_none() && !line.trim().is_empty() {
            // With more than three spaces of indentation, termimad would read a nested list item as code.
            let text = line.trim_start_matches(' ');
            let indent = " ".repeat((line.len() - text.len()).min(3));
            return table + &render(&(indent + &with_literal_stars(text)), options);
        }
        // Code is never wrapped, so that it can be copied.
        let mut page = Page::new(options, None);
        page.line("  ".plain() + line.command());
        table + &page.text
    }

    /// Returns whether `line` opens or closes a fenced code block, and records that it did.
    fn track_fence(&mut self, line: &str) -> bool {
        let Some(opening) = &self.code_block else {
            let is_fence = matches!(Parser::new(line).next(), Some(Event::Start(Tag::CodeBlock(_))));
            if is_fence {
                self.code_block = Some(line.to_owned());
            }
            return is_fence;
        };
        // After the opening fence, any line but the closing one parses as the block's text.
        let block = format!("{opening}\n{line}\n");
        let is_closing = !Parser::new(&block).any(|event| matches!(event, Event::Text(_)));
        if is_closing {
            self.code_block = None;
        }
        is_closing
    }
}

/// Escapes the stars in text such as `2 * 3 * 4`, which termimad would read as emphasis. A leading star is a bullet.
fn with_literal_stars(line: &str) -> String {
    let mut is_in_code = false;
    let word = |(index, word): (usize, &str)| {
        is_in_code ^= word.matches('`').count() % 2 == 1;
        if word == "*" && index > 0 && !is_in_code { "\\*".to_owned() } else { word.to_owned() }
    };
    line.split(' ').enumerate().map(word).collect::<Vec<_>>().join(" ")
}

fn render(markdown: &str, options: OutputOptions) -> String {
    let skin = options.theme.map_or_else(MadSkin::no_style, Theme::markdown_skin);
    skin.text(markdown, options.width.map(|width| usize::from(width).max(20))).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_matching_fence_closes_a_code_block() {
        let options = OutputOptions { width: None, theme: None, is_terminal: true };
        let text = "````md\n```\n\n**code**\n```\n````\n**text**\n~~~\n**more code**\n~~~\n";
        assert_eq!(Markdown::default().feed(text, options), "  ```\n\n  **code**\n  ```\ntext\n  **more code**\n");
    }
}
