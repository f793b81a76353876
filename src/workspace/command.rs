//! Runs a command in the project: checks permission, applies the sandbox, and records the changes for undo.

use super::{
    sandbox::{CommandOutput, Sandbox, SandboxOutcome, SandboxPolicy, ShellCommand},
    snapshot::{Recorder, StepScope},
};
use crate::{
    capability::{Access, Action, Caller, Context, Grants, Mode, Page, Rights, Styled},
    error::Result,
    sys::{shell::quote, task_control::TaskControl, text::escape_invisible, words::ellipsize},
};

/// Checks permission, and then runs `job` as a step that can be undone. Returns its output and whether it was
/// sandboxed. `command_line` is how the command is shown to the user. A command that is cancelled returns its output so
/// far, so the caller must check for that.
///
/// The command runs outside the sandbox in yolo mode, or if no sandbox is available and a second check allows that.
pub fn run(
    job: &ShellCommand,
    command_line: &str,
    rights: &Rights,
    control: TaskControl,
    cx: &Context,
) -> Result<(CommandOutput, bool)> {
    let recorder = cx.state.get::<Recorder>();
    let show_command = |page: &mut Page| page.block("  $ ".faint(), &escape_invisible(command_line));
    let manual_command = |flags: &str| format!("chime shell {flags}{}", quote(ellipsize(command_line, 500)));
    let announce_start = || {
        if cx.caller != Caller::User {
            cx.events.start_step("Running", None);
        }
    };

    let Grants { mode, hosts, paths } = rights.grants().clone();
    if mode != Mode::Yolo {
        let action = Action::Run { is_sandboxed: true };
        cx.authorize_with_detail(action, "run this in the sandbox", &manual_command(""), &show_command)?;

        let may_write = mode != Mode::Plan;
        let writable = paths
            .into_iter()
            .filter(|grant| grant.access == Access::Write && may_write)
            .map(|grant| grant.path)
            .collect();
        let policy = SandboxPolicy { path_policy: &rights.path_policy, may_write_project: may_write, hosts, writable };
        let run_sandboxed = || {
            announce_start();
            cx.state.get::<Sandbox>().run(job, &policy, cx.settings, control)
        };
        let attempt =
            if may_write { recorder.record(StepScope::Project, control, run_sandboxed)? } else { run_sandboxed()? };
        let reason = match attempt {
            SandboxOutcome::Ran(output) => return Ok((output, true)),
            SandboxOutcome::NoSandbox(reason) => reason,
        };

        let action = Action::Run { is_sandboxed: false };
        let plan = format!("run this with all your rights, as there is no sandbox ({reason})");
        cx.authorize_with_detail(action, &plan, &manual_command("--mode yolo "), &show_command)?;
    }

    let output = recorder.record(StepScope::Project, control, || {
        announce_start();
        job.run_unsandboxed(&rights.path_policy, control)
    })?;
    Ok((output, false))
}
