//! Runs a program in its own process group, with a deadline and bounded output.

use std::{
    collections::BTreeSet,
    ffi::OsStr,
    fs::File,
    io::{self, Write},
    os::{
        fd::OwnedFd,
        unix::process::{CommandExt, ExitStatusExt},
    },
    path::Path,
    process::{Child, Command, ExitStatus, Stdio},
    thread,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process, kill_process_group, waitid};

use super::{
    cancel::{Cancel, TICK},
    env,
    pipes::{Keep, Pipes, Stream},
    process_group::ProcessGroupGuard,
    redact, shell, text, words,
};
use crate::error::{Code, Error, Result};

/// Hooks export these, and they would point git at the wrong repository.
const GIT_LOCATIONS: &[&str] = &[
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_CONFIG",
    "GIT_DIR",
    "GIT_GRAFT_FILE",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_NAMESPACE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "GIT_QUARANTINE_PATH",
    "GIT_SHALLOW_FILE",
    "GIT_WORK_TREE",
];
pub const MODEL_KEYS: &[&str] = &[
    "AI_GATEWAY_API_KEY",
    "ANTHROPIC_API_KEY",
    "ANTHROPIC_AUTH_TOKEN",
    "BASETEN_API_KEY",
    "CEREBRAS_API_KEY",
    "CLOUDFLARE_API_KEY",
    "DASHSCOPE_API_KEY",
    "DEEPINFRA_API_KEY",
    "DEEPSEEK_API_KEY",
    "FIREWORKS_API_KEY",
    "GEMINI_API_KEY",
    "GOOGLE_API_KEY",
    "GROQ_API_KEY",
    "HF_TOKEN",
    "KIMI_API_KEY",
    "MINIMAX_API_KEY",
    "MISTRAL_API_KEY",
    "MOONSHOT_API_KEY",
    "NVIDIA_API_KEY",
    "OPENAI_API_KEY",
    "OPENCODE_API_KEY",
    "OPENROUTER_API_KEY",
    "SAMBANOVA_API_KEY",
    "TOGETHER_API_KEY",
    "VOYAGE_API_KEY",
    "XAI_API_KEY",
    "XIAOMI_API_KEY",
    "ZAI_API_KEY",
];
pub const SEARCH_KEYS: &[&str] = &["BRAVE_API_KEY", "BRAVE_SEARCH_API_KEY", "EXA_API_KEY", "TAVILY_API_KEY"];
pub const MCP_TOKEN: &str = "CHIME_MCP_TOKEN";
static OTHER_KEYS: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
const MAX_QUOTED_CHARS: usize = 400;
/// How long a group has to clean up between `SIGTERM` and `SIGKILL`.
const GRACE: Duration = Duration::from_millis(300);

/// Keeps more variables from every later process: those in which the person has told chime to find a credential.
pub fn withhold(variables: impl IntoIterator<Item = String>) {
    OTHER_KEYS.lock().extend(variables);
}

pub(super) fn cannot_run(program: &str, cause: &io::Error) -> Error {
    match cause.kind() {
        io::ErrorKind::NotFound => Error::new(
            Code::MissingProgram,
            format!("cannot find the program {program}"),
            "install it, or put it on PATH",
        ),
        _ => Error::io("run", Path::new(program), cause),
    }
}

pub struct Process<'a> {
    command: Command,
    timeout: Duration,
    input: Option<&'a [u8]>,
    stdin: Option<OwnedFd>,
    /// Of each stream.
    kept_bytes: Option<usize>,
    merged: bool,
    has_terminal: bool,
    is_interactive: bool,
    is_tethered: bool,
    log: Option<File>,
    watch: Option<&'a dyn Fn() -> bool>,
}

pub struct Output {
    /// `None` when the deadline passed.
    pub status: Option<ExitStatus>,
    pub stdout: Vec<u8>,
    /// The end of stderr, or of both streams when they are merged.
    pub tail: Vec<u8>,
    pub elapsed: Duration,
}

impl Output {
    pub fn succeeded(&self) -> bool {
        self.status.is_some_and(|status| status.success())
    }

    /// As a shell gives it: 128 plus its number for a signal. `None` when the deadline passed.
    pub fn exit_code(&self) -> Option<i32> {
        self.status.and_then(|status| status.code().or(status.signal().map(|signal| 128 + signal)))
    }

