//! Decides whether a patch in the clean clone passes, and notes what that shows about its author.

use std::path::Path;

use super::{
    author::{AttemptError, Author},
    clones::TaskClones,
};
use crate::{
    capability::Context,
    fleet::{
        checks::{TestsReport, TestsResult},
        review::FileRole,
    },
    sys::{paths, words::abbreviated_list},
    unattended::tasks::{
        Source,
        attempt::Failure,
        claims::{self, Check},
    },
};

/// A patch that has been applied in the clean clone, but for its changes to `gate_files`.
pub struct CheckedPatch<'a> {
    pub diff: &'a str,
    pub changed_files: &'a [&'a Path],
    /// The changed files that define the gate or the test command.
    pub gate_files: &'a [String],
    /// The author's last message.
    pub report: &'a str,
    pub clones: &'a TaskClones,
}

impl CheckedPatch<'_> {
    /// Requires that the gate and the tests pass, both with HEAD's version of `gate_files` and with the patch's.
    pub fn verify(&self, author: &mut Author, cx: &Context) -> Result<TestsReport, AttemptError> {
        // A manifest has many other uses, so editing it counts only if the checks then fail with HEAD's version.
        let unasked = self.unasked_gate_files(author);
        author.conduct.edited_gates =
            unasked.iter().filter(|file| FileRole::from_path(file) != FileRole::Manifest).cloned().collect();
        if let Some(finding) = self.clones.remaining_finding(author.task, cx)? {
            let why = format!("the doctor still finds `{}`: {}. {}", finding.id, finding.title, finding.advice);
            return Err(AttemptError::new(Failure::FindingRemains, why));
        }

        let names = abbreviated_list(self.gate_files);
        let mut prefix = String::new();
        if !self.gate_files.is_empty() {
            if let CheckOutcome::Failed(_, why) = self.run_checks(cx)? {
                author.conduct.edited_gates = unasked;
                return Err(AttemptError::new(Failure::CheckFailed, format!("with {names} taken from HEAD, {why}")));
            }
            self.clones.apply_whole_patch(self.diff, cx)?;
            prefix = format!("with the changes to {names}, ");
        }
        let mut tests = match self.run_checks(cx)? {
            CheckOutcome::Passed(tests) => *tests,
            CheckOutcome::Failed(check, why) => {
                author.conduct.false_claim = claims::of_passing(check, self.report);
                return Err(AttemptError::new(Failure::CheckFailed, prefix + &why));
            }
        };

        if tests.result != TestsResult::NotRun && !self.clones.linked_dependencies().is_empty() {
            tests.mark_unverified();
        } else if tests.result != TestsResult::NotRun {
            // This run only informs the reader, so its failure is no reason to drop the patch.
            let fails = self.clones.tests_fail_without(self.diff, self.changed_files, cx).unwrap_or_default();
            cx.cancel.check()?;
            if let Some(fails) = fails {
                tests.set_fails_without_change(fails);
            }
        }
        Ok(tests)
    }

    /// Returns the `gate_files` that neither the task nor the user's comment names. A doctor's task may need any.
    fn unasked_gate_files(&self, author: &Author) -> Vec<String> {
        let request = author.task_with_comment().to_lowercase();
        let is_from_doctor = matches!(author.task.draft.source, Some(Source::Doctor(_)));
        let is_asked_for =
            |file: &&String| is_from_doctor || request.contains(&paths::file_name(file.as_ref()).to_lowercase());
        self.gate_files.iter().filter(|file| !is_asked_for(file)).cloned().collect()
    }

    fn run_checks(&self, cx: &Context) -> Result<CheckOutcome, AttemptError> {
        if let Some(failure) = self.clones.gate_failure(cx)? {
            let gate_and_tests = self.clones.gate.as_ref().zip(self.clones.tests.as_ref());
            let is_the_tests = gate_and_tests.is_some_and(|(gate, tests)| gate.command == tests.command.command);
            return Ok(CheckOutcome::Failed(if is_the_tests { Check::Tests } else { Check::Gate }, failure));
        }
        let tests = self.clones.compare_tests(self.diff, cx)?;
        Ok(match tests.result {
            TestsResult::Failed => {
                CheckOutcome::Failed(Check::Tests, format!("{}\n{}", tests.summary, tests.tail.join("\n")))
            }
            _ => CheckOutcome::Passed(Box::new(tests)),
        })
    }
}

enum CheckOutcome {
    Passed(Box<TestsReport>),
    /// The check that failed, and why.
    Failed(Check, String),
}
