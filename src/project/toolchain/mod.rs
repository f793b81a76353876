//! Reads a project's manifests to find its languages, its packages and their lockfiles.
//!
//! Start at `Package::find`. Each language has a file that parses its manifests. Nothing here runs a package manager.

pub mod gate;
mod go;
pub mod node;
mod python;
mod ruby;
mod rust;
pub mod version;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::files::{self, ProjectFiles};
use crate::sys::words::{self, display_as_json};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Toolchain {
    Node,
    Rust,
    Python,
    Go,
    Ruby,
}
display_as_json!(Toolchain);

/// The known manifests. If a folder has two of one toolchain, the earlier one here is used.
const MANIFESTS: &[(&str, Toolchain)] = &[
    ("package.json", Toolchain::Node),
    ("Cargo.toml", Toolchain::Rust),
    ("pyproject.toml", Toolchain::Python),
    ("setup.py", Toolchain::Python),
    ("Pipfile", Toolchain::Python),
    ("requirements.txt", Toolchain::Python),
    ("go.mod", Toolchain::Go),
    ("Gemfile", Toolchain::Ruby),
];
/// The most folders that are searched for manifests at each level below the root.
const MAX_SEARCHED_FOLDERS: usize = 500;

/// Returns the rank and toolchain of a manifest with this file name, or `None` if the name is not a manifest's.
fn classify_manifest(name: &str) -> Option<(usize, Toolchain)> {
    match MANIFESTS.iter().position(|(manifest, _)| *manifest == name) {
        Some(rank) => Some((rank, MANIFESTS[rank].1)),
        None => name.ends_with(".gemspec").then_some((MANIFESTS.len(), Toolchain::Ruby)),
    }
}

pub fn is_manifest(name: &str) -> bool {
    classify_manifest(name).is_some()
}

/// Returns whether a file with this name marks its folder as a project. This includes the manifests of toolchains that
/// chime does not otherwise support.
pub fn is_project_marker(name: &str) -> bool {
    const OTHER_MANIFESTS: &[&str] = &[
        "pom.xml",
        "build.gradle",
        "build.gradle.kts",
        "Package.swift",
        "composer.json",
        "CMakeLists.txt",
        "meson.build",
        "mix.exs",
        "pubspec.yaml",
        "deno.json",
        "build.zig",
        "build.sbt",
    ];
    is_manifest(name) || OTHER_MANIFESTS.contains(&name) || name.ends_with(".csproj") || name.ends_with(".sln")
}

pub fn is_lockfile(name: &str) -> bool {
    MANIFESTS.iter().flat_map(|(manifest, _)| lockfiles_of(manifest)).any(|(_, lockfile)| lockfile == name)
}

/// Returns each name that the lockfile of this manifest may have, with the package manager that writes it.
pub fn lockfiles_of(manifest_name: &str) -> impl Iterator<Item = (&'static PackageManager, &'static str)> + use<> {
    let toolchain = if manifest_name == "requirements.txt" { None } else { classify_manifest(manifest_name) };
    let managers = toolchain.into_iter().flat_map(|(_, toolchain)| toolchain.managers());
    managers.flat_map(|manager| manager.lockfiles.iter().map(move |name| (manager, *name)))
}

/// Returns the parts of a manifest that its lockfile depends on, sorted by dotted key. Returns `None` if the manifest
/// cannot be parsed as JSON or TOML.
pub fn lockfile_inputs(manifest_name: &str, text: &str) -> Option<Vec<(String, serde_json::Value)>> {
    const KEY_FRAGMENTS: &[&str] =
        &["ependenc", "overrides", "resolutions", "workspace", "patch", "pnpm", "packages", "source"];
    let manifest: serde_json::Value = match manifest_name {
        "package.json" => serde_json::from_str(text).ok()?,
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

/// A package manager, which pins dependencies in a lockfile.
#[derive(PartialEq)]
pub struct PackageManager {
    pub name: &'static str,
    /// The names of its lockfiles. The first is the one that it writes.
    pub lockfiles: &'static [&'static str],
    /// The command that writes the lockfile and installs as little as possible.
    pub lock_command: &'static [&'static str],
}

impl PackageManager {
    /// Returns the command that brings an existing lockfile in line with its manifest, without upgrading other
    /// dependencies.
    pub fn refresh_command(&self) -> &'static [&'static str] {
        if self.name == "cargo" { &["cargo", "update", "--workspace"] } else { self.lock_command }
    }
}

/// The information in one manifest. A manifest that cannot be parsed has the defaults.
#[derive(Default)]
pub struct ManifestInfo {
    pub description: Option<String>,
    pub version: Option<version::Version>,
    pub has_dependencies: bool,
    /// Whether other projects install this package, and pin its dependencies in their own lockfiles.
    pub is_library: bool,
    /// Whether the package pins its dependencies in another way, or has turned lockfiles off.
    pub wants_no_lockfile: bool,
    /// The package manager that the manifest names, or that the package's other files imply.
    pub manager: Option<&'static PackageManager>,
    /// The scripts of a Node package.
    pub scripts: node::Scripts,
    pub has_typescript: bool,
}

/// A folder of a project that has a manifest.
pub struct Package {
    pub toolchain: Toolchain,
    /// The folder relative to the project's root, which is empty for the root itself.
    pub dir: String,
    /// The manifest's path relative to the project's root.
    pub manifest: String,
    pub info: ManifestInfo,
}

