//! Defines what chime checked about a patch: its gate, its tests and its witnesses.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use crate::agent::verdict::ReviewVerdict;
use crate::fleet::checks::{GateOutcome, TestsReport};

/// The checks of a patch. The fields are null or empty for anything else, and for a patch of a chime that kept none.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Verification {
    /// The gate, or null if the project has none.
    pub gate: Option<GateCheck>,
    pub tests: Option<TestsReport>,
    pub witnesses: Vec<WitnessReview>,
    /// The author's own account of its change.
    pub summary: Option<String>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GateCheck {
    pub command: String,
    /// The gate's outcome with the patch.
    pub outcome: GateOutcome,
    pub on_head: GateOutcome,
    /// The files of the patch that define the gate or the test command.
    pub changed_files: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct WitnessReview {
    pub backend: String,
    pub model: String,
    /// The verdict, or null if the witness gave none.
    pub verdict: Option<ReviewVerdict>,
    /// The witness's last message.
    pub remarks: String,
    /// The witness's session. It is empty for a peer, whose model has none here.
    pub session: String,
}
