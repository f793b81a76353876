//! Hides the credentials in a text that is to be shown. The text may be code that the user is about to approve, so
//! nothing but a credential's own value is ever taken out.

use std::{ops::Range, sync::LazyLock};

use regex::Regex;

use super::{FileKind, HitKind, assignments, stored_values, tokens};
use crate::sys::pattern::regex;

/// What stands in the place of a credential.
pub const MASK: &str = "[hidden]";

/// Matches a private key from its header to its end, or to the end of the text if it has been cut short.
static KEY_BLOCK: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?s)(?:-----BEGIN [A-Z0-9 ]*PRIVATE KEY|Private-Lines: ).*?(?:-----END|Private-MAC|\z)"));
/// Matches a line of a key's body, without a `+` that a diff has put before it.
static KEY_LINE: LazyLock<Regex> = LazyLock::new(|| regex(r"[A-Za-z0-9/][A-Za-z0-9+/=]{19,}"));

/// Replaces each credential with `MASK`, also one that a comment allows. A git diff is read file by file.
pub fn masked(text: &str) -> String {
    let mut ranges = find(&FileKind::of("text.txt"), text);
    for block in KEY_BLOCK.find_iter(text) {
        ranges.extend(KEY_LINE.find_iter(block.as_str()).map(|line| shifted(line.range(), block.start())));
    }
    if text.starts_with("diff --git ") {
        ranges.extend(find_in_diff(text));
    }
    ranges.sort_by_key(|range| range.start);

    let mut shown = String::with_capacity(text.len());
    let mut copied_to = 0;
    for range in ranges {
        let start = text.floor_char_boundary(range.start);
        if start >= copied_to {
            shown += &text[copied_to..start];
            shown += MASK;
        }
        let end = text.ceil_char_boundary(range.end);
        copied_to = copied_to.max(text[start..end].find('\n').map_or(end, |length| start + length));
    }
    shown + &text[copied_to..]
}

fn find(file: &FileKind, text: &str) -> Vec<Range<usize>> {
    let text = text.as_bytes();
    let all = [tokens::find(text), stored_values::find(file, text), assignments::find(file, text)];
    all.into_iter().flatten().filter(|found| !matches!(found.kind, HitKind::Example)).map(|found| found.range).collect()
}

/// Finds what is a credential only in a file of a certain name, such as a line of `.pgpass`.
fn find_in_diff(diff: &str) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    let mut offset = 0;
    for (index, section) in diff.split("\ndiff --git ").enumerate() {
        offset += if index == 0 { 0 } else { "\ndiff --git ".len() };
        let name = section.lines().next().unwrap_or_default().rsplit(" b/").next().unwrap_or_default();
        // A line break takes the place of each line's sign, so that the positions stay the same.
        let content = section.replace("\n+", "\n\n").replace("\n-", "\n\n").replace("\n ", "\n\n");
        ranges.extend(find(&FileKind::of(name), &content).into_iter().map(|range| shifted(range, offset)));
        offset += section.len();
    }
    ranges
}

fn shifted(range: Range<usize>, offset: usize) -> Range<usize> {
    range.start + offset..range.end + offset
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_credential_is_hidden_and_the_code_around_it_is_not() {
        let value: String = "q8Zr2LmX7vKp4TnB9cWd3HsY6fJg".chars().rev().collect();
        let header = format!("-----BEGIN {} KEY-----", "PRIVATE");
        for template in [
            "u = 'postgres://app:VALUE@db.internal/x'; run()".to_owned(),
            format!("+# {header}\n+VALUE\n+run()\ndiff --git a/b b/b\n"),
            "diff --git a/a b/a\n+é\ndiff --git a/.pgpass b/.pgpass\n@@ -0,0 +1 @@\n+db:5432:app:me:VALUE\n".to_owned(),
            "Private-Lines: 1\nVALUE\nPrivate-MAC: 0".to_owned(),
            "u=\"http://a:b\";run();v=\"@example.org/x\"; fetch(`https://example.org/?key=${run()}`)".to_owned(),
        ] {
            assert_eq!(masked(&template.replace("VALUE", &value)), template.replace("VALUE", MASK));
        }
    }
}
