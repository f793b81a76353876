//! Finds the lines of a Markdown text that are an example or a comment, and so say nothing themselves.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

#[derive(Clone, Copy, PartialEq)]
pub enum Block {
    /// A fenced code block, a comment, or a `<pre>`.
    Closed,
    /// One of those that runs to the end of the text, or of the list item that it is in.
    Unclosed,
    /// Code that is marked only by four spaces, which people also type by accident.
    Indented,
}

/// The block that each line is in, as CommonMark has it.
pub fn blocks(lines: &[String]) -> Vec<Option<Block>> {
    let mut text = String::new();
    let mut starts = Vec::with_capacity(lines.len());
    for line in lines {
        starts.push(text.len());
        text += line.trim_end_matches(['\r', '\n']);
        text.push('\n');
    }
    let mut blocks = vec![None; lines.len()];
    for (event, Range { start, end }) in Parser::new(&text).into_offset_iter() {
        let source = text[start..end].trim();
        let is_closed = match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)) => None,
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) => Some(has_closing_fence(source)),
            Event::Start(Tag::HtmlBlock) if source.starts_with("<!--") => Some(source.contains("-->")),
            Event::Start(Tag::HtmlBlock) if source.starts_with("<pre") => Some(source.contains("</pre>")),
            _ => continue,
        };
        let first = starts.partition_point(|line| *line <= start).saturating_sub(1);
        blocks[first..starts.partition_point(|line| *line < end)].fill(Some(match is_closed {
            Some(true) => Block::Closed,
            Some(false) => Block::Unclosed,
            None => Block::Indented,
        }));
    }
    blocks
}

fn has_closing_fence(block: &str) -> bool {
    let opening = &block[..block.len() - block.trim_start_matches(['`', '~']).len()];
    let last = block.rsplit_once('\n').map(|(_, last)| last.trim_start_matches([' ', '\t', '>']));
    last.is_some_and(|last| last.starts_with(opening) && last.trim_matches(['`', '~']).is_empty())
}
