//! Defines the report of `chime doctor`, decides its exit code, and chooses how it is printed.

use std::{cmp::Reverse, collections::BTreeMap};

use clap::ValueEnum;
use schemars::JsonSchema;
use serde::Serialize;

use super::{changes, text};
use crate::{
    capability::{Page, Render, Styled, Verdict, json_text},
    error::{Code, Error},
    fleet::{
        doctor::{Diagnosis, FindingId, ProjectDiagnosis, Rule, markdown, sarif},
        maybe_known::MaybeKnown,
        rows::{self, Row},
    },
    sys::words::{abbreviated_list, count},
};

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    Sarif,
    Markdown,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct Report {
    /// The projects, worst first.
    pub(super) projects: Vec<Row<Diagnosis>>,
    /// The ids that were looked for.
    pub(super) checked: Vec<FindingId>,
    /// The ids that were found, those in the most projects first.
    pub(super) totals: Vec<Total>,
    /// The projects that make the exit code 1. Present only with --min-score, --fail-on, --baseline, --history or
    /// --staged.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) failures: Option<Vec<Failure>>,
    /// The rule that --explain asked about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) explanation: Option<&'static Rule>,
    #[serde(skip)]
    pub(super) format: Option<Format>,
    /// Whether the user chose the ids, and so wants to see every finding.
    #[serde(skip)]
    pub(super) shows_all: bool,
    #[serde(skip)]
    pub(super) is_fixing: bool,
    #[serde(skip)]
    pub(super) awaits_consent: bool,
    #[serde(skip)]
    pub(super) is_staged: bool,
}

/// How often one id was found.
#[derive(Serialize, JsonSchema)]
pub struct Total {
    pub(super) id: MaybeKnown<FindingId>,
    pub(super) projects: usize,
    pub(super) findings: usize,
}

/// A project that does not meet the thresholds.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Failure {
    pub(super) project: String,
    pub(super) under_min_score: bool,
    /// The ids of the findings that fail --fail-on, --baseline, --history or --staged.
    pub(super) ids: Vec<MaybeKnown<FindingId>>,
    pub(super) message: String,
}

pub fn totals(projects: &[Row<Diagnosis>]) -> Vec<Total> {
    let mut by_id = BTreeMap::new();
    for (_, diagnosis) in rows::successful(projects) {
        let mut ids: Vec<_> = diagnosis.findings.iter().map(|finding| &finding.id).collect();
        ids.sort();
        for same in ids.chunk_by(PartialEq::eq) {
            let total = by_id.entry(same[0]).or_insert(Total { id: same[0].clone(), projects: 0, findings: 0 });
            total.projects += 1;
            total.findings += same.len();
        }
    }
    let mut totals: Vec<Total> = by_id.into_values().collect();
    totals.sort_by_key(|total| Reverse(total.projects));
    totals
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        let all_fixes = || rows::successful(&self.projects).filter_map(|(_, diagnosis)| diagnosis.fixes.as_ref());
        if self.awaits_consent && all_fixes().any(|fixes| !fixes.planned.is_empty()) {
            return rows::needs_confirmation();
        }
        let failed_fixes: usize = all_fixes().map(|fixes| fixes.failed.len()).sum();
        let if_complete = match &self.failures {
            _ if failed_fixes > 0 => {
                let message = format!("{} failed", count(failed_fixes, "fix"));
                Verdict::Incomplete(Error::new(Code::Incomplete, message, "the report gives each one's reason"))
            }
            Some(failures) => rows::pass_or_fail(self.projects.len(), failures.is_empty()),
            None => Verdict::Yes,
        };
        let cut_short: Vec<String> = rows::successful(&self.projects)
            .filter(|(_, diagnosis)| diagnosis.incomplete)
            .map(|(row, _)| row.label())
            .collect();
        if cut_short.is_empty() || self.failures.is_none() {
            return rows::verdict(&self.projects, if_complete);
        }
        let message = format!("part of {} is not in its clone, and so was not checked", abbreviated_list(&cut_short));
        let hint = "run `git fetch --unshallow`, or clone it whole; in a GitHub workflow, set `fetch-depth: 0`";
        rows::verdict(&self.projects, Verdict::Incomplete(Error::new(Code::Incomplete, message, hint)))
    }

    fn text(&self, page: &mut Page) {
        if let Some(rule) = &self.explanation {
            text::show_rule(page, rule);
            return;
        }
        if let Some(format) = self.format {
            let projects: Vec<_> = self.projects.iter().filter_map(project_diagnosis).collect();
            match format {
                Format::Sarif => page.document(&json_text(&sarif::render(&projects))),
                Format::Markdown => page.document(&markdown::render(&projects)),
            }
            return;
        }

        match self.projects.as_slice() {
            [] => rows::show_no_projects(page),
            rows if self.is_fixing => changes::show_fixes(page, rows),
            [row] => {
                if self.is_staged {
                    text::show_staged_heading(page, row);
                } else {
                    text::show_score(page, row);
                }
                text::show_findings(page, row, self.shows_all);
            }
            rows => text::show_table(page, rows, &self.totals),
        }
        rows::show_errors(page, &self.projects);

        let failures = self.failures.as_deref().unwrap_or_default();
        page.gap_if(!failures.is_empty());
        for failure in failures {
            page.item("failed: ".bad(), &failure.message);
        }
    }
}

fn project_diagnosis(row: &Row<Diagnosis>) -> Option<ProjectDiagnosis<'_>> {
    let diagnosis = match &row.data {
        Some(diagnosis) => Ok(diagnosis),
        None => Err(row.error.as_ref()?),
    };
    Some(ProjectDiagnosis { name: row.label(), path: &row.path, diagnosis })
}