    /// Names the command, and quotes the last that it said.
    pub fn failure(&self, command_line: &str) -> Error {
        let command = words::shortened(command_line, MAX_QUOTED_CHARS);
        let Some(status) = self.status else {
            let message = format!("`{command}` did not finish in {:.0} seconds", self.elapsed.as_secs_f64());
            return Error::new(Code::ProgramFailed, message, "see whether it hangs by hand too, or raise --timeout");
        };
        let said = redact::urls(&text::without_styles(&String::from_utf8_lossy(&self.tail)));
        let lines: Vec<&str> = said.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        let from_error = lines.iter().rposition(|line| line.starts_with("Error")).unwrap_or(0);
        let why = match &lines[from_error.max(lines.len().saturating_sub(2))..] {
            [] => status.to_string(),
            last => words::shortened(&last.join("; "), MAX_QUOTED_CHARS),
        };
        Error::new(Code::ProgramFailed, format!("`{command}` failed: {why}"), "mend that, and try again")
    }
}

impl<'a> Process<'a> {
    #[expect(clippy::disallowed_methods, reason = "the one place that starts processes")]
    pub fn new(program: impl AsRef<OsStr>, folder: &Path, timeout: Duration) -> Self {
        let mut command = Command::new(program);
        command.current_dir(folder).envs(env::narrowed_path().map(|path| ("PATH", path)));
        for name in GIT_LOCATIONS.iter().chain(MODEL_KEYS).chain(SEARCH_KEYS).chain([&MCP_TOKEN]) {
            command.env_remove(name);
        }
        for name in OTHER_KEYS.lock().iter() {
            command.env_remove(name);
        }
        Self {
            command,
            timeout,
            input: None,
            stdin: None,
            kept_bytes: None,
            merged: false,
            has_terminal: false,
            is_interactive: false,
            is_tethered: false,
            log: None,
            watch: None,
        }
    }

    pub fn args(mut self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.command.args(args);
        self
    }

