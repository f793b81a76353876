//! Finds where text breaks into rows. It gives byte ranges, so that styles and a cursor can be mapped onto the rows.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

/// What becomes of a URL that is wider than a row.
#[derive(Clone, Copy, PartialEq)]
pub enum Urls {
    Broken,
    /// The terminal wraps it, and so it can still be clicked.
    Whole,
}

/// Returns the rows of `text`, which together cover all of it. A row's final space may stick out by one column.
pub fn rows(text: &str, width: usize, urls: Urls) -> Vec<Range<usize>> {
    let mut rows = Vec::new();
    let (mut start, mut used) = (0, 0);
    // The latest place at which the row may end, with the columns that it would take.
    let mut last_break = None;
    for (offset, grapheme) in text.grapheme_indices(true) {
        let columns = grapheme.width();
        while used + columns > width && offset > start {
            let is_in_url = urls == Urls::Whole && last_break.is_none() && starts_with_url(&text[start..]);
            if is_in_url || (grapheme == " " && used == width) {
                break;
            }
            let (end, taken) = last_break.take().unwrap_or((offset, used));
            rows.push(start..end);
            start = end;
            used -= taken;
        }
        used += columns;
        // Chinese and Japanese have no spaces, and may break after any character.
        if grapheme == " " || columns > 1 {
            last_break = Some((offset + grapheme.len(), used));
        }
    }
    rows.push(start..text.len());
    rows
}

fn starts_with_url(text: &str) -> bool {
    let text = text.strip_prefix('(').unwrap_or(text);
    text.starts_with("https://") || text.starts_with("http://")
}

/// Returns the length in bytes of the longest start of `text` that fits in `width` columns.
pub fn fitting_length(text: &str, width: usize) -> usize {
    let mut used = 0;
    let first_beyond = text.grapheme_indices(true).find(|(_, grapheme)| {
        used += grapheme.width();
        used > width
    });
    first_beyond.map_or(text.len(), |(offset, _)| offset)
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn rows_keep_all_of_the_text_and_fit(text in "(a|bcd| |漢|e\u{301}|👩‍💻){0,40}", width in 2..12usize) {
            let rows: Vec<&str> = rows(&text, width, Urls::Broken).into_iter().map(|row| &text[row]).collect();
            prop_assert_eq!(&rows.concat(), &text);
            prop_assert!(rows.iter().all(|row| row.trim_end().width() <= width), "{:?}", rows);
        }
    }
}
