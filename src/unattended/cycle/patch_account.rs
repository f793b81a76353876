//! Tells the reviewer of a patch what chime checked, and warns of what they should not miss.

use std::path::Path;

use super::{check_coverage::NO_GATE_HINT, checked_patch::CheckedPatch};
use crate::{
    fleet::{
        checks::{ChangedText, GateOutcome, TestsReport, TestsResult},
        review::{FileRole, is_test_file},
    },
    project::secrets::suspect,
    sys::{paths, words::abbreviated_list},
};

impl CheckedPatch<'_> {
    /// Returns the part of a proposal's rationale that chime vouches for.
    pub fn rationale(&self, tests: &TestsReport) -> String {
        let clones = self.clones;
        let gate = match clones.gate.as_ref().zip(clones.baseline.as_ref()) {
            Some((gate, baseline)) => {
                let on_head = if baseline.outcome == GateOutcome::Pass { "passed too" } else { "failed" };
                format!("`{}` passed in the sandbox; on the base commit it {on_head}", gate.command_line())
            }
            None => "none. The project has no gate".to_owned(),
        };
        let configuration = self.files_where(|file| {
            let name = paths::to_text(file);
            self.gate_files.contains(&name) || (!is_test_file(file) && FileRole::is_configuration(&name))
        });

        let mut rationale = format!("Base commit: {}\nGate: {gate}.", clones.base_commit);
        if !self.gate_files.is_empty() {
            rationale += "\nIt passed with the base commit's and with the new version of these, which define it: ";
            rationale += &list_names(self.gate_files);
        }
        rationale += &format!("\nTests: {}", tests.summary);
        if let Some(warning) = self.link_warning() {
            rationale += &format!("\nWarning: {warning}.");
        }
        rationale += &format!("\nChanged test files: {}", list_names(&self.files_where(is_test_file)));
        rationale + &format!("\nChanged configuration files: {}", list_names(&configuration))
    }

    pub fn warnings(&self, tests: &TestsReport) -> Vec<String> {
        let test_files = self.files_where(is_test_file);
        let outside = self.files_where(|file| !file.starts_with(self.clones.project_subfolder()));

        let mut warnings: Vec<String> = self.link_warning().into_iter().collect();
        if self.clones.gate.is_none() && tests.result == TestsResult::NotRun {
            warnings.push(format!("HEAD has no gate, so nothing was run; {NO_GATE_HINT}"));
        }
        for (names, what) in [
            (self.gate_files, "it changes the gate"),
            (&test_files, "it changes tests"),
            (&outside, "it changes files outside the project, whose own tests were not run"),
            (&tests.removed, "these tests passed on HEAD, and no longer run"),
        ] {
            if !names.is_empty() {
                warnings.push(format!("{what}: {}", abbreviated_list(names)));
            }
        }
        if matches!(tests.result, TestsResult::AlreadyFailing | TestsResult::Unverified)
            && tests.added.is_empty()
            && !test_files.is_empty()
        {
            warnings.push(
                "it changes test files, but no new test was seen to run; an old failure may hide them".to_owned(),
            );
        }
        if suspect::contains_secret("patch.txt", &ChangedText::of_diff(self.diff).added) {
            warnings.push("it adds what looks like a secret".to_owned());
        }
        warnings
    }

    fn link_warning(&self) -> Option<String> {
        let linked = self.clones.linked_dependencies();
        let has_checks = self.clones.gate.is_some() || self.clones.tests.is_some();
        (has_checks && !linked.is_empty()).then(|| {
            format!(
                "{} links to your checkout's code or has a copy of it, so the gate may have run that and not the patch",
                list_names(&linked)
            )
        })
    }

    fn files_where(&self, condition: impl Fn(&Path) -> bool) -> Vec<String> {
        self.changed_files.iter().filter(|file| condition(file)).map(|file| paths::to_text(file)).collect()
    }
}

/// Joins file names with commas. They are escaped, so that a name with a newline cannot add a line to the rationale.
fn list_names(names: &[String]) -> String {
    if names.is_empty() {
        return "none".to_owned();
    }
    names.iter().map(|name| name.escape_debug().to_string()).collect::<Vec<_>>().join(", ")
}
