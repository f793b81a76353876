//! What every turn that edits adds to the loop.

use super::{Guide, Next};
use crate::{
    capability::Context,
    workspace::{edit::Seen, snapshot::Recorder},
};

pub struct Edits {
    /// The recorder's count after the last calls.
    changes: usize,
}

impl Edits {
    pub fn from_now(cx: &Context) -> Self {
        Self { changes: cx.kept.get::<Recorder>().changes() }
    }
}

impl Guide for Edits {
    fn after_calls(&mut self, cx: &Context) -> Next {
        cx.kept.get::<Seen>().next_message();
        Next::GoOn { has_changed_files: std::mem::replace(self, Self::from_now(cx)).changes != self.changes }
    }
}
