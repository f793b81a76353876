//! Reads what chime needs from a package's manifest, with the toolchain's own reader or with the table's patterns.

use bstr::ByteSlice;

use super::{
    Package, Toolchain,
    find::MAX_SEARCHED_FOLDERS,
    go, node, python, ruby, rust,
    table::name_matches,
    version::{Version, VersionFormat},
};
use crate::{
    project::files::{self, ProjectFiles},
    sys::{pattern::Pattern, words},
};

/// The information in one manifest. A manifest that cannot be parsed has the defaults.
#[derive(Default)]
pub struct ManifestInfo {
    pub description: Option<String>,
    /// The version, if the toolchain has a reader in code. `Package::version` covers every toolchain.
    pub(super) version: Option<Version>,
    pub has_dependencies: bool,
    /// Whether other projects install this package, and pin its dependencies in their own lockfiles.
    pub is_library: bool,
    /// Whether the package pins its dependencies in another way, or has turned lockfiles off.
    pub wants_no_lockfile: bool,
    /// The name of the package manager that the manifest names, or that the package's other files imply.
    pub manager: Option<String>,
    /// The folders of the other packages that this one's commands cover.
    pub members: Vec<String>,
    /// The scripts of a Node package.
    pub scripts: node::Scripts,
    pub has_typescript: bool,
}

impl ManifestInfo {
    pub(super) fn read(files: &ProjectFiles, package: &Package) -> Self {
        match reader_for(package.toolchain) {
            Some(read) => {
                files.read(&package.manifest).and_then(|text| read(files, package, &text)).unwrap_or_default()
            }
            None => read_with_patterns(files, package),
        }
    }
}

impl Package {
    /// Returns the version in the manifests. `chime status` needs nothing else, so no other pattern is compiled.
    pub(super) fn version(&self, files: &ProjectFiles) -> Option<Version> {
        match reader_for(self.toolchain) {
            Some(_) => self.info(files).version.clone(),
            None => find_version(files, self, self.toolchain.row().version.as_ref()?),
        }
    }
}

/// A function that parses the text of a package's manifest.
type Reader = fn(&ProjectFiles, &Package, &str) -> Option<ManifestInfo>;

fn reader_for(toolchain: Toolchain) -> Option<Reader> {
    Some(match toolchain {
        Toolchain::NODE => node::read,
        Toolchain::RUST => rust::read,
        Toolchain::PYTHON => python::read,
        Toolchain::GO => go::read,
        Toolchain::RUBY => ruby::read,
        _ => return None,
    })
}

fn read_with_patterns(files: &ProjectFiles, package: &Package) -> ManifestInfo {
    let row = package.toolchain.row();
    let text = package.manifests_text(files).as_bytes();
    let is_match = |pattern: &Pattern| pattern.regex().is_match(text);

    let mut member_patterns = Vec::new();
    if let Some(members) = &row.members {
        for captures in members.pattern.regex().captures_iter(text) {
            let mut folder = Vec::new();
            captures.expand(members.folder.as_bytes(), &mut folder);
            member_patterns.push(folder.to_str_lossy().replace('\\', "/"));
        }
    }

    ManifestInfo {
        has_dependencies: row.dependencies.as_ref().is_some_and(is_match),
        is_library: row.library.as_ref().is_none_or(is_match) && !row.application.as_ref().is_some_and(is_match),
        members: workspace_members(files, &package.dir, member_patterns.iter().map(String::as_str)),
        ..ManifestInfo::default()
    }
}

fn find_version(files: &ProjectFiles, package: &Package, pattern: &Pattern) -> Option<Version> {
    let mut paths = package.manifest_files(files);
    for wanted in &package.toolchain.row().version_files {
        if wanted.contains('*') {
            let listing = files.list(&package.dir);
            paths.extend(listing.keys().filter(|name| name_matches(wanted, name)).map(|name| package.file(name)));
        } else {
            paths.push(package.file(wanted));
        }
    }
    paths.iter().find_map(|path| {
        let text = files.read(path)?;
        let number = pattern.regex().captures_iter(text.as_bytes()).find_map(|captures| captures.get(1))?;
        Some(Version::in_file(&number.as_bytes().to_str_lossy(), path, VersionFormat::Other))
    })
}

/// Returns the parts of a manifest that its lockfile depends on, sorted by dotted key. Returns `None` if the manifest
/// cannot be parsed as JSON or TOML.
pub fn lockfile_inputs(manifest_name: &str, text: &str) -> Option<Vec<(String, serde_json::Value)>> {
    const KEY_FRAGMENTS: &[&str] =
        &["ependenc", "overrides", "resolutions", "workspace", "patch", "pnpm", "packages", "source", ".require"];
    let manifest: serde_json::Value = match manifest_name {
        "package.json" | "composer.json" => serde_json::from_str(text).ok()?,
        _ => toml::from_str(text).ok()?,
    };

    let mut pending = vec![(String::new(), manifest)];
    let mut pinned = Vec::new();
    while let Some((key, value)) = pending.pop() {
        match value {
            _ if key == ".package.version" || KEY_FRAGMENTS.iter().any(|fragment| key.contains(fragment)) => {
                pinned.push((key, value))
            }
            serde_json::Value::Object(table) if key != ".scripts" => {
                pending.extend(table.into_iter().map(|(name, value)| (format!("{key}.{name}"), value)));
            }
            _ => {}
        }
    }
    pinned.sort_by(|a, b| a.0.cmp(&b.0));
    Some(pinned)
}

/// Expands a workspace's member patterns, such as `crates/*`, to folders.
pub(super) fn workspace_members<'a>(
    files: &ProjectFiles,
    dir: &str,
    patterns: impl IntoIterator<Item = &'a str>,
) -> Vec<String> {
    let mut members = Vec::new();
    for pattern in patterns {
        let mut matched = vec![dir.to_owned()];
        for part in pattern.split('/').filter(|part| !matches!(*part, "" | ".")) {
            let expand = |dir: &String| -> Vec<String> {
                if !part.contains('*') {
                    return vec![files::join(dir, part)];
                }
                let listing = files.list(dir);
                let names = listing.iter().filter(|(name, is_dir)| **is_dir && words::glob_matches(part, name));
                names.map(|(name, _)| files::join(dir, name)).collect()
            };
            matched = matched.iter().flat_map(expand).take(MAX_SEARCHED_FOLDERS).collect();
        }
        members.extend(matched);
    }
    members
}

/// Returns the value under a dotted key.
pub(super) fn toml_at<'a>(table: &'a toml::Table, key: &str) -> Option<&'a toml::Value> {
    let mut parts = key.split('.');
    let first = table.get(parts.next()?)?;
    parts.try_fold(first, |value, part| value.get(part))
}

pub(super) fn toml_text<'a>(table: &'a toml::Table, key: &str) -> Option<&'a str> {
    toml_at(table, key)?.as_str()
}

/// Returns whether any of `keys` holds a list or a table that is not empty.
pub(super) fn toml_has_any(table: &toml::Table, keys: &[&str]) -> bool {
    keys.iter().filter_map(|key| toml_at(table, key)).any(|value| {
        value.as_array().is_some_and(|items| !items.is_empty())
            || value.as_table().is_some_and(|items| !items.is_empty())
    })
}
