//! Defines how a caller adds its own steps to the tool loop.

use crate::{
    capability::Context,
    error::Result,
    workspace::{edit::ReadTracker, snapshot::Recorder},
};

/// The steps that the tool loop runs for its caller during a turn. By default they do nothing.
pub trait TurnPolicy {
    /// Decides what happens after the tool calls of one reply have run.
    fn after_calls(&mut self, _cx: &Context) -> Next {
        Next::Continue { has_changed_files: false }
    }

    /// Returns messages for the model about what has happened elsewhere since its last reply.
    fn notifications(&mut self, _session_id: &str, _cx: &Context) -> Vec<String> {
        Vec::new()
    }

    /// Checks the work once the model has no more calls to make. Returns a message that sends the model back to work,
    /// or `None` to end the turn.
    fn before_finish(&mut self, _cx: &Context) -> Result<Option<String>> {
        Ok(None)
    }
}

/// The tool loop's next step after a reply's tool calls.
pub enum Next {
    /// Sends the results to the model.
    Continue { has_changed_files: bool },
    /// Ends the turn with this text as its answer.
    Answer(String),
}

/// The policy of a turn that needs no steps of its own.
pub struct DefaultPolicy;

impl TurnPolicy for DefaultPolicy {}

/// The policy that every turn which can edit files needs. It keeps the read tracker in step with the model's replies,
/// and tells the loop when files have changed.
pub struct EditPolicy {
    /// The recorder's change count after the previous tool calls.
    change_count: usize,
}

impl EditPolicy {
    /// Creates a policy that ignores the changes recorded so far.
    pub fn from_now(cx: &Context) -> Self {
        Self { change_count: cx.state.get::<Recorder>().change_count() }
    }
}

impl TurnPolicy for EditPolicy {
    fn after_calls(&mut self, cx: &Context) -> Next {
        cx.state.get::<ReadTracker>().start_next_message();

        let change_count = cx.state.get::<Recorder>().change_count();
        let has_changed_files = change_count != self.change_count;
        self.change_count = change_count;
        Next::Continue { has_changed_files }
    }
}
