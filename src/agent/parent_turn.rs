//! Holds what the running turn passes on to the subagents that its tool calls start.

use parking_lot::{Mutex, MutexGuard};

use super::ModelFlags;
use crate::llm::spend::SharedBudget;

/// The session, model flags and budget of the turn that made a tool call.
#[derive(Clone)]
pub struct ParentTurn {
    pub session_id: String,
    pub flags: ModelFlags,
    pub budget: SharedBudget,
    /// Whether several tool calls are running at the same time.
    pub is_parallel: bool,
}

/// The shared slot in which a tool finds the turn that called it. It is empty until a model has called a tool.
#[derive(Default)]
pub struct CurrentTurn(Mutex<Option<ParentTurn>>);

impl CurrentTurn {
    pub fn lock(&self) -> MutexGuard<'_, Option<ParentTurn>> {
        self.0.lock()
    }
}
