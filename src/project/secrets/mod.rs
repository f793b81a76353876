//! Recognises private keys and `.env` values. A value never leaves this module.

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
    error::Result,
    sys::{text, words},
};

const MAX_BYTES: u64 = 256 << 10;

/// A file is opened only if a word of its name is one of these, or ends in "key".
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
const TEMPLATE_WORDS: &[&str] = &["example", "sample", "template", "tmpl", "tpl", "dist", "defaults", "schema"];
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
const PUBLIC_PREFIXES: &[&str] = &["VITE_", "NEXT_PUBLIC_", "REACT_APP_", "PUBLIC_", "EXPO_PUBLIC_"];
const SECRET_WORDS: &[&str] = &["secret", "token", "password", "passwd", "pass", "pwd", "key", "apikey", "credentials"];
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

pub enum Secret {
    PrivateKey,
    /// The names of the variables.
    Values(Vec<String>),
}

/// `.env.example` is a template, where a real token is still a leak.
fn is_test_data(path: &str) -> bool {
    let (dir, name) = files::split(path);
    files::is_test_data(dir) || (files::is_test_data(name) && !(is_env(name) && is_template(name)))
}

/// This sees every tracked path, so it allocates nothing.
pub fn is_named_like_one(path: &[u8]) -> bool {
    let name = file_name(path);
    // Google names a service account's key after the start of its id.
    let is_key_id =
        |word: &[u8]| word.len() == 12 && word.iter().all(u8::is_ascii_hexdigit) && name.ends_with(b".json");
    name.split(|byte| !byte.is_ascii_alphanumeric()).filter(|word| word.len() >= 2).any(|word| {
        word[word.len().saturating_sub(3)..].eq_ignore_ascii_case(b"key")
            || NAME_HINTS.iter().any(|hint| word.eq_ignore_ascii_case(hint.as_bytes()))
            || is_key_id(word)
    })
}

/// `ssh-keygen -f NAME` writes a small file with any name and no extension.
pub fn may_be_bare_key(path: &[u8], size: Option<u64>) -> bool {
    size.is_none_or(|size| (64..=16 << 10).contains(&size)) && !file_name(path).contains(&b'.')
}

fn file_name(path: &[u8]) -> &[u8] {
    &path[path.rfind_byte(b'/').map_or(0, |slash| slash + 1)..]
}

pub fn on_disk(root: &Path, path: &[u8]) -> Option<Secret> {
    let is_suspect = (is_named_like_one(path) || may_be_bare_key(path, None)) && !is_test_data(&path.to_str_lossy());
    let file = root.join(OsStr::from_bytes(path));
    // Of a link, git stores only where it points.
    let content = (is_suspect && !file.is_symlink()).then(|| text::read_regular(&file, MAX_BYTES))?;
    in_content(path, &content.ok()?)
}

/// Whether `git add` would store a secret for this file. A filter may encrypt it first.
pub fn would_be_stored(repo: &Repo, path: &[u8]) -> Result<bool> {
    if on_disk(repo.root(), path).is_none() {
        return Ok(false);
    }
    Ok(repo.filtered(path)?.is_none_or(|stored| in_content(path, &stored).is_some()))
}

pub fn in_blob(repo: &Repo, path: &[u8], blob: Id) -> Result<Option<Secret>> {
    if is_test_data(&path.to_str_lossy()) {
        return Ok(None);
    }
    Ok(repo.blob(blob, MAX_BYTES)?.and_then(|content| in_content(path, &content)))
}

fn in_content(path: &[u8], content: &[u8]) -> Option<Secret> {
    let (path, content) = (path.to_str_lossy(), text::decode(content).text);
    if holds_private_key(&content) {
        return Some(Secret::PrivateKey);
    }
    let name = files::split(&path).1;
    let is_secret = |(key, value): &(&str, &str)| match is_template(name) {
        true => is_token(value) && !value.contains("EXAMPLE"),
        // A web page needs its Google key in the open.
        false if value.starts_with("AIza") && PUBLIC_PREFIXES.iter().any(|prefix| key.starts_with(prefix)) => false,
        false => is_token(value) || is_assigned_secret(key, value),
    };
    let names: Vec<String> = assignments(&content).filter(is_secret).map(|(key, _)| key.to_owned()).collect();
    (is_env(name) && !names.is_empty()).then_some(Secret::Values(names))
}

fn is_env(name: &str) -> bool {
    name == ".envrc" || name.starts_with(".env.") || name.starts_with(".env-") || name.ends_with(".env")
}

fn is_template(name: &str) -> bool {
    words::split(name).any(|word| TEMPLATE_WORDS.contains(&word.as_str()))
}

/// A header alone is code that handles keys. A key has base64 after it.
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

fn assignments(content: &str) -> impl Iterator<Item = (&str, &str)> {
    content.lines().filter_map(|line| {
        let (key, value) = line.trim().trim_start_matches("export ").split_once('=')?;
        let (key, value) = (key.trim(), value.trim());
        let value = match value.chars().next() {
            Some(quote @ ('"' | '\'')) => value[1..].split(quote).next()?,
            _ => value.split(" #").next()?.trim_end(),
        };
        (key.len() <= 64 && key.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte)))
            .then_some((key, value))
    })
}

fn is_token(value: &str) -> bool {
    let mut bodies = TOKEN_PREFIXES.iter().filter_map(|prefix| value.strip_prefix(prefix));
    bodies.any(|body| body.len() >= 16 && !body.contains(' ') && !is_placeholder(body))
}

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

/// Long, not a placeholder, and more than plain words.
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

fn is_filler(value: &str) -> bool {
    let lower = value.to_ascii_lowercase();
    lower.contains("xxxxxx") || lower.contains("******") || lower.trim().trim_start_matches('0').is_empty()
}
