//! Classifies a file by its path, as source, a test, documentation and so on.

use std::path::Path;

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
/// Folders that only group other folders, such as a monorepo's packages.
const CONTAINER_DIRS: &[&str] = &["packages", "crates", "apps", "services", "libs", "modules", "plugins", "cmd"];

/// The part that a file plays in its project.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FileRole {
    Source,
    Test,
    Docs,
    Manifest,
    Lockfile,
    Other,
}

impl FileRole {
    /// Returns whether editing the file at `path` may change how the project is built, checked or shipped.
    pub fn is_configuration(path: &str) -> bool {
        let name = files::split(path).1;
        let ending = name.rsplit_once('.').map_or("", |(_, ending)| ending);
        matches!(Self::from_path(path), Self::Manifest | Self::Lockfile)
            || path.split('/').any(|part| part.starts_with('.'))
            || CONFIGURATION_ENDINGS.contains(&ending)
            || name.contains(".config.")
            || CONFIGURATION_NAMES.iter().any(|prefix| name.to_lowercase().starts_with(prefix))
    }

    pub fn from_path(path: &str) -> Self {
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

/// Returns the area that a file belongs to: its top-level folder, or `.` for a file at the root.
///
/// Under a container folder the area is one level deeper, such as `packages/web`.
pub fn area(path: &str) -> &str {
    let mut parent_dirs = path.match_indices('/').map(|(slash, _)| &path[..slash]);
    match (parent_dirs.next(), parent_dirs.next()) {
        (Some(top), Some(inner)) if CONTAINER_DIRS.contains(&top) => inner,
        (top, _) => top.unwrap_or("."),
    }
}

pub fn is_test_file(file: &Path) -> bool {
    FileRole::from_path(&file.to_string_lossy()) == FileRole::Test
}
