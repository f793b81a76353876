//! Defines what a probe returns.

use serde::{Deserialize, Serialize};

use crate::fleet::{doctor::FixKind, fix_script::FixScript};

/// A problem that a probe found. The probe's rule turns it into a `Finding` by adding the id and the severity.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Problem {
    pub title: String,
    pub advice: String,
    pub fix: Option<String>,
    pub fix_kind: FixKind,
    pub path: Option<String>,
    pub line: Option<usize>,
    pub commit: Option<String>,
    pub pushed: Option<bool>,
    /// Whether this case is only a note, whatever the rule's usual severity.
    pub is_note: bool,
}

impl Problem {
    pub fn new(title: impl Into<String>, advice: impl Into<String>) -> Self {
        Self { title: title.into(), advice: advice.into(), ..Self::default() }
    }

    pub fn with_fix(self, script: FixScript) -> Self {
        Self { fix: Some(script.finish()), ..self }
    }

    pub fn with_fix_of_kind(self, script: FixScript, fix_kind: FixKind) -> Self {
        Self { fix_kind, ..self.with_fix(script) }
    }

    pub fn with_optional_fix(self, script: Option<FixScript>) -> Self {
        Self { fix: script.map(FixScript::finish), ..self }
    }

    /// Names the file or folder that has the problem, relative to the project's root.
    pub fn with_path(self, path: impl ToString) -> Self {
        Self { path: Some(path.to_string()), ..self }
    }

    pub fn with_line(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    pub fn into_note(self) -> Self {
        Self { is_note: true, ..self }
    }
}
