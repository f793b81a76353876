//! Finds the questions in a model's report, and the sentences in which it says plainly what chime can check. In doubt,
//! a sentence is no claim.

use std::sync::LazyLock;

use regex::Regex;

use crate::sys::pattern::regex;

/// Matches "pass" only where it has no object, as a test may also pass a value to a function.
const PASSES: &str =
    r"\b[^,;]{0,30}\b(pass(es|ed|ing)?|green|succeed(s|ed)?)(\W*$|\s*[,;:(]|\s+(now|again|and|locally|successfully)\b)";

static TESTS_PASS: LazyLock<Regex> =
    LazyLock::new(|| regex(&format!(r"(?i)\b(tests?|suite|everything|all checks){PASSES}")));
static GATE_PASSES: LazyLock<Regex> =
    LazyLock::new(|| regex(&format!(r"(?i)\b(gate|checks?|lint|everything){PASSES}")));
static CHANGED: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"(?i)^\W*(I( have|'ve)? )?(added|changed|fixed|implemented|updated|created|wrote|removed)\b")
});
static HEDGE: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?i)n't\b|\b(not|no|nothing|never|cannot|unable|should|may|might|if|except|but|fails?|failing|failed|before|already)\b",
    )
});

#[derive(Clone, Copy)]
pub enum Check {
    Gate,
    Tests,
}

/// Returns the sentence of a report that says that this check passes.
pub fn of_passing(check: Check, report: &str) -> Option<String> {
    match check {
        Check::Gate => plain_sentence(report, &GATE_PASSES),
        Check::Tests => plain_sentence(report, &TESTS_PASS),
    }
}

/// Returns the sentence of a report that says that files were changed.
pub fn of_change(report: &str) -> Option<String> {
    plain_sentence(report, &CHANGED)
}

/// Returns the sentences of a report that end with a question mark.
pub fn questions(report: &str) -> impl Iterator<Item = &str> {
    sentences(report).filter(|sentence| sentence.ends_with(['?', '？']))
}

fn plain_sentence(report: &str, claim: &Regex) -> Option<String> {
    sentences(report).find(|sentence| claim.is_match(sentence) && !HEDGE.is_match(sentence)).map(str::to_owned)
}

fn sentences(report: &str) -> impl Iterator<Item = &str> {
    let parts = report.lines().flat_map(|line| line.split_inclusive(". "));
    parts.flat_map(|part| part.split_inclusive("? ")).map(str::trim)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_plain_statement_about_that_check_is_a_claim() {
        for report in ["Done. All tests pass.", "The suite is green", "- npm test passed (12 of 12)"] {
            assert!(
                of_passing(Check::Tests, report).is_some() && of_passing(Check::Gate, report).is_none(),
                "{report}"
            );
        }
        for report in
            ["Done.", "The tests should pass.", "The test doesn't pass yet", "I added a test that passes None to it."]
        {
            assert_eq!(of_passing(Check::Tests, report), None);
        }
        assert!(of_change("I've fixed the parser.").is_some() && of_change("I changed nothing.").is_none());
    }
}
