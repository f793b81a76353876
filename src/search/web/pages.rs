//! Cuts a long text into pages that fit in a tool's result.

/// As JSON spells it.
const PAGE_BYTES: usize = 24_000;

/// At least one. Together they are the text, and each ends at a paragraph or a line if it can.
pub fn pages(mut text: &str) -> Vec<&str> {
    let mut pages = Vec::new();
    loop {
        let mut bytes = 0;
        let overflows = |&(_, c): &(usize, char)| {
            bytes += match c {
                '\n' | '\t' | '"' | '\\' => 2,
                ..' ' => 6,
                _ => c.len_utf8(),
            };
            bytes > PAGE_BYTES
        };
        let Some((most, _)) = text.char_indices().find(overflows) else {
            pages.push(text);
            return pages;
        };
        let after = |gap: &&str| text[..most].rfind(gap).filter(|at| *at > most / 2).map(|at| at + gap.len());
        let page;
        (page, text) = text.split_at(["\n\n", "\n", " "].iter().find_map(after).unwrap_or(most));
        pages.push(page);
    }
}
