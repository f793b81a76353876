//! Says whether a file may hold a secret, for the cases in which a false alarm costs little. Unlike the doctor, this
//! spares neither tests nor documents, and goes by a file's name too.

use super::{
    FileKind, HitKind,
    file_kind::{DATA_EXTENSIONS, is_env_file, is_template, split_extension},
    scan,
};

/// The names of files that hold credentials.
const SECRET_FILE_NAMES: &[&str] =
    &[".npmrc", ".pypirc", ".netrc", "_netrc", ".pgpass", ".htpasswd", ".git-credentials", ".dockercfg", "kubeconfig"];
/// The extensions of files that hold credentials.
const SECRET_EXTENSIONS: &[&str] =
    &["pem", "key", "p8", "p12", "pfx", "ppk", "jks", "keystore", "kdbx", "tfvars", "tfstate", "secret", "secrets"];
/// The stems that suggest credentials, but only with one of `DATA_EXTENSIONS`: `secrets.rs` is just code.
const SECRET_STEMS: &[&str] =
    &["secret", "secrets", "credentials", "passwords", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"];
/// The endings that editors and users add to the name of a backup copy.
const COPY_ENDINGS: &[&str] = &["~", ".bak", ".backup", ".old", ".orig", " copy"];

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

/// Returns whether the content of the file at `path` seems to hold a secret.
pub fn contains_secret(path: &str, content: &str) -> bool {
    let hits = scan(&FileKind::of(path), content.as_bytes());
    hits.iter().any(|hit| !matches!(hit.kind, HitKind::Example))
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
