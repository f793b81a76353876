//! What every turn that edits adds to the loop.

use super::{Next, TurnPolicy};
use crate::{
    capability::Context,
    workspace::{edit::ReadTracker, snapshot::Recorder},
};

pub struct EditPolicy {
    /// The recorder's count after the last calls.
    changes: usize,
}

impl EditPolicy {
    pub fn from_now(cx: &Context) -> Self {
        Self { changes: cx.state.get::<Recorder>().changes() }
    }
}

impl TurnPolicy for EditPolicy {
    fn after_calls(&mut self, cx: &Context) -> Next {
        cx.state.get::<ReadTracker>().next_message();
        Next::GoOn { has_changed_files: std::mem::replace(self, Self::from_now(cx)).changes != self.changes }
    }
}
