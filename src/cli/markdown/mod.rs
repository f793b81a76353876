//! Renders Markdown as it streams in, one line at a time. A table is held back until its last row has arrived.

mod prose;
mod table;

use std::mem;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use self::prose::Prose;
use crate::capability::Highlighter;
use crate::{
    capability::{Line, Styled, wrap},
    sys::text::escape_unprintable,
};

/// The most of an unfinished line or table that a preview renders, as it does so for every frame.
const MAX_PREVIEW_BYTES: usize = 16 << 10;

#[derive(Default)]
pub struct Markdown {
    /// The line that has not ended yet.
    pub partial: String,
    /// How many bytes of that line's rendered text `take_finished_rows` has returned.
    taken: usize,
    /// The rows so far of a table that has not ended yet.
    table: String,
    code_block: Option<CodeBlock>,
    /// Whether a row marks the start and the end of each block of code. A screen reader would read those out.
    has_code_labels: bool,
}

/// A fenced block of code that has not ended yet.
struct CodeBlock {
    fence: String,
    highlighter: Option<Highlighter>,
}

impl Markdown {
    pub fn with_code_labels() -> Self {
        Self { has_code_labels: true, ..Self::default() }
    }

    /// Adds the next piece of text, and returns the rows that can be printed now.
    pub fn feed(&mut self, piece: &str, width: usize) -> Vec<Line> {
        self.partial += piece;
        let Some(last_newline) = piece.rfind('\n') else { return Vec::new() };
        let end = self.partial.len() - piece.len() + last_newline + 1;
        let lines: String = self.partial.drain(..end).collect();
        lines.lines().flat_map(|line| self.line(&printable(line), width)).collect()
    }

    /// Returns what is still held back.
    pub fn finish(mut self, width: usize) -> Vec<Line> {
        let mut rows = if self.partial.is_empty() { Vec::new() } else { self.feed("\n", width) };
        rows.extend(table_rows(&self.table, width));
        rows
    }

    /// Returns those rows of an unfinished paragraph that no later text can change. They are not returned again.
    pub fn take_finished_rows(&mut self, width: usize) -> Vec<Line> {
        let line = printable(&self.partial);
        if !self.is_prose(&line) || !self.table.is_empty() {
            return Vec::new();
        }
        let prose = Prose::parse(&line, width);
        let mut rows = prose_rows(&prose, self.taken, width);
        match rows.pop() {
            Some((start_of_last, _)) if !prose.may_change => self.taken = start_of_last,
            _ => rows.clear(),
        }
        rows.into_iter().map(|(_, row)| row).collect()
    }

    /// Returns how the text that is held back looks so far.
    pub fn preview(&self, width: usize) -> Vec<Line> {
        if self.table.len() + self.partial.len() > MAX_PREVIEW_BYTES + self.taken {
            return vec!["…".faint()];
        }
        let line = printable(&self.partial);
        let mut rows = table_rows(&self.table, width);
        if self.code_block.is_some() && !line.is_empty() {
            rows.push("  ".plain() + line);
        } else if !line.is_empty() && self.is_prose(&line) {
            rows.extend(prose_rows(&Prose::parse(&line, width), self.taken, width).into_iter().map(|(_, row)| row));
        }
        rows
    }

    fn is_prose(&self, line: &str) -> bool {
        self.code_block.is_none() && !line.trim_start().starts_with('|') && opening_fence(line).is_none()
    }

    fn line(&mut self, line: &str, width: usize) -> Vec<Line> {
        let taken = mem::take(&mut self.taken);
        if let Some(block) = &self.code_block {
            if block.is_closed_by(line) {
                self.code_block = None;
                return self.has_code_labels.then(|| "└─".faint()).into_iter().collect();
            }
            // Code is never wrapped, so that it can be copied.
            let code = block.highlighter.as_ref().map_or_else(|| line.command(), |highlighter| highlighter.line(line));
            return vec!["  ".plain() + code];
        }
        if line.trim_start().starts_with('|') {
            self.table.extend([line.trim_start(), "\n"]);
            return Vec::new();
        }

        let mut rows = table_rows(&mem::take(&mut self.table), width);
        if let Some((fence, language)) = opening_fence(line) {
            rows.extend(self.has_code_labels.then(|| format!("┌─ {language}").faint()));
            self.code_block = Some(CodeBlock { fence, highlighter: Highlighter::for_language(&language) });
        } else {
            rows.extend(prose_rows(&Prose::parse(line, width), taken, width).into_iter().map(|(_, row)| row));
        }
        rows
    }
}

