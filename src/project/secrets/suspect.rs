//! Recognises likely secrets in any kind of file. Unlike the doctor's finding, these checks accept some false alarms,
//! and do not skip tests.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::{
    HARMLESS_WORDS, TOKEN_PREFIXES, assignments, holds_private_key, is_assigned_secret, is_env_file, is_template,
    is_token, looks_generated,
};
use crate::sys::words;

/// The names of files that hold credentials.
const SECRET_FILE_NAMES: &[&str] =
    &[".npmrc", ".pypirc", ".netrc", "_netrc", ".pgpass", ".htpasswd", ".git-credentials", ".dockercfg", "kubeconfig"];
/// The extensions of files that hold credentials.
const SECRET_EXTENSIONS: &[&str] =
    &["pem", "key", "p8", "p12", "pfx", "ppk", "jks", "keystore", "kdbx", "tfvars", "tfstate", "secret", "secrets"];
/// The stems that suggest credentials, but only with one of `DATA_EXTENSIONS`: `secrets.rs` is just code.
const SECRET_STEMS: &[&str] =
    &["secret", "secrets", "credentials", "passwords", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"];
const DATA_EXTENSIONS: &[&str] =
    &["", "json", "yaml", "yml", "toml", "ini", "cfg", "conf", "properties", "txt", "csv", "xml"];

const SCRIPT_EXTENSIONS: &[&str] = &["sh", "bash", "zsh", "bat", "cmd", "config"];
/// The endings that editors and users add to the name of a backup copy.
const COPY_ENDINGS: &[&str] = &["~", ".bak", ".backup", ".old", ".orig", " copy"];

/// A pattern for the end of a secret's identifier. It captures the suffix after the secret word.
const NAME_PATTERN: &str =
    r"(?i:secret|passw(?:or)?d|token|bearer|(?:api|access|private)[_-]?key)((?:[_A-Z-][\w-]{0,20})?)";
/// A pattern for a type between an identifier and its `=`, in Rust, TypeScript, Python or Go.
const TYPE_PATTERN: &str = r"(?::[ \t]*[&\w'\[\]. ]{1,24}|[ \t]+string)";
/// A pattern for a value. It captures the opening quote, if any, and the value.
const VALUE_PATTERN: &str = r#"b?(["'`]?)([!#-&(-;=?-_a-~]{10,})"#;

struct Patterns {
    token: Regex,
    assignment: Regex,
    url: Regex,
}

static PATTERNS: LazyLock<Patterns> = LazyLock::new(|| {
    let regex = |pattern: &str| Regex::new(&format!("(?-u){pattern}")).expect("the tests use each pattern");
    let prefixes = TOKEN_PREFIXES.iter().map(|prefix| regex::escape(prefix)).collect::<Vec<_>>().join("|");
    Patterns {
        token: regex(&format!(r"\b(?:{prefixes})[\w./-]{{16,}}")),
        assignment: regex(&format!(
            r#"{NAME_PATTERN}["']?(?:{TYPE_PATTERN}[ \t]*=|[ \t]*(?::=|=>|[:=>])|([, \t]))[ \t]*{VALUE_PATTERN}"#
        )),
        url: regex(r"://[\w.%-]*:[!#-&(-.0-?A-~]{10,}@[\w.-]+"),
    }
});

/// Returns whether a file with this name usually holds secrets.
pub fn is_secret_name(name: &str) -> bool {
    let lower = name.to_ascii_lowercase();
    let name = COPY_ENDINGS.iter().fold(lower.as_str(), |name, ending| name.trim_end_matches(ending));
    let (stem, extension) = split_extension(name);
    let is_secret_data = SECRET_STEMS.contains(&stem) && DATA_EXTENSIONS.contains(&extension);
    // A plain `env` is too common a name to count, but a copy such as `env.bak` does.
    let is_env_copy = name == "env" && lower != name;
    let suggests_secrets = is_env_file(name)
        || is_env_copy
        || SECRET_FILE_NAMES.contains(&name)
        || SECRET_EXTENSIONS.contains(&extension)
        || is_secret_data;
    suggests_secrets && !is_template(name)
}

/// Splits a file name into its stem and extension, ignoring leading dots.
fn split_extension(name: &str) -> (&str, &str) {
    let name = name.trim_start_matches('.');
    name.rsplit_once('.').unwrap_or((name, ""))
}

/// Returns whether the content of the file called `name` seems to hold a secret.
pub fn contains_secret(name: &str, content: &str) -> bool {
    holds_private_key(content)
        || has_token(content)
        || has_secret_assignment(name, content)
        || has_url_with_password(content)
        || (is_env_file(name) && assignments(content).any(|(key, value)| is_assigned_secret(key, value)))
}

fn has_token(content: &str) -> bool {
    // A real token has a long unbroken part, unlike the algorithm name `sk-ecdsa-sha2-nistp256`.
    let has_long_part = |token: &str| token.split(['-', '.', '/']).any(|part| part.len() >= 12);
    let mut candidates = PATTERNS.token.find_iter(content.as_bytes()).map(|found| &content[found.range()]);
    candidates.any(|token| is_token(token) && has_digit(token) && has_long_part(token))
}

fn has_secret_assignment(name: &str, content: &str) -> bool {
    let (_, extension) = split_extension(name);
    let is_data_or_script = DATA_EXTENSIONS.contains(&extension)
        || SCRIPT_EXTENSIONS.contains(&extension)
        || is_env_file(name)
        || name.starts_with("Dockerfile");

    PATTERNS.assignment.captures_iter(content.as_bytes()).any(|captures| {
        let group = |index| captures.get(index).map_or("", |found| &content[found.range()]);
        let name_suffix = group(1);
        // Group 2 is a comma or a space in place of an assignment operator.
        let has_operator = group(2).is_empty();
        let is_quoted = !group(3).is_empty();
        let value = group(4);

        if words::split(name_suffix).any(|word| HARMLESS_WORDS.contains(&word.as_str())) {
            return false;
        }
        // In code, a value without quotes is an expression.
        let is_literal = is_data_or_script || is_quoted;
        if is_literal && has_operator && is_random(value) {
            return true;
        }
        let first_word =
            value.split(|c: char| !c.is_ascii_alphanumeric() && !"_+/=-".contains(c)).next().unwrap_or_default();
        is_gibberish(if is_quoted { value } else { first_word })
    })
}

fn has_url_with_password(content: &str) -> bool {
    let mut candidates = PATTERNS.url.find_iter(content.as_bytes()).map(|found| &content[found.range()]);
    // A match starts at `://`, so it needs a scheme in front to parse as a URL.
    candidates.any(|found| !found.contains("%20") && is_assigned_secret("", &format!("db{found}")))
}

fn has_digit(value: &str) -> bool {
    value.contains(|c: char| c.is_ascii_digit())
}

/// Returns whether `value` looks generated, and is not an identifier, a call, a URL or a phrase.
fn is_random(value: &str) -> bool {
    looks_generated(value) && has_digit(value) && !value.contains(['(', '{']) && !value.contains("://")
}

/// Returns whether `value` switches between letters and digits more often than an identifier would.
fn is_gibberish(value: &str) -> bool {
    let is_digit: Vec<bool> =
        value.bytes().filter(u8::is_ascii_alphanumeric).map(|byte| byte.is_ascii_digit()).collect();
    let switches = is_digit.windows(2).filter(|pair| pair[0] != pair[1]).count();
    value.len() >= 16 && switches >= 6 && !value.contains("://")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_secrets_in_common_syntaxes() {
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
            assert!(contains_secret(name, &line.replace('@', "x7Gq9Lm2Zp4Rt8Vw1Kb6")), "{line}");
        }
    }

    #[test]
    fn ignores_code_that_only_mentions_secrets() {
        for line in [
            "let password = read_sha256_digest(path);",
            "tokenizer = 'gpt2-medium-v2'",
            "token_file = 'secrets/2024-token.txt'",
            "# the token sha256sums2024 is skipped",
            "password = '${DB_PASSWORD_2}'",
            "'sk-ecdsa-sha2-nistp256@openssh.com'",
            "'https://jo:a%20secret@example.de/'",
        ] {
            assert!(!contains_secret("a.py", line), "{line}");
        }
    }

    #[test]
    fn recognises_secret_file_names_and_their_backup_copies() {
        for name in [".env copy", "env.bak", "ID_RSA.old", "a.pem~"] {
            assert!(is_secret_name(name), "{name}");
        }
        for name in ["env", "env.rs", "secrets.rs", ".env.example", "id_rsa.pub"] {
            assert!(!is_secret_name(name), "{name}");
        }
    }
}
