//! Makes the common test runners name each test, and reads each test's result from their output.

use std::{collections::BTreeMap, path::Path, sync::LazyLock};

use regex::Regex;

use super::{Gate, GateOutcome, GateRun};
use crate::sys::{pattern::regex, shell};

/// Makes pytest list its results, whatever script starts it.
pub const TEST_VARIABLES: [(&str, &str); 1] = [("PYTEST_ADDOPTS", "-rpfE --continue-on-collection-errors")];

const NONE_FOUND: &str = "it finds no test";

/// Each pattern matches one test's line, and has the group `pass` if the test passed.
static RESULT_LINES: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let patterns = [
        // Cargo. A documentation test's line number changes with any edit above it.
        r"^test (?<name>.+?)(?: \(line \d+\))?(?: - (?:should panic|compile|compile fail))? \.\.\. (?:(?<pass>ok)|FAILED)$",
        // Go.
        r"^\s*--- (?:(?<pass>PASS)|FAIL): (?<name>\S+) \(",
        // A Go package that does not compile, and a file that fails in Jest or Vitest, which may have run no test.
        r"^FAIL\s+(?<name>\S+) \[(?:build|setup) failed\]$",
        r"^\s*FAIL\s+(?<name>\S+\.[cm]?[jt]sx?)(?: [\[(].*)?$",
        // pytest.
        r"^(?:(?<pass>PASSED)|FAILED|ERROR) (?<name>\S.*?\.py::[^\[]+?(?:\[.*?\])?|\S+\.py)(?: - .*)?$",
        // Python's unittest. A failure is taken from its recap, as a test that prints breaks its own line.
        r"^(?<name>\S.*?) \.\.\. (?<pass>ok)$",
        r"^(?:FAIL|ERROR): (?<name>\S+ \([\w.]+\))",
        // TAP, which Node's own runner prints.
        r"^\s*(?:(?<pass>ok)|not ok) \d+ (?:- )?(?<name>[^#]+?)(?: # time=.*)?$",
        // Mocha, Jest, Vitest and the like.
        r"^\s*(?:(?<pass>[✔✓√])|[✖✕×✗]|  \d+\)) (?<name>.+?)(?: \(\d+ tests?[^)]*\))?(?: \(?[\d.]+ ?m?s\)?)?$",
    ];
    patterns.map(regex).into()
});
/// Matches the line after which Mocha and Node repeat their failures.
static RECAP_START: LazyLock<Regex> = LazyLock::new(|| regex(r"^\s*(?:\d+ passing \(|✖ failing tests:)"));
/// Matches the line with which npm starts another script, and so perhaps another runner.
static SCRIPT_START: LazyLock<Regex> = LazyLock::new(|| regex(r"^> \S"));
/// Matches a linter's total, which looks like a failed test.
static LINT_TOTAL: LazyLock<Regex> = LazyLock::new(|| regex(r"^\s*✖ \d+ problems? \("));
/// Matches a sign that one part of a suite had tests, which outweighs another part that had none.
static FOUND_TESTS: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?m)^running [1-9]|^(?:ok|FAIL)\s+\S+\s+(?:[\d.]+s|\(cached\))$|\b[1-9]\d* (?:passing|passed|failing|failed)",
    )
});
static FOUND_NO_TESTS: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?m)^running 0 tests|\[no test files\]|^\s*0 passing|no tests ran|^Ran 0 tests|^[#ℹ] tests 0$|No tests? (?:files )?found",
    )
});

/// How many tests of one name passed and failed. Most runners let several tests have the same name.
#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub passed: usize,
    pub failed: usize,
}

/// One run of a project's tests.
pub struct TestRun {
    pub outcome: GateOutcome,
    pub exit_code: Option<i32>,
    pub tail: Vec<String>,
    /// The results by test. It is empty if the runner's output does not name its tests.
    pub by_name: BTreeMap<String, Counts>,
    /// The reason why no test ran, if none did.
    pub why_none_ran: Option<String>,
}

impl TestRun {
    /// Reads a run. `cannot_start` is the reason why the command failed before any test, if it is known to have.
    pub fn new(run: GateRun, cannot_start: Option<String>) -> Self {
        let by_name = results_by_name(&run.output);
        let is_not_found = matches!(run.exit_code, Some(126 | 127));
        let why_none_ran = if by_name.values().any(|counts| counts.passed > 0) {
            None
        } else if cannot_start.is_some() || is_not_found {
            Some(format!("it cannot start: {}", cannot_start.or(run.tail.last().cloned()).unwrap_or_default()))
        } else {
            (by_name.is_empty() && FOUND_NO_TESTS.is_match(&run.output) && !FOUND_TESTS.is_match(&run.output))
                .then(|| NONE_FOUND.to_owned())
        };
        Self { outcome: run.outcome, exit_code: run.exit_code, tail: run.tail, by_name, why_none_ran }
    }

    pub fn not_started(reason: String) -> Self {
        let why_none_ran = Some(format!("it cannot start: {reason}"));
        Self {
            outcome: GateOutcome::Skipped,
            exit_code: None,
            tail: vec![reason],
            by_name: BTreeMap::new(),
            why_none_ran,
        }
    }

