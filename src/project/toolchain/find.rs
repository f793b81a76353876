//! Finds a project's packages, and puts the main one first.

use std::collections::{HashMap, HashSet};

use super::{ManifestKind, Package, Toolchain, classify_manifest, package::XCODE_PROJECT_FILE, toolchains};
use crate::{
    project::files::{self, ProjectFiles},
    sys::words,
};

/// The most folders that are listed at each level below the root.
pub(super) const MAX_SEARCHED_FOLDERS: usize = 500;
/// The folders whose manifests are not part of what the project ships.
const AUXILIARY_FOLDERS: &[&str] = &["doc", "docs", "bench", "benches", "benchmark", "benchmarks", "fuzz"];
const MONOREPO_FOLDERS: &[&str] = &["packages", "crates", "apps", "libs", "services", "pkgs"];
/// The folders in which a project serves copies of other people's scripts.
const ASSET_FOLDERS: &[&str] = &["public", "static", "assets", "wwwroot"];

impl Package {
    /// Finds the packages at any depth, apart from those in tests, examples, documents and third-party code.
    pub fn find(files: &ProjectFiles) -> Vec<Self> {
        let mut packages = Self::find_top(files);
        let mut manifests = Vec::new();
        for path in files.paths() {
            let path = path.strip_suffix(XCODE_PROJECT_FILE).map_or(path, |folder| folder.trim_end_matches('/'));
            let (dir, name) = files::split(path);
            if let Some(kind) = classify_manifest(name)
                && (may_be_package(dir) || is_test_package(kind.toolchain, path, files))
            {
                manifests.push((depth(dir), dir, kind, path));
            }
        }
        manifests.sort_by_key(|(depth, dir, kind, _)| (*depth, *dir, kind.rank));

        let mut known: HashSet<(Toolchain, String)> =
            packages.iter().map(|package| (package.toolchain, package.dir.clone())).collect();
        for (_, dir, kind, path) in manifests {
            if files.is_on_disk(path) && known.insert((kind.toolchain, dir.to_owned())) {
                packages.push(Self::new(kind.toolchain, path.to_owned(), false));
            }
        }
        packages
    }

    /// Finds the packages at the project's root or, if there are none, one or two folders down.
    pub fn find_top(files: &ProjectFiles) -> Vec<Self> {
        let mut packages = Vec::new();
        let mut level = vec![String::new()];
        for depth in 0..=2 {
            let mut next = Vec::new();
            for dir in level.iter().take(MAX_SEARCHED_FOLDERS) {
                let listing = files.list(dir);
                if depth > 0 && listing.contains_key(".git") {
                    continue;
                }

                let names = listing.iter().filter(|(name, is_dir)| !**is_dir || name.ends_with(".xcodeproj"));
                let mut manifests: Vec<(ManifestKind, &String)> =
                    names.filter_map(|(name, _)| Some((classify_manifest(name)?, name))).collect();
                manifests.sort_by_key(|(kind, _)| kind.rank);
                manifests.dedup_by_key(|(kind, _)| kind.toolchain);
                manifests.retain(|(_, name)| depth == 0 || !files.ignores(&files::join(dir, name)));

                if manifests.is_empty() {
                    let folders = listing.iter().filter(|(name, is_dir)| **is_dir && may_hold_package(name));
                    next.extend(folders.map(|(name, _)| files::join(dir, name)));
                }
                for (kind, name) in manifests {
                    packages.push(Self::new(kind.toolchain, files::join(dir, name), true));
                }
            }
            level = next;
        }
        put_main_first(&mut packages, files);
        packages
    }
}

fn depth(dir: &str) -> usize {
    dir.split('/').filter(|part| !part.is_empty()).count()
}

/// Returns whether a manifest in `dir` is a package. In a monorepo's usual folders, a name such as `email-templates` or
/// `demo-kit` is a package's like any other.
fn may_be_package(dir: &str) -> bool {
    let mut parent = "";
    dir.split('/').all(|folder| {
        let is_member = MONOREPO_FOLDERS.contains(&parent) && folder.contains('-') && !folder.starts_with('.');
        let is_served_copy = ASSET_FOLDERS.contains(&parent);
        parent = folder;
        is_member || (may_hold_package(folder) && !is_served_copy)
    })
}

/// Returns whether `manifest` is that of a project's own tests, in a toolchain that keeps them in a package.
fn is_test_package(toolchain: Toolchain, manifest: &str, files: &ProjectFiles) -> bool {
    let Some(pattern) = &toolchain.row().test_package else { return false };
    !files::is_third_party(manifest)
        && files.read(manifest).is_some_and(|text| pattern.regex().is_match(text.as_bytes()))
}

fn may_hold_package(folder_name: &str) -> bool {
    let is_template = || words::split(folder_name).any(|word| word == "template" || word == "templates");
    let is_auxiliary = folder_name.starts_with('.') || AUXILIARY_FOLDERS.contains(&folder_name) || is_template();
    !(is_auxiliary
        || files::is_dependency_folder(folder_name)
        || files::is_third_party(folder_name)
        || files::is_test_data(folder_name))
}

/// Sorts packages by their depth, and then by how much of the project's source belongs to their toolchain.
fn put_main_first(packages: &mut [Package], files: &ProjectFiles) {
    let toolchains = toolchains(packages);
    if toolchains.len() < 2 {
        return;
    }
    let is_own_code =
        |path: &str| !files::is_third_party(path) && !path.split('/').any(|folder| ASSET_FOLDERS.contains(&folder));
    let weight_of = |toolchain: Toolchain| {
        let sources = files.paths().filter(|path| toolchain.is_source(path) && is_own_code(path)).count();
        (toolchain, (sources as f64 * toolchain.row().source_weight.unwrap_or(1.0)) as usize)
    };
    let weights: HashMap<Toolchain, usize> = toolchains.into_iter().map(weight_of).collect();
    packages.sort_by_cached_key(|package| {
        let position = Toolchain::all().position(|toolchain| toolchain == package.toolchain);
        (depth(&package.dir), std::cmp::Reverse(weights[&package.toolchain]), position)
    });
}
