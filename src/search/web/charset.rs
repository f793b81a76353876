//! Finds a page's character set in a browser's order: its mark, the header, its own word, and then a guess.

use encoding_rs::Encoding;
use regex::bytes::Regex;

use crate::sys::text;

/// Browsers look at the first 1,024 bytes, and start again if the word comes later.
const DECLARED_WITHIN: usize = 64 << 10;

pub fn decode(body: &[u8], content_type: &str, is_html: bool) -> String {
    let label = |pattern: &str, text: &[u8]| {
        Encoding::for_label_no_replacement(Regex::new(pattern).ok()?.captures(text)?.get(1)?.as_bytes())
    };
    let in_header = label(r#"(?-u);\s*charset\s*=\s*["']?([\w:.-]+)"#, content_type.as_bytes());
    let own_word = match is_html {
        true => r#"(?is-u)(?:<meta\s[^>]*?charset|\A<\?xml[^>]*?encoding)\s*=\s*["']?\s*([\w:.-]+)"#,
        false => r#"(?i-u)\A<\?xml[^>]*?encoding\s*=\s*["']([\w:.-]+)"#,
    };
    let start = Regex::new("(?s-u)<!--.*?-->")
        .map(|comment| comment.replace_all(&body[..body.len().min(DECLARED_WITHIN)], b""));
    // A page whose word could be read as ASCII is not the UTF-16 that it may claim to be.
    let in_page = || label(own_word, &start.ok()?).map(Encoding::output_encoding);
    in_header.or_else(in_page).unwrap_or_else(|| text::encoding_of(body, None)).decode(body).0.into_owned()
}
