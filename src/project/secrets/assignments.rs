//! Finds real-looking values that are assigned to a secret's name, or that are the password in a URL.

use std::{ops::Range, sync::LazyLock};

use aho_corasick::{AhoCorasick, MatchKind};
use bstr::ByteSlice;
use memchr::memmem::Finder;
use regex::bytes::Regex;

use super::{
    Confidence, FileKind, HitKind, MAX_MATCHES, Match,
    file_kind::Role,
    names::{self, NameKind},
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
        | ["']? \r?\n [\ ]+ value:                   # name: NAME in Kubernetes, with its value on the next line
        | </key> \s* <string>
        | ["'] \)? [\ \t]* (?: , | \|\| | \?\? )   # define("NAME", and getenv("NAME") ||
        | [\ \t]* (?: \|\| | \?\? | \( )           # env.NAME || and setNAME(
        | [\ \t]                                # ENV NAME and Bearer
        ) [\ \t]* (?: [bru@]? \\?["'`] )?"#;
    Regex::new(pattern).expect("a test uses it")
});
static SCHEME_END: LazyLock<Finder> = LazyLock::new(|| Finder::new("://"));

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

/// A value that follows a name.
struct Assigned {
    range: Range<usize>,
    /// Whether the syntax shows that the value is a literal, and that it is assigned to the name.
    is_literal: bool,
}

/// Returns the credential that follows the name at `name`, if one does.
fn assignment_to(name: Range<usize>, file: &FileKind, text: &[u8]) -> Option<Match> {
    let Assigned { range, is_literal } = value_after(name.clone(), file, text)?;
    let name = text[name].to_str().ok()?.trim_matches(['.', '-']);
    let confidence = judge(&text[range.clone()], is_literal, names::classify(name)?, file)?;
    Some(Match { range, kind: HitKind::Assignment(names::safe_to_show(name).to_owned()), confidence })
}

fn value_after(name: Range<usize>, file: &FileKind, text: &[u8]) -> Option<Assigned> {
    let before = &text[..name.start];
    let rest = &text[name.end..text.len().min(name.end + MAX_VALUE_BYTES)];
    let separator = &rest[..SEPARATOR.find(rest)?.end()];
    // A name that a quote follows is a whole string only if a quote comes before it too. Otherwise it ends a sentence.
    if matches!(separator, [b'"' | b'\'', ..]) && !matches!(before, [.., b'"' | b'\'' | b':' | b'/']) {
        return None;
    }
    let quote = separator.last().filter(|byte| b"\"'`".contains(byte));
    let start = name.end + separator.len();
    let range = start..start + value_length(&rest[separator.len()..], quote)?;
    let value = &text[range.clone()];

    let has_operator = separator.iter().any(|byte| b"=:,|?".contains(byte)) || before.ends_with(b"ENV ");
    let is_in_connection_string = separator == b"=" && (before.ends_with(b";") || before.ends_with(b"; "));
    let is_element = separator.ends_with(b">") && text[range.end..].starts_with(b"</");
    let is_literal = quote.is_some() || is_element || is_in_connection_string || (file.is_settings && has_operator);
    // In code, a value without quotes is nearly always an expression or a constant's name.
    let is_constant = value.contains(&b'_') && !value.iter().any(u8::is_ascii_lowercase);
    let is_expression = !value.iter().any(u8::is_ascii_digit) || value.iter().any(|byte| b"([{".contains(byte));
    (value.len() >= 6 && (is_literal || !(is_constant || is_expression))).then_some(Assigned { range, is_literal })
}

/// Returns how sure it is that `value` is a credential, or `None` if not even a guard should heed it.
fn judge(value: &[u8], is_literal: bool, name: NameKind, file: &FileKind) -> Option<Confidence> {
    let is_long = value.len() >= MIN_CERTAIN_BYTES;
    let needed = match name {
        NameKind::Key | NameKind::Public if !file.holds_credentials() => Strength::Random,
        _ if !is_literal => Strength::Random,
        _ if file.role == Role::Logins => Strength::Literal,
        NameKind::Password => Strength::Mixed,
        _ if file.holds_credentials() || (name == NameKind::Secret && is_long) => Strength::Mixed,
        _ => Strength::Random,
    };
    let strength = values::strength(value);
    let is_for_public_use = values::is_publishable(value) || (name == NameKind::Public && !file.holds_credentials());
    let could_be_secret = is_literal && values::could_be_secret(value);

    if name == NameKind::Bare && !file.holds_credentials() {
        None
    } else if is_for_public_use {
        (could_be_secret && !value.starts_with(b"pk")).then_some(Confidence::Spared)
    } else if strength >= Some(needed) {
        let is_certain = file.role == Role::Logins || (file.holds_credentials() && is_long);
        Some(if is_certain { Confidence::Certain } else { Confidence::Possible })
    } else if file.is_env && file.holds_credentials() && could_be_secret && strength.is_some() {
        Some(Confidence::Certain)
    } else if file.holds_credentials() && name == NameKind::Password && strength.is_some() && value.len() >= 12 {
        Some(Confidence::Possible)
    } else {
        (could_be_secret && name != NameKind::Key).then_some(Confidence::Spared)
    }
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
