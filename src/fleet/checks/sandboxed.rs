//! Runs a project's gate in the sandbox, for a coding session.

use std::time::Duration;

use super::{Gate, GateRun};
use crate::{
    capability::{Context, Rights},
    error::Result,
    workspace::{command, sandbox::ShellCommand},
};

/// Runs a gate in the sandbox. Even a gate that the user declared needs that, since the model may have edited the code
/// that the gate runs.
pub fn run_sandboxed(gate: &Gate, rights: &Rights, timeout: Duration, cx: &Context) -> Result<GateRun> {
    let shell_command = ShellCommand { argv: gate.argv(), folder: &gate.dir, merges_output: true };
    let (result, _) = command::run(&shell_command, &gate.command_line(), rights, cx.control(timeout), cx)?;
    cx.cancel.check()?;
    Ok(GateRun::from_sandboxed(result.output, &result.blocked_hosts, &result.set_aside))
}