    /// Returns whether the runner itself works, though it may have found no test.
    pub fn has_started(&self) -> bool {
        self.why_none_ran.as_deref().is_none_or(|reason| reason == NONE_FOUND)
    }

    pub fn counts(&self, name: &str) -> Counts {
        self.by_name.get(name).copied().unwrap_or_default()
    }

    pub fn total(&self) -> Counts {
        let add =
            |sum: Counts, one: &Counts| Counts { passed: sum.passed + one.passed, failed: sum.failed + one.failed };
        self.by_name.values().fold(Counts::default(), add)
    }
}

fn results_by_name(output: &str) -> BTreeMap<String, Counts> {
    let mut results: BTreeMap<String, Counts> = BTreeMap::new();
    let mut is_in_recap = false;
    for line in output.lines().map(str::trim_end) {
        is_in_recap = RECAP_START.is_match(line) || (is_in_recap && !SCRIPT_START.is_match(line));
        let Some(found) = RESULT_LINES
            .iter()
            .find_map(|pattern| pattern.captures(line))
            .filter(|_| !is_in_recap && !LINT_TOTAL.is_match(line))
        else {
            continue;
        };
        let counts = results.entry(found["name"].to_owned()).or_default();
        *(if found.name("pass").is_some() { &mut counts.passed } else { &mut counts.failed }) += 1;
    }
    results
}

impl Gate {
    /// Returns this test command with the flag that makes its runner run and name every test.
    pub fn naming_each_test(&self) -> Self {
        if !self.steps.is_empty() {
            return Self {
                command: ["sh", "-c", &self.script_for_every_step()].map(String::from).into(),
                ..self.clone()
            };
        }
        let mut command = self.command.clone();
        let words: Vec<&str> = self.command.iter().map(String::as_str).collect();
        let flag = match words[..] {
            ["cargo", "test", ..] => Some((2, "--no-fail-fast")),
            ["go", "test", ..] => Some((2, "-v")),
            [.., "unittest"] | [.., "unittest", "discover"] | [.., "unittest", "discover", "-s", _] => {
                Some((words.len(), "-v"))
            }
            [.., "manage.py", "test"] => Some((words.len(), "-v2")),
            _ => None,
        };
        if let Some((index, flag)) = flag.filter(|(_, flag)| !words.contains(flag)) {
            command.insert(index, flag.to_owned());
        }
        Self { command, ..self.clone() }
    }

    /// Returns a script that goes on after a step has failed, so that an old failure in one package hides no other.
    fn script_for_every_step(&self) -> String {
        let mut script = "status=0".to_owned();
        for step in &self.steps {
            let folder = shell::quote(Path::new(".").join(step.dir.strip_prefix(&self.dir).unwrap_or(&step.dir)));
            let command = shell::join(&step.naming_each_test().command);
            // The heading has the form of npm's, which ends the recap of the runner before it.
            script += &format!("; echo '>' {folder}; (cd {folder} && {command}) || status=$?");
        }
        script + "; exit $status"
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_runners_output_gives_one_pass_and_one_failure() {
        let outputs = [
            "test src/a.rs - good (line 3) ... ok\ntest bad ... FAILED\ntest off ... ignored\ntest result: FAILED. 1 passed",
            "=== RUN   good\n--- PASS: good (0.00s)\n    --- FAIL: bad (0.01s)\n--- SKIP: off (0.00s)\nFAIL\tpkg\t0.1s",
            "PASSED t.py::good[a b]\nFAILED t.py::bad - assert 1 - 2\n1 failed, 1 passed",
            "PASSED t u.py::good\nFAILED t u.py::bad[a - b] - assert x[1] - 2",
            "good (t.T.good) ... ok\nbad (t.T.bad) ... FAIL\noff (t.T.off) ... skipped 'no'\nFAIL: bad (t.T.bad)",
            "--- PASS: good (0.00s)\nFAIL\tpkg/bad [build failed]",
            "  ✓ good (3 ms)\nFAIL src/bad.test.js\n✖ 3 problems (0 errors, 3 warnings)",
            "ok 1 - good\nnot ok 2 - bad\nok 3 - off # SKIP\n# fail 1",
            "  suite\n    ✔ good (52ms)\n    1) bad\n    - off\n\n  1 passing (9ms)\n  1 failing\n\n  1) suite\n       bad:",
            "✔ good (0.5ms)\n✖ bad (1.2ms)\nℹ fail 1\n✖ failing tests:\n✖ bad (1.2ms)",
        ];
        for output in outputs {
            let results = results_by_name(output);
            let summary: Vec<_> =
                results.iter().map(|(name, counts)| (name.contains("good"), counts.passed, counts.failed)).collect();
            assert!(
                summary.len() == 2 && summary.contains(&(true, 1, 0)) && summary.contains(&(false, 0, 1)),
                "{output}"
            );
            assert!(results.keys().all(|name| !name.contains("ms") && !name.contains("line")), "{output}");
        }
    }
}
