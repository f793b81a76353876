//! What the turn that is under way passes on to the subagents that its calls start.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::ModelFlags;
use crate::llm::spend::Purse;

#[derive(Clone)]
pub struct Sponsor {
    pub session: String,
    pub flags: ModelFlags,
    pub purse: Purse,
    /// Several calls are running side by side.
    pub has_company: bool,
}

#[derive(Default)]
pub struct Sponsorship(Mutex<Option<Sponsor>>);

impl Sponsorship {
    pub fn current(&self) -> MutexGuard<'_, Option<Sponsor>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
