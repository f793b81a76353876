//! Describes a program to run: its arguments, environment, input and output.

use std::{
    ffi::OsStr,
    fs::File,
    os::{fd::OwnedFd, unix::process::CommandExt},
    path::Path,
    process::Command,
    sync::LazyLock,
    time::Duration,
};

use super::{pipes::OutputCallback, policy};
use crate::sys::{namespace::NetworkNamespace, shell};

/// A builder for one run of a program. By default the program has no stdin and no terminal.
pub struct Process<'a> {
    pub(super) command: Command,
    pub(super) timeout: Duration,
    pub(super) stdin_bytes: Option<&'a [u8]>,
    pub(super) stdin: Option<OwnedFd>,
    /// Where stdout goes, if it is not captured.
    pub(super) stdout: Option<OwnedFd>,
    /// The number of bytes to keep of each output stream.
    pub(super) output_limit: Option<usize>,
    pub(super) merges_output: bool,
    pub(super) has_terminal: bool,
    pub(super) is_interactive: bool,
    pub(super) has_own_session: bool,
    pub(super) ends_with_chime: bool,
    pub(super) log: Option<File>,
    pub(super) may_continue: Option<&'a dyn Fn() -> bool>,
    pub(super) on_output: Option<OutputCallback<'a>>,
}

impl<'a> Process<'a> {
    /// Prepares to run `program` in `folder`, with chime's environment less what the process policy withholds.
    #[expect(clippy::disallowed_methods, reason = "the one place that starts processes")]
    pub fn new(program: impl AsRef<OsStr>, folder: &Path, timeout: Duration) -> Self {
        let mut command = Command::new(program);
        command.current_dir(folder);
        policy::apply(&mut command);
        Self {
            command,
            timeout,
            stdin_bytes: None,
            stdin: None,
            stdout: None,
            output_limit: None,
            merges_output: false,
            has_terminal: false,
            is_interactive: false,
            has_own_session: false,
            ends_with_chime: false,
            log: None,
            may_continue: None,
            on_output: None,
        }
    }

    pub fn args(mut self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.command.args(args);
        self
    }

    /// Sets `argv[0]`, which the program sees as its own name.
    pub fn arg0(mut self, name: &str) -> Self {
        self.command.arg0(name);
        self
    }

    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.command.env(name, value);
        self
    }

    pub fn without_env(mut self, names: &[impl AsRef<OsStr>]) -> Self {
        for name in names {
            self.command.env_remove(name);
        }
        self
    }

    /// Writes these bytes to the program's stdin.
    pub fn stdin_bytes(mut self, bytes: &'a [u8]) -> Self {
        self.stdin_bytes = Some(bytes);
        self
    }

    /// Makes this descriptor the program's stdin.
    pub fn stdin(mut self, source: OwnedFd) -> Self {
        self.stdin = Some(source);
        self
    }

    /// Accepts output of any length, and keeps only the start and the end of each stream: this many bytes in all.
    pub fn output_limit(mut self, bytes: usize) -> Self {
        self.output_limit = Some(bytes);
        self
    }

    /// Sends stdout to the same pipe as stderr, so that the two are captured in the order written.
    pub fn merge_output(mut self) -> Self {
        self.merges_output = true;
        self
    }

    /// Keeps the program in chime's process group. Only there can it ask for a passphrase on the terminal.
    pub fn with_terminal(mut self) -> Self {
        self.has_terminal = true;
        self
    }

    /// Runs the program in a session of its own. If it then opens the terminal to ask a question, it fails at once,
    /// where it would otherwise be stopped until its timeout.
    pub fn without_prompts(mut self) -> Self {
        // A session takes a `fork`, which is slow. It is not needed if there is no terminal to open.
        static HAS_TERMINAL: LazyLock<bool> = LazyLock::new(|| File::open("/dev/tty").is_ok());
        self.has_own_session = *HAS_TERMINAL;
        self
    }

    /// Lets the program talk to the user. It reads chime's stdin, and all its output goes to chime's stderr.
    pub fn interactive(mut self) -> Self {
        self.has_terminal = true;
        self.is_interactive = true;
        self
    }

    /// Sends all output to `log`, and leaves the program's children running unless it is stopped early.
    ///
    /// Use this for a program that starts a daemon, or that must finish even if chime is killed.
    pub fn log_to(mut self, log: File) -> Self {
        self.log = Some(log);
        self
    }

    /// Ends the program even if chime is killed. That costs one more process, so use it for long-running programs.
    pub fn end_with_chime(mut self) -> Self {
        self.ends_with_chime = true;
        self
    }

    /// Polls `may_continue` many times a second. If it returns false, the program is stopped as on a timeout.
    pub fn run_while(mut self, may_continue: &'a dyn Fn() -> bool) -> Self {
        self.may_continue = Some(may_continue);
        self
    }

    /// Calls `on_output` with each piece of output as it arrives.
    pub fn watch_output(mut self, on_output: OutputCallback<'a>) -> Self {
        self.on_output = Some(on_output);
        self
    }

    /// Starts the program in this network, and not in chime's.
    pub fn in_network(mut self, network: &NetworkNamespace) -> Self {
        network.enter_on_start(&mut self.command);
        self
    }

    /// Returns the program and its arguments, quoted for a shell.
    pub fn command_line(&self) -> String {
        shell::join(std::iter::once(self.command.get_program()).chain(self.command.get_args()))
    }
}
