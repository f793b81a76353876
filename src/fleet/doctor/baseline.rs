//! Compares findings with an earlier doctor report, the baseline, to tell which are new.

use std::{collections::HashMap, path::Path};

use serde::Deserialize;

use super::{Diagnosis, FindingId, Severity};
use crate::{
    error::{Code, Error, Result},
    sys::jsonc,
};

const HINT: &str = "write one with `chime doctor --json > REPORT.json`";

/// The ids of chime 0.1.
#[rustfmt::skip]
const FIRST_IDS: &[&str] = &[
    "git", "secrets", "operation", "clean-tree", "sync", "unpushed", "artifacts", "lockfile", "gitignore", "readme",
    "license", "check-wired", "staleness", "stash", "large-files", "ci",
];

const FIRST_TOOLCHAINS: &[&str] = &["node", "rust", "python", "go", "ruby"];

/// The parts of an earlier `chime doctor --json` report that the comparison needs.
#[derive(Deserialize)]
#[serde(expecting = "a report of `chime doctor --json`")]
pub struct Baseline {
    projects: Vec<Project>,
    /// The ids that the report looked for. A report of chime 0.1 does not say, and had `FIRST_IDS`.
    checked: Option<Vec<String>>,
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
    line: Option<usize>,
    commit: Option<String>,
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
        let mut earlier: HashMap<Key, Vec<&Finding>> = HashMap::new();
        for finding in
            earlier_project.into_iter().flat_map(|project| project.findings.iter().flatten().chain(&project.accepted))
        {
            earlier
                .entry((finding.id.clone(), finding.path.clone(), finding.commit.clone()))
                .or_default()
                .push(finding);
        }
        let key_of = |finding: &super::Finding| (finding.id.to_string(), finding.path.clone(), finding.commit.clone());
        let mut counts: HashMap<Key, usize> = HashMap::new();
        for finding in &diagnosis.findings {
            *counts.entry(key_of(finding)).or_default() += 1;
        }

        let has_later_toolchain =
            diagnosis.toolchains.iter().any(|name| !FIRST_TOOLCHAINS.contains(&name.to_string().as_str()));
        for finding in &mut diagnosis.findings {
            let key = key_of(finding);
            let is_new = match earlier.get(&key) {
                None => self.would_have_reported(finding, has_later_toolchain),
                Some(same) => {
                    // Lines move, so a line matters only if the file has more findings than it had.
                    let has_same_line = same.iter().any(|old| old.line.is_none() || old.line == finding.line);
                    let is_additional = counts[&key] > same.len() && !has_same_line;
                    let was_only_note = same.iter().all(|old| old.severity.as_deref() == Some("note"));
                    is_additional || (was_only_note && finding.severity > Severity::Note)
                }
            };
            finding.new = Some(is_new);
        }
    }

    /// Returns whether the baseline looked for findings like this one. A secret in the history is held against any
    /// baseline that lacks it, since only an explicit `--history` finds one.
    fn would_have_reported(&self, finding: &super::Finding, has_later_toolchain: bool) -> bool {
        // chime 0.1 knew fewer toolchains, and no package inside another, for which a missing lockfile is a note.
        let depends_on_toolchain = finding.id == FindingId::Artifacts || finding.id == FindingId::Lockfile;
        if self.checked.is_none() && depends_on_toolchain && (has_later_toolchain || finding.severity == Severity::Note)
        {
            return false;
        }
        let has_checked = |id: &str| match &self.checked {
            Some(ids) => ids.iter().any(|checked| checked == id),
            None => FIRST_IDS.contains(&id),
        };
        let has_read_history = has_checked(&FindingId::SecretsHistory.to_string());
        finding.id == FindingId::SecretsHistory
            || (has_checked(&finding.id.to_string()) && (has_read_history || !finding.is_from_history()))
    }
}

/// A finding's id, path and commit.
type Key = (String, Option<String>, Option<String>);
