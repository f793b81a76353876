//! Saves a patch that passed the gate but could not be reviewed, so that the next attempt does not pay for writing it
//! again.

use std::{fs, path::PathBuf};

use serde::{Deserialize, Serialize};

use super::{TaskDraft, result::Proposal, verification::Verification};
use crate::{
    config::Settings,
    error::Result,
    sys::{json_store::encode, store},
};

/// A patch that has passed verification and awaits its witnesses.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct UnreviewedPatch {
    #[serde(rename = "wish")]
    pub draft: TaskDraft,
    pub base_commit: String,
    /// The proposal so far. Its rationale holds only what chime checked.
    pub proposal: Proposal,
    /// The model that wrote the patch.
    pub model: String,
    /// The model's own account of its change.
    pub report: String,
    pub warnings: Vec<String>,
    /// The gate and the tests. A patch that was saved before chime ran tests has none, and is verified again.
    #[serde(default)]
    pub verification: Verification,
}

/// The file that holds one task's unreviewed patch.
pub struct UnreviewedPatchFile(PathBuf);

impl UnreviewedPatchFile {
    pub fn for_task(task_id: &str, settings: &Settings) -> Result<Self> {
        super::file(&format!("verified/{task_id}.json"), settings).map(Self)
    }

    pub fn save(&self, patch: &UnreviewedPatch) -> Result<()> {
        store::write_private(&self.0, encode(patch)?.as_bytes())
    }

    /// Reads and deletes the file. An unreadable file counts as missing, because the patch can be written again.
    pub fn take(&self) -> Result<Option<UnreviewedPatch>> {
        let patch = fs::read(&self.0).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        store::remove(&self.0)?;
        Ok(patch)
    }
}
