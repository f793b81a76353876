//! Adds the steps of `chime code` to the tool loop. With `--verify`, runs the project's gate before a turn ends, and sends a
//! failure back to the model.

use std::slice;

use super::{CoderStatus, plans::Plans};
use crate::{
    agent::{EditPolicy, Next, TurnPolicy, delegation::notifications},
    capability::{Context, Mode, Rights},
    config::CHECK_TIMEOUT,
    error::{Code, Error, Result},
    fleet::{
        checks::{self, Gate, sandboxed},
        selection,
    },
    project::{RepoFile, SelectionRequest, git::Git, toolchain::Package},
    workspace::snapshot::Recorder,
};

/// The number of times in one turn that a failed gate is sent back to the model.
const MAX_REPAIRS: usize = 3;

/// Finds the project's gate, and checks that it can start. Call this before any edit, so that the model cannot change
/// which command is run.
pub fn find_gate(rights: &Rights, cx: &Context) -> Result<Gate> {
    let request = SelectionRequest { names: slice::from_ref(&rights.path_policy.root), ..SelectionRequest::default() };
    let project = selection::select(&request, cx)?.projects.swap_remove(0);
    let git = Git::new(cx.settings, cx.cancel)?;
    let files = project.open(&git)?;
    let repo_file = RepoFile::read(files.path())?;

    let packages = Package::find(&files);
    let Some(gate) = Gate::find(&project, &repo_file, &files, &packages) else {
        let message = format!("{} has no gate to verify with", project.name);
        return Err(Error::new(Code::NothingToCheck, message, "declare `check` in .chime.json or the registry"));
    };
    gate.verify_dir(&project)?;
    sandboxed::require_ready(&gate, &files, &packages, rights, cx)?;
    Ok(gate)
}

/// The policy of one turn of `chime code`.
pub struct CoderPolicy<'a> {
    rights: &'a Rights,
    gate: Option<&'a Gate>,
    edits: EditPolicy,
    /// The recorder's change count at the start of the turn, in a conversation only. A turn there that changes nothing,
    /// such as a question, is not verified.
    initial_change_count: Option<usize>,
    last_gate_run: Option<GateRun>,
    gate_failures: usize,
}

/// A run of the gate, with the recorder's change count when it ended.
struct GateRun {
    change_count: usize,
    run: checks::GateRun,
}

impl GateRun {
    /// Returns whether no file has changed since the run.
    fn is_current(&self, cx: &Context) -> bool {
        self.change_count == change_count(cx)
    }
}

impl<'a> CoderPolicy<'a> {
    pub fn new(rights: &'a Rights, gate: Option<&'a Gate>, cx: &Context) -> Self {
        let is_conversation = cx.state.get::<Plans>().state().is_conversation;
        Self {
            rights,
            gate,
            edits: EditPolicy::from_now(cx),
            initial_change_count: is_conversation.then(|| change_count(cx)),
            last_gate_run: None,
            gate_failures: 0,
        }
    }

    /// Returns the gate if this turn has to be verified.
    pub fn required_gate(&self, cx: &Context) -> Option<&'a Gate> {
        let has_nothing_to_verify =
            self.rights.mode() == Mode::Plan || self.initial_change_count == Some(change_count(cx));
        if has_nothing_to_verify { None } else { self.gate }
    }

    /// Returns the gate's last run, unless files have changed since.
    pub fn into_current_gate_run(self, cx: &Context) -> Option<checks::GateRun> {
        self.last_gate_run.filter(|last| last.is_current(cx)).map(|last| last.run)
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
        if self.last_gate_run.as_ref().is_some_and(|last| last.is_current(cx)) {
            return Ok(None);
        }
        let Some(gate) = self.required_gate(cx) else { return Ok(None) };

        cx.events.inform(&format!("verifying with {}", gate.command_line()));
        let run = sandboxed::run_sandboxed(gate, self.rights, cx.settings.get(&CHECK_TIMEOUT)?, &cx.as_tool())?;
        cx.events.inform(&format!("the gate: {}", run.outcome));
        let has_passed = run.outcome == checks::GateOutcome::Pass;
        let repair_request = format!(
            "[chime ran the project's gate, `{}`: {}. Mend the cause. Its last lines follow.]\n{}",
            gate.command_line(),
            run.outcome,
            run.tail.join("\n")
        );
        self.last_gate_run = Some(GateRun { change_count: change_count(cx), run });

        if has_passed {
            return Ok(None);
        }
        self.gate_failures += 1;
        Ok((self.gate_failures <= MAX_REPAIRS).then_some(repair_request))
    }
}

/// Returns a number that grows with each step that changes a file.
fn change_count(cx: &Context) -> usize {
    cx.state.get::<Recorder>().change_count()
}
