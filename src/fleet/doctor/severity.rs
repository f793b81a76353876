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
    /// Returns the points that a finding of this severity takes off the score.
    pub fn cost(self) -> u8 {
        match self {
            Self::Note => 0,
            Self::Warn => 8,
            Self::Fail => 20,
        }
    }
}
