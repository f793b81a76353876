//! Finds real-looking values that are assigned to a secret's name, or that are the password in a URL.

use std::{ops::Range, sync::LazyLock};

use aho_corasick::{AhoCorasick, MatchKind};
use bstr::ByteSlice;
use heck::ToSnakeCase;
use memchr::memmem::Finder;
use regex::bytes::Regex;

use super::{
    Confidence, FileKind, HitKind, MAX_MATCHES, Match,
    file_kind::Role,
    values::{self, Strength},
};

const MAX_NAME_BYTES: usize = 80;
const MAX_VALUE_BYTES: usize = 4096;
/// The length from which a chosen password in a file of credentials is taken to be a real one.
const MIN_CERTAIN_BYTES: usize = 10;

/// A searcher for the stems of secrets' names, in the three cases in which names are written.
static STEMS: LazyLock<AhoCorasick> = LazyLock::new(|| {
    let stems = ["pass", "pwd", "secret", "token", "key", "auth", "bearer", "credential"];
    let cases = |stem: &str| [stem.to_owned(), stem[..1].to_uppercase() + &stem[1..], stem.to_uppercase()];
    let searcher = AhoCorasick::builder().match_kind(MatchKind::LeftmostFirst).build(stems.into_iter().flat_map(cases));
    searcher.expect("a test builds it")
});

