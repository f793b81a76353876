//! Describes the state in which recovery left a disk, its VM and its containers.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;

use super::journal::{JournalEntry, Phase};
use crate::{
    error::{Code, Error},
    sys::{paths, words},
};

/// The result of recovering one compaction.
#[derive(Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Recovery {
    #[serde(serialize_with = "paths::serialize")]
    pub disk: PathBuf,
    /// The phase in which the run had stopped.
    pub phase: Phase,
    /// Whether the copy has replaced the original disk.
    pub swapped: bool,
    pub restarted_containers: Vec<String>,
    /// The things that Docker had before the compaction and lacks after it.
    pub losses: Vec<String>,
    pub start_failures: Vec<String>,
    /// The error that keeps the run pending.
    #[serde(skip)]
    pub pending_error: Option<Error>,
}

impl Recovery {
    pub(super) fn new(entry: &JournalEntry) -> Self {
        Self {
            disk: entry.disk.clone(),
            phase: entry.phase,
            swapped: false,
            restarted_containers: Vec::new(),
            losses: Vec::new(),
            start_failures: Vec::new(),
            pending_error: None,
        }
    }

    /// Returns a clause for messages that says which disk is in place.
    pub fn active_disk_text(&self) -> &'static str {
        if self.swapped { "the new disk is in place" } else { "the original disk is in place" }
    }

    /// Returns an error that lists the losses or, if there are none, the containers that did not start.
    pub fn mismatch_error(&self) -> Option<Error> {
        let (problems, hint) = if self.losses.is_empty() {
            (&self.start_failures, "fix that container, or start it by hand")
        } else {
            (&self.losses, "compare with the manifests in ~/.chime/colima-compact")
        };
        if problems.is_empty() {
            return None;
        }
        Some(Error::new(
            Code::InventoryDiffers,
            format!("after the restart, {}", words::abbreviated_list(problems)),
            hint,
        ))
    }
}
