//! Changes repositories with the user's own git: fetches, fast-forwards, clones, and deletes merged branches.
//!
//! Start at `user_git.rs`. Several projects may share a repository, so each operation is done once for all of them.

pub mod clone;
pub mod fetch;
pub mod prune;
pub mod pull;
pub mod user_git;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::sys::words::display_as_json;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum UpdateResult {
    Updated,
    Unchanged,
    Skipped,
    Failed,
}
display_as_json!(UpdateResult);

/// What a fetch or a pull did to one project.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Update {
    pub result: UpdateResult,
    /// Why the project was skipped or failed, or what a pull brought.
    pub reason: Option<String>,
}

impl Update {
    pub const UNCHANGED: Self = Self { result: UpdateResult::Unchanged, reason: None };

    pub fn new(result: UpdateResult, reason: impl Into<String>) -> Self {
        Self { result, reason: Some(reason.into()) }
    }

    pub fn skipped(reason: impl Into<String>) -> Self {
        Self::new(UpdateResult::Skipped, reason)
    }
}
