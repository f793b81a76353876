//! Says what a file's path implies about the credentials in it.

use super::{
    Confidence, HitKind,
    sections::{self, Section, SectionKind},
};
use crate::{project::files, sys::words};

/// The words that mark a file as a template, as in `.env.example`.
const TEMPLATE_WORDS: &[&str] = &["example", "sample", "template", "tmpl", "tpl", "dist", "defaults", "schema"];
/// The extensions of data files, in which `secrets` names the content. `secrets.rs` is just code.
pub(super) const DATA_EXTENSIONS: &[&str] =
    &["", "json", "yaml", "yml", "toml", "ini", "cfg", "conf", "properties", "txt", "csv", "xml"];
/// The further extensions of files in which a value needs no quotes.
#[rustfmt::skip]
const SETTINGS_EXTENSIONS: &[&str] = &[
    "sh", "bash", "zsh", "fish", "bat", "cmd", "config", "cnf", "service", "dockerfile", "mk", "xcconfig", "http",
];
const PROSE_EXTENSIONS: &[&str] = &["md", "mdx", "markdown", "rst", "adoc", "asciidoc", "rdoc", "pod", "po", "tex"];
/// The endings of generated files, in which hashes stand under every kind of name.
#[rustfmt::skip]
const GENERATED_ENDINGS: &[&str] = &[
    ".lock", "-lock.json", "-lock.yaml", ".sum", ".min.js", ".map", ".svg", ".snap", ".pbxproj", ".resolved", ".resx",
];
const PROSE_FOLDERS: &[&str] =
    &["doc", "docs", "documentation", "guides", "locale", "locales", "lang", "i18n", "translations"];

/// What a file is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// Source, configuration or anything else that is meant to be shared.
    Ordinary,
    /// Documents, templates and generated files, in which only a token or a key means anything.
    Illustration,
    /// Settings that include an application's secrets, such as `.env`.
    Secrets,
    /// A tool's stored logins, such as `.npmrc`, in which any password is a real one.
    Logins,
    Netrc,
    /// Lines whose last field, of this many, is a password.
    PasswordTable {
        fields: usize,
    },
    /// Nothing but one key, such as Rails's `master.key`.
    SingleKey,
}

/// The facts about a file that decide how its content is judged.
pub struct FileKind {
    pub(super) role: Role,
    /// Whether a value in the file needs no quotes.
    pub(super) is_settings: bool,
    /// Whether the file is surely a test or test data.
    pub is_test_data: bool,
    /// Whether a word in the path suggests a test or a sample, as in `.env.test` and `demo-app`.
    may_be_test_data: bool,
    is_third_party: bool,
    /// Whether the file is a `.env` or the template of one.
    pub(super) is_env: bool,
    language: Language,
}

/// The languages whose tests or examples can be told from the rest of a file.
#[derive(Clone, Copy, PartialEq)]
enum Language {
    Rust,
    Elixir,
    Prose,
    Other,
}

impl FileKind {
    /// Classifies the file at `path`, which is relative to its project.
    pub fn of(path: &str) -> Self {
        let (dir, original_name) = files::split(path);
        let name = original_name.to_ascii_lowercase();
        let (stem, extension) = split_extension(&name);
        let is_template = is_template(&name);
        let is_illustration = is_template
            || PROSE_EXTENSIONS.contains(&extension)
            || GENERATED_ENDINGS.iter().any(|ending| name.ends_with(ending))
            || dir.split('/').any(|folder| PROSE_FOLDERS.contains(&folder));
        let role = if is_template { None } else { credentials_role(dir, &name) };
        // A real token in a template such as `.env.example` is still a leak.
        let is_settings_template = is_template && (is_env_file(&name) || name.contains(".example"));
        let is_workflow = dir.ends_with("/workflows") && dir.starts_with('.');
        let may_be_test_data = !is_workflow && files::is_test_data(if is_settings_template { dir } else { path });
        Self {
            role: role.unwrap_or(if is_illustration { Role::Illustration } else { Role::Ordinary }),
            is_settings: role.is_some()
                || is_env_file(&name)
                || stem == "dockerfile"
                || DATA_EXTENSIONS.contains(&extension)
                || SETTINGS_EXTENSIONS.contains(&extension),
            is_test_data: may_be_test_data && files::is_surely_test_data(path),
            may_be_test_data,
            is_third_party: role.is_none() && files::is_third_party(dir),
            is_env: is_env_file(&name),
            language: match extension {
                "rs" => Language::Rust,
                "ex" => Language::Elixir,
                _ if PROSE_EXTENSIONS.contains(&extension) => Language::Prose,
                _ => Language::Other,
            },
        }
    }

