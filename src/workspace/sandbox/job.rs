//! Describes a command to run and its result, and runs a command without a sandbox.

use std::{
    ffi::{OsStr, OsString},
    fs::File,
    io::{Seek, Write},
    path::Path,
};

use super::environment;
use crate::{
    config::PathPolicy,
    error::{Error, Result},
    sys::{
        env,
        process::{Output, OutputCallback, Process},
        task_control::TaskControl,
    },
};

/// The most output that is kept of each stream. Beyond this, the middle is dropped.
const MAX_OUTPUT_BYTES: usize = 16 << 20;
/// The most that is kept of a background command's output, which its observer has already seen.
const MAX_OBSERVED_BYTES: usize = 64 << 10;

/// A command to run.
#[derive(Clone)]
pub struct ShellCommand<'a> {
    /// The program and its arguments.
    pub argv: Vec<OsString>,
    /// The working folder.
    pub folder: &'a Path,
    /// Whether stdout and stderr are captured together, as one stream.
    pub merges_output: bool,
    pub search_path: SearchPath,
    /// Whether, on Linux, a command in a private copy works on it at the original project's path.
    pub uses_original_path: bool,
    /// The command's stdin, which is otherwise empty.
    pub input: Option<&'a [u8]>,
    /// Further environment variables.
    pub variables: Vec<(&'static str, OsString)>,
    /// Set for a command that keeps running while the session goes on.
    pub observer: Option<Observer<'a>>,
    /// Gets each piece of output as it arrives, so that the user can watch a command that is not in the background.
    pub on_output: Option<OutputCallback<'a>>,
}

/// Which of the project's own programs a command finds by name. A model can write to all of them.
#[derive(Clone, Copy, PartialEq)]
pub enum SearchPath {
    /// The project's Python venv is activated. This is for a command that a model wrote anyway.
    VenvFirst,
    /// The venv comes after the user's `PATH`, so that it cannot stand in for the program of a gate or a hook.
    VenvLast,
    /// Nothing in the project is on `PATH`, so that a command is what it seems to the user who allowed it.
    OutsideProject,
}

/// The callbacks of a background command.
#[derive(Clone, Copy)]
pub struct Observer<'a> {
    pub on_output: OutputCallback<'a>,
    /// Called many times a second while the command runs. The command is stopped if it returns false.
    pub may_continue: &'a dyn Fn() -> bool,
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

impl<'a> ShellCommand<'a> {
    /// Returns a command whose output is one stream, and that has no stdin.
    pub fn new(argv: Vec<OsString>, folder: &'a Path) -> Self {
        let search_path = SearchPath::VenvLast;
        Self {
            argv,
            folder,
            merges_output: true,
            search_path,
            uses_original_path: false,
            input: None,
            variables: Vec::new(),
            observer: None,
            on_output: None,
        }
    }

    /// Returns a command that runs this line with bash, or with `sh` if there is no bash.
    pub fn in_shell(line: &str, folder: &'a Path) -> Self {
        let shell = env::find_on_path("bash").next().unwrap_or("/bin/sh".into());
        Self::new(vec![shell.into(), "-c".into(), "--".into(), line.into()], folder)
    }

    /// Returns a process with this job's folder and output settings, and no arguments. `program` is either
    /// the job's own program or the sandbox program that will start it.
    pub(super) fn process(&self, program: impl AsRef<OsStr>, control: TaskControl) -> Process<'a> {
        let mut process = Process::new(program, self.folder, control.timeout).env("PWD", self.folder);
        process = match self.observer {
            Some(observer) => process
                .output_limit(MAX_OBSERVED_BYTES)
                .watch_output(observer.on_output)
                .run_while(observer.may_continue),
            None => process.output_limit(MAX_OUTPUT_BYTES),
        };
        if let Some(on_output) = self.on_output {
            process = process.watch_output(on_output);
        }
        if self.merges_output { process.merge_output() } else { process }
    }

    /// Returns a file without a name that holds the command's stdin, if it has one. Unlike a pipe or a socket, a file
    /// can be opened as `/dev/stdin`, and need not be read.
    pub(super) fn input_file(&self) -> Result<Option<File>> {
        let Some(input) = self.input else { return Ok(None) };
        let write = || {
            let mut file = tempfile::tempfile()?;
            file.write_all(input)?;
            file.rewind().map(|()| file)
        };
        write().map(Some).map_err(|cause| Error::io("write", "a temporary file".as_ref(), &cause))
    }

    /// Runs the job outside the sandbox, with all of the user's rights.
    pub fn run_unsandboxed(&self, path_policy: &PathPolicy, control: TaskControl) -> Result<CommandOutput> {
        let mut process = self.process(&self.argv[0], control).args(&self.argv[1..]);
        for (name, value) in environment::own_variables(self, path_policy) {
            process = process.env(name, value);
        }
        if let Some(file) = self.input_file()? {
            process = process.stdin(file.into());
        }
        let output = process.end_with_chime().run_until_cancelled(control.cancel)?;
        Ok(CommandOutput { output, blocked_hosts: Vec::new(), set_aside: Vec::new() })
    }
}
