//! `Cargo.toml`.

use toml::Table;

use super::{
    Facts, Manager, Package, toml_at, toml_has_any, toml_text,
    version::{Format, Version},
};
use crate::{
    project::files::{self, ProjectFiles},
    sys::paths,
};

pub(super) const MANAGERS: &[Manager] =
    &[Manager { name: "cargo", lockfiles: &["Cargo.lock"], lock: &["cargo", "generate-lockfile"] }];
const DEPENDENCY_TABLES: &[&str] =
    &["dependencies", "dev-dependencies", "build-dependencies", "target", "workspace.dependencies"];

pub(super) fn read(folder: &ProjectFiles, package: &Package, text: &str) -> Option<Facts> {
    let root: Table = text.parse().ok()?;
    let patterns = toml_at(&root, "workspace.members").and_then(toml::Value::as_array).into_iter().flatten();
    let members = super::members(folder, &package.dir, patterns.filter_map(toml::Value::as_str));
    let manifest_in = |dir: &str| folder.read(&files::join(dir, "Cargo.toml"))?.parse::<Table>().ok();
    let product = || members.iter().filter(|dir| !files::is_test_data(dir) && !dir.ends_with("xtask"));
    let main_crate = || {
        let name = paths::name(&folder.path().join(&package.dir));
        product().find_map(|dir| {
            let member = manifest_in(dir).filter(|member| toml_text(member, "package.name") == Some(&name))?;
            Some(Version::in_file(version(&member)?, &files::join(dir, "Cargo.toml"), Format::Cargo))
        })
    };
    let inherited = || {
        folder.outer_dirs().find_map(|dir| {
            let number = toml_text(&manifest_in(&dir)?, "workspace.package.version")?.to_owned();
            Some(Version::in_file(&number, &files::join(&dir, "Cargo.toml"), Format::Cargo))
        })
    };
    let has_dependencies = |manifest: &Table| toml_has_any(manifest, DEPENDENCY_TABLES);
    Some(Facts {
        description: toml_text(&root, "package.description").map(str::to_owned),
        version: version(&root)
            .map(|number| Version::in_file(number, &package.manifest, Format::Cargo))
            .or_else(main_crate)
            .or_else(inherited),
        has_dependencies: has_dependencies(&root)
            || members.iter().any(|dir| manifest_in(dir).is_some_and(|member| has_dependencies(&member))),
        is_library: !has_binary(folder, &package.dir, &root)
            && !product().any(|dir| manifest_in(dir).is_some_and(|member| has_binary(folder, dir, &member))),
        ..Facts::default()
    })
}

pub(super) fn version(manifest: &Table) -> Option<&str> {
    toml_text(manifest, "package.version").or_else(|| toml_text(manifest, "workspace.package.version"))
}

fn has_binary(folder: &ProjectFiles, dir: &str, manifest: &Table) -> bool {
    manifest.contains_key("bin")
        || ["src/main.rs", "src/bin"].iter().any(|path| folder.is_on_disk(&files::join(dir, path)))
}