    /// Returns whether the file exists to hold credentials, and so should not be tracked with any.
    pub fn holds_credentials(&self) -> bool {
        !matches!(self.role, Role::Ordinary | Role::Illustration)
    }

    /// Adjusts the confidence in a hit for the file that it is in, and for the kind of section if it is in one.
    pub(super) fn adjust(&self, kind: &HitKind, confidence: Confidence, section: Option<SectionKind>) -> Confidence {
        if self.is_test_data || section == Some(SectionKind::Test) {
            return Confidence::Spared;
        }
        let is_example = section == Some(SectionKind::Example);
        match kind {
            HitKind::Token(_) if self.may_be_test_data => confidence.min(Confidence::Possible),
            _ if self.may_be_test_data => Confidence::Spared,
            HitKind::PrivateKey | HitKind::Token(_) if self.is_third_party => confidence.min(Confidence::Possible),
            // Anyone can make a key for an example, but only an issuer can make a token.
            HitKind::PrivateKey if is_example => confidence.min(Confidence::Possible),
            HitKind::PrivateKey | HitKind::Token(_) => confidence,
            _ if self.is_third_party => Confidence::Spared,
            HitKind::Lookalike(_) if self.holds_credentials() || self.is_env => Confidence::Certain,
            _ if is_example || self.role == Role::Illustration => Confidence::Spared,
            _ => confidence,
        }
    }

    /// Returns the parts of `text` that are tests or examples.
    pub(super) fn sections(&self, text: &[u8]) -> Vec<Section> {
        match self.language {
            Language::Rust => sections::rust_tests(text),
            Language::Elixir => sections::elixir_docs(text),
            Language::Prose => sections::code_blocks(text),
            Language::Other if self.role == Role::Secrets => sections::local_environments(text),
            Language::Other => Vec::new(),
        }
    }
}

/// Returns the role of a file that exists to hold credentials. `name` is in lower case.
fn credentials_role(dir: &str, name: &str) -> Option<Role> {
    let folder = files::split(dir).1;
    let (stem, extension) = split_extension(name);
    let names_secrets = stem.split(['.', '-', '_']).any(|word| matches!(word, "secrets" | "credentials"))
        || matches!(stem, "secret" | "token")
        || stem.starts_with("client_secret");
    let is_translation = dir.split('/').any(|folder| PROSE_FOLDERS.contains(&folder) || folder == "workflows");
    Some(match name {
        ".netrc" | "_netrc" => Role::Netrc,
        ".pgpass" | "pgpass.conf" => Role::PasswordTable { fields: 5 },
        ".htpasswd" => Role::PasswordTable { fields: 2 },
        ".vault-token" | ".vault_pass" | ".vault_pass.txt" | ".vault-password" => Role::SingleKey,
        _ if extension == "key" && (stem == "master" || folder == "credentials" || names_secrets) => Role::SingleKey,
        ".npmrc"
        | ".yarnrc.yml"
        | ".pypirc"
        | ".git-credentials"
        | ".dockercfg"
        | ".s3cfg"
        | ".boto"
        | ".my.cnf"
        | ".terraformrc"
        | "kubeconfig"
        | "key.properties"
        | "keystore.properties" => Role::Logins,
        "credentials" | "credentials.toml" | "config" | "config.json"
            if matches!(folder, ".aws" | ".cargo" | ".gem" | ".kube" | ".docker") =>
        {
            Role::Logins
        }
        "settings.xml" if folder == ".m2" => Role::Logins,
        "auth.json" if !is_translation => Role::Secrets,
        _ if is_env_file(name)
            || extension == "tfvars"
            || name.ends_with(".tfvars.json")
            || name.contains(".tfstate") =>
        {
            Role::Secrets
        }
        _ if names_secrets && DATA_EXTENSIONS.contains(&extension) && !is_translation => Role::Secrets,
        _ => return None,
    })
}

/// Splits a file name into its stem and extension, ignoring leading dots.
pub(super) fn split_extension(name: &str) -> (&str, &str) {
    let name = name.trim_start_matches('.');
    name.rsplit_once('.').unwrap_or((name, ""))
}

pub(super) fn is_env_file(name: &str) -> bool {
    name == ".envrc" || name.starts_with(".env.") || name.starts_with(".env-") || name.ends_with(".env")
}

pub(super) fn is_template(name: &str) -> bool {
    name.contains(['.', '-', '_']) && words::split(name).skip(1).any(|word| TEMPLATE_WORDS.contains(&word.as_str()))
        || name.starts_with("example.")
        || name.starts_with("sample.")
}
