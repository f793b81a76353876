//! Decodes a page, choosing its character set in a browser's order: the byte order mark, the `Content-Type` header,
//! the page's own declaration, and then a guess.

use encoding_rs::Encoding;
use regex::bytes::Regex;

use crate::sys::text;

/// The number of bytes to search for a declaration. Browsers look at the first 1,024, but start again if they meet a
/// declaration later.
const DECLARATION_SEARCH_BYTES: usize = 64 << 10;
const HEADER_CHARSET: &str = r#"(?-u);\s*charset\s*=\s*["']?([\w:.-]+)"#;
const HTML_DECLARATION: &str = r#"(?is-u)(?:<meta\s[^>]*?charset|\A<\?xml[^>]*?encoding)\s*=\s*["']?\s*([\w:.-]+)"#;
const XML_DECLARATION: &str = r#"(?i-u)\A<\?xml[^>]*?encoding\s*=\s*["']([\w:.-]+)"#;

pub fn decode(body: &[u8], content_type: &str, is_html: bool) -> String {
    let encoding = find_encoding(HEADER_CHARSET, content_type.as_bytes())
        .or_else(|| declared_encoding(body, is_html))
        .unwrap_or_else(|| text::detect_encoding(body, None));
    // `decode` lets a byte order mark override the encoding.
    encoding.decode(body).0.into_owned()
}

/// Returns the encoding that the page itself declares, outside any comment.
fn declared_encoding(body: &[u8], is_html: bool) -> Option<&'static Encoding> {
    let start = &body[..body.len().min(DECLARATION_SEARCH_BYTES)];
    let uncommented = Regex::new("(?s-u)<!--.*?-->").ok()?.replace_all(start, b"");
    let pattern = if is_html { HTML_DECLARATION } else { XML_DECLARATION };
    // A page whose declaration is readable as ASCII cannot be UTF-16, whatever it claims.
    find_encoding(pattern, &uncommented).map(Encoding::output_encoding)
}

/// Returns the encoding that the first capture group of `pattern` names.
fn find_encoding(pattern: &str, text: &[u8]) -> Option<&'static Encoding> {
    let label = Regex::new(pattern).ok()?.captures(text)?.get(1)?;
    Encoding::for_label_no_replacement(label.as_bytes())
}
