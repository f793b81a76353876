//! Defines the doctor's result for one project, and computes its score and grade.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Accepted, Finding};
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

/// The doctor's result for one project.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Diagnosis {
    pub toolchains: Vec<MaybeKnown<Toolchain>>,
    /// The score: 100, less 20 for each id that fails and 8 for each that warns. It is never below 0.
    pub score: u8,
    pub grade: Grade,
    /// The findings, worst first.
    pub findings: Vec<Finding>,
    /// The findings that an `ignore` entry covers. They cost no points.
    pub accepted: Vec<Accepted>,
}

/// A project with its diagnosis or its error, which is the input of the Markdown and SARIF renderers.
pub struct ProjectDiagnosis<'a> {
    pub name: String,
    pub path: &'a str,
    pub diagnosis: Result<&'a Diagnosis, &'a Error>,
}

impl Diagnosis {
    pub(super) fn new(toolchains: Vec<Toolchain>, findings: Vec<Finding>, accepted: Vec<Accepted>) -> Self {
        let toolchains = toolchains.into_iter().map(MaybeKnown::Known).collect();
        let score = score(&findings);
        Self { toolchains, score, grade: Grade::from_score(score), findings, accepted }
    }
}

/// Computes the score. Each id costs points once, at the severity of its worst finding.
fn score(findings: &[Finding]) -> u8 {
    let mut cost_by_id = BTreeMap::new();
    for finding in findings {
        let cost = cost_by_id.entry(&finding.id).or_insert(0);
        *cost = finding.severity.cost().max(*cost);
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
