//! Finds projects that have source code and no tests, for the `tests` rule.

use super::{ProbeInput, Problem};
use crate::{
    error::Result,
    project::{files, toolchain::Toolchain},
};

/// The extensions of source files in languages that have no toolchain here.
const OTHER_SOURCES: &[&str] = &["zig", "hs", "ml", "clj", "erl", "lua", "jl", "nim", "pl"];
/// The further extensions of files that count as tests if their path says so.
const TEST_SCRIPTS: &[&str] = &["sh", "bash", "bats", "t", "feature", "hcl", "ps1", "vim", "el", "robot", "R"];
/// The starts of the names of the helpers and samples that generators write.
#[rustfmt::skip]
const GENERATED_NAMES: &[&str] = &[
    "ExampleTest.", "TestCase.php", "CreatesApplication.", "Pest.php", "test_helper.", "spec_helper.", "rails_helper.",
    "application_system_test_case.", "setupTests.", "__init__.", "error_view_test.", "error_html_test.",
    "error_json_test.", "layout_view_test.", "page_view_test.", "page_controller_test.",
];
/// The parts of a path that mark a helper or the settings for tests.
const SUPPORT_FOLDERS: &[&str] = &["test/support/", "config/test.", "config/environments/"];
/// A phrase from the sample test of each common generator.
#[rustfmt::skip]
const SAMPLE_PHRASES: &[&str] = &[
    "Create your tests here", "# test \"", "pending \"add some examples", "Put setup code here", "void contextLoads",
    "Counter increments smoke test", "renders learn react link", "renders without crashing", "addition_isCorrect",
    "useAppContext", "Rigorous Test", "Rigourous Test", "greets the world",
];
const MAX_SAMPLE_BYTES: usize = 1600;

pub fn no_tests(input: &ProbeInput) -> Result<Vec<Problem>> {
    let files = input.files;
    let is_declared =
        input.repo_file.test.is_some() || input.project.entry.as_ref().is_some_and(|entry| entry.test.is_some());
    let has_extension =
        |path: &str, list: &[&str]| path.rsplit_once('.').is_some_and(|(_, ending)| list.contains(&ending));
    let sources: Vec<&str> =
        Toolchain::all().flat_map(|toolchain| &toolchain.row().sources).map(String::as_str).collect();
    let is_source = |path: &str| has_extension(path, &sources) || has_extension(path, OTHER_SOURCES);
    if is_declared || !files.paths().any(|path| is_source(path) && !files::is_third_party(path)) {
        return Ok(Vec::new());
    }

    let is_sample = |path: &str| {
        let has_phrase =
            |text: String| text.len() <= MAX_SAMPLE_BYTES && SAMPLE_PHRASES.iter().any(|phrase| text.contains(phrase));
        GENERATED_NAMES.iter().any(|name| files::split(path).1.starts_with(name))
            || SUPPORT_FOLDERS.iter().any(|folder| path.contains(folder))
            || files.read(path).is_some_and(has_phrase)
    };
    let is_test = |path: &str| {
        (is_source(path) || has_extension(path, TEST_SCRIPTS))
            && files::is_test_code(path)
            && !files::is_third_party(path)
    };
    let has_inline_tests = || {
        input.packages.iter().any(|package| package.toolchain.row().inline_tests.is_some() && package.has_tests(files))
    };
    if files.paths().any(|path| is_test(path) && !is_sample(path)) || has_inline_tests() {
        return Ok(Vec::new());
    }
    Ok(vec![Problem::new(
        "No tests",
        "Write one for what the project must never get wrong. `chime check --tests` runs them.",
    )])
}
