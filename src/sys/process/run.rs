//! Starts a `Process`, collects its output, and stops it on a timeout or a cancellation.

use std::{
    io::{self, BufRead, BufReader, Write},
    os::unix::process::CommandExt,
    path::Path,
    process::Stdio,
    thread,
    time::{Duration, Instant},
};

use rustix::process::Signal;

use super::{
    builder::Process,
    group::{ProcessGroup, ProcessGroupGuard},
    output::Output,
    pipes::{Capture, Pipes, Stream},
};
use crate::{
    error::{Code, Error, Result},
    sys::{
        cancel::{Cancel, POLL_INTERVAL},
        detached, shell,
    },
};

/// The time that a process group has to clean up between `SIGTERM` and `SIGKILL`.
const GRACE_PERIOD: Duration = Duration::from_millis(300);

/// Builds the error for a program that could not be run.
pub fn spawn_error(program: &str, cause: &io::Error) -> Error {
    match cause.kind() {
        io::ErrorKind::NotFound => Error::new(
            Code::MissingProgram,
            format!("cannot find the program {program}"),
            "install it, or put it on PATH",
        ),
        _ => Error::io("run", Path::new(program), cause),
    }
}

impl<'a> Process<'a> {
    /// Runs the program and returns its stdout. Fails unless the program exits with 0.
    pub fn read_stdout(self, cancel: &Cancel) -> Result<String> {
        let command_line = self.command_line();
        let output = self.run(cancel)?;
        if !output.succeeded() {
            return Err(output.to_error(&command_line));
        }
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }

    /// Runs the program. A non-zero exit or a timeout is reported in the `Output`, and is not an error.
    ///
    /// Nothing in the program's process group outlives this call, unless its output goes to a log file.
    pub fn run(self, cancel: &Cancel) -> Result<Output> {
        let output = self.run_until_cancelled(cancel)?;
        cancel.check()?;
        Ok(output)
    }

    /// Runs the program as `run` does, but returns its output so far if it is cancelled. The caller must check
    /// `cancel`.
    pub fn run_until_cancelled(self, cancel: &Cancel) -> Result<Output> {
        cancel.check()?;
        let program = shell::quote(self.command.get_program());
        self.supervise(cancel).map_err(|cause| spawn_error(&program, &cause))
    }

    /// Runs the program as `run` does, while `consume` reads its stdout in another thread. The output can have any
    /// size.
    pub fn stream<T: Send>(
        mut self,
        cancel: &Cancel,
        consume: impl FnOnce(&mut dyn BufRead) -> T + Send,
    ) -> Result<(Output, T)> {
        let (reader, writer) = io::pipe().map_err(|cause| spawn_error(&self.command_line(), &cause))?;
        self.stdout = Some(writer.into());
        thread::scope(|scope| {
            let consumer = scope.spawn(move || consume(&mut BufReader::with_capacity(64 << 10, reader)));
            let output = self.run(cancel);
            let consumed = consumer.join().unwrap_or_else(|payload| std::panic::resume_unwind(payload));
            Ok((output?, consumed))
        })
    }

    /// Sets up the command's stdin, stdout and stderr, and returns the pipes that chime reads.
    fn connect_streams(&mut self) -> io::Result<Pipes<'a>> {
        let (stderr_reader, stderr_writer) = io::pipe()?;
        let stderr = Stream::new(stderr_reader, self.output_limit.map_or(Capture::Tail, Capture::HeadAndTail));
        let stdout = if let Some(target) = self.stdout.take() {
            self.command.stdout(target);
            Stream::default()
        } else if self.merges_output {
            self.command.stdout(stderr_writer.try_clone()?);
            Stream::default()
        } else {
            let (stdout_reader, stdout_writer) = io::pipe()?;
            self.command.stdout(stdout_writer);
            Stream::new(stdout_reader, self.output_limit.map_or(Capture::All, Capture::HeadAndTail))
        };
        self.command.stderr(stderr_writer);

        let stdin = match self.stdin_bytes {
            Some(_) => Stdio::piped(),
            None => self.stdin.take().map_or(Stdio::null(), Stdio::from),
        };
        self.command.stdin(stdin);

        if let Some(log) = &self.log {
            self.command.stdout(log.try_clone()?).stderr(log.try_clone()?);
        }
        if self.is_interactive {
            #[expect(clippy::disallowed_methods, reason = "the child writes to the terminal, and chime does not")]
            self.command.stdin(Stdio::inherit()).stdout(io::stderr()).stderr(Stdio::inherit());
        }
        Ok(Pipes { stdout, stderr, on_output: self.on_output })
    }

    fn supervise(mut self, cancel: &Cancel) -> io::Result<Output> {
        if self.has_own_session {
            detached::start_in_new_session(&mut self.command);
        } else if !self.has_terminal {
            self.command.process_group(0);
        }
        let mut pipes = self.connect_streams()?;

        let started = Instant::now();
        let mut group = ProcessGroup { leader: self.command.spawn()? };
        let needs_guard = self.ends_with_chime && !self.has_terminal;
        let _guard = if needs_guard { ProcessGroupGuard::attach(&group.leader) } else { None };
        // The command holds chime's copies of the pipes' write ends. The pipes cannot reach EOF until those are closed.
        drop(self.command);

        let status = thread::scope(|scope| -> io::Result<_> {
            if let Some((mut stdin, bytes)) = group.leader.stdin.take().zip(self.stdin_bytes) {
                // A write error is ignored, because a program that stops reading says why through its exit code.
                scope.spawn(move || stdin.write_all(bytes).ok());
            }

            let keep_waiting = || {
                started.elapsed() < self.timeout
                    && !cancel.is_requested()
                    && self.may_continue.is_none_or(|may_continue| may_continue())
            };
            let wait_result = read_until_exit(&mut pipes, &group, keep_waiting);
            let exited_by_itself = matches!(wait_result, Ok(true));
            if !exited_by_itself {
                group.signal(Signal::TERM);
                let signalled = Instant::now();
                let _ = read_until_exit(&mut pipes, &group, || signalled.elapsed() < GRACE_PERIOD);
            }
            if self.log.is_none() || !exited_by_itself {
                group.signal(Signal::KILL);
            }

            // The child is reaped before a read error is returned.
            let status = group.leader.wait()?;
            wait_result?;
            Ok(exited_by_itself.then_some(status))
        })?;

        // A daemon that left the group may hold a pipe open for ever, so read only what has already been written.
        let ended = Instant::now();
        while pipes.is_open() && ended.elapsed() < GRACE_PERIOD {
            if !pipes.read_available(Duration::ZERO)? {
                break;
            }
        }
        Ok(Output {
            status,
            stdout: pipes.stdout.into_bytes(),
            stderr_tail: pipes.stderr.into_bytes(),
            elapsed: started.elapsed(),
        })
    }
}

/// Reads the pipes until the group's leader exits or `keep_waiting` returns false. Returns whether the leader exited.
fn read_until_exit(pipes: &mut Pipes, group: &ProcessGroup, keep_waiting: impl Fn() -> bool) -> io::Result<bool> {
    let mut backoff = Duration::from_micros(20);
    while !group.leader_exited()? {
        if !keep_waiting() {
            return Ok(false);
        }
        if pipes.is_open() {
            pipes.read_available(POLL_INTERVAL)?;
        } else {
            thread::sleep(backoff);
            backoff = POLL_INTERVAL.min(backoff * 2);
        }
    }
    Ok(true)
}
