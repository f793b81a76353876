//! Runs a command in the project: checks permission, applies the sandbox, and records the changes for undo.

use std::path::Path;

use super::{
    sandbox::{
        BackgroundCommands, BackgroundId, CommandOutput, Sandbox, SandboxOutcome, SandboxPolicy, SearchPath,
        ShellCommand,
    },
    snapshot::{Recorder, StepScope},
};
use crate::{
    capability::{Access, Action, Caller, Context, Grants, Mode, Rights},
    config::{PathAccess, extensions},
    error::{Code, Error, Result},
    sys::{shell::quote, task_control::TaskControl, words::ellipsize},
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
    if rights.mode() != Mode::Yolo {
        authorize_sandboxed(command_line, "run this in the sandbox", cx)?;
        match run_sandboxed(job, &policy_for(rights, cx)?, control, cx)? {
            SandboxOutcome::Ran(output) => return Ok((output, true)),
            SandboxOutcome::NoSandbox(reason) => authorize_without_sandbox(command_line, &reason, cx)?,
        }
    }
    Ok((run_unsandboxed(job, rights, control, cx)?, false))
}

/// Asks the user whether a model's command may run outside the sandbox this once, and runs it as `run` does.
pub fn run_outside(
    job: &ShellCommand,
    command_line: &str,
    rights: &Rights,
    control: TaskControl,
    cx: &Context,
) -> Result<CommandOutput> {
    let plan = "run this once outside the sandbox, with all your rights";
    authorize(Action::LeaveSandbox, plan, "--mode yolo ", command_line, cx)?;
    let search_path = if rights.mode() == Mode::Yolo { job.search_path } else { SearchPath::OutsideProject };
    run_unsandboxed(&ShellCommand { search_path, ..job.clone() }, rights, control, cx)
}

/// Checks permission, and starts `command_line` in the background. Returns its id and whether it is sandboxed.
/// Its changes are not a step that can be undone.
pub fn start_in_background(
    command_line: &str,
    folder: &Path,
    rights: &Rights,
    cx: &Context,
) -> Result<(BackgroundId, bool)> {
    let sandbox = cx.state.get::<Sandbox>();
    let mut is_sandboxed = rights.mode() != Mode::Yolo;
    if is_sandboxed {
        authorize_sandboxed(command_line, "run this in the sandbox, in the background", cx)?;
        if let Err(reason) = sandbox.share_network(cx.control(TaskControl::detached().timeout))? {
            authorize_without_sandbox(command_line, &reason, cx)?;
            is_sandboxed = false;
        }
    }

    let SandboxPolicy { path_policy, may_write_project, hosts, writable, readable } = policy_for(rights, cx)?;
    let (path_policy, settings) = (path_policy.clone(), cx.settings.reloaded());
    let (command_line, folder) = (command_line.to_owned(), folder.to_owned());
    let id = cx.state.get::<BackgroundCommands>().start(&command_line.clone(), move |observer, control| {
        let job = ShellCommand::in_shell(&command_line, &folder);
        let job = ShellCommand { search_path: SearchPath::VenvFirst, observer: Some(observer), ..job };
        if !is_sandboxed {
            return job.run_unsandboxed(&path_policy, control);
        }
        let policy = SandboxPolicy { path_policy: &path_policy, may_write_project, hosts, writable, readable };
        match sandbox.run(&job, &policy, &settings, control)? {
            SandboxOutcome::Ran(output) => Ok(output),
            SandboxOutcome::NoSandbox(reason) => Err(Error::new(
                Code::ProgramFailed,
                format!("there is no sandbox ({reason})"),
                "run it without `background`",
            )),
        }
    })?;
    Ok((id, is_sandboxed))
}

/// Ends every background command, and tells the user why.
pub fn stop_background(reason: &str, cx: &Context) {
    for id in cx.state.get::<BackgroundCommands>().stop_all() {
        cx.events.inform(&format!("stopped {id}, because {reason}"));
    }
}

/// Sets the mode. A background command keeps the rights that it started with, so a mode that allows less ends them all.
pub fn switch_mode(mode: Mode, rights: &Rights, cx: &Context) {
    let earlier = std::mem::replace(&mut rights.grants().mode, mode);
    if mode != earlier && (mode == Mode::Plan || earlier == Mode::Yolo) {
        stop_background(&format!("it had the rights of {earlier} mode"), cx);
    }
}

/// Returns what a sandboxed command may use under these rights.
pub fn policy_for<'a>(rights: &'a Rights, cx: &Context) -> Result<SandboxPolicy<'a>> {
    let Grants { mode, hosts, paths } = rights.grants().clone();
    let may_write_project = mode != Mode::Plan;
    let writable = paths.into_iter().filter(|grant| grant.access == Access::Write && may_write_project);
    let writable = writable.map(|grant| grant.path).collect();
    // A folder inside the project is read-only there already.
    let mut readable = extensions::user_folders(cx.settings)?;
    readable.retain(|folder| rights.path_policy.access(folder) != PathAccess::Guarded);
    Ok(SandboxPolicy { path_policy: &rights.path_policy, may_write_project, hosts, writable, readable })
}

/// Runs `job` in the sandbox as a step that can be undone. The caller checks permission.
pub fn run_sandboxed(
    job: &ShellCommand,
    policy: &SandboxPolicy,
    control: TaskControl,
    cx: &Context,
) -> Result<SandboxOutcome> {
    let run = || {
        announce_start(cx);
        cx.state.get::<Sandbox>().run(job, policy, cx.settings, control)
    };
    if policy.may_write_project { cx.state.get::<Recorder>().record(StepScope::Project, control, run) } else { run() }
}

/// Runs `job` with all of the user's rights, as a step that can be undone. The caller checks permission.
pub fn run_unsandboxed(
    job: &ShellCommand,
    rights: &Rights,
    control: TaskControl,
    cx: &Context,
) -> Result<CommandOutput> {
    cx.state.get::<Recorder>().record(StepScope::Project, control, || {
        announce_start(cx);
        job.run_unsandboxed(&rights.path_policy, control)
    })
}

fn announce_start(cx: &Context) {
    if cx.caller != Caller::User {
        cx.events.start_step("Running", None);
    }
}

fn authorize_sandboxed(command_line: &str, plan: &str, cx: &Context) -> Result<()> {
    authorize(Action::Run { is_sandboxed: true }, plan, "", command_line, cx)
}

fn authorize_without_sandbox(command_line: &str, reason: &str, cx: &Context) -> Result<()> {
    let plan = format!("run this with all your rights, as there is no sandbox ({reason})");
    authorize(Action::Run { is_sandboxed: false }, &plan, "--mode yolo ", command_line, cx)
}

/// Runs the permission check. `flags` are those with which the user can run the command themselves.
fn authorize(action: Action, plan: &str, flags: &str, command_line: &str, cx: &Context) -> Result<()> {
    let manual_command = format!("chime shell {flags}{}", quote(ellipsize(command_line, 500)));
    cx.authorize_command(action, command_line, plan, &manual_command)
}
