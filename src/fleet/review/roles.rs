//! What part a file plays, going by its path.

use crate::{
    project::{files, toolchain},
    sys::words,
};

const SOURCE_ENDINGS: &[&str] = &[
    "rs", "go", "py", "rb", "js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "vue", "svelte", "c", "cc", "cpp", "h",
    "hpp", "java", "kt", "swift", "cs", "php", "scala", "ex", "zig",
];
const TEST_WORDS: &[&str] = &["test", "tests", "testdata", "spec", "specs", "e2e", "fixtures", "snapshots"];
const CONFIGURATION_ENDINGS: &[&str] =
    &["toml", "yml", "yaml", "json", "ini", "cfg", "conf", "mk", "gradle", "cmake", "sh", "bash"];
const CONFIGURATION_NAMES: &[&str] = &[
    "makefile",
    "gnumakefile",
    "justfile",
    "dockerfile",
    "jenkinsfile",
    "rakefile",
    "build.rs",
    "conftest.py",
    "noxfile.py",
    "agents.md",
];
/// Folders that only hold other folders, so the name beneath says more.
const CONTAINERS: &[&str] = &["packages", "crates", "apps", "services", "libs", "modules", "plugins", "cmd"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Source,
    Test,
    Docs,
    Manifest,
    Lockfile,
    Other,
}

impl Role {
    /// Whether it may change how the project is built, checked or shipped.
    pub fn configures(path: &str) -> bool {
        let name = files::split(path).1;
        let ending = name.rsplit_once('.').map_or("", |(_, ending)| ending);
        matches!(Self::of(path), Self::Manifest | Self::Lockfile)
            || path.split('/').any(|part| part.starts_with('.'))
            || CONFIGURATION_ENDINGS.contains(&ending)
            || name.contains(".config.")
            || CONFIGURATION_NAMES.iter().any(|known| name.to_lowercase().starts_with(known))
    }

    pub fn of(path: &str) -> Self {
        let name = files::split(path).1;
        let ending = name.rsplit_once('.').map_or("", |(_, ending)| ending);
        if words::split(path).any(|word| TEST_WORDS.contains(&word.as_str())) || name.contains("Test.") {
            Self::Test
        } else if toolchain::is_manifest(name) {
            Self::Manifest
        } else if toolchain::is_lockfile(name) {
            Self::Lockfile
        } else if matches!(ending, "md" | "mdx" | "rst" | "adoc") || path.starts_with("docs/") {
            Self::Docs
        } else if SOURCE_ENDINGS.contains(&ending) && !name.contains(".config.") {
            Self::Source
        } else {
            Self::Other
        }
    }
}

/// The top folder, or `.` for a file at the root.
pub fn area(path: &str) -> &str {
    let mut slashes = path.match_indices('/').map(|(at, _)| &path[..at]);
    match (slashes.next(), slashes.next()) {
        (Some(top), Some(inner)) if CONTAINERS.contains(&top) => inner,
        (top, _) => top.unwrap_or("."),
    }
}
