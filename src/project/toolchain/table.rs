//! Defines a row of `toolchains.toml`, and loads that table.

use std::sync::LazyLock;

use serde::Deserialize;

use super::{condition::Condition, gate::Purpose};
use crate::sys::pattern::Pattern;

pub(super) static ROWS: LazyLock<Vec<Row>> = LazyLock::new(|| {
    #[derive(Deserialize)]
    struct Table {
        toolchain: Vec<Row>,
    }
    toml::from_str::<Table>(include_str!("toolchains.toml")).expect("a test reads the table").toolchain
});

/// Everything that chime knows about one toolchain. A name in it may have one `*`.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Row {
    /// The toolchain's name in JSON.
    pub name: String,
    /// The names of the files that make a folder a package. Of two in one folder, the earlier is the manifest.
    pub manifests: Vec<String>,
    /// The extensions of source files.
    pub sources: Vec<String>,
    /// What a source file counts for when the main toolchain is chosen, if not 1.
    pub source_weight: Option<f64>,
    /// The text that marks a test inside an ordinary source file.
    pub inline_tests: Option<String>,
    /// A pattern that the manifests match if they declare tests, whatever the tests' files are called.
    pub declares_tests: Option<Pattern>,
    /// A pattern for a manifest that is a package although it is in a folder of tests.
    pub test_package: Option<Pattern>,

    /// The purposes for which a package's command also covers the toolchain's packages below it.
    pub covers_nested: Vec<Purpose>,
    /// A pattern for the manifests of a package that `covers_nested` does not apply to.
    pub standalone: Option<Pattern>,
    /// How the manifests name the other packages that their commands cover.
    pub members: Option<Members>,
    /// The subfolders whose manifests are parts of the package, such as the Android half of a mobile app.
    pub part_folders: Vec<String>,
    /// Whether a package below one of any other toolchain is built by that one.
    pub is_built_by_parent: bool,

    /// A pattern whose first group is the version. Node, Rust, Python, Go and Ruby need no patterns, because each has
    /// a reader in code.
    pub version: Option<Pattern>,
    /// The files that may hold the version if the manifests do not.
    pub version_files: Vec<String>,
    /// A pattern that the manifests match if the package has dependencies.
    pub dependencies: Option<Pattern>,
    /// A pattern that the manifests must match for the package to be a library.
    pub library: Option<Pattern>,
    /// A pattern that the manifests must not match for the package to be a library.
    pub application: Option<Pattern>,
    /// The package managers. Of several with a lockfile, the earlier is the likelier one. The last is the default.
    pub managers: Vec<PackageManager>,

    /// The folders of build output and of installed dependencies.
    pub output: Vec<OutputFolder>,
    /// The lines for a `.gitignore`. One that starts with a slash is relative to each package.
    pub ignore: Vec<String>,

    /// The quick gate.
    pub check: Vec<Command>,
    pub tests: Vec<Command>,
    /// The names of which one exists, in the package or above it, once the dependencies are installed.
    pub dependency_folders: Vec<String>,
    /// The ways in which a command says that dependencies are missing.
    pub missing: Vec<MissingDependencies>,

    /// The name of the ecosystem in Dependabot's configuration.
    pub dependabot: Option<String>,
    pub ci: Vec<CiSetup>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Members {
    pub pattern: Pattern,
    /// The member's folder, in which `$1` is the pattern's first group and `*` is any name.
    pub folder: String,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PackageManager {
    pub name: String,
    /// The condition under which this variant is used. A manager that has one is never chosen for its lockfile alone.
    #[serde(rename = "if")]
    pub condition: Option<Condition>,
    /// The names of its lockfiles. The first is the one that it writes.
    pub lockfiles: Vec<String>,
    /// The command that writes the lockfile and installs as little as possible.
    pub lock: Words,
    /// The command that brings a lockfile in line with its manifest without upgrading anything, if `lock` does not.
    refresh: Option<Words>,
    /// The command that installs the manager itself in CI.
    pub prepare: Option<Words>,
    /// The command that installs the dependencies, if the gate does not do that by itself.
    pub install: Option<Words>,
    /// The command that fails if a dependency has a known vulnerability.
    pub audit: Option<Words>,
    /// The words that run a command in an environment that the manager keeps outside the project.
    pub runner: Option<Words>,
}

impl PackageManager {
    pub fn refresh_command(&self) -> &[String] {
        self.refresh.as_ref().unwrap_or(&self.lock)
    }
}

/// A folder that the toolchain fills. If it has `holds` or `endings`, its files must match one of those.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct OutputFolder {
    pub name: String,
    /// Whether the folder is output wherever it is, and not only beside a manifest.
    pub anywhere: bool,
    /// Whether the folder is made again from the source beside it, with no manifest.
    pub is_cache: bool,
    /// A condition on the folder that holds this one. Only `has` and `lacks` apply.
    #[serde(rename = "if")]
    pub condition: Condition,
    /// The starts of paths inside the folder that show that it is output.
    pub holds: Vec<String>,
    /// The endings of paths inside the folder that show that it is output.
    pub endings: Vec<String>,
    /// The starts of paths inside the folder that show that it is source.
    pub lacks: Vec<String>,
    /// Whether the folder is also output if nothing in it looks written by hand.
    pub unless_hand_written: bool,
    /// Whether the folder is output only if it looks like the work of a JavaScript bundler.
    pub is_bundle: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Command {
    #[serde(default, rename = "if")]
    pub condition: Condition,
    /// The command, in which `{manifest}` is the manifest's name.
    pub run: Words,
    /// The command that installs the program, if it does not come with the toolchain.
    pub needs: Option<Words>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MissingDependencies {
    /// A pattern for the failed command's output. Its first group, if any, is the name of what is missing.
    pub output: Pattern,
    /// The remedy, if the output alone is proof. Otherwise the package must lack a dependency that it declares, and the
    /// remedy is its manager's `install`.
    pub install: Option<Words>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct CiSetup {
    #[serde(default, rename = "if")]
    pub condition: Condition,
    /// The step of a GitHub workflow that installs the toolchain, in YAML. A third party's action is pinned.
    pub step: Option<String>,
    /// GitHub's runner, if the toolchain needs another than Ubuntu.
    pub runner: Option<String>,
    /// The container image for GitLab.
    pub image: String,
    /// The shell line that installs what the image lacks.
    pub image_needs: Option<String>,
}

/// A program and its arguments, written as a list or as one line that is split at its spaces.
#[derive(Default, Deserialize)]
#[serde(from = "WrittenWords")]
pub struct Words(Vec<String>);

#[derive(Deserialize)]
#[serde(untagged)]
enum WrittenWords {
    Line(String),
    List(Vec<String>),
}

impl From<WrittenWords> for Words {
    fn from(written: WrittenWords) -> Self {
        match written {
            WrittenWords::Line(line) => Self(line.split(' ').map(str::to_owned).collect()),
            WrittenWords::List(words) => Self(words),
        }
    }
}

impl std::ops::Deref for Words {
    type Target = [String];

    fn deref(&self) -> &[String] {
        &self.0
    }
}

/// Returns whether `name` matches a name from the table.
pub fn name_matches(pattern: &str, name: &str) -> bool {
    match pattern.split_once('*') {
        Some((start, rest)) => name.strip_prefix(start).is_some_and(|name| name.ends_with(rest)),
        None => pattern == name,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_is_complete_and_its_patterns_compile() {
        for row in ROWS.iter() {
            let lists = [row.manifests.len(), row.sources.len(), row.managers.len(), row.ignore.len(), row.ci.len()];
            assert!(!lists.contains(&0), "{}", row.name);
            assert!(row.managers.last().is_some_and(|default| default.condition.is_none()), "{}", row.name);
            assert!(row.managers.iter().all(|manager| manager.lockfiles.is_empty() == manager.lock.is_empty()));

            let optional = [&row.version, &row.dependencies, &row.library, &row.application].into_iter();
            let optional = optional.chain([&row.standalone, &row.declares_tests, &row.test_package]).flatten();
            let members = row.members.iter().map(|members| &members.pattern);
            for pattern in optional.chain(members).chain(row.missing.iter().map(|missing| &missing.output)) {
                assert!(!pattern.regex().is_match(b""), "{}", pattern.source);
            }
        }
    }
}
