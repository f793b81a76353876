//! Finds the lines of a Markdown text that are in a code block or a comment, so that callers can skip them.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

/// A kind of block whose lines are not ordinary Markdown.
#[derive(Clone, Copy, PartialEq)]
pub enum BlockKind {
    /// A fenced code block, an HTML comment or a `<pre>` that has its closing marker.
    Closed,
    /// A block with no closing marker, which runs to the end of the text or of its list item.
    Unclosed,
    /// Code that is marked only by four spaces, which users also type by accident.
    Indented,
}

/// Returns the kind of block that each line is in, if any, by the rules of CommonMark.
pub fn block_of_each_line(lines: &[String]) -> Vec<Option<BlockKind>> {
    let mut text = String::new();
    let mut line_starts = Vec::with_capacity(lines.len());
    for line in lines {
        line_starts.push(text.len());
        text += line.trim_end_matches(['\r', '\n']);
        text.push('\n');
    }

    let mut blocks = vec![None; lines.len()];
    for (event, Range { start, end }) in Parser::new(&text).into_offset_iter() {
        let source = text[start..end].trim();
        let closed_if = |is_closed| if is_closed { BlockKind::Closed } else { BlockKind::Unclosed };
        let block = match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)) => BlockKind::Indented,
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) => closed_if(has_closing_fence(source)),
            Event::Start(Tag::HtmlBlock) if source.starts_with("<!--") => closed_if(source.contains("-->")),
            Event::Start(Tag::HtmlBlock) if source.starts_with("<pre") => closed_if(source.contains("</pre>")),
            _ => continue,
        };
        let first_line = line_starts.partition_point(|offset| *offset <= start).saturating_sub(1);
        let end_line = line_starts.partition_point(|offset| *offset < end);
        blocks[first_line..end_line].fill(Some(block));
    }
    blocks
}

fn has_closing_fence(block: &str) -> bool {
    let fence_length = block.len() - block.trim_start_matches(['`', '~']).len();
    let opening_fence = &block[..fence_length];
    let Some((_, last_line)) = block.rsplit_once('\n') else { return false };
    let last_line = last_line.trim_start_matches([' ', '\t', '>']);
    last_line.starts_with(opening_fence) && last_line.trim_matches(['`', '~']).is_empty()
}
