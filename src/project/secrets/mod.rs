//! Recognises private keys and secret `.env` values. No value ever leaves this module.
//!
//! This file has the strict checks behind the doctor's finding, which must avoid false alarms. `suspect.rs` has looser
//! checks for any kind of file, and `exposure.rs` applies both to what a commit or a push would publish.

mod exposure;
pub mod suspect;

use std::{ffi::OsStr, os::unix::ffi::OsStrExt, path::Path};

use bstr::ByteSlice;

pub use self::exposure::Exposure;
use super::{
    files,
    git::{Id, Repo},
};
use crate::{
    config::{AssignedValue, parse_assignment},
    error::Result,
    sys::{text, words},
};

/// The size of the largest file that the strict checks read.
const MAX_FILE_BYTES: u64 = 256 << 10;

/// The words that suggest a secret in a file's name. A word that ends in "key" does too.
const NAME_HINTS: &[&str] = &[
    "env",
    "envrc",
    "pem",
    "p8",
    "ppk",
    "asc",
    "rsa",
    "dsa",
    "ecdsa",
    "ed25519",
    "ssh",
    "keys",
    "priv",
    "private",
    "secret",
    "secrets",
    "credentials",
    "account",
    "serviceaccount",
    "adminsdk",
    "identity",
];
/// The words that mark a file as a template, as in `.env.example`.
const TEMPLATE_WORDS: &[&str] = &["example", "sample", "template", "tmpl", "tpl", "dist", "defaults", "schema"];
/// The prefixes of well-known services' tokens and webhook URLs.
const TOKEN_PREFIXES: &[&str] = &[
    "sk-",
    "sk_live_",
    "rk_live_",
    "whsec_",
    "ghp_",
    "gho_",
    "ghs_",
    "ghu_",
    "github_pat_",
    "glpat-",
    "xoxb-",
    "xoxp-",
    "AKIA",
    "AIza",
    "npm_",
    "AGE-SECRET-KEY-",
    "pypi-",
    "hf_",
    "SG.",
    "https://hooks.slack.com/services/",
    "https://discord.com/api/webhooks/",
];
/// The prefixes of variables that a bundler publishes to the browser.
const PUBLIC_PREFIXES: &[&str] = &["VITE_", "NEXT_PUBLIC_", "REACT_APP_", "PUBLIC_", "EXPO_PUBLIC_"];
/// The words that mark a variable as a secret.
const SECRET_WORDS: &[&str] = &["secret", "token", "password", "passwd", "pass", "pwd", "key", "apikey", "credentials"];
/// The words that mark a variable as harmless despite a secret word, as in `KEY_FILE`.
const HARMLESS_WORDS: &[&str] = &[
    "public",
    "publishable",
    "anon",
    "site",
    "file",
    "path",
    "dir",
    "url",
    "uri",
    "id",
    "name",
    "header",
    "ttl",
    "expiry",
    "cache",
    "algo",
    "algorithm",
    "model",
    "type",
    "prefix",
    "format",
    "encoding",
    "version",
];
/// The words that mark a value as a placeholder.
const PLACEHOLDER_WORDS: &[&str] = &[
    "change",
    "changeme",
    "changethis",
    "replace",
    "replaceme",
    "your",
    "example",
    "sample",
    "dummy",
    "fake",
    "todo",
    "placeholder",
    "here",
    "insecure",
    "redacted",
    "dev",
    "development",
    "local",
];

/// The kind of secret that a file holds.
pub enum Secret {
    PrivateKey,
    /// Secret values in a `.env` file. Only the names of the variables are kept.
    Values(Vec<String>),
}

/// Returns whether the file is test data, which is not checked. A template such as `.env.example` does not count, since
/// a real token in it is still a leak.
fn is_test_data(path: &str) -> bool {
    let (dir, name) = files::split(path);
    files::is_test_data(dir) || (files::is_test_data(name) && !(is_env_file(name) && is_template(name)))
}

/// Returns whether the file's name suggests a secret. This runs on every tracked path, so it does not allocate.
pub fn has_secret_like_name(path: &[u8]) -> bool {
    let name = file_name(path);
    // Google names a service account's key file after the start of the key's id.
    let is_key_id =
        |word: &[u8]| word.len() == 12 && word.iter().all(u8::is_ascii_hexdigit) && name.ends_with(b".json");
    name.split(|byte| !byte.is_ascii_alphanumeric()).filter(|word| word.len() >= 2).any(|word| {
        word[word.len().saturating_sub(3)..].eq_ignore_ascii_case(b"key")
            || NAME_HINTS.iter().any(|hint| word.eq_ignore_ascii_case(hint.as_bytes()))
            || is_key_id(word)
    })
}

/// Returns whether the file could be a key from `ssh-keygen -f NAME`, which is small and has no extension.
pub fn may_be_bare_key(path: &[u8], size: Option<u64>) -> bool {
    size.is_none_or(|size| (64..=16 << 10).contains(&size)) && !file_name(path).contains(&b'.')
}

fn file_name(path: &[u8]) -> &[u8] {
    &path[path.rfind_byte(b'/').map_or(0, |slash| slash + 1)..]
}

/// Returns the secret that a file on disk holds. Opens the file only if its name suggests a secret.
pub fn find_on_disk(root: &Path, path: &[u8]) -> Option<Secret> {
    let is_suspect = (has_secret_like_name(path) || may_be_bare_key(path, None)) && !is_test_data(&path.to_str_lossy());
    let file = root.join(OsStr::from_bytes(path));
    // Git stores only the target path of a link, not the content behind it.
    if !is_suspect || file.is_symlink() {
        return None;
    }
    let content = text::read_regular_file(&file, MAX_FILE_BYTES).ok()?;
    in_content(path, &content)
}

