//! Defines what a probe returns.

use crate::fleet::fix_script::FixScript;

/// A problem that a probe found. The probe's rule turns it into a `Finding` by adding the id and the severity.
pub struct Problem {
    pub title: String,
    pub advice: String,
    pub fix: Option<String>,
    pub path: Option<String>,
    /// Whether this case is only a note, whatever the rule's usual severity.
    pub is_note: bool,
}

impl Problem {
    pub fn new(title: impl Into<String>, advice: impl Into<String>) -> Self {
        Self { title: title.into(), advice: advice.into(), fix: None, path: None, is_note: false }
    }

    pub fn with_fix(self, script: FixScript) -> Self {
        Self { fix: Some(script.finish()), ..self }
    }

    /// Names the file or folder that has the problem, relative to the project's root.
    pub fn with_path(self, path: impl ToString) -> Self {
        Self { path: Some(path.to_string()), ..self }
    }

    pub fn into_note(self) -> Self {
        Self { is_note: true, ..self }
    }
}
