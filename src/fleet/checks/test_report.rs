//! Judges a change by comparing a run of the tests with it to a run without it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{GateOutcome, TestRun};
use crate::sys::words::{count, list_up_to};

/// The words that start the summary whenever no test ran.
pub const NO_TESTS: &str = "No tests were run";
/// The most names that a report keeps in each list.
const MAX_NAMES: usize = 50;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum TestsResult {
    Passed,
    /// Some tests fail, and did so before the change.
    AlreadyFailing,
    /// The change breaks a test, or adds one that fails.
    Failed,
    NotRun,
    /// No test newly failed, but they may have run the checkout's code and not the change.
    Unverified,
}

/// What the project's tests say of a change.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TestsReport {
    pub result: TestsResult,
    /// The result in a sentence.
    pub summary: String,
    pub command: Option<String>,
    /// The number of tests that passed, or null if the output does not name them and exit codes were compared.
    pub passed: Option<usize>,
    pub failed: Option<usize>,
    /// The tests that fail with the change, and did not before it.
    pub broken: Vec<String>,
    /// The new tests that pass.
    pub added: Vec<String>,
    /// The tests that passed before the change, and do not run with it.
    pub removed: Vec<String>,
    /// Whether the changed test files fail on the old code, or null if that was not tried.
    pub fails_without_change: Option<bool>,
    /// The last lines of a run that failed.
    pub tail: Vec<String>,
}

/// The text of a change, by which a new or a deleted test is known where the runs alone do not tell.
#[derive(Default)]
pub struct ChangedText {
    pub added: String,
    pub removed: String,
}

impl ChangedText {
    pub fn of_diff(diff: &str) -> Self {
        let lines_with = |sign| diff.split_inclusive('\n').filter_map(|line| line.strip_prefix(sign)).collect();
        Self { added: lines_with('+'), removed: lines_with('-') }
    }
}

impl TestsReport {
    pub fn not_run(command: Option<String>, reason: &str) -> Self {
        Self {
            result: TestsResult::NotRun,
            summary: format!("{NO_TESTS}: {reason}."),
            command,
            passed: None,
            failed: None,
            broken: Vec::new(),
            added: Vec::new(),
            removed: Vec::new(),
            fails_without_change: None,
            tail: Vec::new(),
        }
    }

    pub fn without_command() -> Self {
        Self::not_run(None, "the project has no test command")
    }

    pub fn too_slow(command: String) -> Self {
        Self::not_run(Some(command), "they run past testTimeout without the change")
    }

    /// Records that the tests may not have run the change at all.
    pub fn mark_unverified(&mut self) {
        self.result = TestsResult::Unverified;
        self.summary = format!("Not verified, as the tests may have run your checkout's code. {}", self.summary);
    }

    /// Compares two runs of `command`. `before` is `None` if the change brings the first tests.
    pub fn compare(command: &str, before: Option<&TestRun>, after: &TestRun, change: &ChangedText) -> Self {
        let mut report = Self::not_run(Some(command.to_owned()), "");
        let had_no_tests = before.is_none_or(|before| before.why_none_ran.is_some());
        let has_new_failure = after.outcome != GateOutcome::Pass
            && before.is_none_or(TestRun::has_started)
            && (after.total().failed > 0 || before.is_some_and(|before| before.outcome == GateOutcome::Pass));
        if let Some(reason) = after.why_none_ran.as_ref().filter(|_| had_no_tests && !has_new_failure) {
            return Self::not_run(report.command, &format!("`{command}` was tried, and {reason}"));
        }
        report.compare_names(before, after, &change.added);

        let has_passed = after.outcome == GateOutcome::Pass && after.why_none_ran.is_none();
        let is_deleted = |name: &String| change.removed.contains(short_name(name));
        let passed_before =
            before.map_or(0, |before| before.by_name.values().filter(|counts| counts.passed > 0).count());
        let are_all_cut_off = passed_before > 0
            && report.removed.len() == passed_before
            && !report.removed.iter().any(is_deleted)
            && !report.added.iter().any(|name| change.added.contains(short_name(name)));
        let is_worse = match before {
            // Code that exits while it loads makes a runner succeed without running any test.
            _ if has_passed => are_all_cut_off,
            None => true,
            Some(before) if before.outcome == GateOutcome::Pass => true,
            Some(before) if before.why_none_ran.is_some() && before.has_started() => true,
            Some(before) if before.by_name.is_empty() && !after.by_name.is_empty() => false,
            Some(before) if before.by_name.is_empty() => {
                before.why_none_ran.is_none() && severity(after) > severity(before)
            }
            // Tests that vanish from a failing run were cut off by a crash, unless the change deletes or replaces them.
            Some(before) => after.total().passed < before.total().passed && !report.removed.iter().all(is_deleted),
        };
        report.result = match (is_worse || !report.broken.is_empty(), has_passed) {
            (true, _) => TestsResult::Failed,
            (false, true) => TestsResult::Passed,
            (false, false) => TestsResult::AlreadyFailing,
        };
        report.summary = report.describe(command, after);
        report.tail = if report.result == TestsResult::Passed { Vec::new() } else { after.tail.clone() };
        for names in [&mut report.broken, &mut report.added, &mut report.removed] {
            names.truncate(MAX_NAMES);
        }
        report
    }

