//! Extracts the text of a PDF.

use std::panic::{self, AssertUnwindSafe};

use unicode_normalization::char::decompose_compatible;

/// Returns the text of every page, each under a `[PDF page N]` line, or the reason why there is none.
pub fn to_text(body: &[u8]) -> Result<String, String> {
    let mut document =
        pdf_extract::Document::load_mem(body).map_err(|cause| format!("its PDF cannot be read: {cause}"))?;
    if document.is_encrypted() {
        document.decrypt("").map_err(|_| "its PDF needs a password")?;
    }

    let mut output = String::new();
    let mut has_text = false;
    for number in document.get_pages().into_keys() {
        let mut text = String::new();
        // The parser can panic on an unusual font, which must not lose the other pages.
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
            pdf_extract::output_doc_page(&document, &mut pdf_extract::PlainTextOutput::new(&mut text), number)
        }));
        has_text |= !text.trim().is_empty();
        let remark = if matches!(outcome, Ok(Ok(()))) { "" } else { ", which could not be read whole" };
        output += &format!("[PDF page {number}{remark}]\n{}\n\n", expand_ligatures(text.trim()));
    }
    if has_text { Ok(output) } else { Err("its PDF has no text that can be read; it may be a scan".to_owned()) }
}

/// Replaces ligatures with their letters, so that a search for "file" finds "ﬁle". Also drops NUL characters.
fn expand_ligatures(text: &str) -> String {
    let mut expanded = String::with_capacity(text.len());
    for c in text.chars().filter(|c| *c != '\0') {
        if ('ﬀ'..='ﬆ').contains(&c) {
            decompose_compatible(c, |letter| expanded.push(letter));
        } else {
            expanded.push(c);
        }
    }
    expanded
}
