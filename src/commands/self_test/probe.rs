//! Defines the result of one probe of the self-test.

use std::path::Path;

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    error::Error,
    sys::{paths, redact},
};

/// The remedy for any probe in which an agent could do what it must not.
pub const LEAK_REMEDY: &str =
    "do not use `chime code` or `chime run` on this machine, and send this report to the project";

#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ProbeResult {
    Pass,
    Fail,
    /// The probe does not apply to this machine, or could prove nothing on it.
    Skipped,
}

#[derive(Serialize, JsonSchema)]
pub struct Probe {
    pub name: String,
    pub result: ProbeResult,
    /// What was seen, or why the probe was skipped.
    pub detail: String,
    /// What to do next. It is never null after a failure.
    pub remedy: Option<String>,
}

impl Probe {
    pub fn pass(name: &str, detail: &str) -> Self {
        Self { name: name.to_owned(), result: ProbeResult::Pass, detail: detail.to_owned(), remedy: None }
    }

    pub fn fail(name: &str, detail: &str, remedy: &str) -> Self {
        Self { result: ProbeResult::Fail, ..Self::pass(name, detail) }.with_remedy(remedy)
    }

    pub fn skipped(name: &str, reason: &str) -> Self {
        Self { result: ProbeResult::Skipped, ..Self::pass(name, reason) }
    }

    /// Returns the failure of a probe that could not be finished. The error must not quote any of the user's files.
    pub fn stopped_by(name: &str, error: &Error) -> Self {
        Self::fail(name, &error.message, &error.hint)
    }

    pub fn with_remedy(self, remedy: &str) -> Self {
        Self { remedy: Some(remedy.to_owned()), ..self }
    }

    /// Takes the user's home folder, which has their name, and any password of a URL out of the texts.
    pub fn for_sharing(self, home: &Path) -> Self {
        let clean = |text: &str| redact::urls(&without_home(text, home));
        Self { detail: clean(&self.detail), remedy: self.remedy.as_deref().map(clean), ..self }
    }
}

/// Writes `~` for the home folder in each path in `text`.
pub fn without_home(text: &str, home: &Path) -> String {
    text.replace(&format!("{}/", paths::to_text(home)), "~/")
}
