//! What looks like a secret, in any kind of file. Unlike the doctor, this need not be sure, and it spares no tests.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::{
    HARMLESS_WORDS, TOKEN_PREFIXES, assignments, holds_private_key, is_assigned_secret, is_env, is_template, is_token,
    looks_generated,
};
use crate::sys::words;

const NAMES: &[&str] =
    &[".npmrc", ".pypirc", ".netrc", "_netrc", ".pgpass", ".htpasswd", ".git-credentials", ".dockercfg", "kubeconfig"];
const EXTENSIONS: &[&str] =
    &["pem", "key", "p8", "p12", "pfx", "ppk", "jks", "keystore", "kdbx", "tfvars", "tfstate", "secret", "secrets"];
/// With one of `DATA_EXTENSIONS`. `secrets.rs` is code that handles them.
const STEMS: &[&str] = &["secret", "secrets", "credentials", "passwords", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"];
const DATA_EXTENSIONS: &[&str] =
    &["", "json", "yaml", "yml", "toml", "ini", "cfg", "conf", "properties", "txt", "csv", "xml"];

const SCRIPT_EXTENSIONS: &[&str] = &["sh", "bash", "zsh", "bat", "cmd", "config"];
const COPY_ENDINGS: &[&str] = &["~", ".bak", ".backup", ".old", ".orig", " copy"];

/// The end of a name that speaks of a secret.
const NAME: &str = r"(?i:secret|passw(?:or)?d|token|bearer|(?:api|access|private)[_-]?key)((?:[_A-Z-][\w-]{0,20})?)";
/// Between a name and its `=`, in Rust, TypeScript, Python or Go.
const TYPE: &str = r"(?::[ \t]*[&\w'\[\]. ]{1,24}|[ \t]+string)";
const VALUE: &str = r#"b?(["'`]?)([!#-&(-;=?-_a-~]{10,})"#;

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
        assignment: regex(&format!(r#"{NAME}["']?(?:{TYPE}[ \t]*=|[ \t]*(?::=|=>|[:=>])|([, \t]))[ \t]*{VALUE}"#)),
        url: regex(r"://[\w.%-]*:[!#-&(-.0-?A-~]{10,}@[\w.-]+"),
    }
});

pub fn is_name(name: &str) -> bool {
    let lower = name.to_ascii_lowercase();
    let name = COPY_ENDINGS.iter().fold(lower.as_str(), |name, ending| name.trim_end_matches(ending));
    let (stem, extension) = split(name);
    let is_keeper = STEMS.contains(&stem) && DATA_EXTENSIONS.contains(&extension);
    (is_env(name)
        || name == "env" && lower != name
        || NAMES.contains(&name)
        || EXTENSIONS.contains(&extension)
        || is_keeper)
        && !is_template(name)
}

fn split(name: &str) -> (&str, &str) {
    let name = name.trim_start_matches('.');
    name.rsplit_once('.').unwrap_or((name, ""))
}

pub fn is_in(name: &str, content: &str) -> bool {
    let Patterns { token, assignment, url } = &*PATTERNS;
    let (bytes, text) = (content.as_bytes(), |found: regex::bytes::Match| &content[found.range()]);
    // In code, a value without quotes is an expression.
    let is_data = DATA_EXTENSIONS.iter().chain(SCRIPT_EXTENSIONS).any(|it| *it == split(name).1)
        || is_env(name)
        || name.starts_with("Dockerfile");
    let is_assigned = |found: regex::bytes::Captures| {
        let [ending, loose, quote, value] = [1, 2, 3, 4].map(|group| found.get(group).map_or("", text));
        let is_literal = is_data || !quote.is_empty();
        let word = value.split(|c: char| !c.is_ascii_alphanumeric() && !"_+/=-".contains(c)).next().unwrap_or_default();
        !words::split(ending).any(|word| HARMLESS_WORDS.contains(&word.as_str()))
            && (is_literal && loose.is_empty() && is_random(value)
                || is_gibberish(if quote.is_empty() { word } else { value }))
    };
    // `sk-ecdsa-sha2-nistp256` is the name of an algorithm.
    let is_unbroken = |token: &str| token.split(['-', '.', '/']).any(|part| part.len() >= 12);
    holds_private_key(content)
        || token.find_iter(bytes).map(text).any(|found| is_token(found) && has_digit(found) && is_unbroken(found))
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

/// No identifier goes back and forth between letters and digits so often.
fn is_gibberish(value: &str) -> bool {
    let kinds = Vec::from_iter(value.bytes().filter(u8::is_ascii_alphanumeric).map(|byte| byte.is_ascii_digit()));
    value.len() >= 16 && kinds.windows(2).filter(|pair| pair[0] != pair[1]).count() >= 6 && !value.contains("://")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_is_seen_in_each_usual_spelling_and_code_about_secrets_is_not() {
        for (name, line) in [
            ("a.rs", "const API_KEY: &'static str = \"@\";"),
            ("a.ts", "const apiKey: string = '@'"),
            ("a.py", "password: Final[str] = b'@'"),
            ("a.py", "SECRET_KEY = 'django-insecure-(#$@'"),
            ("a.go", "var apiKey string = `@`"),
            ("a.rb", "SECRET_KEY_BASE = \"@\""),
            ("a.php", "define('DB_PASSWORD', '@');"),
            ("a.xml", "<password>@</password>"),
            ("a.cs", "\"Server=db;Password=@;\""),
            ("Dockerfile.prod", "ENV API_KEY @"),
            ("a.sh", "export DB_PASSWORD=hunter2hunter"),
            ("a.md", "curl -H 'Authorization: Bearer @'"),
        ] {
            assert!(is_in(name, &line.replace('@', "x7Gq9Lm2Zp4Rt8Vw1Kb6")), "{line}");
        }
        for line in [
            "let password = read_sha256_digest(path);",
            "tokenizer = 'gpt2-medium-v2'",
            "token_file = 'secrets/2024-token.txt'",
            "# the token sha256sums2024 is skipped",
            "password = '${DB_PASSWORD_2}'",
            "'sk-ecdsa-sha2-nistp256@openssh.com'",
            "'https://jo:a%20secret@example.de/'",
        ] {
            assert!(!is_in("a.py", line), "{line}");
        }
        assert!([".env copy", "env.bak", "ID_RSA.old", "a.pem~"].into_iter().all(is_name));
        assert!(!["env", "env.rs", "secrets.rs", ".env.example", "id_rsa.pub"].into_iter().any(is_name));
    }
}
