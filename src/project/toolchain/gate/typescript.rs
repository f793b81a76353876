//! Infers the `tsc` commands that check a TypeScript package, including the projects that its `tsconfig.json` refers
//! to.

use serde::{Deserialize, de::IgnoredAny};

use super::Step;
use crate::project::{
    files::{self, ProjectFiles},
    toolchain::{Package, Toolchain},
};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Config {
    files: Option<Vec<IgnoredAny>>,
    include: Option<Vec<IgnoredAny>>,
    references: Vec<Reference>,
    compiler_options: CompilerOptions,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct CompilerOptions {
    out_dir: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct Reference {
    path: String,
}

impl Config {
    /// Reads the file at `path`, or the `tsconfig.json` in the folder at `path`.
    fn read(files: &ProjectFiles, path: &str) -> Option<Self> {
        let text = files.read(path).or_else(|| files.read(&files::join(path, "tsconfig.json")))?;
        Some(jsonc_parser::parse_to_serde_value(&text, &Default::default()).unwrap_or_default())
    }

    /// Returns whether the configuration lists no source of its own, in which case plain `tsc` passes on any code.
    fn has_only_references(&self) -> bool {
        let lists = [&self.files, &self.include];
        let is_listed = lists.iter().any(|list| list.is_some());
        !self.references.is_empty() && is_listed && lists.into_iter().flatten().all(Vec::is_empty)
    }
}

/// Returns the commands that check `package`, which lies below those in `above`. There are none if it does not use
/// TypeScript.
pub fn steps(files: &ProjectFiles, package: &Package, above: &[&Package]) -> Vec<Step> {
    let provides_compiler = |other: &Package| other.toolchain == Toolchain::NODE && other.info(files).has_typescript;
    let Some(config) = Config::read(files, &package.file("tsconfig.json")) else { return Vec::new() };
    if !provides_compiler(package) && !above.iter().copied().any(provides_compiler) {
        return Vec::new();
    }
    let tsc = |arguments: &[&str]| {
        let command = [&["npx", "--no-install", "tsc"], arguments].concat();
        Step::new(&command, &package.dir, format!("the {} toolchain", package.toolchain))
    };

    // A project that imports another needs that one's declarations, which only a build writes.
    let has_own_sources = !config.has_only_references();
    let needs_build = |referenced: Config| {
        !referenced.references.is_empty() || (has_own_sources && referenced.compiler_options.out_dir.is_some())
    };
    let mut referenced = config.references.iter().filter_map(|other| Config::read(files, &package.file(&other.path)));
    if referenced.any(needs_build) {
        return vec![tsc(&["--build"])];
    }
    let others = config.references.iter().map(|other| tsc(&["--noEmit", "--project", &other.path]));
    has_own_sources.then(|| tsc(&["--noEmit"])).into_iter().chain(others).collect()
}

/// Returns whether `script` is a plain `tsc` in a package where that checks no file.
pub fn checks_nothing(files: &ProjectFiles, package: &Package, script: &str) -> bool {
    matches!(script.trim(), "tsc" | "tsc --noEmit")
        && Config::read(files, &package.file("tsconfig.json")).is_some_and(|config| config.has_only_references())
}
