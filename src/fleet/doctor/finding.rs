//! Defines a finding, which is one problem in the doctor's report.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{FindingId, Severity};
use crate::{fleet::fix_script::FixScript, project::DeclaredBy};

/// One problem that the doctor found in a project.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    pub id: FindingId,
    pub severity: Severity,
    /// A one-line statement of the problem.
    pub title: String,
    /// What to do about the problem.
    pub advice: String,
    /// One POSIX shell command that fixes the problem and works from any folder. Null if the user must decide.
    pub fix: Option<String>,
    /// The file or folder that the finding is about, relative to the project's root.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// Whether the baseline lacks this finding. Present only with `--baseline`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub new: Option<bool>,
}

/// A finding that an `ignore` entry covers.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Accepted {
    #[serde(flatten)]
    pub finding: Finding,
    /// The reason that the `ignore` entry states.
    pub reason: String,
    pub accepted_by: DeclaredBy,
}

impl Finding {
    pub(super) fn new(id: FindingId, title: impl Into<String>, advice: impl Into<String>) -> Self {
        let severity = id.rule().severity;
        Self { id, severity, title: title.into(), advice: advice.into(), fix: None, path: None, new: None }
    }

    pub(super) fn with_fix(self, script: FixScript) -> Self {
        Self { fix: Some(script.finish()), ..self }
    }

    pub(super) fn with_path(self, path: impl ToString) -> Self {
        Self { path: Some(path.to_string()), ..self }
    }

    pub(super) fn into_note(self) -> Self {
        Self { severity: Severity::Note, ..self }
    }
}