    /// What it takes its own name to be.
    pub fn named(mut self, name: &str) -> Self {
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

    pub fn input(mut self, bytes: &'a [u8]) -> Self {
        self.input = Some(bytes);
        self
    }

    pub fn stdin(mut self, source: OwnedFd) -> Self {
        self.stdin = Some(source);
        self
    }

    /// For output of any length. Of each stream it keeps the start and the end, with this many bytes together.
    pub fn keeping(mut self, bytes: usize) -> Self {
        self.kept_bytes = Some(bytes);
        self
    }

    /// Sends stdout into `Output::tail` too, in the order written.
    pub fn merged(mut self) -> Self {
        self.merged = true;
        self
    }

    /// Lets it ask for a passphrase, which it can do only from chime's own process group.
    pub fn with_terminal(mut self) -> Self {
        self.has_terminal = true;
        self
    }

    /// Lets it talk with the person. What it prints goes to chime's stderr.
    pub fn interactive(mut self) -> Self {
        (self.has_terminal, self.is_interactive) = (true, true);
        self
    }

    /// For a program that starts a daemon, or must finish even if chime is killed. Its output goes to `log`, and
    /// what it leaves running stays, unless the deadline passes.
    pub fn logged(mut self, log: File) -> Self {
        self.log = Some(log);
        self
    }

    /// For a program that may run long. It ends even if chime is killed, at the cost of one more process.
    pub fn tethered(mut self) -> Self {
        self.is_tethered = true;
        self
    }

    /// `may_go_on` is asked many times a second, and a no ends the program as the deadline would.
    pub fn watched(mut self, may_go_on: &'a dyn Fn() -> bool) -> Self {
        self.watch = Some(may_go_on);
        self
    }

    pub fn command_line(&self) -> String {
        shell::join(std::iter::once(self.command.get_program()).chain(self.command.get_args()))
    }

    /// What a program that must succeed printed.
    pub fn text(self, cancel: &Cancel) -> Result<String> {
        let line = self.command_line();
        let output = self.run(cancel)?;
        match output.succeeded() {
            true => Ok(String::from_utf8_lossy(&output.stdout).into_owned()),
            false => Err(output.failure(&line)),
        }
    }

    /// Nothing in the process group outlives this call, unless it is `logged`.
    pub fn run(self, cancel: &Cancel) -> Result<Output> {
        cancel.check()?;
        let program = shell::quote(self.command.get_program());
        let output = self.supervise(cancel).map_err(|cause| cannot_run(&program, &cause))?;
        cancel.check().map(|()| output)
    }

    fn supervise(self, cancel: &Cancel) -> io::Result<Output> {
        let Self {
            mut command,
            timeout,
            input,
            stdin,
            kept_bytes,
            merged,
            has_terminal,
            is_interactive,
            is_tethered,
            log,
            watch,
        } = self;
        if !has_terminal {
            command.process_group(0);
        }
        let (tail, tail_end) = io::pipe()?;
        let mut pipes =
            Pipes { tail: Stream::open(tail, kept_bytes.map_or(Keep::Tail, Keep::Ends)), stdout: Stream::default() };
        if merged {
            command.stdout(tail_end.try_clone()?);
        } else {
            let (stdout, stdout_end) = io::pipe()?;
            pipes.stdout = Stream::open(stdout, kept_bytes.map_or(Keep::Whole, Keep::Ends));
            command.stdout(stdout_end);
        }
        command.stderr(tail_end).stdin(if input.is_some() {
            Stdio::piped()
        } else {
            stdin.map_or(Stdio::null(), Stdio::from)
        });
        if let Some(log) = &log {
            command.stdout(log.try_clone()?).stderr(log.try_clone()?);
        }
        if is_interactive {
            #[expect(clippy::disallowed_methods, reason = "the child talks, and chime does not")]
            command.stdin(Stdio::inherit()).stdout(io::stderr()).stderr(Stdio::inherit());
        }
        let started = Instant::now();
        let mut group = Group(command.spawn()?);
        let _tether = (is_tethered && !has_terminal).then(|| ProcessGroupGuard::to(&group.0));
        // The command holds our copies of the writing ends, and a pipe ends only without them.
        drop(command);
        let status = thread::scope(|scope| {
            if let Some((mut stdin, bytes)) = group.0.stdin.take().zip(input) {
                // A program that stops reading says why through its exit code.
                scope.spawn(move || stdin.write_all(bytes).ok());
            }
            let is_patient = || started.elapsed() < timeout && !cancel.requested() && watch.is_none_or(|watch| watch());
            let finished = drain_while(&mut pipes, &group, is_patient);
            if !matches!(finished, Ok(true)) {
                group.signal(Signal::TERM);
                let asked = Instant::now();
                let _ = drain_while(&mut pipes, &group, || asked.elapsed() < GRACE);
            }
            if log.is_none() || !matches!(finished, Ok(true)) {
                group.signal(Signal::KILL);
            }
            let status = group.0.wait()?;
            io::Result::Ok(finished?.then_some(status))
        })?;
        // A daemon that left the group may hold a pipe open for ever, so take only what is there.
        let ended = Instant::now();
        while pipes.is_open() && ended.elapsed() < GRACE && pipes.read_ready(Duration::ZERO)? {}
        Ok(Output {
            status,
            stdout: pipes.stdout.into_bytes(),
            tail: pipes.tail.into_bytes(),
            elapsed: started.elapsed(),
        })
    }
}

struct Group(Child);

impl Group {
    fn signal(&self, signal: Signal) {
        // A child with the terminal leads no group. Otherwise this fails only if no member is left.
        let leader = Pid::from_child(&self.0);
        let _ = kill_process_group(leader, signal).or_else(|_| kill_process(leader, signal));
    }

    /// Leaves the leader unreaped, so that its id cannot pass to a stranger before the last signal.
    fn leader_exited(&self) -> io::Result<bool> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        Ok(waitid(WaitId::Pid(Pid::from_child(&self.0)), options)?.is_some())
    }
}

/// Reads until the leader exits (true) or patience ends (false).
fn drain_while(pipes: &mut Pipes, group: &Group, is_patient: impl Fn() -> bool) -> io::Result<bool> {
    let mut pause = Duration::from_micros(20);
    while !group.leader_exited()? {
        if !is_patient() {
            return Ok(false);
        }
        if pipes.is_open() {
            pipes.read_ready(TICK)?;
        } else {
            thread::sleep(pause);
            pause = TICK.min(pause * 2);
        }
    }
    Ok(true)
}
