//! Tells from a path whether it is generated, someone else's code, a test or test data.

use std::path::Path;

use crate::sys::paths;

/// Folders that hold third-party code or build output.
const DEPENDENCY_FOLDERS: &[&str] = &[
    "node_modules",
    "bower_components",
    "vendor",
    "target",
    "dist",
    "build",
    "venv",
    ".venv",
    "__pycache__",
    "site-packages",
    "Pods",
    "DerivedData",
];
/// Other folders that only tools write to. Discovery does not treat these specially.
#[rustfmt::skip]
const CACHE_FOLDERS: &[&str] = &[
    ".next", ".nuxt", ".svelte-kit", ".turbo", ".parcel-cache", ".angular", ".cache", "coverage", "out", ".pnpm-store",
    ".pytest_cache", ".mypy_cache", ".ruff_cache", ".tox", "htmlcov", ".gradle", "obj", "_build", "deps", ".dart_tool",
    ".build", ".terraform", ".direnv",
];
/// The endings of the names of generated files.
const GENERATED_FILE_ENDINGS: &[&str] = &[".DS_Store", ".pyc", ".o", ".class", ".tsbuildinfo", ".eslintcache"];
/// The folders that hold other people's code.
#[rustfmt::skip]
const THIRD_PARTY_FOLDERS: &[&str] = &[
    "node_modules", "bower_components", "vendor", "vendored", "third_party", "third-party", "thirdparty", "3rdparty",
    "external", "extern", "deps", "site-packages", "Pods", "Carthage", ".yarn",
];
const TEST_WORDS: &[&str] = &["test", "tests", "testing", "testsuite", "spec", "specs", "e2e"];
#[rustfmt::skip]
const SAMPLE_WORDS: &[&str] = &[
    "testdata", "testutil", "testutils", "testcerts", "fixture", "fixtures", "mock", "mocks", "example", "examples",
    "sample", "samples", "demo", "demos", "playground", "playgrounds",
];

/// Returns whether a folder with this name holds third-party code or build output.
pub fn is_dependency_folder(folder_name: &str) -> bool {
    DEPENDENCY_FOLDERS.contains(&folder_name)
}

/// Returns whether a tool would recreate this file or folder if it were lost. `path` is a path on disk.
pub fn is_generated(path: &Path) -> bool {
    let name = paths::file_name(path);
    if !path.is_dir() {
        return GENERATED_FILE_ENDINGS.iter().any(|ending| name.ends_with(ending));
    }
    is_dependency_folder(&name)
        || CACHE_FOLDERS.contains(&name.as_str())
        || name.ends_with(".egg-info")
        || name.starts_with("cmake-build-")
        || (name == "bin" && path.with_file_name("obj").is_dir())
        || ["CACHEDIR.TAG", "pyvenv.cfg", "CMakeCache.txt"].iter().any(|marker| path.join(marker).exists())
}

/// Returns whether `path` is or lies in a folder of other people's code.
pub fn is_third_party(path: &str) -> bool {
    without_packages(path).split('/').any(|folder| THIRD_PARTY_FOLDERS.contains(&folder))
}

/// Returns whether any word in `path` marks it as a test, a fixture or an example.
pub fn is_test_data(path: &str) -> bool {
    let mut previous = "";
    words_of(without_packages(path)).any(|word| {
        // `com/example` is the package that Java's project generators suggest.
        let is_package = word == "example" && matches!(previous, "com" | "org");
        previous = word;
        is_test_word(word) || (is_among(word, SAMPLE_WORDS) && !is_package)
    })
}

/// Returns whether `path` is in a folder of tests or examples, or is named as a language's test runner expects.
pub fn is_surely_test_data(path: &str) -> bool {
    let (dir, name) = without_packages(path).rsplit_once('/').unwrap_or(("", path));
    let is_test_folder = |folder: &str| {
        // `demo` is also the name that Spring's generator suggests for a project.
        let is_generated_name = folder == "demo" && path.contains("src/main/");
        let is_sample =
            |word: &str| is_among(word, SAMPLE_WORDS) && (word.ends_with('s') || word.len() + 4 >= folder.len());
        is_test_code(folder) || (words_of(folder).any(is_sample) && !is_generated_name && !folder.starts_with("demo-"))
    };
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let is_settings = name.starts_with('.') || ["yml", "yaml", "json", "toml", "properties"].contains(&extension);
    let is_test_file = stem.starts_with("test") || stem.rsplit(['_', '.', '-']).next().is_some_and(is_test_word);
    dir.split('/').any(is_test_folder) || (is_test_file && !is_settings)
}

/// Returns whether any word in `path` marks it as a test.
pub fn is_test_code(path: &str) -> bool {
    words_of(without_packages(path)).any(is_test_word)
}

/// Returns whether the file's own name marks it as a test.
pub fn is_named_as_test(path: &str) -> bool {
    is_test_code(path.rsplit('/').next().unwrap_or(path))
}

/// Cuts a path at `src/main/`, below which Java's folders are the packages of shipped code, whatever they are called.
fn without_packages(path: &str) -> &str {
    path.split_once("src/main/").map_or(path, |(module, _)| module)
}

/// Splits a path into words without allocating, because these functions run on every tracked path.
fn words_of(path: &str) -> impl Iterator<Item = &str> {
    path.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| word.len() >= 3)
}

fn is_test_word(word: &str) -> bool {
    is_among(word, TEST_WORDS) || word.ends_with("Test") || word.ends_with("Tests")
}

fn is_among(word: &str, list: &[&str]) -> bool {
    list.iter().any(|known| known.eq_ignore_ascii_case(word))
}
