//! A program that lives beside chime and talks in lines. Its whole group ends with chime, even if chime is killed.
#![expect(clippy::disallowed_methods, reason = "the one place that starts programs which stay")]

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
    cancel::TICK,
    env,
    input::{self, TooLong},
    process::cannot_run,
    process_group::ProcessGroupGuard,
    shell, text,
};
use crate::error::Result;

const INHERITED: [&str; 6] = ["HOME", "LOGNAME", "PATH", "SHELL", "TERM", "USER"];
const TAIL_BYTES: usize = 4 << 10;
const MAX_UNSENT_LINES: usize = 64;
/// For each of closing its input and `SIGTERM`.
const GRACE: Duration = Duration::from_secs(1);

pub struct LineProcess {
    child: Child,
    tether: Option<ProcessGroupGuard>,
    input: Option<SyncSender<Vec<u8>>>,
    lines: Receiver<Result<Vec<u8>, TooLong>>,
    tail: Arc<Mutex<Vec<u8>>>,
}

pub enum ReadResult {
    Line(Vec<u8>),
    TooLong,
    /// Not for a moment.
    Nothing,
    End,
}

impl LineProcess {
    /// Of chime's environment it gets only what says who and where the person is.
    pub fn start(
        program: &str,
        args: &[String],
        variables: &[(String, String)],
        folder: &Path,
        line_limit: usize,
    ) -> Result<Self> {
        let mut command = Command::new(program);
        command.args(args).current_dir(folder).process_group(0);
        command.env_clear().envs(INHERITED.iter().filter_map(|name| Some((name, env::value(name)?))));
        command.envs(env::narrowed_path().map(|path| ("PATH", path)));
        command.envs(variables.iter().cloned());
        Self::spawn(command, line_limit).map_err(|cause| cannot_run(&shell::quote(program), &cause))
    }

    /// Each pipe has a thread, so that none can stall chime or the program.
    fn spawn(mut command: Command, line_limit: usize) -> io::Result<Self> {
        let (its_stdin, mut stdin) = io::pipe()?;
        let (input, unsent) = sync_channel::<Vec<u8>>(MAX_UNSENT_LINES);
        thread::Builder::new().spawn(move || unsent.iter().try_for_each(|line| stdin.write_all(&line)))?;
        let (stdout, its_stdout) = io::pipe()?;
        let lines = input::lines(stdout, line_limit)?;
        let (stderr, its_stderr) = io::pipe()?;
        let tail = Arc::<Mutex<Vec<u8>>>::default();
        let kept = Arc::clone(&tail);
        thread::Builder::new().spawn(move || keep_tail(stderr, &kept))?;
        let child = command.stdin(its_stdin).stdout(its_stdout).stderr(its_stderr).spawn()?;
        Ok(Self { tether: ProcessGroupGuard::to(&child), child, input: Some(input), lines, tail })
    }

    /// Never blocks. A program that has stopped reading shows it by its silence.
    pub fn say(&self, mut line: Vec<u8>) {
        line.push(b'\n');
        if let Some(input) = &self.input {
            let _ = input.try_send(line);
        }
    }

    pub fn listen(&mut self) -> ReadResult {
        // A child of its own may hold the pipe open.
        let has_ended = self.status().is_some();
        match self.lines.recv_timeout(if has_ended { TICK * 8 } else { TICK }) {
            Ok(line) => line.map_or(ReadResult::TooLong, ReadResult::Line),
            Err(RecvTimeoutError::Timeout) if !has_ended => ReadResult::Nothing,
            Err(_) => ReadResult::End,
        }
    }

    pub fn status(&mut self) -> Option<ExitStatus> {
        self.child.try_wait().ok().flatten()
    }

    /// The end of its stderr.
    pub fn last_words(&self) -> String {
        text::without_styles(&String::from_utf8_lossy(&self.tail.lock()))
    }

    /// Closes its input, and gives it a moment to end and to be heard out.
    pub fn hang_up(&mut self) -> Option<ExitStatus> {
        self.input = None;
        let started = Instant::now();
        while self.status().is_none() && started.elapsed() < GRACE {
            let _ = self.lines.try_recv();
            thread::sleep(Duration::from_millis(1));
        }
        while Arc::strong_count(&self.tail) > 1 && started.elapsed() < TICK {
            thread::sleep(Duration::from_millis(1));
        }
        self.status()
    }
}

impl Drop for LineProcess {
    fn drop(&mut self) {
        if self.input.is_some() {
            self.hang_up();
        }
        if let Some(tether) = self.tether.take() {
            tether.signal(Signal::TERM);
            self.hang_up();
        }
        let _ = (self.child.kill(), self.child.wait());
    }
}

fn keep_tail(mut stream: impl Read, tail: &Mutex<Vec<u8>>) {
    let mut chunk = [0; TAIL_BYTES];
    while let Ok(length @ 1..) = stream.read(&mut chunk) {
        let mut tail = tail.lock();
        let excess = (tail.len() + length).saturating_sub(TAIL_BYTES);
        tail.drain(..excess);
        tail.extend(&chunk[..length]);
    }
}
