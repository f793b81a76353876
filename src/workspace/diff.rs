//! Unified diffs, for people to read.

use std::time::Duration;

use similar::TextDiff;

use super::edit::Document;
use crate::{
    capability::{Page, Styled, TextRole},
    sys::text::with_hidden_shown,
};

/// After it the diff is still right, and may be longer than need be.
const TIMEOUT: Duration = Duration::from_secs(2);

/// `None` is no file.
pub fn of_file(name: &str, old: Option<&[u8]>, new: Option<&[u8]>) -> String {
    let label = |side: &str, bytes: Option<&[u8]>| {
        bytes.map_or("/dev/null".to_owned(), |_| format!("{side}/{}", name.escape_debug()))
    };
    let header = format!("--- {}\n+++ {}\n", label("a", old), label("b", new));
    let text = |bytes: Option<&[u8]>| Document::parse(bytes.unwrap_or_default()).ok().map(|document| document.plain());
    header
        + &match text(old).zip(text(new)) {
            None => "Binary files differ\n".to_owned(),
            Some((before, after)) if before == after && old != new && old.and(new).is_some() => {
                "Only line endings or the encoding differ\n".to_owned()
            }
            Some((before, after)) => {
                TextDiff::configure().timeout(TIMEOUT).diff_lines(&before, &after).unified_diff().to_string()
            }
        }
}

/// Of lines that were swapped at this index.
pub fn hunk(start: usize, removed: &[String], added: &[String]) -> String {
    let span = |lines: &[String]| format!("{},{}", start + usize::from(!lines.is_empty()), lines.len());
    let lines = removed.iter().map(|line| format!("-{line}\n")).chain(added.iter().map(|line| format!("+{line}\n")));
    let lines: String = lines.collect();
    if lines.is_empty() { lines } else { format!("@@ -{} +{} @@\n{lines}", span(removed), span(added)) }
}

pub fn show(page: &mut Page, diff: &str) {
    for line in with_hidden_shown(diff).replace('\t', "    ").lines() {
        page.line(match line.as_bytes() {
            [b'-', b'-', b'-', b' ', ..] | [b'+', b'+', b'+', b' ', ..] => line.styled(TextRole::DiffHeader),
            [b'-', ..] => line.styled(TextRole::DiffRemoved),
            [b'+', ..] => line.styled(TextRole::DiffAdded),
            [b'@', ..] => line.styled(TextRole::DiffHunk),
            _ => line.plain(),
        });
    }
}
