//! What looks like a secret, in any kind of file. Unlike the doctor, this need not be sure, and it spares no tests.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::{
    TOKEN_PREFIXES, assignments, holds_private_key, is_assigned_secret, is_env, is_template, is_token, looks_generated,
};

const NAMES: &[&str] =
    &[".npmrc", ".pypirc", ".netrc", "_netrc", ".pgpass", ".htpasswd", ".git-credentials", ".dockercfg", "kubeconfig"];
const EXTENSIONS: &[&str] =
    &["pem", "key", "p8", "p12", "pfx", "ppk", "jks", "keystore", "kdbx", "tfvars", "tfstate", "secret", "secrets"];
/// With one of `DATA_EXTENSIONS`. `secrets.rs` is code that handles them.
const STEMS: &[&str] = &["secret", "secrets", "credentials", "passwords", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"];
const DATA_EXTENSIONS: &[&str] =
    &["", "json", "yaml", "yml", "toml", "ini", "cfg", "conf", "properties", "txt", "csv", "xml"];

struct Patterns {
    token: Regex,
    assignment: Regex,
    url: Regex,
}

static PATTERNS: LazyLock<Patterns> = LazyLock::new(|| {
    let regex = |pattern: &str| Regex::new(&format!("(?-u){pattern}")).expect("the tests use each pattern");
    let prefixes = Vec::from_iter(TOKEN_PREFIXES.iter().map(|prefix| regex::escape(prefix))).join("|");
    Patterns {
        token: regex(&format!(r"\b(?:{prefixes})[\w./-]{{16,}}")),
        assignment: regex(
            r#"(?i:secret|passw(?:or)?d|token|(?:api|access|secret|private)[_-]?key)["']?[ \t]*(?::=|=>|[:=])[ \t]*(["'`]?)([!#-&(-_a-~]{10,})"#,
        ),
        url: regex(r"://[\w.%-]*:[!#-&(-.0-?A-~]{10,}@[\w.-]+"),
    }
});

pub fn is_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let (stem, extension) = split(&name);
    let is_keeper = STEMS.contains(&stem) && DATA_EXTENSIONS.contains(&extension);
    (is_env(&name) || NAMES.contains(&name.as_str()) || EXTENSIONS.contains(&extension) || is_keeper)
        && !is_template(&name)
}

fn split(name: &str) -> (&str, &str) {
    let name = name.trim_start_matches('.');
    name.rsplit_once('.').unwrap_or((name, ""))
}

pub fn is_in(name: &str, content: &str) -> bool {
    let Patterns { token, assignment, url } = &*PATTERNS;
    let (bytes, text) = (content.as_bytes(), |found: regex::bytes::Match| &content[found.range()]);
    // In code, a value without quotes is an expression.
    let is_data = DATA_EXTENSIONS.contains(&split(name).1) || is_env(name);
    let is_assigned = |found: regex::bytes::Captures| {
        (is_data || !found[1].is_empty()) && found.get(2).map(text).is_some_and(is_random)
    };
    holds_private_key(content)
        || token.find_iter(bytes).map(text).any(|found| is_token(found) && has_digit(found))
        || assignment.captures_iter(bytes).any(is_assigned)
        || url
            .find_iter(bytes)
            .map(text)
            .any(|found| !found.contains("%20") && is_assigned_secret("", &format!("db{found}")))
        || is_env(name) && assignments(content).any(|(key, value)| is_assigned_secret(key, value))
}

fn has_digit(value: &str) -> bool {
    value.contains(|c: char| c.is_ascii_digit())
}

/// Not a name, a call or a phrase.
fn is_random(value: &str) -> bool {
    looks_generated(value) && has_digit(value) && !value.contains(['(', '{']) && !value.contains("://")
}
