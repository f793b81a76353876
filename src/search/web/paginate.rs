//! Splits a long text into pages that fit in a tool result.

/// The size limit of a page, measured after JSON escaping.
const PAGE_BYTES: usize = 24_000;

/// Splits `text` into one or more pages that concatenate to `text`. Where possible, a page ends after a paragraph, a
/// line or a word.
pub fn paginate(mut text: &str) -> Vec<&str> {
    let mut pages = Vec::new();
    while let Some(limit) = overflow_offset(text) {
        let break_after = |separator: &str| {
            let offset = text[..limit].rfind(separator)?;
            (offset > limit / 2).then_some(offset + separator.len())
        };
        let end = ["\n\n", "\n", " "].into_iter().find_map(break_after).unwrap_or(limit);
        pages.push(&text[..end]);
        text = &text[end..];
    }
    pages.push(text);
    pages
}

/// Returns the offset of the first character that does not fit on a page, or `None` if all of `text` fits.
fn overflow_offset(text: &str) -> Option<usize> {
    let mut json_bytes = 0;
    for (offset, c) in text.char_indices() {
        json_bytes += match c {
            '\n' | '\t' | '"' | '\\' => 2,
            ..' ' => 6,
            _ => c.len_utf8(),
        };
        if json_bytes > PAGE_BYTES {
            return Some(offset);
        }
    }
    None
}
