//! Holds the state of plan mode in one session.

use parking_lot::{Mutex, MutexGuard};

#[derive(Default)]
pub struct PlanState {
    /// Whether this is a conversation, in which the user stays for more turns and so can review a plan.
    pub is_conversation: bool,
    /// The plan that the user accepted, which switched the mode to build.
    pub accepted_plan: Option<String>,
    /// A plan that nobody can review. It ends the turn, and becomes the turn's answer.
    pub final_answer: Option<String>,
}

/// The plan state that the coding agent shares with the `show_plan` tool.
#[derive(Default)]
pub struct Plans(Mutex<PlanState>);

impl Plans {
    pub fn state(&self) -> MutexGuard<'_, PlanState> {
        self.0.lock()
    }
}
