//! Finds the parts of a file that are tests or examples, in which a credential is probably made up.

use std::ops::Range;

use bstr::ByteSlice;

#[derive(Clone, Copy, PartialEq)]
pub enum SectionKind {
    Test,
    Example,
}

pub struct Section {
    pub range: Range<usize>,
    pub kind: SectionKind,
}

/// Returns the items that `#[cfg(test)]` or `#[test]` marks at the outermost level.
pub fn rust_tests(text: &[u8]) -> Vec<Section> {
    let ends_item = |line: &[u8]| is_outermost(line) && (line.ends_with(b"}") || line.ends_with(b";"));
    between(text, SectionKind::Test, |line| line == b"#[cfg(test)]" || line == b"#[test]", ends_item)
}

pub fn elixir_docs(text: &[u8]) -> Vec<Section> {
    let starts_docs =
        |line: &[u8]| line.trim_ascii().starts_with(b"@") && line.contains_str("doc ") && line.ends_with(b"\"\"\"");
    between(text, SectionKind::Example, starts_docs, |line| line.trim_ascii() == b"\"\"\"")
}

/// Returns the fenced and the indented blocks of Markdown, reStructuredText or AsciiDoc.
pub fn code_blocks(text: &[u8]) -> Vec<Section> {
    let is_fence = |line: &[u8]| line.trim_ascii().starts_with(b"```") || line == b"----";
    let is_indented = |line: &[u8]| line.starts_with(b"   ") || line.starts_with(b"\t");
    let mut blocks = between(text, SectionKind::Example, is_fence, is_fence);
    blocks.extend(between(text, SectionKind::Example, is_indented, is_outermost));
    blocks
}

/// Returns the keys `development` and `test` of a YAML file, for which Rails generates secrets that are meant to be
/// shared.
pub fn local_environments(text: &[u8]) -> Vec<Section> {
    let is_local = |line: &[u8]| line == b"development:" || line == b"test:";
    between(text, SectionKind::Example, is_local, |line| is_outermost(line) && !is_local(line))
}

/// Returns whether the line that holds `position` is a documentation comment or a transcript of a session.
pub fn is_in_doc_comment(text: &[u8], position: usize) -> bool {
    let before = &text[position.saturating_sub(200)..position];
    let line = before.rsplit_str("\n").next().unwrap_or_default().trim_ascii_start();
    ["* ", "///", "//!", ">>>"].iter().any(|start| line.starts_with_str(start))
}

fn is_outermost(line: &[u8]) -> bool {
    line.first().is_some_and(|byte| !byte.is_ascii_whitespace() && *byte != b'#')
}

/// Returns the text from each line that `starts` a section up to the next line that `ends` one.
fn between(
    text: &[u8],
    kind: SectionKind,
    starts: impl Fn(&[u8]) -> bool,
    ends: impl Fn(&[u8]) -> bool,
) -> Vec<Section> {
    let mut sections = Vec::new();
    let mut open = None;
    let mut position = 0;
    for line in text.lines_with_terminator() {
        match open {
            Some(start) if ends(line.trim_ascii_end()) => {
                sections.push(Section { range: start..position, kind });
                open = None;
            }
            None if starts(line.trim_ascii_end()) => open = Some(position),
            _ => {}
        }
        position += line.len();
    }
    sections.extend(open.map(|start| Section { range: start..text.len(), kind }));
    sections
}
