//! Classifies a file by its path as source, auxiliary material or a test.

use crate::{project::files, sys::words};

const TEST_WORDS: &[&str] = &[
    "test", "tests", "testdata", "testutil", "conftest", "spec", "specs", "e2e", "fixture", "fixtures", "mock", "mocks",
];
const AUXILIARY_FOLDERS: &[&str] =
    &["example", "examples", "bench", "benches", "benchmark", "benchmarks", "doc", "docs", "fuzz"];
const PROSE_EXTENSIONS: &[&str] = &["md", "mdx", "markdown", "rst", "txt", "adoc", "html", "svg", "csv", "1", "snap"];

/// The purpose of a file. It affects ranking, and files are embedded in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Source,
    /// Documentation, examples and benchmarks.
    Auxiliary,
    Test,
}

impl Role {
    pub fn of(path: &str) -> Self {
        let (folders, name) = files::split(path);
        let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
        let has_test_word = words::split(path).any(|word| TEST_WORDS.contains(&word.as_str()));
        if has_test_word || stem.ends_with("Test") || stem.ends_with("Tests") {
            return Self::Test;
        }
        let is_in_auxiliary_folder = folders.split('/').any(|folder| AUXILIARY_FOLDERS.contains(&folder));
        if is_in_auxiliary_folder || PROSE_EXTENSIONS.contains(&extension) { Self::Auxiliary } else { Self::Source }
    }
}
