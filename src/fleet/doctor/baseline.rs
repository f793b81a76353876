//! An earlier report, against which findings are old or new.

use std::path::Path;

use serde::Deserialize;

use super::{Diagnosis, Severity};
use crate::{
    error::{Code, Error, Result},
    sys::jsonc,
};

const HOW: &str = "write one with `chime doctor --json > REPORT.json`";

#[derive(Deserialize)]
#[serde(expecting = "a report of `chime doctor --json`")]
pub struct Baseline {
    projects: Vec<Project>,
}

#[derive(Deserialize)]
struct Project {
    name: String,
    findings: Option<Vec<Finding>>,
    #[serde(default)]
    accepted: Vec<Finding>,
    error: Option<serde::de::IgnoredAny>,
}

/// Plain text, so that a report of a later release, with ids unknown here, still reads.
#[derive(Deserialize)]
struct Finding {
    id: String,
    severity: Option<String>,
    path: Option<String>,
}

impl Baseline {
    pub fn read(path: &Path) -> Result<Self> {
        let refuse = |why: &str| Error::new(Code::BadFile, format!("the baseline {} {why}", path.display()), HOW);
        let baseline: Option<Self> = jsonc::read(path).map_err(|error| Error { hint: HOW.to_owned(), ..error })?;
        let baseline = baseline.ok_or_else(|| refuse("is missing or empty"))?;
        match baseline.projects.iter().all(|project| project.findings.is_some() || project.error.is_some()) {
            true => Ok(baseline),
            false => Err(refuse("is not a report of the doctor")),
        }
    }

    /// `is_alone` says that the present report has no other project.
    pub fn mark(&self, name: &str, is_alone: bool, diagnosis: &mut Diagnosis) {
        let earlier = match self.projects.as_slice() {
            [only] if is_alone => Some(only),
            projects => projects.iter().find(|project| project.name == name),
        };
        let known = earlier.into_iter().flat_map(|project| project.findings.iter().flatten().chain(&project.accepted));
        let known: std::collections::HashMap<_, _> = known
            .map(|finding| ((finding.id.as_str(), finding.path.as_deref()), finding.severity.as_deref()))
            .collect();
        for finding in &mut diagnosis.findings {
            let id = finding.id.to_string();
            let before = known.get(&(id.as_str(), finding.path.as_deref()));
            // A note that has come to cost points is news.
            finding.new =
                Some(before.is_none_or(|severity| *severity == Some("note") && finding.severity > Severity::Note));
        }
    }
}
