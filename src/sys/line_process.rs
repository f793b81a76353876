//! Runs a long-lived program, such as an MCP server, and exchanges lines with it. The program's whole process group
//! ends with chime, even if chime is killed.
#![expect(clippy::disallowed_methods, reason = "the one place that starts long-lived programs")]

use std::{
    io::{self, Read, Write},
    os::unix::process::CommandExt,
    path::Path,
    process::{Child, Command, ExitStatus},
    sync::{
        Arc,
        mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel},
    },
    thread,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use rustix::process::Signal;

use super::{
    cancel::POLL_INTERVAL,
    env,
    input::{self, LineTooLong},
    process::{group::ProcessGroupGuard, policy, spawn_error},
    shell, text,
};
use crate::error::Result;

/// The variables that the program inherits. They say only who and where the user is.
#[rustfmt::skip]
const INHERITED_VARIABLES: &[&str] = &[
    "HOME", "LOGNAME", "PATH", "SHELL", "TERM", "USER", "LANG", "LC_ALL", "TMPDIR", "TZ",
    // A program behind a company's proxy reaches nothing without these.
    "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "all_proxy", "no_proxy",
    "NODE_USE_ENV_PROXY", "NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE",
    "GIT_SSL_CAINFO", "PIP_CERT", "DENO_CERT", "UV_NATIVE_TLS",
];
const STDERR_TAIL_BYTES: usize = 4 << 10;
const MAX_UNSENT_LINES: usize = 64;
/// The time that the program has to exit after its stdin is closed, and again after `SIGTERM`.
const GRACE_PERIOD: Duration = Duration::from_secs(1);

/// A running program that reads lines on stdin and writes lines on stdout. Dropping this ends the program.
pub struct LineProcess {
    child: Child,
    guard: Option<ProcessGroupGuard>,
    /// The queue of lines for the program's stdin, or `None` once that is closed.
    stdin: Option<SyncSender<Vec<u8>>>,
    stdout_lines: Receiver<Result<Vec<u8>, LineTooLong>>,
    stderr_tail: Arc<Mutex<Vec<u8>>>,
}

/// The result of waiting briefly for a line.
pub enum ReadResult {
    Line(Vec<u8>),
    TooLong,
    /// No line has arrived yet.
    Pending,
    /// The program has exited or closed its stdout.
    Closed,
}

impl LineProcess {
    /// Starts the program in its own process group, with only `INHERITED_VARIABLES` and `variables` set.
    pub fn start(
        program: &str,
        args: &[String],
        variables: &[(String, String)],
        folder: &Path,
        line_limit: usize,
    ) -> Result<Self> {
        let mut command = Command::new(program);
        command.args(args).current_dir(folder).process_group(0).env_clear();
        for name in INHERITED_VARIABLES {
            if let Some(value) = env::value(name) {
                command.env(name, value);
            }
        }
        if let Some(path) = policy::narrowed_path() {
            command.env("PATH", path);
        }
        command.envs(variables.iter().cloned());
        Self::spawn(command, line_limit).map_err(|cause| spawn_error(&shell::quote(program), &cause))
    }

    /// Spawns the command with one thread for each pipe, so that a full pipe stalls neither chime nor the program.
    fn spawn(mut command: Command, line_limit: usize) -> io::Result<Self> {
        let (stdin_reader, mut stdin_writer) = io::pipe()?;
        let (stdin, unsent_lines) = sync_channel::<Vec<u8>>(MAX_UNSENT_LINES);
        thread::Builder::new().spawn(move || {
            for line in unsent_lines {
                if stdin_writer.write_all(&line).is_err() {
                    break;
                }
            }
        })?;

        let (stdout_reader, stdout_writer) = io::pipe()?;
        let stdout_lines = input::spawn_line_reader(stdout_reader, line_limit)?;

        let (stderr_reader, stderr_writer) = io::pipe()?;
        let stderr_tail = Arc::<Mutex<Vec<u8>>>::default();
        let shared_tail = Arc::clone(&stderr_tail);
        thread::Builder::new().spawn(move || keep_tail(stderr_reader, &shared_tail))?;

        let child = command.stdin(stdin_reader).stdout(stdout_writer).stderr(stderr_writer).spawn()?;
        let guard = ProcessGroupGuard::attach(&child);
        Ok(Self { child, guard, stdin: Some(stdin), stdout_lines, stderr_tail })
    }

    /// Queues a line without blocking. If the program has stopped reading, the line is lost and no reply comes.
    pub fn send_line(&self, mut line: Vec<u8>) {
        line.push(b'\n');
        if let Some(stdin) = &self.stdin {
            let _ = stdin.try_send(line);
        }
    }

    /// Waits briefly for the next line of stdout.
    pub fn read_line(&mut self) -> ReadResult {
        // EOF may never come, because a child of the program can hold the pipe open after the program has exited.
        let has_exited = self.exit_status().is_some();
        let timeout = if has_exited { POLL_INTERVAL * 8 } else { POLL_INTERVAL };
        match self.stdout_lines.recv_timeout(timeout) {
            Ok(Ok(line)) => ReadResult::Line(line),
            Ok(Err(LineTooLong)) => ReadResult::TooLong,
            Err(RecvTimeoutError::Timeout) if !has_exited => ReadResult::Pending,
            Err(_) => ReadResult::Closed,
        }
    }

    /// Returns the exit status, or `None` while the program is running.
    pub fn exit_status(&mut self) -> Option<ExitStatus> {
        self.child.try_wait().ok().flatten()
    }

    /// Returns the end of the program's stderr, without escape sequences.
    pub fn stderr_tail(&self) -> String {
        text::strip_escapes(&String::from_utf8_lossy(&self.stderr_tail.lock()))
    }

    /// Closes the program's stdin, and waits briefly for it to exit. Returns its exit status if it did.
    pub fn close_and_wait(&mut self) -> Option<ExitStatus> {
        self.stdin = None;
        let started = Instant::now();
        while self.exit_status().is_none() && started.elapsed() < GRACE_PERIOD {
            // Discarding output keeps the program from blocking on a full pipe.
            let _ = self.stdout_lines.try_recv();
            thread::sleep(Duration::from_millis(1));
        }
        // The thread that reads stderr drops its reference when it has read everything.
        while Arc::strong_count(&self.stderr_tail) > 1 && started.elapsed() < POLL_INTERVAL {
            thread::sleep(Duration::from_millis(1));
        }
        self.exit_status()
    }
}

impl Drop for LineProcess {
    fn drop(&mut self) {
        if self.stdin.is_some() {
            self.close_and_wait();
        }
        if let Some(guard) = self.guard.take() {
            guard.signal(Signal::TERM);
            self.close_and_wait();
        }
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Reads `stream` to its end, keeping its last `STDERR_TAIL_BYTES` in `tail`.
fn keep_tail(mut stream: impl Read, tail: &Mutex<Vec<u8>>) {
    let mut chunk = [0; STDERR_TAIL_BYTES];
    while let Ok(length @ 1..) = stream.read(&mut chunk) {
        let mut tail = tail.lock();
        let excess = (tail.len() + length).saturating_sub(STDERR_TAIL_BYTES);
        tail.drain(..excess);
        tail.extend(&chunk[..length]);
    }
}
