//! Reads a Rust package's or workspace's `Cargo.toml`.

use toml::Table;

use super::{
    ManifestInfo, Package, toml_at, toml_has_any, toml_text,
    version::{Version, VersionFormat},
};
use crate::{
    project::files::{self, ProjectFiles},
    sys::paths,
};

const DEPENDENCY_TABLES: &[&str] =
    &["dependencies", "dev-dependencies", "build-dependencies", "target", "workspace.dependencies"];

pub(super) fn read(files: &ProjectFiles, package: &Package, text: &str) -> Option<ManifestInfo> {
    let root: Table = text.parse().ok()?;
    let patterns = toml_at(&root, "workspace.members").and_then(toml::Value::as_array).into_iter().flatten();
    let members = super::workspace_members(files, &package.dir, patterns.filter_map(toml::Value::as_str));
    let manifest_in = |dir: &str| files.read(&files::join(dir, "Cargo.toml"))?.parse::<Table>().ok();
    let shipped_members = || members.iter().filter(|dir| !files::is_test_data(dir) && !dir.ends_with("xtask"));

    // A workspace without a version takes that of the member which is named after its folder.
    let main_crate_version = || {
        let name = paths::file_name(&files.path().join(&package.dir));
        shipped_members().find_map(|dir| {
            let member = manifest_in(dir).filter(|member| toml_text(member, "package.name") == Some(&name))?;
            Some(Version::in_file(version(&member)?, &files::join(dir, "Cargo.toml"), VersionFormat::Cargo))
        })
    };
    // A project inside a larger workspace takes that workspace's version.
    let inherited_version = || {
        files.ancestor_dirs().find_map(|dir| {
            let number = toml_text(&manifest_in(&dir)?, "workspace.package.version")?.to_owned();
            Some(Version::in_file(&number, &files::join(&dir, "Cargo.toml"), VersionFormat::Cargo))
        })
    };
    let has_dependencies = |manifest: &Table| toml_has_any(manifest, DEPENDENCY_TABLES);

    Some(ManifestInfo {
        description: toml_text(&root, "package.description").map(str::to_owned),
        version: version(&root)
            .map(|number| Version::in_file(number, &package.manifest, VersionFormat::Cargo))
            .or_else(main_crate_version)
            .or_else(inherited_version),
        has_dependencies: has_dependencies(&root)
            || members.iter().any(|dir| manifest_in(dir).is_some_and(|member| has_dependencies(&member))),
        is_library: !has_binary(files, &package.dir, &root)
            && !shipped_members().any(|dir| manifest_in(dir).is_some_and(|member| has_binary(files, dir, &member))),
        members: [&members[..], &path_dependencies(files, package, &root)].concat(),
        ..ManifestInfo::default()
    })
}

/// Returns the folders of the crates that the manifest depends on by their path. Cargo checks those with it.
fn path_dependencies(files: &ProjectFiles, package: &Package, manifest: &Table) -> Vec<String> {
    let tables = ["dependencies", "build-dependencies"].iter().filter_map(|key| manifest.get(*key)?.as_table());
    let paths = tables.flat_map(Table::values).filter_map(|dependency| dependency.get("path")?.as_str());
    super::workspace_members(files, &package.dir, paths)
}

pub(super) fn version(manifest: &Table) -> Option<&str> {
    toml_text(manifest, "package.version").or_else(|| toml_text(manifest, "workspace.package.version"))
}

fn has_binary(files: &ProjectFiles, dir: &str, manifest: &Table) -> bool {
    manifest.contains_key("bin")
        || ["src/main.rs", "src/bin"].iter().any(|path| files.is_on_disk(&files::join(dir, path)))
}
