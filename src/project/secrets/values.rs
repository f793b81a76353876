//! Tells a value that a program generated, or that a person chose as a password, from a placeholder or a name.

use bstr::ByteSlice;

/// The text that marks even a random-looking value as made up, in lower case.
#[rustfmt::skip]
const SAMPLE_MARKS: &[&str] = &[
    "example", "sample", "dummy", "placeholder", "redacted", "changeme", "abcdefg", "1234567", "0123456", "abc123",
    "deadbeef", "qwerty",
];
/// The words that mark a value as a placeholder or a local default.
#[rustfmt::skip]
const PLACEHOLDER_WORDS: &[&str] = &[
    "change", "changethis", "changeit", "replace", "replaceme", "your", "fake", "todo", "here", "insert", "dev",
    "development", "local", "test", "testing", "foo", "foobar", "default", "unset", "none", "null",
];
/// The words of which a value is made if it only describes a password, as `my-secret-key` does. A longer word comes
/// before its start.
#[rustfmt::skip]
const DESCRIPTIONS: &[&str] = &[
    "password", "passw0rd", "p@ssw0rd", "p@ssword", "passwd", "pass", "secret", "token", "api", "key", "access", "auth",
    "client", "jwt", "user", "strong", "secure", "some", "the", "new", "old", "my", "db",
];
/// The text that shows that a value is filled in later, or is encrypted.
const INDIRECTIONS: &[&str] =
    &["${", "$(", "{{", "#{", "%(", "{%", "...", "://", "encrypted:", "ENC[", "ENC(", "$ANSIBLE", "{cipher}"];

/// How much a value looks like a credential.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Strength {
    /// A literal that is no placeholder, such as a word.
    Literal,
    /// Letters mixed with digits or symbols, as in a password that a person chose.
    Mixed,
    Random,
}

/// Returns the strength of a value, or `None` if it is a placeholder, a reference or a phrase.
pub fn strength(value: &[u8]) -> Option<Strength> {
    let lower = value.to_ascii_lowercase();
    let is_template = matches!(
        value,
        [b'<' | b'%' | b'{' | b'[' | b'$' | b'@' | b'_', .., b'>' | b'%' | b'}' | b']' | b'$' | b'@' | b'_']
    );
    let is_indirect = INDIRECTIONS.iter().any(|mark| value.contains_str(mark));
    if value.is_empty() || !value.iter().all(u8::is_ascii_graphic) || is_template || is_indirect || is_made_up(value) {
        return None;
    }
    let has_placeholder_word = has_placeholder_word(&lower);
    if is_random(value) && !has_placeholder_word && !is_path(value) {
        return Some(Strength::Random);
    }

    let is_reference = matches!(value[0], b'$' | b'<' | b'/' | b'~' | b'[' | b'{' | b'.') || is_path(value);
    if is_reference || has_placeholder_word || is_description(&lower) {
        return None;
    }
    Some(if is_mixed(value) { Strength::Mixed } else { Strength::Literal })
}

/// Returns whether `value` is long, mixes letters with digits and is no placeholder, even if it may be only a name.
pub fn could_be_secret(value: &[u8]) -> bool {
    let has = |is_kind: fn(&u8) -> bool| value.iter().any(is_kind);
    let has_both_cases =
        value.len() >= 16 && has(u8::is_ascii_uppercase) && has(u8::is_ascii_lowercase) && is_random(value);
    let is_reference = matches!(value, [b'$' | b'<' | b'%' | b'/' | b'~' | b'[', ..]) || is_path(value);
    let is_code =
        value.iter().any(|byte| b" ({".contains(byte)) || INDIRECTIONS.iter().any(|mark| value.contains_str(mark));
    let lower = value.to_ascii_lowercase();
    let is_placeholder = has_placeholder_word(&lower) || is_masked(value) || lower.contains_str("example");
    value.len() >= 10
        && ((has(u8::is_ascii_digit) && has(u8::is_ascii_alphabetic)) || has_both_cases)
        && !(is_reference || is_code || is_placeholder)
}

/// Returns whether `value` is a payment or map service's key for a web page or for tests.
pub fn is_publishable(value: &[u8]) -> bool {
    ["pk_", "pk.", "sk_test_", "rk_test_", "rzp_test_"].iter().any(|start| value.starts_with_str(start))
}

