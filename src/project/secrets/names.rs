//! Says what the name of a variable or a setting implies about its value.

use heck::ToSnakeCase;

use super::values::{self, Strength};

/// The words that, after a secret's word, make a name that of something else, as in `KEY_FILE`.
#[rustfmt::skip]
pub(super) const HARMLESS_WORDS: &[&str] = &[
    "file", "path", "dir", "url", "uri", "id", "name", "header", "ttl", "expiry", "cache", "algo", "algorithm", "model",
    "type", "prefix", "format", "encoding", "version", "hash", "sha", "sha256", "digest", "fingerprint", "checksum",
    "pattern", "regex", "chars", "arn", "ref", "alias", "label", "class",
];
/// The words that, anywhere in a name, show that its value is meant to be known.
pub(super) const PUBLISHED_WORDS: &[&str] = &["public", "publishable", "anon", "site"];
/// The words that may follow a secret's word without changing what it names.
#[rustfmt::skip]
const NEUTRAL_WORDS: &[&str] = &[
    "base", "value", "data", "str", "string", "hex", "b64", "base64", "prod", "production", "live", "staging", "new",
    "old", "1", "2", "v1", "v2", "v3",
];
/// The words that make it unlikely that a key or a token is a secret.
#[rustfmt::skip]
const PUBLIC_WORDS: &[&str] = &[
    "pub", "primary", "partition", "idempotency", "integrity", "csrf", "xsrf", "verification", "gpg", "host", "page",
    "next", "cancellation", "algolia", "docsearch", "search", "websocket", "encrypted",
];
const SAMPLE_WORDS: &[&str] = &["sample", "example", "test", "fake", "dummy"];
/// The words that make a name that ends in "key" the name of a secret.
#[rustfmt::skip]
const KEY_PURPOSES: &[&str] = &[
    "api", "access", "secret", "private", "signing", "sign", "encryption", "auth", "app", "master", "client", "license",
    "jwt", "account", "hmac", "aes", "subscription", "session",
];

#[derive(Clone, Copy, PartialEq)]
pub enum NameKind {
    Password,
    Secret,
    /// Some other key, or a name with more words after the secret's. Its value must look random.
    Key,
    /// Just `key`, which means a secret only in a file of credentials.
    Bare,
    /// A secret's name with a word that suggests a public or a made-up value.
    Public,
}

/// Returns the kind of a name, or `None` if it does not name a secret.
pub fn classify(name: &str) -> Option<NameKind> {
    let snake_case = name.to_snake_case();
    let words: Vec<&str> = snake_case.split('_').collect();
    let (position, kind) = (0..words.len()).rev().find_map(|index| Some((index, kind_of_last(&words[..=index])?)))?;
    let suffix = &words[position + 1..];
    let has_any = |words: &[&str], list: &[&str]| words.iter().any(|word| list.contains(word));

    let is_surely_secret = kind == NameKind::Password || has_any(&words, &["secret", "private", "admin"]);
    if has_any(suffix, HARMLESS_WORDS)
        || (!is_surely_secret && (has_any(&words, PUBLISHED_WORDS) || words.contains(&"cache")))
    {
        None
    } else if has_any(&words, SAMPLE_WORDS) || (!is_surely_secret && has_any(&words, PUBLIC_WORDS)) {
        Some(NameKind::Public)
    } else if suffix.iter().all(|word| NEUTRAL_WORDS.contains(word)) {
        Some(kind)
    } else {
        Some(if kind == NameKind::Bare { kind } else { NameKind::Key })
    }
}

/// Returns what the last of `words` names, if it is a secret's word.
fn kind_of_last(words: &[&str]) -> Option<NameKind> {
    let (last, earlier) = words.split_last()?;
    let last = last.trim_end_matches(|c: char| c.is_ascii_digit());
    let ends_with = |endings: &[&str]| endings.iter().any(|ending| last.ends_with(ending));
    match (last, earlier.last()) {
        _ if last == "pass" || ends_with(&["password", "passwd", "pwd", "passphrase"]) => Some(NameKind::Password),
        _ if ends_with(&["secret", "token", "apikey", "secretkey", "accesskey"]) => Some(NameKind::Secret),
        ("key", Some(purpose)) if KEY_PURPOSES.contains(purpose) => Some(NameKind::Secret),
        ("key", None) => Some(NameKind::Bare),
        ("key" | "auth" | "bearer" | "credential" | "credentials", _) => Some(NameKind::Key),
        _ => None,
    }
}

/// Returns `name`, or a stand-in if part of it looks like a credential itself.
pub fn safe_to_show(name: &str) -> &str {
    let is_suspect = |part: &str| values::strength(part.as_bytes()) >= Some(Strength::Mixed);
    if name.split(['_', '-', '.']).any(is_suspect) { "value" } else { name }
}