    fn compare_names(&mut self, before: Option<&TestRun>, after: &TestRun, new_text: &str) {
        // A run that failed without naming any test says nothing about which tests there were.
        let is_blind = before.is_some_and(|before| before.by_name.is_empty() && before.outcome != GateOutcome::Pass);
        for (name, now) in &after.by_name {
            let earlier = before.map(|before| before.counts(name)).unwrap_or_default();
            if is_blind && !new_text.contains(short_name(name)) {
                continue;
            }
            if now.failed > earlier.failed {
                self.broken.push(name.clone());
            } else if now.passed + now.failed > earlier.passed + earlier.failed {
                self.added.push(name.clone());
            }
        }
        for (name, earlier) in before.iter().flat_map(|before| &before.by_name) {
            let now = after.counts(name);
            if now.passed < earlier.passed && now.failed <= earlier.failed {
                self.removed.push(name.clone());
            }
        }
        if !after.by_name.is_empty() {
            (self.passed, self.failed) = (Some(after.total().passed), Some(after.total().failed));
        }
    }

    fn describe(&self, command: &str, after: &TestRun) -> String {
        let ending = after.exit_code.map_or("timed out".to_owned(), |code| format!("exited with {code}"));
        let mut text = match (self.result, self.passed, self.failed) {
            (TestsResult::Failed, ..) if !self.broken.is_empty() => {
                format!(
                    "`{command}`: {} with this change: {}",
                    count(self.broken.len(), "new failure"),
                    list_up_to(5, &self.broken)
                )
            }
            (TestsResult::Failed, ..) if !self.removed.is_empty() => {
                format!(
                    "`{command}` {ending}, and no longer runs these tests, which passed: {}",
                    list_up_to(5, &self.removed)
                )
            }
            (TestsResult::Failed, ..) if after.outcome == GateOutcome::Pass => {
                format!("`{command}` runs no test with this change")
            }
            (TestsResult::Failed, ..) => format!("`{command}` {ending}, which it did not before this change"),
            (TestsResult::Passed, Some(passed), _) => format!("`{command}`: {passed} passed"),
            (TestsResult::Passed, ..) => format!("`{command}` passed"),
            (_, Some(passed @ 1..), Some(failed)) => format!(
                "`{command}` failed before this change too; now {passed} pass and {failed} fail, none of them new"
            ),
            (_, _, Some(failed)) => {
                format!(
                    "`{command}` failed before this change too; no test was seen to pass, so its {} may hide a new one",
                    count(failed, "old failure")
                )
            }
            _ => format!(
                "`{command}` failed before this change too, and {ending}; it names no tests, so only exit codes were compared"
            ),
        };
        if self.result != TestsResult::Failed {
            for (names, what) in [(&self.added, "new"), (&self.removed, "gone or skipped")] {
                text.extend((!names.is_empty()).then(|| format!("; {} {what}", names.len())));
            }
        }
        text + "."
    }

