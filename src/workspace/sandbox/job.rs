//! Describes a command to run and its result, and runs a command without a sandbox.

use std::{
    ffi::{OsStr, OsString},
    path::Path,
};

use super::environment;
use crate::{
    config::PathPolicy,
    error::Result,
    sys::{
        process::{Output, Process},
        task_control::TaskControl,
    },
};

/// The most output that is kept of each stream. Beyond this, the middle is dropped.
const MAX_OUTPUT_BYTES: usize = 16 << 20;

/// A command to run.
pub struct ShellCommand<'a> {
    /// The program and its arguments.
    pub argv: Vec<OsString>,
    /// The working folder.
    pub folder: &'a Path,
    /// Whether stdout and stderr are captured together, as one stream.
    pub merges_output: bool,
}

/// A finished command's output, and what the sandbox stopped it from doing.
pub struct CommandOutput {
    pub output: Output,
    /// The hosts that the command tried to reach without a grant.
    pub blocked_hosts: Vec<String>,
    /// The protected names that the command created or changed. chime has set them aside or restored them.
    pub set_aside: Vec<String>,
}

/// The result of trying to run a command in the sandbox.
pub enum SandboxOutcome {
    Ran(CommandOutput),
    /// No sandbox is available, for the given reason. The command has not started.
    NoSandbox(String),
}

impl ShellCommand<'_> {
    /// Returns a process with this job's folder and output settings, and no arguments. `program` is either the job's
    /// own program or the sandbox program that will start it.
    pub(super) fn process(&self, program: impl AsRef<OsStr>, control: TaskControl) -> Process<'static> {
        let process =
            Process::new(program, self.folder, control.timeout).env("PWD", self.folder).output_limit(MAX_OUTPUT_BYTES);
        if self.merges_output { process.merge_output() } else { process }
    }

    /// Runs the job outside the sandbox, with all of the user's rights.
    pub fn run_unsandboxed(&self, path_policy: &PathPolicy, control: TaskControl) -> Result<CommandOutput> {
        let process = self
            .process(&self.argv[0], control)
            .args(&self.argv[1..])
            .env("PATH", environment::search_path(path_policy, self.folder));
        let output = process.end_with_chime().run_until_cancelled(control.cancel)?;
        Ok(CommandOutput { output, blocked_hosts: Vec::new(), set_aside: Vec::new() })
    }
}
