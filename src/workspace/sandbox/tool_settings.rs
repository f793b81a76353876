//! Copies the settings of package managers without their credentials.
//!
//! These tools keep a registry's address, which a command needs, in the same file as the token for it. The real files
//! are hidden from the sandbox, and some tools refuse to start if they cannot read theirs.

use std::{
    path::{Path, PathBuf},
    sync::LazyLock,
};

use regex::{Captures, Regex};

use super::environment::is_secret_name;
use crate::sys::{env, path_spelling, paths, redact, store, text};

/// The elements of Maven's settings that hold logins or may, and every element that holds only text.
static MAVEN_ELEMENT: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?s)<!--.*?-->|<servers\b[^/>]*>.*?</servers>|<proxies\b[^/>]*>.*?</proxies>|<properties\b[^/>]*>.*?</properties>|<([\w.-]+)>[^<]*</[\w.-]+>";
    Regex::new(pattern).expect("a test uses it")
});

/// A copy of a settings file that has no credentials.
pub struct SettingsCopy {
    /// The user's file, with links resolved. Where the sandbox can mount files, the copy appears there.
    pub original: PathBuf,
    pub copy: PathBuf,
    /// The variable that tells the tool where its settings are, if it has one.
    pub variable: Option<&'static str>,
}

/// Writes the copies into `folder`, which no command may be able to write to.
pub fn copy_all(home: &Path, folder: &Path) -> Vec<SettingsCopy> {
    let npmrc = env::value("NPM_CONFIG_USERCONFIG").map_or_else(|| home.join(".npmrc"), Into::into);
    let config_folder = env::value("XDG_CONFIG_HOME").map_or_else(|| home.join(".config"), Into::into);
    let copy = |original: PathBuf, filter: fn(&str) -> String, variable| {
        let harmless = redact::urls(&filter(&text::read(&original).ok()??));
        let copy = folder.join(paths::file_name(&original));
        // Replacing the file would take it away from a background command that has it mounted.
        if !text::read(&copy).is_ok_and(|earlier| earlier.as_ref() == Some(&harmless)) {
            store::write_private(&copy, harmless.as_bytes()).ok()?;
        }
        Some(SettingsCopy { original: path_spelling::stored_path(&original), copy, variable })
    };
    [
        copy(npmrc, harmless_assignments, Some("NPM_CONFIG_USERCONFIG")),
        copy(home.join(".gradle/gradle.properties"), gradle_options, None),
        copy(config_folder.join("pip/pip.conf"), pip_indexes, None),
        copy(home.join(".yarnrc.yml"), harmless_yaml, None),
        copy(home.join(".m2/settings.xml"), harmless_maven_settings, None),
    ]
    .into_iter()
    .flatten()
    .collect()
}

fn kept_lines(settings: &str, is_kept: impl Fn(&str) -> bool) -> String {
    settings.lines().filter(|line| is_kept(line)).collect::<Vec<_>>().join("\n")
}

fn harmless_assignments(settings: &str) -> String {
    kept_lines(settings, |line| {
        line.split_once('=').is_some_and(|(key, _)| !is_secret_name(key.rsplit(':').next().unwrap_or(key)))
    })
}

/// Keeps only Gradle's own options, because a build may keep a credential under any other name.
fn gradle_options(settings: &str) -> String {
    kept_lines(settings, |line| line.starts_with("org.gradle.") && !is_secret_name(line) && !line.ends_with('\\'))
}

/// Drops the settings with a secret's name. The logins of pip's indexes are in their URLs, which the caller cleans.
fn pip_indexes(settings: &str) -> String {
    kept_lines(settings, |line| line.contains("://") || !is_secret_name(line.split('=').next().unwrap_or(line)))
}

/// Keeps the registries' addresses and the keys that they are listed under.
fn harmless_yaml(settings: &str) -> String {
    let is_address = |line: &str| line.trim_start().starts_with("npmRegistryServer:");
    let mut lines = Vec::new();
    let mut section = "";
    let mut scope = "";
    for line in settings.lines().filter(|line| !line.trim().is_empty()) {
        if !line.starts_with(' ') {
            section = line.trim_end();
            lines.extend(is_address(line).then(|| line.to_owned()));
        } else if line.trim_end().ends_with(':') {
            scope = line;
        } else if section == "npmScopes:" && is_address(line) {
            if !lines.iter().any(|kept| kept == section) {
                lines.push(section.to_owned());
            }
            lines.extend([scope.to_owned(), line.to_owned()]);
        }
    }
    lines.join("\n")
}

fn harmless_maven_settings(settings: &str) -> String {
    let keep = |found: &Captures| match found.get(1) {
        Some(name) if !is_secret_name(name.as_str()) && !name.as_str().ends_with("Key") => found[0].to_owned(),
        _ => String::new(),
    };
    MAVEN_ELEMENT.replace_all(settings, keep).into_owned()
}
