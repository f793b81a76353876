//! Defines a rule, which is one check that the doctor makes.

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    Category, Finding, FindingId, RULES, Severity,
    probes::{Probe, Problem},
};
use crate::fleet::maybe_known::MaybeKnown;

/// One check that the doctor makes.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Rule {
    pub id: FindingId,
    pub severity: Severity,
    pub category: Category,
    /// The condition that raises the finding.
    pub raised_by: &'static str,
    /// Why the finding matters.
    pub why: &'static str,
    /// The cases that are exempt.
    pub spared: &'static str,
    /// Whether `--ci` skips the rule, because it is about one user's working copy.
    pub skipped_in_ci: bool,
    #[serde(skip)]
    pub(super) reads: Reads,
    #[serde(skip)]
    pub(super) probe: Probe,
}

/// What a rule's result depends on.
#[derive(Clone, Copy, PartialEq)]
pub enum Reads {
    Anything,
    /// Only the project's files, so the result is cached for as long as those stay the same.
    Tree,
    /// Each file on its own, so the rule is cached, and can also judge just the staged files.
    EachFile,
}

impl Rule {
    /// Returns the rule that raises findings with this id.
    pub fn for_id(id: FindingId) -> &'static Self {
        &RULES[id as usize]
    }

    /// Returns whether `--staged` runs the rule.
    pub fn judges_staged_files(&self) -> bool {
        self.reads == Reads::EachFile
    }

    pub(super) fn to_finding(&self, problem: Problem) -> Finding {
        let Problem { title, advice, fix, fix_kind, path, line, commit, pushed, is_note } = problem;
        let severity = if is_note { Severity::Note } else { self.severity };
        let id = MaybeKnown::Known(self.id);
        Finding { id, severity, title, advice, fix, fix_kind, path, line, commit, pushed, new: None, location: None }
    }
}
