//! What a project's manifests say: its languages, its packages and how they are pinned.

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
use crate::sys::words::display_as_json;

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

/// Of two manifests of one toolchain in a folder, the earlier one here speaks for it.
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
/// Beyond this many folders, the search for manifests below the root stops.
const MAX_SEARCHED_FOLDERS: usize = 500;

/// The rank and toolchain of a file's name, if it is a manifest.
fn manifest(name: &str) -> Option<(usize, Toolchain)> {
    let known = MANIFESTS.iter().position(|(manifest, _)| *manifest == name).map(|rank| (rank, MANIFESTS[rank].1));
    known.or_else(|| name.ends_with(".gemspec").then_some((MANIFESTS.len(), Toolchain::Ruby)))
}

pub fn is_manifest(name: &str) -> bool {
    manifest(name).is_some()
}

/// A manifest, also of a toolchain that chime knows no more about.
pub fn marks_a_project(name: &str) -> bool {
    const OTHERS: &[&str] = &[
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
    is_manifest(name) || OTHERS.contains(&name) || name.ends_with(".csproj") || name.ends_with(".sln")
}

pub fn is_lockfile(name: &str) -> bool {
    MANIFESTS.iter().flat_map(|(manifest, _)| lockfiles_of(manifest)).any(|(_, lockfile)| lockfile == name)
}

/// The names that the lockfile of a manifest with this name may have.
pub fn lockfiles_of(manifest_name: &str) -> impl Iterator<Item = (&'static Manager, &'static str)> + use<> {
    let toolchain = manifest(manifest_name).filter(|_| manifest_name != "requirements.txt");
    let managers = toolchain.into_iter().flat_map(|(_, toolchain)| toolchain.managers());
    managers.flat_map(|manager| manager.lockfiles.iter().map(move |name| (manager, *name)))
}

/// The part of a manifest that its lockfile depends on, where that can be told from the rest.
pub fn pinned_part(manifest_name: &str, text: &str) -> Option<Vec<(String, serde_json::Value)>> {
    const MARKS: &[&str] =
        &["ependenc", "overrides", "resolutions", "workspace", "patch", "pnpm", "packages", "source"];
    let manifest: serde_json::Value = match manifest_name {
        "package.json" => serde_json::from_str(text).ok()?,
        _ => toml::from_str(text).ok()?,
    };
    let (mut pending, mut pinned) = (vec![(String::new(), manifest)], Vec::new());
    while let Some((key, value)) = pending.pop() {
        match value {
            _ if key == ".package.version" || MARKS.iter().any(|mark| key.contains(mark)) => pinned.push((key, value)),
            serde_json::Value::Object(table) if key != ".scripts" => {
                pending.extend(table.into_iter().map(|(name, value)| (format!("{key}.{name}"), value)));
            }
            _ => {}
        }
    }
    pinned.sort_by(|a, b| a.0.cmp(&b.0));
    Some(pinned)
}

/// A program that pins dependencies.
#[derive(PartialEq)]
pub struct Manager {
    pub name: &'static str,
    /// The first is the one that it writes.
    pub lockfiles: &'static [&'static str],
    /// Writes the lockfile, and installs as little as it can.
    pub lock: &'static [&'static str],
}

impl Manager {
    /// Brings an existing lockfile in step with its manifest, without raising other versions.
    pub fn refresh(&self) -> &'static [&'static str] {
        if self.name == "cargo" { &["cargo", "update", "--workspace"] } else { self.lock }
    }
}

/// What one manifest says. One that cannot be parsed says nothing.
#[derive(Default)]
pub struct Facts {
    pub description: Option<String>,
    pub version: Option<version::Version>,
    pub has_dependencies: bool,
    /// Others install it, with a lockfile of their own.
    pub is_library: bool,
    /// It pins its dependencies in some other way, or has turned lockfiles off.
    pub wants_no_lockfile: bool,
    /// The manager that the project names, or that its other files imply.
    pub manager: Option<&'static Manager>,
    /// Node's scripts.
    pub scripts: node::Scripts,
    pub has_typescript: bool,
}

pub struct Package {
    pub toolchain: Toolchain,
    /// Empty at the project's root.
    pub dir: String,
    /// The manifest's path from the project's root.
    pub manifest: String,
    pub facts: Facts,
}

impl Toolchain {
    /// Where lockfiles disagree, the earlier manager is the likelier choice. The last is the default.
    pub fn managers(self) -> &'static [Manager] {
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
    /// The packages at the root or, if it has none, those one or two folders down.
    pub fn find(folder: &ProjectFiles) -> Vec<Self> {
        let mut packages = Vec::new();
        let mut level = vec![String::new()];
        for depth in 0..=2 {
            let mut next = Vec::new();
            for dir in level.iter().take(MAX_SEARCHED_FOLDERS) {
                let listing = folder.list(dir);
                if depth > 0 && listing.contains_key(".git") {
                    continue;
                }
                let files = listing.iter().filter(|(_, is_dir)| !**is_dir);
                let mut manifests: Vec<_> = files.filter_map(|(name, _)| Some((manifest(name)?, name))).collect();
                manifests.sort();
                manifests.dedup_by_key(|((_, toolchain), _)| *toolchain);
                manifests.retain(|(_, name)| depth == 0 || !folder.ignores(&files::join(dir, name)));
                if manifests.is_empty() {
                    let folders = listing.iter().filter(|(name, is_dir)| **is_dir && may_hold_package(name));
                    next.extend(folders.map(|(name, _)| files::join(dir, name)));
                }
                packages.extend(
                    manifests.into_iter().map(|((_, toolchain), name)| Self::read(folder, toolchain, dir, name)),
                );
            }
            level = next;
        }
        packages
    }

