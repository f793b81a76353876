//! Compares findings with an earlier doctor report, the baseline, to tell which are new.

use std::{collections::HashMap, path::Path};

use serde::Deserialize;

use super::{Diagnosis, Severity};
use crate::{
    error::{Code, Error, Result},
    sys::jsonc,
};

const HINT: &str = "write one with `chime doctor --json > REPORT.json`";

/// The parts of an earlier `chime doctor --json` report that the comparison needs.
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

/// A finding in the baseline. Its fields are text, so a later release's report can be read even if it has unknown ids.
#[derive(Deserialize)]
struct Finding {
    id: String,
    severity: Option<String>,
    path: Option<String>,
}

impl Baseline {
    pub fn read(path: &Path) -> Result<Self> {
        let bad_file = |why: &str| Error::new(Code::BadFile, format!("the baseline {} {why}", path.display()), HINT);
        let baseline: Option<Self> = jsonc::read(path).map_err(|error| error.with_hint(HINT))?;
        let baseline = baseline.ok_or_else(|| bad_file("is missing or empty"))?;

        // Other commands also report `projects`, but their rows have no findings.
        let is_doctor_row = |project: &Project| project.findings.is_some() || project.error.is_some();
        if !baseline.projects.iter().all(is_doctor_row) {
            return Err(bad_file("is not a report of the doctor"));
        }
        Ok(baseline)
    }

    /// Sets `new` on each finding of the project called `name`.
    ///
    /// `is_only_project` says that the current report has no other project. If the baseline has just one project too,
    /// their names need not match.
    pub fn mark_new_findings(&self, name: &str, is_only_project: bool, diagnosis: &mut Diagnosis) {
        let earlier_project = match self.projects.as_slice() {
            [only] if is_only_project => Some(only),
            projects => projects.iter().find(|project| project.name == name),
        };
        let mut earlier_severities = HashMap::new();
        if let Some(project) = earlier_project {
            for finding in project.findings.iter().flatten().chain(&project.accepted) {
                earlier_severities.insert((finding.id.as_str(), finding.path.as_deref()), finding.severity.as_deref());
            }
        }

        for finding in &mut diagnosis.findings {
            let id = finding.id.to_string();
            let is_new = match earlier_severities.get(&(id.as_str(), finding.path.as_deref())) {
                None => true,
                // A finding that was only a note, and that costs points in this report, counts as new.
                Some(Some("note")) => finding.severity > Severity::Note,
                Some(_) => false,
            };
            finding.new = Some(is_new);
        }
    }
}
