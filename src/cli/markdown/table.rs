//! Draws a Markdown table with borders and padded cells, which wrap if the table would not fit.

use std::mem;

use owo_colors::Effect;
use pulldown_cmark::{Alignment, Event, Options, Parser, Tag, TagEnd};
use unicode_width::UnicodeWidthStr;

use super::prose::Inline;
use crate::capability::{Line, Styled};

/// The least width to which a column is narrowed.
const MIN_COLUMN_WIDTH: usize = 4;
/// The columns that a cell's border and padding take.
const CELL_FRAME: usize = 3;

/// Returns the rows of the table, or `None` if `source` is not exactly one table, or has too many columns to draw.
pub fn render(source: &str, width: usize) -> Option<Vec<Line>> {
    let (alignments, rows) = parse(source)?;
    let widths = column_widths(&rows, width.checked_sub(CELL_FRAME * alignments.len() + 1)?)?;
    let rule = |[left, middle, right]: [&str; 3]| {
        let dashes: Vec<String> = widths.iter().map(|width| "─".repeat(width + 2)).collect();
        format!("{left}{}{right}", dashes.join(middle)).faint()
    };

    let mut lines = vec![rule(["┌", "┬", "┐"])];
    for (index, row) in rows.iter().enumerate() {
        let cells: Vec<Vec<Line>> = row.iter().zip(&widths).map(|(cell, width)| cell.wrapped(*width)).collect();
        for part in 0..cells.iter().map(Vec::len).max().unwrap_or(0) {
            let mut line = "│".faint();
            for ((cell, width), alignment) in cells.iter().zip(&widths).zip(&alignments) {
                let text = aligned(cell.get(part).cloned().unwrap_or_default(), *width, *alignment);
                line = line + " " + if index == 0 { text.with(Effect::Bold) } else { text } + " │".faint();
            }
            lines.push(line);
        }
        if index == 0 {
            lines.push(rule(["├", "┼", "┤"]));
        }
    }
    lines.push(rule(["└", "┴", "┘"]));
    Some(lines)
}

/// Returns each column's alignment, and the cells of each row, starting with the header.
fn parse(source: &str) -> Option<(Vec<Alignment>, Vec<Vec<Line>>)> {
    let mut events = Parser::new_ext(source, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH);
    let Some(Event::Start(Tag::Table(alignments))) = events.next() else { return None };
    // The parser drops a row's surplus cells, as after a `|` in code, and no part of an answer may be lost.
    let count_cells = |line: &str| line.replace("\\|", "").trim().trim_matches('|').split('|').count();
    if source.lines().any(|line| count_cells(line) > alignments.len()) {
        return None;
    }

    let (mut rows, mut row, mut cell) = (Vec::new(), Vec::new(), Inline::default());
    for event in events.by_ref() {
        match event {
            Event::End(TagEnd::TableCell) => row.push(mem::take(&mut cell).line),
            Event::End(TagEnd::TableHead | TagEnd::TableRow) => rows.push(mem::take(&mut row)),
            Event::End(TagEnd::Table) => break,
            event => cell.push(event),
        }
    }
    events.next().is_none().then_some((alignments, rows))
}

/// Gives each column the width of its widest cell, and narrows the widest until all fit in `room`. Words are broken
/// only when no column can be narrowed otherwise.
fn column_widths(rows: &[Vec<Line>], room: usize) -> Option<Vec<usize>> {
    let mut widths = vec![1; rows.first()?.len()];
    let mut longest_words = widths.clone();
    for row in rows {
        for ((width, longest_word), cell) in widths.iter_mut().zip(&mut longest_words).zip(row) {
            *width = cell.width().min(room).max(*width);
            *longest_word = cell.to_plain().split(' ').map(UnicodeWidthStr::width).fold(*longest_word, usize::max);
        }
    }
    while widths.iter().sum::<usize>() > room {
        let narrowable = (0..widths.len()).filter(|column| widths[*column] > MIN_COLUMN_WIDTH);
        let column = narrowable.max_by_key(|column| (widths[*column] > longest_words[*column], widths[*column]))?;
        widths[column] -= 1;
    }
    Some(widths)
}

fn aligned(text: Line, width: usize, alignment: Alignment) -> Line {
    let gap = width.saturating_sub(text.width());
    let left = match alignment {
        Alignment::Right => gap,
        Alignment::Center => gap / 2,
        Alignment::Left | Alignment::None => 0,
    };
    (" ".repeat(left).plain() + text).padded(width)
}
