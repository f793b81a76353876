//! Runs a project's gate in the sandbox, for a coding session.

use std::time::Duration;

use super::{Gate, Run};
use crate::{
    capability::{Context, Rights},
    error::Result,
    workspace::{command, sandbox::Job},
};

/// Runs a gate in the sandbox. Even a gate that the user declared needs that, since the model may have edited the code
/// that the gate runs.
pub fn run_sandboxed(gate: &Gate, rights: &Rights, timeout: Duration, cx: &Context) -> Result<Run> {
    let job = Job { words: gate.words(), folder: &gate.dir, is_merged: true };
    let (result, _) = command::run(&job, &gate.display(), rights, cx.control(timeout), cx)?;
    Ok(Run::of_sandboxed(result.output, &result.blocked_hosts, &result.set_aside))
}
