//! One thing that the doctor found.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::FindingId;
use crate::{fleet::fix_script::Script, project::DeclaredBy, sys::words::display_as_json};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    Note,
    Warn,
    Fail,
}
display_as_json!(Severity);

impl Severity {
    pub fn cost(self) -> u8 {
        match self {
            Self::Note => 0,
            Self::Warn => 8,
            Self::Fail => 20,
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    pub id: FindingId,
    pub severity: Severity,
    pub title: String,
    pub advice: String,
    /// One POSIX shell command that works from any folder. Null where a person must decide.
    pub fix: Option<String>,
    /// The file or folder that it is about, from the project's root.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// With `--baseline`: whether the earlier report lacks it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub new: Option<bool>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Accepted {
    #[serde(flatten)]
    pub finding: Finding,
    pub reason: String,
    pub accepted_by: DeclaredBy,
}

impl Finding {
    pub(super) fn new(id: FindingId, title: impl Into<String>, advice: impl Into<String>) -> Self {
        let severity = id.rule().severity;
        Self { id, severity, title: title.into(), advice: advice.into(), fix: None, path: None, new: None }
    }

    pub(super) fn fixed_by(self, script: Script) -> Self {
        Self { fix: Some(script.finish()), ..self }
    }

    pub(super) fn at(self, path: impl ToString) -> Self {
        Self { path: Some(path.to_string()), ..self }
    }

    pub(super) fn into_note(self) -> Self {
        Self { severity: Severity::Note, ..self }
    }
}