fn has_placeholder_word(lower: &[u8]) -> bool {
    let mut words = lower.split(|byte| !byte.is_ascii_alphanumeric());
    words.any(|word| PLACEHOLDER_WORDS.iter().any(|known| known.as_bytes() == word))
}

/// Returns whether the random part of a token of a known form is real, and not a mask, a sample or a name.
pub fn is_generated(secret: &[u8]) -> bool {
    may_be_generated(secret) && !is_made_up(secret)
}

/// Returns whether `text` has more capitals or scattered digits than a name in source code would.
pub fn may_be_generated(text: &[u8]) -> bool {
    let capitals = text.iter().filter(|byte| byte.is_ascii_uppercase()).count();
    let digit_edges = text.windows(2).filter(|pair| pair[0].is_ascii_digit() != pair[1].is_ascii_digit()).count();
    capitals * 5 >= text.len() || digit_edges >= 6 || (digit_edges >= 3 && digit_edges * 7 >= text.len())
}

/// Returns whether `value` is long, and changes between capitals, small letters and digits more often than words do.
pub fn is_random(value: &[u8]) -> bool {
    let letters_and_digits = value.iter().filter(|byte| byte.is_ascii_alphanumeric()).count();
    let has_digit = value.iter().any(u8::is_ascii_digit);
    let capitals = value.iter().filter(|byte| byte.is_ascii_uppercase()).count();
    letters_and_digits >= 16
        && irregular_changes(value) * 5 >= letters_and_digits
        && (has_digit || capitals * 3 >= value.len())
}

/// Counts the places at which `value` changes between capitals, small letters and digits, other than after the capital
/// that starts a word.
fn irregular_changes(value: &[u8]) -> usize {
    let is_irregular = |pair: &&[u8]| match (pair[0], pair[1]) {
        (b'a'..=b'z', b'A'..=b'Z') => true,
        (left, right) => {
            left.is_ascii_alphanumeric()
                && right.is_ascii_alphanumeric()
                && left.is_ascii_digit() != right.is_ascii_digit()
        }
    };
    value.windows(2).filter(is_irregular).count()
}

/// Returns whether `value` mixes letters with digits or symbols, and is not a name such as `oauth2_client`.
fn is_mixed(value: &[u8]) -> bool {
    let is_separator = |byte: &u8| b"_-./:".contains(byte);
    let has_symbol = value.iter().any(|byte| b"!#%*@&^+?$".contains(byte));
    let has_capitals_and_small = value.iter().any(u8::is_ascii_uppercase) && value.iter().any(u8::is_ascii_lowercase);
    let is_varied = value.iter().any(u8::is_ascii_digit) || (has_symbol && has_capitals_and_small);
    let is_name = value.iter().any(is_separator) && !has_symbol && irregular_changes(value) < 3;
    let is_code = value.iter().any(|byte| b"()[]{}<>\\|".contains(byte)) && irregular_changes(value) < 4;
    value.len() >= 8 && value.iter().any(u8::is_ascii_alphabetic) && is_varied && !is_name && !is_code
}

fn is_description(lower: &[u8]) -> bool {
    let rest = DESCRIPTIONS.iter().fold(lower.to_vec(), |rest, word| rest.replace(word, ""));
    !rest.iter().any(u8::is_ascii_alphabetic) && rest.len() <= 6
}

fn is_path(value: &[u8]) -> bool {
    let has_extension = [".pem", ".key", ".json", ".txt", ".p12", ".jks", ".png", ".jpg", ".html"]
        .iter()
        .any(|ending| value.ends_with_str(ending));
    has_extension || value.starts_with(b"./") || value.starts_with(b"../") || value.starts_with(b"arn:")
}

fn is_made_up(value: &[u8]) -> bool {
    let lower = value.to_ascii_lowercase();
    let mut is_used = [false; 256];
    for byte in value {
        is_used[usize::from(*byte)] = true;
    }
    let is_repetitive = value.len() >= 16 && is_used.iter().filter(|is_used| **is_used).count() < 7;
    is_repetitive || is_masked(value) || SAMPLE_MARKS.iter().any(|mark| lower.contains_str(mark))
}

/// Returns whether part of `value` is masked with `x`, `*` or zeros.
pub fn is_masked(value: &[u8]) -> bool {
    ["xxxxxx", "XXXXXX", "******", "00000000"].iter().any(|mask| value.contains_str(mask))
}
