//! Finds the place of an edit by the exact text that it replaces.

use std::ops::Range;

use super::Document;

/// The most places of a repeated text that are reported.
const MAX_PLACES: usize = 5;

/// The result of looking for the old text.
#[derive(Debug, PartialEq)]
pub enum Lookup {
    /// The text occurs once. These whole lines are to be replaced by exactly `text`.
    Found { lines: Range<usize>, text: String },
    /// The text does not occur. `nearest` is the line that is most like its start, if any is.
    Missing { nearest: Option<usize> },
    /// The text occurs more than once, first on these lines.
    Repeated { places: Vec<usize> },
}

/// Looks for `old`, which must not be empty, and words its replacement by `new` as an edit of whole lines. Line endings
/// are compared as `\n`, which is how a model sees them.
pub fn look_up(document: &Document, old: &str, new: &str) -> Lookup {
    let content = document.normalized_text();
    let (old, new) = (old.replace("\r\n", "\n"), new.replace("\r\n", "\n"));
    let line_of = |offset: usize| memchr::memchr_iter(b'\n', &content.as_bytes()[..offset]).count();

    // Each search starts one character further on, so that occurrences which overlap count too.
    let find_from = |from: usize| content[from..].find(&old).map(|offset| from + offset);
    let occurrences = std::iter::successors(find_from(0), |start| find_from(content.ceil_char_boundary(start + 1)));
    let starts: Vec<usize> = occurrences.take(MAX_PLACES).collect();
    let start = match starts[..] {
        [only] => only,
        [] => return Lookup::Missing { nearest: nearest_line(&content, &old) },
        _ => return Lookup::Repeated { places: starts.into_iter().map(line_of).collect() },
    };

    let end = start + old.len();
    let first_line_start = content[..start].rfind('\n').map_or(0, |offset| offset + 1);
    let mut text = format!("{}{new}", &content[first_line_start..start]);
    // The rest of the last line stays. If the edit removes that line's ending, the next line joins it.
    let ends_at_line_end = old.ends_with('\n') && (text.is_empty() || text.ends_with('\n'));
    let rest = if ends_at_line_end { "" } else { content[end..].split_inclusive('\n').next().unwrap_or_default() };
    text += rest;
    let lines = line_of(first_line_start)..line_of(end + rest.len());
    // The normalised text ends in a newline even if the file does not, and that newline must not be written.
    if lines.end == document.line_count() && document.lacks_final_ending() && text.ends_with('\n') {
        text.pop();
    }
    Lookup::Found { lines, text }
}

/// Returns the first line that has one of the lines of `old`, whatever its indentation. The longest is tried first.
fn nearest_line(content: &str, old: &str) -> Option<usize> {
    let mut wanted: Vec<&str> = old.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    wanted.sort_by_key(|line| std::cmp::Reverse(line.len()));
    wanted.iter().take(MAX_PLACES).find_map(|wanted| content.lines().position(|line| line.contains(wanted)))
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};

    use super::*;

    fn any_text(pieces: Range<usize>) -> impl Strategy<Value = String> {
        vec(select(vec!["a", "b", "é", " ", "\n"]), pieces).prop_map(|pieces| pieces.concat())
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(20),
            failure_persistence: None,
            cases: 2000,
            ..Default::default()
        })]

        #[test]
        fn an_edit_by_old_text_is_a_plain_replacement_or_is_refused(
            before in any_text(0..5),
            old in any_text(1..5),
            after in any_text(0..5),
            new in any_text(0..4),
            ending in select(vec!["\n", "\r\n"]),
        ) {
            let content = format!("first\n{before}{old}{after}");
            let document = Document::parse(content.replace('\n', ending).as_bytes()).unwrap();
            let searched = document.normalized_text();
            let count = searched.char_indices().filter(|(offset, _)| searched[*offset..].starts_with(&old)).count();
            match look_up(&document, &old, &new) {
                Lookup::Found { lines, text } => {
                    assert_eq!(count, 1);
                    let edited = document.spliced_exactly(lines, &text).unwrap();
                    assert_eq!(edited.to_bytes(), content.replacen(&old, &new, 1).replace('\n', ending).as_bytes());
                }
                Lookup::Repeated { .. } => assert!(count > 1),
                Lookup::Missing { .. } => panic!("the text is there"),
            }
        }
    }
}
