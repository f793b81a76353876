//! Reads a project's manifests to find its languages, its packages and the commands that check them.
//!
//! Start at `toolchains.toml`, which has one row for each toolchain, and then at `find.rs`. Five toolchains also have a
//! file that parses their manifests. Nothing here runs a package manager.

mod condition;
mod find;
pub mod gate;
mod go;
mod manifest;
pub mod node;
pub mod output;
mod package;
mod python;
mod ruby;
mod rust;
pub mod table;
pub mod version;

use std::{borrow::Cow, collections::HashMap, fmt, sync::LazyLock};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, de::Error as _};

pub use self::{manifest::lockfile_inputs, package::Package, table::PackageManager};
use self::{
    manifest::{ManifestInfo, toml_at, toml_has_any, toml_text, workspace_members},
    table::{ROWS, Row},
};

/// The name of a row of `toolchains.toml`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Toolchain(&'static str);

impl Toolchain {
    pub const GO: Self = Self("go");
    pub const NODE: Self = Self("node");
    pub const PYTHON: Self = Self("python");
    pub const RUBY: Self = Self("ruby");
    pub const RUST: Self = Self("rust");

    pub fn all() -> impl Iterator<Item = Self> {
        ROWS.iter().map(|row| Self(&row.name))
    }

    pub fn row(self) -> &'static Row {
        ROWS.iter().find(|row| row.name == self.0).expect("each toolchain has a row")
    }

    /// Returns whether the file at `path` is one of the toolchain's source files.
    pub fn is_source(self, path: &str) -> bool {
        path.rsplit_once('.').is_some_and(|(_, extension)| self.row().sources.iter().any(|known| known == extension))
    }

    /// Returns the package managers that a lockfile can identify.
    pub fn managers(self) -> impl Iterator<Item = &'static PackageManager> {
        self.row().managers.iter().filter(|manager| manager.condition.is_none())
    }
}

impl fmt::Display for Toolchain {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.0)
    }
}

impl<'de> Deserialize<'de> for Toolchain {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        Self::all().find(|toolchain| toolchain.0 == name).ok_or_else(|| D::Error::custom("unknown toolchain"))
    }
}

impl JsonSchema for Toolchain {
    fn schema_name() -> Cow<'static, str> {
        "Toolchain".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "string", "enum": Self::all().collect::<Vec<_>>()})
    }
}

/// A name that the table lists under `manifests`.
#[derive(Clone, Copy)]
struct ManifestKind {
    toolchain: Toolchain,
    /// The name's position among all those in the table.
    rank: usize,
}

/// Returns the kind of manifest that a file with this name is. This runs on every tracked path.
fn classify_manifest(name: &str) -> Option<ManifestKind> {
    // A manifest that is known by its extension has that extension, with the dot, as its key.
    static KINDS: LazyLock<HashMap<&str, ManifestKind>> = LazyLock::new(|| {
        let names =
            Toolchain::all().flat_map(|toolchain| toolchain.row().manifests.iter().map(move |name| (toolchain, name)));
        names
            .enumerate()
            .map(|(rank, (toolchain, name))| (name.trim_start_matches('*'), ManifestKind { toolchain, rank }))
            .collect()
    });
    KINDS.get(name).or_else(|| KINDS.get(&name[name.rfind('.')?..])).copied()
}

/// Returns whether a file with this name declares a package's dependencies. A manifest that is also an ordinary source
/// file, as each of Terraform's is, does not count.
pub fn is_manifest(name: &str) -> bool {
    classify_manifest(name).is_some() && !name.ends_with(".tf") && name != "manage.py"
}

/// Returns whether a file with this name marks its folder as a project. This includes the manifests of toolchains that
/// chime does not otherwise support.
pub fn is_project_marker(name: &str) -> bool {
    classify_manifest(name).is_some() || ["meson.build", "deno.json", "build.zig", "build.sbt"].contains(&name)
}

pub fn is_lockfile(name: &str) -> bool {
    Toolchain::all().flat_map(Toolchain::managers).any(|manager| manager.lockfiles.iter().any(|known| known == name))
}

/// Returns each name that the lockfile of this manifest may have, with the package manager that writes it.
pub fn lockfiles_of(manifest_name: &str) -> impl Iterator<Item = (&'static PackageManager, &'static str)> + use<> {
    let kind = classify_manifest(manifest_name).filter(|_| !["requirements.txt", "Podfile"].contains(&manifest_name));
    let managers = kind.into_iter().flat_map(|kind| kind.toolchain.managers());
    managers.flat_map(|manager| manager.lockfiles.iter().map(move |name| (manager, name.as_str())))
}

/// Returns the toolchains of `packages` in their order, without duplicates.
pub fn toolchains(packages: &[Package]) -> Vec<Toolchain> {
    let mut toolchains = Vec::new();
    for package in packages {
        if !toolchains.contains(&package.toolchain) {
            toolchains.push(package.toolchain);
        }
    }
    toolchains
}
