//! Adds the steps of `chime code` to the tool loop. With `--verify`, runs the project's gate and tests before a turn
//! ends, and sends a failure back to the model.

use super::{
    CoderStatus,
    plans::Plans,
    verifier::{Verifier, VerifierReport},
};
use crate::{
    agent::{EditPolicy, Next, TurnPolicy, delegation::notifications},
    capability::{Context, Mode, Rights},
    error::Result,
    workspace::snapshot::Recorder,
};

/// The number of times in one turn that a failure is sent back to the model.
const MAX_REPAIRS: usize = 3;

/// The policy of one turn of `chime code`.
pub struct CoderPolicy<'a> {
    rights: &'a Rights,
    verifier: Option<&'a Verifier>,
    edits: EditPolicy,
    /// The recorder's change count at the start of the turn, in a conversation only. A turn there that changes nothing,
    /// such as a question, is not verified.
    initial_change_count: Option<usize>,
    /// The latest verification, with the recorder's change count when it ended.
    last_verification: Option<(VerifierReport, usize)>,
    failures: usize,
}

impl<'a> CoderPolicy<'a> {
    pub fn new(rights: &'a Rights, verifier: Option<&'a Verifier>, cx: &Context) -> Self {
        let is_conversation = cx.state.get::<Plans>().state().is_conversation;
        Self {
            rights,
            verifier,
            edits: EditPolicy::from_now(cx),
            initial_change_count: is_conversation.then(|| change_count(cx)),
            last_verification: None,
            failures: 0,
        }
    }

    /// Returns the verifier if this turn has to be verified.
    pub fn required_verifier(&self, cx: &Context) -> Option<&'a Verifier> {
        let has_nothing_to_verify =
            self.rights.mode() == Mode::Plan || self.initial_change_count == Some(change_count(cx));
        if has_nothing_to_verify { None } else { self.verifier }
    }

    /// Returns the latest verification, unless files have changed since.
    pub fn into_current_verification(self, cx: &Context) -> Option<VerifierReport> {
        self.last_verification.filter(|(_, count)| *count == change_count(cx)).map(|(verification, _)| verification)
    }
}

impl TurnPolicy for CoderPolicy<'_> {
    fn after_calls(&mut self, cx: &Context) -> Next {
        let next = self.edits.after_calls(cx);
        match cx.state.get::<Plans>().state().final_answer.take() {
            Some(plan) => Next::Answer(plan),
            None => next,
        }
    }

    fn notifications(&mut self, session_id: &str, cx: &Context) -> Vec<String> {
        let notifications = notifications::for_model(session_id, cx);
        CoderStatus::show(self.rights, session_id, cx);
        notifications
    }

    fn before_finish(&mut self, cx: &Context) -> Result<Option<String>> {
        if self.last_verification.as_ref().is_some_and(|(_, count)| *count == change_count(cx)) {
            return Ok(None);
        }
        let Some(verifier) = self.required_verifier(cx) else { return Ok(None) };
        let verification = verifier.verify(self.rights, cx)?;
        let repair_request = verification.repair_request.clone();
        self.last_verification = Some((verification, change_count(cx)));
        self.failures += usize::from(repair_request.is_some());
        Ok(repair_request.filter(|_| self.failures <= MAX_REPAIRS))
    }
}

/// Returns a number that grows with each step that changes a file.
fn change_count(cx: &Context) -> usize {
    cx.state.get::<Recorder>().change_count()
}
