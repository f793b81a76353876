//! What the turn that is under way passes on to the subagents that its calls start.

use parking_lot::{Mutex, MutexGuard};

use super::ModelFlags;
use crate::llm::spend::SharedBudget;

#[derive(Clone)]
pub struct ParentTurn {
    pub session: String,
    pub flags: ModelFlags,
    pub budget: SharedBudget,
    /// Several calls are running side by side.
    pub is_parallel: bool,
}

#[derive(Default)]
pub struct CurrentTurn(Mutex<Option<ParentTurn>>);

impl CurrentTurn {
    pub fn current(&self) -> MutexGuard<'_, Option<ParentTurn>> {
        self.0.lock()
    }
}
