//! Defines how serious a finding is, and how many points it costs.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::sys::words::display_as_json;

/// How serious a finding is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    Note,
    Warn,
    Fail,
}
display_as_json!(Severity);

impl Severity {
    /// Returns the severity that counts in the score and the thresholds. `--strict` counts a note as a warning.
    pub fn counted(self, is_strict: bool) -> Self {
        if is_strict { self.max(Self::Warn) } else { self }
    }

    /// Returns the points that a finding of this severity takes off its category's score.
    pub fn category_cost(self) -> u8 {
        match self {
            Self::Note => 15,
            Self::Warn => 25,
            Self::Fail => 50,
        }
    }

    /// Returns the points that a finding of this severity takes off the score.
    pub fn cost(self) -> u8 {
        match self {
            Self::Note => 0,
            Self::Warn => 8,
            Self::Fail => 20,
        }
    }
}