    /// Returns whether a test fails that did not before, or `None` if the runs do not tell.
    pub fn has_new_failure(&self) -> Option<bool> {
        match self.result {
            TestsResult::Failed => Some(true),
            TestsResult::Passed => Some(false),
            // Where exit codes alone were compared, the old failures hide any new one.
            TestsResult::AlreadyFailing => self.passed.map(|_| false),
            TestsResult::NotRun | TestsResult::Unverified => None,
        }
    }

    /// Records whether the changed test files fail on the old code.
    pub fn set_fails_without_change(&mut self, fails: bool) {
        self.fails_without_change = Some(fails);
        self.summary += if fails {
            " The changed tests fail without the change."
        } else {
            " The changed tests also pass without the change."
        };
    }
}

/// Orders failed runs that name no tests. Many runners exit with the number of failures, and a timeout is the worst.
fn severity(run: &TestRun) -> i32 {
    run.exit_code.unwrap_or(i32::MAX)
}

/// Returns a test's name as its source has it, without its file, its module and its parameters.
fn short_name(name: &str) -> &str {
    let own_part = name.rsplit("::").next().unwrap_or(name);
    own_part.split(['[', '(', '/']).next().unwrap_or(own_part).trim()
}

#[cfg(test)]
mod tests {
    use super::{TestsResult::*, *};
    use crate::fleet::checks::GateRun;

    /// Returns a run in TAP, in which a word with a `!` before it is a test that fails.
    fn run((exit_code, tests): (i32, &str)) -> TestRun {
        let to_line =
            |test: &str| test.strip_prefix('!').map_or(format!("ok 1 {test}\n"), |name| format!("not ok 1 {name}\n"));
        TestRun::new(gate_run(exit_code, tests.split_whitespace().map(to_line).collect()), None)
    }

    fn gate_run(exit_code: i32, output: String) -> GateRun {
        let outcome = if exit_code == 0 { GateOutcome::Pass } else { GateOutcome::Fail };
        GateRun { outcome, exit_code: Some(exit_code), duration_ms: 0, tail: Vec::new(), output }
    }

    #[test]
    fn a_change_may_break_no_test_and_add_none_that_fails() {
        let cases = [
            ((0, "a"), (0, "a new"), Passed),
            ((0, "a"), (1, "a !new"), Failed),
            ((0, "a"), (0, "!a"), Failed),
            ((1, "a !old"), (1, "a !old new"), AlreadyFailing),
            ((1, "a !old"), (1, "!a old"), Failed),
            ((1, "a !old"), (1, "a !old !new"), Failed),
            ((1, "a a !a"), (1, "a !a !a"), Failed),
            ((1, "a b !old"), (1, ""), Failed),
            ((1, "a gone !old"), (1, "a !old"), AlreadyFailing),
            ((0, "x y"), (0, "file.js"), Failed),
            ((1, ""), (1, "a !old"), AlreadyFailing),
            ((1, ""), (1, "a !new"), Failed),
            ((0, ""), (1, ""), Failed),
            ((2, ""), (2, ""), AlreadyFailing),
            ((2, ""), (3, ""), Failed),
            ((2, ""), (0, ""), Passed),
            ((127, ""), (127, ""), NotRun),
            ((1, ""), (127, ""), Failed),
        ];
        let quiet = |exit_code, output: &str| TestRun::new(gate_run(exit_code, output.to_owned()), None);
        for (before, after) in
            [("running 2 tests\nrunning 0 tests", "running 2 tests"), ("? a [no test files]", "? a [no test files]")]
        {
            assert!(
                TestsReport::compare("t", Some(&quiet(0, before)), &quiet(1, after), &ChangedText::default()).result
                    == Failed
            );
        }
        for (before, after, expected) in cases {
            let report = TestsReport::compare(
                "t",
                Some(&run(before)),
                &run(after),
                &ChangedText::of_diff("+fn new()\n-fn gone()"),
            );
            assert!(report.result == expected, "{before:?} {after:?}: {}", report.summary);
        }
    }
}
