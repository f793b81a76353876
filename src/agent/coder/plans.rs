//! The state of plan mode in one session.

use parking_lot::{Mutex, MutexGuard};

#[derive(Default)]
pub struct Planning {
    /// The person stays for more turns, and so can judge a plan.
    pub is_conversation: bool,
    /// The one that made the mode build.
    pub accepted: Option<String>,
    /// With nobody to judge it, the plan ends the turn as its answer.
    pub answer: Option<String>,
}

#[derive(Default)]
pub struct Plans(Mutex<Planning>);

impl Plans {
    pub fn state(&self) -> MutexGuard<'_, Planning> {
        self.0.lock()
    }
}