    fn read(folder: &ProjectFiles, toolchain: Toolchain, dir: &str, name: &str) -> Self {
        let mut package =
            Self { toolchain, dir: dir.to_owned(), manifest: files::join(dir, name), facts: Facts::default() };
        let read = match toolchain {
            Toolchain::Node => node::read,
            Toolchain::Rust => rust::read,
            Toolchain::Python => python::read,
            Toolchain::Go => go::read,
            Toolchain::Ruby => ruby::read,
        };
        package.facts =
            folder.read(&package.manifest).and_then(|text| read(folder, &package, &text)).unwrap_or_default();
        package
    }

    /// A file beside the manifest, as a path from the project's root.
    pub fn file(&self, name: &str) -> String {
        files::join(&self.dir, name)
    }

    /// The lockfiles that cover the package: beside it, or else at the root of a workspace above it.
    pub fn lockfiles(&self, folder: &ProjectFiles) -> Vec<(&'static Manager, String)> {
        let inner =
            std::iter::successors(Some(self.dir.as_str()), |dir| (!dir.is_empty()).then(|| files::split(dir).0));
        let in_dir = |dir: String| {
            let find = |manager: &'static Manager| {
                let mut paths = manager.lockfiles.iter().map(|name| files::join(&dir, name));
                Some((manager, paths.find(|path| folder.has(path))?))
            };
            self.toolchain.managers().iter().filter_map(find).collect::<Vec<_>>()
        };
        inner
            .map(str::to_owned)
            .chain(folder.outer_dirs())
            .map(in_dir)
            .find(|found| !found.is_empty())
            .unwrap_or_default()
    }

    /// The manager that the project names, else the one whose lockfile it has, else the usual one.
    pub fn manager(&self, folder: &ProjectFiles) -> &'static Manager {
        let managers = self.toolchain.managers();
        let by_lockfile = || {
            let lockfiles = self.lockfiles(folder);
            let tracked = lockfiles.iter().find(|(_, path)| folder.is_tracked(path));
            tracked.or(lockfiles.first()).map(|(manager, _)| *manager)
        };
        self.facts.manager.or_else(by_lockfile).unwrap_or(&managers[managers.len() - 1])
    }
}

/// The toolchains of `packages`, each once.
pub fn toolchains(packages: &[Package]) -> Vec<Toolchain> {
    let mut toolchains: Vec<_> = packages.iter().map(|package| package.toolchain).collect();
    toolchains.sort();
    toolchains.dedup();
    toolchains
}

fn may_hold_package(name: &str) -> bool {
    let is_aside = name.starts_with('.') || matches!(name, "doc" | "docs" | "third_party");
    !(is_aside || files::holds_dependencies(name) || files::is_test_data(name))
}

/// The folders that a workspace's member patterns name, such as `crates/*`.
fn members<'a>(folder: &ProjectFiles, dir: &str, patterns: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let mut members = Vec::new();
    for pattern in patterns {
        let mut matched = vec![dir.to_owned()];
        for part in pattern.split('/').filter(|part| !matches!(*part, "" | ".")) {
            let expand = |dir: &String| -> Vec<String> {
                if !part.contains('*') {
                    return vec![files::join(dir, part)];
                }
                let listing = folder.list(dir);
                let names = listing.iter().filter(|(name, is_dir)| **is_dir && crate::sys::words::glob(part, name));
                names.map(|(name, _)| files::join(dir, name)).collect()
            };
            matched = matched.iter().flat_map(expand).take(MAX_SEARCHED_FOLDERS).collect();
        }
        members.extend(matched);
    }
    members
}

/// The value under a dotted key.
fn toml_at<'a>(table: &'a toml::Table, key: &str) -> Option<&'a toml::Value> {
    let mut parts = key.split('.');
    let first = table.get(parts.next()?)?;
    parts.try_fold(first, |value, part| value.get(part))
}

fn toml_text<'a>(table: &'a toml::Table, key: &str) -> Option<&'a str> {
    toml_at(table, key)?.as_str()
}

/// Whether any of `keys` holds a list or a table with something in it.
fn toml_has_any(table: &toml::Table, keys: &[&str]) -> bool {
    keys.iter().filter_map(|key| toml_at(table, key)).any(|value| {
        value.as_array().is_some_and(|items| !items.is_empty())
            || value.as_table().is_some_and(|items| !items.is_empty())
    })
}
