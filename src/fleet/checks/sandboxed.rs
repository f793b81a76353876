//! Runs a project's gate in the sandbox, for a coding session.

use std::time::Duration;

use super::{Gate, GateOutcome, GateRun, TEST_VARIABLES, dependencies};
use crate::{
    capability::{Context, Mode, Rights},
    error::{Code, Error, Result},
    project::{
        files::{self, ProjectFiles},
        toolchain::Package,
    },
    workspace::{
        command,
        sandbox::{SandboxOutcome, SandboxPolicy, ShellCommand},
    },
};

/// The time for which a gate is tried, to see whether it can start.
const TRIAL_TIMEOUT: Duration = Duration::from_secs(10);

/// Runs a gate in the sandbox. Even a gate that the user declared needs that, since the model may have edited the code
/// that the gate runs.
pub fn run_sandboxed(gate: &Gate, rights: &Rights, timeout: Duration, cx: &Context) -> Result<GateRun> {
    run_command(&ShellCommand::new(gate.argv(), &gate.dir), gate, rights, timeout, cx)
}

/// Runs a project's tests as `run_sandboxed` runs a gate.
pub fn run_tests(tests: &Gate, rights: &Rights, timeout: Duration, cx: &Context) -> Result<GateRun> {
    run_command(&tests_command(tests), tests, rights, timeout, cx)
}

/// Returns the command that runs a project's tests and names each of them.
pub fn tests_command(tests: &Gate) -> ShellCommand<'_> {
    ShellCommand {
        // Some tests fail under a hidden folder such as `~/.chime`, as those of a server that refuses dotfiles do.
        uses_original_path: true,
        variables: TEST_VARIABLES.map(|(name, value)| (name, value.into())).into(),
        ..ShellCommand::new(tests.naming_each_test().argv(), &tests.dir)
    }
}

fn run_command(
    command: &ShellCommand,
    gate: &Gate,
    rights: &Rights,
    timeout: Duration,
    cx: &Context,
) -> Result<GateRun> {
    let (result, _) = command::run(command, &gate.command_line(), rights, cx.control(timeout), cx)?;
    cx.cancel.check()?;
    Ok(GateRun::from_sandboxed(result.output, &result.blocked_hosts, &result.set_aside))
}

/// Fails if the gate cannot start where it will run, because a program or the project's dependencies are missing.
pub fn require_ready(
    gate: &Gate,
    files: &ProjectFiles,
    packages: &[Package],
    rights: &Rights,
    cx: &Context,
) -> Result<()> {
    let policy = SandboxPolicy { may_write_project: false, ..command::policy_for(rights, cx)? };
    require_programs(gate, files, packages, &policy, rights, cx)?;

    // Only the gate can tell whether it needs dependencies that are not installed, and it fails at once if it does.
    let lacks_folder = |package: &&Package| {
        let folders = &package.toolchain.row().dependency_folders;
        !folders.is_empty() && !folders.iter().any(|folder| files.is_on_disk(&files::join(&package.dir, folder)))
    };
    if !gate.commands().iter().flat_map(|step| step.packages(files, packages)).any(|package| lacks_folder(&package)) {
        return Ok(());
    }
    let job = ShellCommand::new(gate.argv(), &gate.dir);
    let SandboxOutcome::Ran(tried) = command::run_sandboxed(&job, &policy, cx.control(TRIAL_TIMEOUT), cx)? else {
        return Ok(());
    };
    cx.cancel.check()?;
    let run = GateRun::from(tried.output);
    let missing =
        dependencies::missing_in_output(gate, &run, files, packages).filter(|_| run.outcome == GateOutcome::Fail);
    missing.map_or(Ok(()), Err)
}

fn require_programs(
    gate: &Gate,
    files: &ProjectFiles,
    packages: &[Package],
    policy: &SandboxPolicy,
    rights: &Rights,
    cx: &Context,
) -> Result<()> {
    const FIND_PROGRAM: &str = r#"case $0 in */*) test -x "$0" ;; *) command -v "$0" ;; esac"#;
    let control = cx.control(Duration::from_secs(60));
    for step in gate.commands() {
        let argv = vec!["/bin/sh".into(), "-c".into(), FIND_PROGRAM.into(), step.argv().swap_remove(0)];
        let job = ShellCommand::new(argv, &step.dir);
        let sandboxed = (rights.mode() != Mode::Yolo).then(|| command::run_sandboxed(&job, policy, control, cx));
        let found = match sandboxed.transpose()? {
            Some(SandboxOutcome::Ran(found)) => found,
            Some(SandboxOutcome::NoSandbox(_)) | None => job.run_unsandboxed(&rights.path_policy, control)?,
        };
        cx.cancel.check()?;
        if !found.output.succeeded() {
            let message =
                format!("the gate `{}` cannot start: cannot find the program {}", step.command_line(), step.command[0]);
            let error = Error::new(Code::MissingProgram, message, "install it, or leave out --verify");
            return Err(dependencies::explain_missing_program(error, step, files, packages));
        }
    }
    Ok(())
}