impl Toolchain {
    /// Returns the toolchain's package managers. If a package has several lockfiles, the earlier manager is the
    /// likelier choice. The last manager is the default.
    pub fn managers(self) -> &'static [PackageManager] {
        match self {
            Self::Node => node::MANAGERS,
            Self::Rust => rust::MANAGERS,
            Self::Python => python::MANAGERS,
            Self::Go => go::MANAGERS,
            Self::Ruby => ruby::MANAGERS,
        }
    }
}

impl Package {
    /// Finds the packages at the project's root or, if there are none, one or two folders down.
    pub fn find(files: &ProjectFiles) -> Vec<Self> {
        let mut packages = Vec::new();
        let mut level = vec![String::new()];
        for depth in 0..=2 {
            let mut next = Vec::new();
            for dir in level.iter().take(MAX_SEARCHED_FOLDERS) {
                let listing = files.list(dir);
                if depth > 0 && listing.contains_key(".git") {
                    continue;
                }

                let file_names = listing.iter().filter(|(_, is_dir)| !**is_dir).map(|(name, _)| name);
                let mut manifests: Vec<_> =
                    file_names.filter_map(|name| Some((classify_manifest(name)?, name))).collect();
                manifests.sort();
                manifests.dedup_by_key(|((_, toolchain), _)| *toolchain);
                manifests.retain(|(_, name)| depth == 0 || !files.ignores(&files::join(dir, name)));

                if manifests.is_empty() {
                    let folders = listing.iter().filter(|(name, is_dir)| **is_dir && may_hold_package(name));
                    next.extend(folders.map(|(name, _)| files::join(dir, name)));
                }
                for ((_, toolchain), name) in manifests {
                    packages.push(Self::read(files, toolchain, dir, name));
                }
            }
            level = next;
        }
        packages
    }

    fn read(files: &ProjectFiles, toolchain: Toolchain, dir: &str, name: &str) -> Self {
        let mut package =
            Self { toolchain, dir: dir.to_owned(), manifest: files::join(dir, name), info: ManifestInfo::default() };
        let read = match toolchain {
            Toolchain::Node => node::read,
            Toolchain::Rust => rust::read,
            Toolchain::Python => python::read,
            Toolchain::Go => go::read,
            Toolchain::Ruby => ruby::read,
        };
        package.info = files.read(&package.manifest).and_then(|text| read(files, &package, &text)).unwrap_or_default();
        package
    }

    /// Returns the path, relative to the project's root, of a file beside the manifest.
    pub fn file(&self, name: &str) -> String {
        files::join(&self.dir, name)
    }

    /// Returns the lockfiles that cover the package: those beside it, or else those in the nearest folder above it that
    /// has any, such as a workspace's root.
    pub fn lockfiles(&self, files: &ProjectFiles) -> Vec<(&'static PackageManager, String)> {
        let dirs_in_project =
            std::iter::successors(Some(self.dir.as_str()), |dir| (!dir.is_empty()).then(|| files::split(dir).0));
        for dir in dirs_in_project.map(str::to_owned).chain(files.ancestor_dirs()) {
            let mut found = Vec::new();
            for manager in self.toolchain.managers() {
                let mut paths = manager.lockfiles.iter().map(|name| files::join(&dir, name));
                if let Some(path) = paths.find(|path| files.has(path)) {
                    found.push((manager, path));
                }
            }
            if !found.is_empty() {
                return found;
            }
        }
        Vec::new()
    }

    /// Returns the package manager that the package names, or else the one whose lockfile it has, or else the default.
    pub fn manager(&self, files: &ProjectFiles) -> &'static PackageManager {
        let managers = self.toolchain.managers();
        let by_lockfile = || {
            let lockfiles = self.lockfiles(files);
            let tracked = lockfiles.iter().find(|(_, path)| files.is_tracked(path));
            tracked.or(lockfiles.first()).map(|(manager, _)| *manager)
        };
        self.info.manager.or_else(by_lockfile).unwrap_or(&managers[managers.len() - 1])
    }
}

/// Returns the toolchains of `packages`, sorted and without duplicates.
pub fn toolchains(packages: &[Package]) -> Vec<Toolchain> {
    let mut toolchains: Vec<_> = packages.iter().map(|package| package.toolchain).collect();
    toolchains.sort();
    toolchains.dedup();
    toolchains
}

fn may_hold_package(name: &str) -> bool {
    let is_auxiliary = name.starts_with('.') || matches!(name, "doc" | "docs" | "third_party");
    !(is_auxiliary || files::is_dependency_folder(name) || files::is_test_data(name))
}

/// Expands a workspace's member patterns, such as `crates/*`, to folders.
fn workspace_members<'a>(files: &ProjectFiles, dir: &str, patterns: impl IntoIterator<Item = &'a str>) -> Vec<String> {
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
fn toml_at<'a>(table: &'a toml::Table, key: &str) -> Option<&'a toml::Value> {
    let mut parts = key.split('.');
    let first = table.get(parts.next()?)?;
    parts.try_fold(first, |value, part| value.get(part))
}

fn toml_text<'a>(table: &'a toml::Table, key: &str) -> Option<&'a str> {
    toml_at(table, key)?.as_str()
}

/// Returns whether any of `keys` holds a list or a table that is not empty.
fn toml_has_any(table: &toml::Table, keys: &[&str]) -> bool {
    keys.iter().filter_map(|key| toml_at(table, key)).any(|value| {
        value.as_array().is_some_and(|items| !items.is_empty())
            || value.as_table().is_some_and(|items| !items.is_empty())
    })
}
