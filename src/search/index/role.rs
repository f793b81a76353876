//! Classifies a file by its path as source, auxiliary material, a test or prose.

use crate::{project::files, sys::words};

const TEST_WORDS: &[&str] = &[
    "test", "tests", "testdata", "testutil", "conftest", "spec", "specs", "e2e", "fixture", "fixtures", "mock", "mocks",
];
const AUXILIARY_FOLDERS: &[&str] = &[
    "example",
    "examples",
    "sample",
    "samples",
    "demo",
    "demos",
    "bench",
    "benches",
    "benchmark",
    "benchmarks",
    "doc",
    "docs",
    "website",
    "fuzz",
];
/// The endings of files that configure or declare, and hold no logic.
const AUXILIARY_ENDINGS: &[&str] =
    &[".json", ".yml", ".yaml", ".toml", ".xml", ".ini", ".cfg", ".css", ".scss", ".csproj", ".sln", ".props", ".d.ts"];
const PROSE_EXTENSIONS: &[&str] =
    &["md", "mdx", "markdown", "rst", "rdoc", "txt", "adoc", "html", "svg", "csv", "1", "snap"];

/// The purpose of a file. It affects ranking, and files are embedded in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Source,
    /// Examples, benchmarks and configuration.
    Auxiliary,
    Prose,
    Test,
}

impl Role {
    pub fn of(path: &str) -> Self {
        let (folders, name) = files::split(path);
        let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
        let has_test_word = words::split(path).any(|word| TEST_WORDS.contains(&word.as_str()));
        let ends_in_test = |name: &str| name.ends_with("Test") || name.ends_with("Tests");
        if has_test_word || folders.split('/').chain([stem]).any(ends_in_test) {
            return Self::Test;
        }

        // By custom, a document with no extension has its name in capitals, such as `CHANGES`.
        let is_plain_document = extension.is_empty() && !name.contains(char::is_lowercase);
        if is_plain_document || PROSE_EXTENSIONS.contains(&extension) {
            return Self::Prose;
        }
        let is_auxiliary = |folder: &str| {
            AUXILIARY_FOLDERS.iter().any(|known| folder.trim_matches(['_', '.']).eq_ignore_ascii_case(known))
        };
        // Below these folders come the parts of a package's name, such as `com/example`.
        let mut outside_package =
            folders.split('/').take_while(|folder| !matches!(*folder, "java" | "kotlin" | "scala"));
        if outside_package.any(is_auxiliary) || AUXILIARY_ENDINGS.iter().any(|ending| name.ends_with(ending)) {
            return Self::Auxiliary;
        }
        Self::Source
    }

    /// Returns the share of its score that a chunk keeps. Prose gets the least, since it has the words of any query.
    pub fn weight(self) -> f32 {
        match self {
            Self::Source => 1.0,
            Self::Auxiliary => 0.65,
            Self::Test => 0.5,
            Self::Prose => 0.4,
        }
    }
}