/// A pattern for what lies between a name and its value. It ends with the value's quote, if that has one.
static SEPARATOR: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?x-u) ^ (?:
          (?: \\?["']\]? )? [\ \t]* (?: :[\ \t]*[&\w'\[\].?\ ]{1,24} | \ string | \[\] )? [\ \t]* (?: :=|=>|= ) # NAME: TYPE =
        | (?: \\?["'] )? [\ \t]* :
        | >                                     # <NAME>
        | ["'] (?: [\ \t]+value= | > )          # <add key="NAME" value= and <string name="NAME">
        | </key> \s* <string>
        | ["'] \)? [\ \t]* (?: , | \|\| | \?\? )   # define("NAME", and getenv("NAME") ||
        | [\ \t]* (?: \|\| | \?\? | \( )           # env.NAME || and setNAME(
        | [\ \t]                                # ENV NAME and Bearer
        ) [\ \t]* (?: [bru@]? \\?["'`] )?"#;
    Regex::new(pattern).expect("a test uses it")
});
static SCHEME_END: LazyLock<Finder> = LazyLock::new(|| Finder::new("://"));

/// The words that may follow a secret's name without making it the name of something else.
#[rustfmt::skip]
const NEUTRAL_WORDS: &[&str] = &[
    "base", "value", "data", "str", "string", "hex", "b64", "base64", "prod", "production", "live", "staging", "new",
    "old", "1", "2", "v1", "v2", "v3",
];
/// The words that, anywhere in a name, show that its value is meant to be known.
#[rustfmt::skip]
const PUBLIC_WORDS: &[&str] = &[
    "public", "pub", "publishable", "anon", "site", "cache", "primary", "partition", "idempotency", "integrity", "csrf",
    "xsrf", "verification", "gpg", "host", "page", "next", "cancellation", "sample", "example", "test", "fake", "dummy",
    "algolia", "docsearch", "search", "websocket",
];
/// The words that make a name that ends in "key" the name of a secret.
#[rustfmt::skip]
const KEY_PURPOSES: &[&str] = &[
    "api", "access", "secret", "private", "signing", "sign", "encryption", "auth", "app", "master", "client", "license",
    "jwt", "account", "hmac", "aes", "subscription", "session",
];

/// What a name says about its value.
#[derive(Clone, Copy, PartialEq)]
enum NameKind {
    Password,
    Secret,
    /// Some other key, which is a secret only if it looks random.
    Key,
}

pub(super) fn find(file: &FileKind, text: &[u8]) -> Vec<Match> {
    let mut matches = Vec::new();
    let mut position = 0;
    while matches.len() < MAX_MATCHES
        && let Some(stem) = STEMS.find(&text[position..])
    {
        let name = name_around(text, position + stem.start());
        position = name.end.max(position + stem.end());
        matches.extend(assignment_to(name, file, text));
    }
    let urls = SCHEME_END.find_iter(text).filter_map(|at| url_password(file, text, at + "://".len()));
    matches.extend(urls.take(MAX_MATCHES));
    matches
}

fn name_around(text: &[u8], position: usize) -> Range<usize> {
    let is_name_byte = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_.-".contains(byte);
    let before = text[..position].iter().rev().take(MAX_NAME_BYTES).take_while(is_name_byte).count();
    let after = text[position..].iter().take(MAX_NAME_BYTES).take_while(is_name_byte).count();
    position - before..position + after
}

/// Returns the credential that follows the name at `name`, if one does.
fn assignment_to(name: Range<usize>, file: &FileKind, text: &[u8]) -> Option<Match> {
    let rest = &text[name.end..text.len().min(name.end + MAX_VALUE_BYTES)];
    let separator = &rest[..SEPARATOR.find(rest)?.end()];
    let quote = separator.last().filter(|byte| b"\"'`".contains(byte));
    let start = name.end + separator.len();
    let range = start..start + value_length(&rest[separator.len()..], quote)?;
    let value = &text[range.clone()];
    if value.len() < 6 {
        return None;
    }

    // In code, a value without quotes is an expression, unless it is part of a connection string or an XML element.
    let has_operator = separator.iter().any(|byte| b"=:>,(|?".contains(byte));
    let is_in_connection_string = text[..name.start].trim_ascii_end().ends_with(b";")
        && separator == b"="
        && !text[..name.start].ends_with(b"\n");
    let is_element = separator.ends_with(b">") && text[range.end..].starts_with(b"</");
    let is_literal =
        quote.is_some() || is_element || is_in_connection_string || (file.is_settings && !separator.ends_with(b"("));
    let looks_like_variable = !value.iter().any(u8::is_ascii_digit) || value.iter().any(|byte| b"([{".contains(byte));
    if !is_literal && looks_like_variable {
        return None;
    }

    // A name that a quote follows is a whole string only if a quote comes before it too. Otherwise it ends a sentence.
    if matches!(separator, [b'"' | b'\'', ..]) && !matches!(text[..name.start], [.., b'"' | b'\'' | b':' | b'/']) {
        return None;
    }
    let strength = values::strength(value)?;
    let name = text[name].to_str().ok()?.trim_matches(['.', '-']);
    let needed = match classify_name(name, file)? {
        _ if !is_literal || !(has_operator || quote.is_some()) => Strength::Random,
        _ if file.role == Role::Logins => Strength::Literal,
        NameKind::Password => Strength::Mixed,
        NameKind::Secret if value.len() >= MIN_CERTAIN_BYTES => Strength::Mixed,
        NameKind::Key if file.role == Role::Secrets => Strength::Mixed,
        NameKind::Secret | NameKind::Key => Strength::Random,
    };
    let is_for_public_use =
        [&b"pk_"[..], b"pk.", b"sk_test_", b"rk_test_", b"rzp_test_"].iter().any(|start| value.starts_with(start));
    if strength < needed || is_for_public_use {
        return None;
    }

    let is_certain = file.role == Role::Logins || value.len() >= MIN_CERTAIN_BYTES;
    let confidence = if file.holds_credentials() && is_certain { Confidence::Certain } else { Confidence::Possible };
    // A name that looks random may be part of the credential.
    let shown_name = if name.as_bytes().split_str("_").any(values::is_random) { "value" } else { name };
    Some(Match { range, kind: HitKind::Assignment(shown_name.to_owned()), confidence })
}

/// Returns the length of the value at the start of `text`, which ends at `quote` if it has one.
fn value_length(text: &[u8], quote: Option<&u8>) -> Option<usize> {
    let is_end = |byte: &u8| match quote {
        Some(quote) => byte == quote || *byte == b'\n',
        None => byte.is_ascii_whitespace() || b"\"'`;,<\\".contains(byte),
    };
    let length = text.iter().position(is_end).unwrap_or(text.len());
    // A quote may be escaped, as in JSON that is inside a string.
    Some(length - usize::from(text[..length].ends_with(b"\\"))).filter(|length| *length > 0)
}

fn classify_name(name: &str, file: &FileKind) -> Option<NameKind> {
    let snake_case = name.to_snake_case();
    let mut words: Vec<&str> = snake_case.split('_').collect();
    if words.iter().any(|word| PUBLIC_WORDS.contains(word)) && !words.contains(&"secret") {
        return None;
    }
    while words.last().is_some_and(|word| NEUTRAL_WORDS.contains(word)) {
        words.pop();
    }

    let last = words.pop()?.trim_end_matches(|c: char| c.is_ascii_digit());
    let ends_with = |endings: &[&str]| endings.iter().any(|ending| last.ends_with(ending));
    if ends_with(&["password", "passwd", "pwd", "passphrase"]) || last == "pass" {
        Some(NameKind::Password)
    } else if ends_with(&["secret", "token", "apikey", "secretkey", "accesskey"]) {
        Some(NameKind::Secret)
    } else if last == "key" && words.last().is_some_and(|purpose| KEY_PURPOSES.contains(purpose)) {
        Some(NameKind::Secret)
    } else if matches!(last, "auth" | "bearer" | "credential" | "credentials") || (last == "key" && !words.is_empty()) {
        Some(NameKind::Key)
    } else {
        (last == "key" && file.holds_credentials()).then_some(NameKind::Key)
    }
}

/// Returns the password of the URL whose authority starts at `start`, if it looks real.
fn url_password(file: &FileKind, text: &[u8], start: usize) -> Option<Match> {
    let ends_authority = |byte: &&u8| byte.is_ascii_whitespace() || b"/\"'`<>".contains(byte);
    let length = text[start..].iter().take(512).take_while(|byte| !ends_authority(byte)).count();
    let (user_info, host) = text[start..start + length].rsplit_once_str("@")?;
    let (user, password) = user_info.split_once_str(":")?;

    let is_made_up_host = ["example.com", "example.org", "example.net"].iter().any(|name| host.contains_str(name));
    let is_remote =
        host.contains(&b'.') && !host.starts_with(b"127.") && (!is_made_up_host || file.holds_credentials());
    let needed = match (file.role, is_remote) {
        (Role::Logins, _) => Strength::Literal,
        (_, true) => Strength::Mixed,
        (_, false) => Strength::Random,
    };
    if values::strength(password)? < needed || password.contains_str("%20") {
        return None;
    }
    let is_certain =
        file.role == Role::Logins || (file.holds_credentials() && is_remote && password.len() >= MIN_CERTAIN_BYTES);
    let password_start = start + user.len() + 1;
    Some(Match {
        range: password_start..password_start + password.len(),
        kind: HitKind::UrlPassword,
        confidence: if is_certain { Confidence::Certain } else { Confidence::Possible },
    })
}
