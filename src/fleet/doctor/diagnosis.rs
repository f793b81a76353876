//! Defines the doctor's result for one project, and computes its score and grade.

use std::{collections::BTreeMap, path::PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Accepted, DoctorOptions, Finding, Rule, Severity, apply::Fixes};
use crate::{
    error::{Error, Result},
    fleet::maybe_known::MaybeKnown,
    project::toolchain::Toolchain,
    sys::words::display_as_json,
};

/// The score as a letter: A from 90, B from 75, C from 60, D from 40, and F below that.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Grade {
    A,
    B,
    C,
    D,
    F,
}
display_as_json!(Grade);

/// The part of a project's health that a rule is about.
#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Category {
    Git,
    Security,
    Hygiene,
    Docs,
    Automation,
}
display_as_json!(Category);

/// A score for each category: 100, less 50 for each id that fails, 25 for each that warns and 15 for each note. It is
/// null if none of the category's rules ran.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Categories {
    pub git: Option<u8>,
    pub security: Option<u8>,
    pub hygiene: Option<u8>,
    pub docs: Option<u8>,
    pub automation: Option<u8>,
}

/// The doctor's result for one project.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Diagnosis {
    /// The toolchains, the main one first. The list is empty if chime knows none of the project's.
    pub toolchains: Vec<MaybeKnown<Toolchain>>,
    /// The score: 100, less 20 for each id that fails and 8 for each that warns. It is never below 0.
    pub score: u8,
    pub grade: Grade,
    /// Absent only for the project of a peer that runs an earlier release.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub categories: Option<Categories>,
    /// The findings, worst first.
    pub findings: Vec<Finding>,
    /// The findings that an `ignore` entry covers. They cost no points.
    pub accepted: Vec<Accepted>,
    /// What the doctor could not check, and why. It costs no points.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub not_checked: Vec<String>,
    /// Whether the clone lacks files or history that the doctor should have read.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub incomplete: bool,
    #[serde(flatten, skip_deserializing)]
    pub fixes: Option<Fixes>,
    /// The root of the project's repository, if it has one on this machine.
    #[serde(skip)]
    pub repository: Option<PathBuf>,
}

/// A project with its diagnosis or its error, which is the input of the Markdown and SARIF renderers.
pub struct ProjectDiagnosis<'a> {
    pub name: String,
    pub path: &'a str,
    pub diagnosis: Result<&'a Diagnosis, &'a Error>,
}

impl Diagnosis {
    pub(super) fn new(
        toolchains: Vec<Toolchain>,
        findings: Vec<Finding>,
        accepted: Vec<Accepted>,
        options: &DoctorOptions,
    ) -> Self {
        let score = score_of(findings.iter(), |severity| severity.counted(options.is_strict).cost());
        let score_in = |category| {
            let is_in_category = |finding: &&Finding| matches!(finding.id, MaybeKnown::Known(id) if Rule::for_id(id).category == category);
            let was_checked = options.ids.iter().any(|id| Rule::for_id(*id).category == category);
            was_checked.then(|| score_of(findings.iter().filter(is_in_category), Severity::category_cost))
        };
        let categories = Categories {
            git: score_in(Category::Git),
            security: score_in(Category::Security),
            hygiene: score_in(Category::Hygiene),
            docs: score_in(Category::Docs),
            automation: score_in(Category::Automation),
        };
        Self {
            toolchains: toolchains.into_iter().map(MaybeKnown::Known).collect(),
            score,
            grade: Grade::from_score(score),
            categories: Some(categories),
            findings,
            accepted,
            not_checked: Vec::new(),
            incomplete: false,
            fixes: None,
            repository: None,
        }
    }
}

impl Categories {
    /// Returns each category that has a score, as text such as "docs 85".
    pub fn labels(&self) -> Vec<String> {
        let scores = [
            (Category::Git, self.git),
            (Category::Security, self.security),
            (Category::Hygiene, self.hygiene),
            (Category::Docs, self.docs),
            (Category::Automation, self.automation),
        ];
        scores.iter().filter_map(|(category, score)| Some(format!("{category} {}", (*score)?))).collect()
    }
}

/// Computes a score. Each id costs points once, at the severity of its worst finding.
fn score_of<'a>(findings: impl Iterator<Item = &'a Finding>, cost_of: impl Fn(Severity) -> u8) -> u8 {
    let mut cost_by_id = BTreeMap::new();
    for finding in findings {
        let cost = cost_by_id.entry(&finding.id).or_insert(0);
        *cost = cost_of(finding.severity).max(*cost);
    }
    cost_by_id.into_values().fold(100, u8::saturating_sub)
}

impl Grade {
    fn from_score(score: u8) -> Self {
        match score {
            90.. => Self::A,
            75.. => Self::B,
            60.. => Self::C,
            40.. => Self::D,
            _ => Self::F,
        }
    }
}
