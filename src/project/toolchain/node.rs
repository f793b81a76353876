//! Reads a Node package's `package.json`.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::{
    ManifestInfo, Package,
    find::MAX_SEARCHED_FOLDERS,
    version::{Version, VersionFormat},
};
use crate::project::files::{self, ProjectFiles};

/// The files that imply a package manager, each with that manager's name.
const MANAGER_FILES: &[(&str, &str)] =
    &[("pnpm-workspace.yaml", "pnpm"), (".yarnrc.yml", "yarn"), ("bunfig.toml", "bun")];

/// The body of each script in `package.json`, by name.
pub type Scripts = BTreeMap<String, String>;

/// The keys of `package.json` that chime reads. They are untyped, since npm allows several shapes for most keys, and
/// one odd key must not hide the others.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Manifest {
    name: Value,
    version: Value,
    description: Value,
    private: Value,
    main: Value,
    module: Value,
    exports: Value,
    types: Value,
    files: Value,
    bin: Value,
    publish_config: Value,
    peer_dependencies: Value,
    package_manager: Value,
    workspaces: Value,
    scripts: Value,
    dependencies: Value,
    dev_dependencies: Value,
    optional_dependencies: Value,
}

impl Manifest {
    fn read(files: &ProjectFiles, dir: &str) -> Option<Self> {
        let text = files.read(&files::join(dir, "package.json"))?;
        serde_json::from_str(&text).ok()
    }

    fn dependencies(&self) -> impl Iterator<Item = &String> {
        let lists = [&self.dependencies, &self.dev_dependencies, &self.optional_dependencies];
        lists.into_iter().filter_map(Value::as_object).flat_map(|list| list.keys())
    }

    fn scripts(&self) -> Scripts {
        let scripts = self.scripts.as_object().into_iter().flatten();
        scripts.filter_map(|(name, body)| Some((name.clone(), body.as_str()?.to_owned()))).collect()
    }

    /// Returns whether the package looks as if it is published for others to install.
    fn is_published(&self, scripts: &Scripts) -> bool {
        let library_keys = [
            &self.exports,
            &self.files,
            &self.module,
            &self.types,
            &self.bin,
            &self.publish_config,
            &self.peer_dependencies,
        ];
        // `npm init` writes `main` for applications too, so that key alone does not mark a library.
        let looks_like_app = scripts.contains_key("start")
            || scripts.contains_key("dev")
            || scripts.get("test").is_some_and(|script| is_placeholder_test(script));
        self.private != true
            && self.name.is_string()
            && (library_keys.iter().any(|key| !key.is_null()) || (!self.main.is_null() && !looks_like_app))
    }

    /// Returns the workspace's member patterns.
    fn member_patterns(&self) -> impl Iterator<Item = &str> {
        let patterns = self.workspaces.get("packages").unwrap_or(&self.workspaces);
        patterns.as_array().into_iter().flatten().filter_map(Value::as_str)
    }
}

/// Returns whether this is the `test` script that `npm init` writes, which always fails.
pub fn is_placeholder_test(script: &str) -> bool {
    script.contains("no test specified")
}

/// Returns the scripts of each package up to three folders below `package`.
pub(super) fn nested_scripts(files: &ProjectFiles, package: &Package) -> Vec<Scripts> {
    let mut dirs = Vec::new();
    let mut level = vec![package.dir.clone()];
    for _ in 0..3 {
        let subfolders = |dir: &String| {
            let listing = files.list(dir);
            let names = listing
                .iter()
                .filter(|(name, is_dir)| **is_dir && !name.starts_with('.') && !files::is_dependency_folder(name));
            names.map(|(name, _)| files::join(dir, name)).collect::<Vec<_>>()
        };
        level = level.iter().flat_map(subfolders).take(MAX_SEARCHED_FOLDERS).collect();
        dirs.extend(level.iter().cloned());
    }
    dirs.iter().filter_map(|dir| Manifest::read(files, dir)).map(|manifest| manifest.scripts()).collect()
}

pub(super) fn read(files: &ProjectFiles, package: &Package, text: &str) -> Option<ManifestInfo> {
    let manifest: Manifest = serde_json::from_str(text).ok()?;
    let scripts = manifest.scripts();
    let named_manager = manifest.package_manager.as_str().and_then(|pinned| pinned.split('@').next());
    let implied_manager =
        || MANAGER_FILES.iter().find(|(file, _)| files.is_on_disk(&package.file(file))).map(|(_, name)| *name);
    let member_has_dependencies =
        |dir: &String| Manifest::read(files, dir).is_some_and(|member| member.dependencies().next().is_some());

    Some(ManifestInfo {
        description: manifest.description.as_str().map(str::to_owned),
        version: manifest
            .version
            .as_str()
            .map(|number| Version::in_file(number, &package.manifest, VersionFormat::Json)),
        has_dependencies: manifest.dependencies().next().is_some()
            || super::workspace_members(files, &package.dir, manifest.member_patterns())
                .iter()
                .any(member_has_dependencies),
        is_library: manifest.is_published(&scripts),
        wants_no_lockfile: files.is_on_disk(&package.file("deno.lock"))
            || files.read(&package.file(".npmrc")).is_some_and(|npmrc| turns_lockfile_off(&npmrc)),
        manager: named_manager.or_else(implied_manager).map(str::to_owned),
        // A script covers the workspace's members only if it says so, which the gate's inference decides.
        members: Vec::new(),
        has_typescript: manifest.dependencies().any(|name| name == "typescript"),
        scripts,
    })
}

fn turns_lockfile_off(npmrc: &str) -> bool {
    npmrc.lines().filter_map(|line| line.split_once('=')).any(|(key, value)| {
        matches!(key.trim(), "package-lock" | "lockfile") && value.trim().trim_start_matches('"').starts_with("false")
    })
}
