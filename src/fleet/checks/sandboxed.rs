//! Runs a project's gate in the sandbox, for a coding session.

use std::time::Duration;

use super::{Gate, Run};
use crate::{
    capability::{Context, Rights},
    error::Result,
    workspace::{command, sandbox::Job},
};

/// In the sandbox, whoever declared it, since the model may have edited what it runs.
pub fn run_sandboxed(gate: &Gate, rights: &Rights, timeout: Duration, cx: &Context) -> Result<Run> {
    let job = Job { words: gate.words(), folder: &gate.dir, is_merged: true };
    let (ran, _) = command::run(&job, &gate.display(), rights, cx.control(timeout), cx)?;
    Ok(Run::of_sandboxed(ran.output, &ran.blocked_hosts, &ran.set_aside))
}