impl CodeBlock {
    fn is_closed_by(&self, line: &str) -> bool {
        // After the opening fence, any line but the closing one parses as the block's text.
        let block = format!("{}\n{}\n", self.fence, line.trim_start());
        !Parser::new(&block).any(|event| matches!(event, Event::Text(_)))
    }
}

fn printable(line: &str) -> String {
    escape_unprintable(&line.replace('\t', "    ")).into_owned()
}

/// Returns the fence and the language, which may be empty, if `line` opens a block of code, perhaps as a list's item.
fn opening_fence(line: &str) -> Option<(String, String)> {
    let line = line.trim_start();
    let mut events = Parser::new(line).into_offset_iter();
    match events.find(|(event, _)| !matches!(event, Event::Start(Tag::List(_) | Tag::Item)))? {
        (Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))), range) => {
            Some((line[range].to_owned(), info.split([' ', ',', ':', '{']).next()?.to_lowercase()))
        }
        _ => None,
    }
}

/// Wraps a line's text from the byte `start` on. Returns each row with the byte at which it starts.
fn prose_rows(prose: &Prose, start: usize, width: usize) -> Vec<(usize, Line)> {
    let text = prose.text.to_plain();
    let start = text.floor_char_boundary(start);
    let room = width.saturating_sub(prose.margin.width());
    let to_row = |row: std::ops::Range<usize>| {
        let (from, to) = (start + row.start, start + row.end);
        let margin = if from == 0 { &prose.first_margin } else { &prose.margin };
        (from, margin.clone() + prose.text.slice(from..from + text[from..to].trim_end().len()))
    };
    wrap::rows(&text[start..], room, wrap::Urls::Whole).into_iter().map(to_row).collect()
}

/// Draws a table, or else returns its lines as they are.
fn table_rows(source: &str, width: usize) -> Vec<Line> {
    table::render(source, width).unwrap_or_else(|| source.lines().map(Styled::plain).collect())
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn render(text: &str, width: usize) -> Vec<String> {
        let mut markdown = Markdown::default();
        let rows = markdown.feed(text, width);
        rows.iter().chain(&markdown.finish(width)).map(Line::to_plain).collect()
    }

    #[test]
    fn only_a_matching_fence_closes_a_code_block() {
        let text = "````md\n```\n\n**code**\n```\n````\n**text**\n~~~\n**more code**\n~~~\n";
        assert_eq!(render(text, 80), ["  ```", "  ", "  **code**", "  ```", "text", "  **more code**"]);
    }

    #[test]
    fn no_text_is_lost_to_markup() {
        for line in ["2 * 3 * 4", "[1]: https://example.com", "a <div> and Vec<T>", "snake_case_name"] {
            assert_eq!(render(line, 80), [line]);
        }
        assert_eq!(render("- [P1]: critical", 80), ["- [P1]: critical"]);
        assert_eq!(render("1. ```sh\n   ls *\n   ```\n**text**", 80), ["     ls *", "text"]);
        assert_eq!(render("| a |\n|---|\n| `x | y` |", 80)[2], "| `x | y` |");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn streaming_gives_the_same_rows_as_the_whole_text(
            text in r"(- |> |1\. )?((word|\*\*bold text\*\*|`a b`|_it al_|\[link text\]\(url\)|漢字|a_b|&amp;) ){1,25}end",
            width in 12..40usize,
        ) {
            let mut markdown = Markdown::default();
            let mut rows = Vec::new();
            for c in text.chars() {
                rows.extend(markdown.feed(&c.to_string(), width));
                rows.extend(markdown.take_finished_rows(width));
            }
            rows.extend(markdown.finish(width));
            prop_assert_eq!(rows.iter().map(Line::to_plain).collect::<Vec<_>>(), render(&text, width));
        }
    }
}