/// Returns whether `git add` would store a secret for this file. A filter may encrypt the file first.
pub fn would_be_stored(repo: &Repo, path: &[u8]) -> Result<bool> {
    if find_on_disk(repo.root(), path).is_none() {
        return Ok(false);
    }
    Ok(repo.filtered_content(path)?.is_none_or(|stored| in_content(path, &stored).is_some()))
}

/// Returns the secret that a version of the file at `path` holds.
pub fn find_in_blob(repo: &Repo, path: &[u8], blob: Id) -> Result<Option<Secret>> {
    if is_test_data(&path.to_str_lossy()) {
        return Ok(None);
    }
    Ok(repo.blob(blob, MAX_FILE_BYTES)?.and_then(|content| in_content(path, &content)))
}

fn in_content(path: &[u8], content: &[u8]) -> Option<Secret> {
    let path = path.to_str_lossy();
    let content = text::decode(content).text;
    if holds_private_key(&content) {
        return Some(Secret::PrivateKey);
    }

    let (_, name) = files::split(&path);
    if !is_env_file(name) {
        return None;
    }
    let is_secret = |(key, value): &(&str, &str)| {
        if is_template(name) {
            return is_token(value) && !value.contains("EXAMPLE");
        }
        // A web page has to publish its Google API key.
        let is_public = value.starts_with("AIza") && PUBLIC_PREFIXES.iter().any(|prefix| key.starts_with(prefix));
        !is_public && (is_token(value) || is_assigned_secret(key, value))
    };
    let names: Vec<String> = assignments(&content).filter(is_secret).map(|(key, _)| key.to_owned()).collect();
    (!names.is_empty()).then_some(Secret::Values(names))
}

fn is_env_file(name: &str) -> bool {
    name == ".envrc" || name.starts_with(".env.") || name.starts_with(".env-") || name.ends_with(".env")
}

fn is_template(name: &str) -> bool {
    words::split(name).any(|word| TEMPLATE_WORDS.contains(&word.as_str()))
}

/// Returns whether the text holds a private key. A PEM header counts only if base64 follows it, since code that handles
/// keys contains the header alone.
fn holds_private_key(content: &str) -> bool {
    let has_body = |after: &str| {
        let body = after.split("-----END").next().unwrap_or_default().replace("\\n", "\n").replace("\\r", "");
        let is_base64 = |line: &str| {
            line.len() >= 16 && line.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte))
        };
        body.lines().take(6).any(|line| is_base64(line.trim()) && !is_filler(line))
    };
    let mut blocks = content.split("-----BEGIN ").skip(1).filter_map(|block| block.split_once("-----"));
    content.starts_with("PuTTY-User-Key-File-")
        || blocks.any(|(label, after)| label.contains("PRIVATE KEY") && has_body(after))
}

/// Returns the name and the unquoted value of each `NAME=value` line.
fn assignments(content: &str) -> impl Iterator<Item = (&str, &str)> {
    content.lines().filter_map(|line| {
        let (name, value) = parse_assignment(line)?;
        let value = match value {
            AssignedValue::Quoted(value) | AssignedValue::Unclosed(value) => value,
            AssignedValue::Bare(rest) => rest.split(" #").next()?.trim_end(),
        };
        let is_name =
            name.len() <= 64 && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte));
        is_name.then_some((name, value))
    })
}

/// Returns whether `value` looks like a real token of a well-known service.
fn is_token(value: &str) -> bool {
    let mut bodies = TOKEN_PREFIXES.iter().filter_map(|prefix| value.strip_prefix(prefix));
    bodies.any(|body| body.len() >= 16 && !body.contains(' ') && !is_placeholder(body))
}

/// Returns whether a variable holds a remote URL with a password, or has a secret's name and a generated value.
fn is_assigned_secret(key: &str, value: &str) -> bool {
    if let Some(url) = url::Url::parse(value).ok().filter(url::Url::has_host) {
        let is_remote = url.host_str().is_some_and(|host| host.contains('.') && !host.starts_with("127."));
        return is_remote && url.password().is_some_and(looks_generated);
    }
    let has = |list: &[&str]| words::split(key).any(|word| list.contains(&word.as_str()));
    has(SECRET_WORDS)
        && !has(HARMLESS_WORDS)
        && !value.starts_with("pk_")
        && !value.starts_with("sk_test_")
        && looks_generated(value)
}

/// Returns whether `value` is long, mixes kinds of characters, and is not a placeholder.
fn looks_generated(value: &str) -> bool {
    let has = |is_kind: fn(&char) -> bool| value.chars().any(|c| is_kind(&c));
    let is_mixed = (has(char::is_ascii_digit) && has(char::is_ascii_alphabetic))
        || (value.len() >= 16 && has(char::is_ascii_uppercase) && has(char::is_ascii_lowercase));
    value.len() >= 10 && is_mixed && !value.contains(' ') && !is_placeholder(value)
}

fn is_placeholder(value: &str) -> bool {
    value.starts_with(['$', '<', '%', '/', '~', '['])
        || ["${", "{{", "...", "./", "encrypted:", "ENC["].iter().any(|mark| value.contains(mark))
        || is_filler(value)
        || words::split(value).any(|word| PLACEHOLDER_WORDS.contains(&word.as_str()))
}

/// Returns whether `value` is masked with `x` or `*`, or is blank or all zeros.
fn is_filler(value: &str) -> bool {
    let lower = value.to_ascii_lowercase();
    lower.contains("xxxxxx") || lower.contains("******") || lower.trim().trim_start_matches('0').is_empty()
}
