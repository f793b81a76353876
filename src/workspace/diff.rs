//! Builds and displays unified diffs. They are for reading, not for applying as patches.

use std::time::Duration;

use similar::TextDiff;

use super::edit::Document;
use crate::{
    capability::{Page, Styled, TextRole},
    sys::{events::EditExcerpt, text::escape_invisible},
};

/// The time limit for computing a diff. A diff that reaches it is still correct, but may be longer than necessary.
const DIFF_TIMEOUT: Duration = Duration::from_secs(2);

/// Returns the diff between two versions of a file. `None` means that the file does not exist in that version.
pub fn file_diff(name: &str, old: Option<&[u8]>, new: Option<&[u8]>) -> String {
    let label = |side: &str, bytes: Option<&[u8]>| match bytes {
        Some(_) => format!("{side}/{}", name.escape_debug()),
        None => "/dev/null".to_owned(),
    };
    let header = format!("--- {}\n+++ {}\n", label("a", old), label("b", new));

    let (Some(old_text), Some(new_text)) = (normalized_text(old), normalized_text(new)) else {
        return header + "Binary files differ\n";
    };
    let both_exist = old.is_some() && new.is_some();
    if both_exist && old_text == new_text && old != new {
        return header + "Only line endings or the encoding differ\n";
    }
    let hunks = TextDiff::configure().timeout(DIFF_TIMEOUT).diff_lines(&old_text, &new_text).unified_diff().to_string();
    header + &hunks
}

/// Returns the lines of two versions of a file, if both are text and some line differs.
pub fn excerpt(old: Option<&[u8]>, new: Option<&[u8]>) -> Option<EditExcerpt> {
    let lines = |bytes| Some(normalized_text(bytes)?.lines().map(str::to_owned).collect::<Vec<_>>());
    Some(EditExcerpt { first_number: 1, old: lines(old)?, new: lines(new)? })
        .filter(|excerpt| excerpt.old != excerpt.new)
}

/// Returns a file's text with `\n` endings, or `None` if it cannot be read as text. A missing file counts as empty.
fn normalized_text(bytes: Option<&[u8]>) -> Option<String> {
    let document = Document::parse(bytes.unwrap_or_default()).ok()?;
    Some(document.normalized_text())
}

/// Returns one hunk, without context, in which `added` replaces `removed` at the line index `start`.
pub fn hunk(start: usize, removed: &[String], added: &[String]) -> String {
    if removed.is_empty() && added.is_empty() {
        return String::new();
    }
    // The format numbers lines from 1, and gives an empty span the number of the line before it.
    let span = |lines: &[String]| format!("{},{}", start + usize::from(!lines.is_empty()), lines.len());
    let mut hunk = format!("@@ -{} +{} @@\n", span(removed), span(added));
    hunk.extend(removed.iter().map(|line| format!("-{line}\n")));
    hunk.extend(added.iter().map(|line| format!("+{line}\n")));
    hunk
}

/// Writes a diff to `page` in the diff styles, with hidden characters made visible.
pub fn show(page: &mut Page, diff: &str) {
    for line in escape_invisible(diff).replace('\t', "    ").lines() {
        page.line(match line.as_bytes() {
            [b'-', b'-', b'-', b' ', ..] | [b'+', b'+', b'+', b' ', ..] => line.styled(TextRole::DiffHeader),
            [b'-', ..] => line.styled(TextRole::DiffRemoved),
            [b'+', ..] => line.styled(TextRole::DiffAdded),
            [b'@', ..] => line.styled(TextRole::DiffHunk),
            _ => line.plain(),
        });
    }
}
