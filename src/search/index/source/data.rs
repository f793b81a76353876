//! Removes embedded data from text: long runs of Base64, hexadecimal or numbers. Nobody searches for it by meaning, and
//! it costs more tokens than any code.

use std::ops::Range;

/// The length from which a run is removed. A checksum or a short table is below it, and can be searched for.
const MIN_RUN_BYTES: usize = 512;
/// The length of the shortest lines that programs wrap Base64 to.
const MIN_ENCODED_WORD_BYTES: usize = 60;

/// Replaces each run of data with `…`, and keeps its line breaks.
pub fn remove(text: String) -> String {
    let runs = runs(&text);
    if runs.is_empty() {
        return text;
    }
    let mut kept = String::new();
    let mut position = 0;
    for run in runs {
        kept.push_str(&text[position..run.start]);
        kept.push('…');
        position = run.end;
        kept.extend(text[run].matches('\n'));
    }
    kept + &text[position..]
}

/// Returns whether a query has a word that may be in removed data.
pub fn may_be_in_data(query: &str) -> bool {
    query.as_bytes().split(|byte| !is_in_word(byte)).any(|word| is_number(word) || is_encoded(word))
}

fn is_in_word(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || b"+/=_-".contains(byte) || !byte.is_ascii()
}

/// Returns the long runs of words that are all data, whatever punctuation stands between them.
fn runs(text: &str) -> Vec<Range<usize>> {
    let mut runs = Vec::new();
    let mut run: Option<Range<usize>> = None;
    let mut start = 0;
    for word in text.as_bytes().split(|byte| !is_in_word(byte)) {
        let end = start + word.len();
        if word.iter().all(u8::is_ascii_punctuation) || word == b"b" {
            // Punctuation, and the prefix of a byte string, neither starts a run nor ends one.
        } else if is_number(word) || is_encoded(word) {
            run.get_or_insert(start..end).end = end;
        } else {
            runs.extend(run.take().filter(|run| run.len() >= MIN_RUN_BYTES));
        }
        start = end + 1;
    }
    runs.extend(run.filter(|run| run.len() >= MIN_RUN_BYTES));
    runs
}

/// Returns whether a word is like `17`, `1e-5`, `0xFF`, the `x1f` of an escape, or the `M12` of an SVG path. A code such
/// as `E0042` is not a number.
fn is_number(word: &[u8]) -> bool {
    let (digits, letters) = (count(word, u8::is_ascii_digit), count(word, u8::is_ascii_alphabetic));
    match word {
        [b'0', b'x' | b'X', ..] => true,
        [b'x', high, low] => high.is_ascii_hexdigit() && low.is_ascii_hexdigit(),
        [b'M' | b'L' | b'C' | b'm' | b'l' | b'c', rest @ ..] => (1..=3).contains(&rest.len()) && digits == rest.len(),
        [b'0'..=b'9' | b'-' | b'+', ..] => word.is_ascii() && digits > 0 && letters <= 2,
        _ => false,
    }
}

/// Returns whether a word is Base64 or hexadecimal. A long name or path has more separators than those have.
fn is_encoded(word: &[u8]) -> bool {
    word.len() >= MIN_ENCODED_WORD_BYTES
        && word.is_ascii()
        && count(word, |byte| matches!(byte, b'_' | b'-')) * 12 < word.len()
        && (word.len() >= MIN_RUN_BYTES
            || count(word, |byte| byte.is_ascii_digit() || byte.is_ascii_uppercase()) * 4 >= word.len())
}

fn count(word: &[u8], is_counted: fn(&u8) -> bool) -> usize {
    word.iter().filter(|byte| is_counted(byte)).count()
}
