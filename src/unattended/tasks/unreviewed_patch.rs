//! A patch that has passed the gate and could not be reviewed. It is kept, so that its author is paid only once.

use std::{fs, path::PathBuf};

use serde::{Deserialize, Serialize};

use super::{TaskDraft, result::Proposal};
use crate::{
    config::Settings,
    error::Result,
    sys::{json_store::encode, store},
};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct UnreviewedPatch {
    pub wish: TaskDraft,
    pub base_commit: String,
    /// Its rationale has only what chime checked.
    pub proposal: Proposal,
    pub model: String,
    pub report: String,
    pub warnings: Vec<String>,
}

/// One task's place for it.
pub struct UnreviewedPatchFile(PathBuf);

impl UnreviewedPatchFile {
    pub fn of(task: &str, settings: &Settings) -> Result<Self> {
        super::file(&format!("verified/{task}.json"), settings).map(Self)
    }

    pub fn keep(&self, verified: &UnreviewedPatch) -> Result<()> {
        store::write_private(&self.0, encode(verified)?.as_bytes())
    }

    /// One that cannot be read is only made again.
    pub fn take(&self) -> Result<Option<UnreviewedPatch>> {
        let verified = fs::read(&self.0).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        store::remove(&self.0).map(|()| verified)
    }
}
